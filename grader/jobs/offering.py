"""One assignment, with its files read and the record brought up to date with them."""

import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from grader.assignment.model import Assignment
from grader.assignment.revision import Revision, handout_of
from grader.assignment.students import Student
from grader.errors import GraderError
from grader.files.config import files_of
from grader.gradebook.attempts import Attempt
from grader.gradebook.counting import class_results
from grader.gradebook.marker import Marker
from grader.gradebook.results import Results
from grader.gradebook.work import Work
from grader.jobs.enrolling import enrol_roster
from grader.jobs.issue import check_seed
from grader.jobs.opening import nothing_issued, opened, renamed
from grader.jobs.samples import is_real_class
from grader.jobs.upgrade.stores import earlier_id
from grader.lms.matching import Directory
from grader.lms.roster import Roster, read_roster
from grader.progress import Progress, silently
from grader.record import loading, storing
from grader.record.database import writing
from grader.record.folder import RecordFolder, way_to
from grader.record.members import Member, members_of, owner_among
from grader.record.models import course, work
from grader.record.register import Register, register_of

# Threads that mark side by side spend much of their time handing each other the interpreter.
_one_sheet_at_a_time = threading.Lock()


@dataclass(frozen=True, eq=False)
class Offering:
    assignment: Assignment
    folder: RecordFolder
    pk: int
    """Of the assignment in the record."""
    roster: Roster
    listed: Mapping[int, Student]
    """By enrolment, the roster's rows in their order."""
    notes: Sequence[str] = ()

    @property
    def id(self) -> str:
        return self.assignment.id

    @property
    def key(self) -> str:
        """Unlike its id, this never changes."""
        return self.assignment.ids[0]

    @property
    def register(self) -> Register:
        return register_of(self.pk)

    @cached_property
    def revision(self) -> Revision:
        """The config as it stands, once that has been handed out."""
        today, known = handout_of(self.assignment), self.register.revisions.values()
        return [each for each in known if each.problems == today][-1]

    @cached_property
    def revision_id(self) -> int:
        return self.register.id_of(self.revision)

    @cached_property
    def shares_data(self) -> bool:
        """Whether students have mostly the same rows, so that one's key would serve another."""
        recipes = (problem.recipe for problem in self.assignment.problems)
        return any(each.table is not None and 2 * each.n > each.table.shape[1] for each in recipes)

    def members(self) -> list[Member]:
        """The roster in its order, then those whom a learning system added."""
        places = {enrolment: at for at, enrolment in enumerate(self.listed)}
        active = (member for member in members_of(self.register) if member.is_active)
        return sorted(active, key=lambda member: places.get(member.enrolment, len(places)))

    def member(self, who: str) -> Member:
        """By an id, an e-mail address or a full name."""
        members = {member.student: member for member in self.members()}
        if not (student := (directory := Directory(list(members))).find([who])):
            hint = directory.hint([who]) or " Give an id, an email address or a full name."
            raise GraderError(f"'{who}' does not single out a student on the roster.{hint}")
        return members[student]

    def member_who_is(self, person: int) -> Member | None:
        return next((one for one in members_of(self.register, person) if one.is_active), None)

    def works(self, members: Sequence[Member] | None = None) -> list[Work]:
        return loading.works_of(self.register, self.members() if members is None else members)

    def marker(self, works: Sequence[Work], progress: Progress = silently) -> Marker:
        """With the judgements on record for these students."""
        return Marker(self.assignment, loading.judgements_of(self.pk, works), progress)

    def results(self, works: Sequence[Work], only: Attempt | None = None) -> Results:
        """Whatever has to be judged for them is stored."""
        marker = self.marker(works)
        with _one_sheet_at_a_time if len(works) == 1 else nullcontext():
            results = class_results(marker, works, only)
        storing.add_marks(marker.new)
        return results


@contextmanager
def offered(
    assignment: Assignment, out: Path | None = None, *, keep: bool = True
) -> Iterator[Offering]:
    """For a command that makes one change to the record, or without `keep` none."""
    with opened([assignment], out=out) as home, writing(keep=keep):
        yield offer(assignment, home, stored_assignment(assignment, home))


def offer(
    assignment: Assignment,
    folder: RecordFolder,
    stored: course.Assignment,
    confirmed: Collection[str] = (),
) -> Offering:
    """Call it while `writing`."""
    roster = read_roster(assignment.roster_path)
    if register_of(stored.pk).draws and is_real_class(roster.students):
        check_seed(assignment, stored.pk)  # Before real students take over the samples' data.
    listed, notes = enrol_roster(stored, roster, confirmed)
    offering = Offering(assignment, folder, stored.pk, roster, listed, [*roster.notes, *notes])
    if unmatched := loading.unmatched_rows(offering.register):
        members = {member.student: member for member in offering.members()}
        directory = Directory(list(members))
        for row, identifiers, name in unmatched:
            if student := directory.find(identifiers, name):
                member = members[student]
                owner = owner_among([pk for pk, _ in member.enrolments], identifiers)
                work.Attempt.objects.filter(pk=row.ids[0]).update(
                    enrolment=owner or member.enrolment
                )
    return offering


def stored_assignment(
    assignment: Assignment, folder: RecordFolder, *, may_start: bool = False, is_new: bool = False
) -> course.Assignment:
    """Its row in the record. `is_new` says that it is no earlier assignment under a new id."""
    config, roster, *files = (
        way_to(path, folder.course)
        for path in (assignment.path, assignment.roster_path, *files_of(assignment))
    )
    details = {"name": assignment.id, "config": config, "roster": roster, "files": files}
    if not (row := course.Assignment.objects.filter(key=assignment.ids[0]).first()):
        if not is_new:
            _refuse_renamed(assignment, folder, config)
        if not may_start:
            raise nothing_issued(assignment)
        return course.Assignment.objects.create(key=assignment.ids[0], **details)
    if row.name not in assignment.ids and row.config != config:
        raise GraderError(
            f"{assignment.path}: '{row.key}' is the first id of the assignment '{row.name}'. If "
            f"this is that assignment, add {row.name} to former_ids. If not, give it an id of its "
            "own, and no former_ids."
        )
    if row.config != config and (folder.course / row.config).exists():
        _refuse_twin(assignment, row)
    if any(getattr(row, name) != value for name, value in details.items()):
        course.Assignment.objects.filter(pk=row.pk).update(**details)
        row.refresh_from_db()
    return row


def _refuse_twin(assignment: Assignment, row: course.Assignment) -> None:
    """A second config may be another version of the assignment, but not if it asks other parts."""
    asked = {box.column for box in assignment.boxes}
    for latest in list(register_of(row.pk).revisions.values())[-1:]:
        if 2 * len(asked & {box.column for box in latest.boxes}) < len(latest.boxes):
            raise GraderError(
                f"{assignment.path} has the id '{assignment.id}', which is that of {row.config}, "
                "and asks other parts. Give it an id of its own."
            )


def _refuse_renamed(assignment: Assignment, folder: RecordFolder, config: str) -> None:
    """Data follow the id, so a new id would give everyone other data without a word."""
    for row in course.Assignment.objects.order_by("-pk"):
        draws = register_of(row.pk).draws.values()
        has_seed = any(draw.form.seed == assignment.config.seed for draw in draws)
        is_moved = has_seed and not (folder.course / row.config).exists()
        if row.name in assignment.ids or row.config == config or is_moved:
            raise renamed(assignment, row.key, row.name, folder.NAME)
    if earlier := earlier_id(assignment):
        raise renamed(assignment, earlier[0], *earlier)
