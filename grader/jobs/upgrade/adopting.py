"""The upgrade itself: a backup, then one transaction, and only then are the old stores removed.

Each store is noted in the record as it is taken over, so a run that was killed can be repeated.
"""

import hashlib
import json
import shutil
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

from grader.assignment.model import Assignment
from grader.assignment.students import Student, normalise_id
from grader.errors import GraderError
from grader.files.adjustments import Written, read_adjustments, tables_beside
from grader.files.config import files_of, load
from grader.files.output import durably
from grader.generation.variants import is_pool_code
from grader.jobs import adjusting
from grader.jobs.enrolling import enrol_roster
from grader.jobs.offering import Offering, offer, stored_assignment
from grader.jobs.upgrade import issued, marked, site, site_work, stores
from grader.jobs.upgrade.site_work import AUTHOR
from grader.lms.roster import Roster, read_roster
from grader.record.database import writing
from grader.record.folder import RecordFolder
from grader.record.members import members_of
from grader.record.models import course
from grader.record.models.site import Secret
from grader.record.register import register_of
from grader.record.storing import add_adjustment

_SITE_FILES = (
    "site.sqlite3*",
    "database-url",
    "*.sources",
    "shared-with",
    "migration.lock",
    ".gitignore",
)


def upgrade(folder: RecordFolder, given: Sequence[Assignment], out: Path | None) -> None:
    """With the other assignments of the same website, as far as their configs can be read."""
    assignments = {each.ids[0]: each for each in (*_neighbours(folder), *given)}
    outs = {
        key: stores.marked_in(each, out if each in given else None)
        for key, each in assignments.items()
    }
    with writing():
        rows = site.read_site(folder)
        is_new = any(rows.values()) and _first_sight(site.as_backup(rows).encode())
        todo = {key: [o for o in outs[key] if not _was_seen(_run_of(o))] for key in assignments}
        unknown = [
            each for key, each in assignments.items() if _is_waiting(each, rows if is_new else None)
        ]
        if is_new or unknown or any(todo.values()):
            _back_up(folder, rows, list(assignments.values()), outs)
        if is_new:
            site.take_over_site(rows)
            site.drop_old_tables()
        for key, assignment in assignments.items():
            if assignment in unknown or (todo[key] and _stored(assignment)):
                _take_over(folder, assignment, list(map(marked.OldRun, todo[key])))
    for key, assignment in assignments.items():
        _remove_old(folder, assignment, outs[key])
    _remove_site(folder.course)


def _neighbours(folder: RecordFolder) -> Iterator[Assignment]:
    old = folder.course / stores.OLD_SITE
    for listing in sorted(old.glob("*.sources")):
        with suppress(GraderError, ValueError):
            assignment = load((old / json.loads(listing.read_bytes())[0]).resolve())
            read_roster(assignment.roster_path)
            if assignment.ids[0] == listing.stem:
                yield assignment


def _name_of(content: bytes) -> str:
    return f"taken over {hashlib.sha256(content).hexdigest()}"


def _first_sight(content: bytes) -> bool:
    return Secret.objects.get_or_create(name=_name_of(content))[1]


def _was_seen(content: bytes) -> bool:
    return Secret.objects.filter(name=_name_of(content)).exists()


def _run_of(out: Path) -> bytes:
    return (out / stores.OLD_MARKED / "run.json").read_bytes()


def _stored(assignment: Assignment) -> course.Assignment | None:
    return course.Assignment.objects.filter(key=assignment.ids[0]).first()


def _is_waiting(assignment: Assignment, new_rows: site.Rows | None) -> bool:
    """Whether it has data or a website's work, and is not in the record yet."""
    key = assignment.ids[0]
    on_site = new_rows and any(row["assignment"] == key for row in new_rows["web.enrolment"])
    is_carried = on_site or course.Carried.objects.filter(pk=key).exists()
    return bool(is_carried or stores.old_files(assignment)[0].exists()) and not _stored(assignment)


def _back_up(
    folder: RecordFolder,
    rows: site.Rows,
    assignments: Sequence[Assignment],
    outs: dict[str, list[Path]],
) -> None:
    """In 0.3.0's own form of backup, so that either release can restore it."""
    folder.backups.mkdir(exist_ok=True)
    target = folder.backups / f"before-upgrade-{datetime.now():%Y-%m-%d-%H%M%S%f}.zip"
    with (
        durably(target, private=True) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        archive.writestr(stores.OLD_ROWS, site.as_backup(rows))
        for each in assignments:
            key, home = each.ids[0], each.path.parent
            paths = (
                *files_of(each),
                each.roster_path,
                *stores.old_files(each),
                *tables_beside(each.path, each.ids),
            )
            names = {
                path.relative_to(home)
                if path.resolve().is_relative_to(home.resolve()) and path.is_relative_to(home)
                else Path(path.name): path
                for path in paths
            }
            for at, out in enumerate(outs[key]):
                tables = (out / "instructor" / name for name in ("marks.csv", "gradebook.csv"))
                for path in (*tables, *(out / stores.OLD_MARKED).rglob("*")):
                    names[Path("out", key + f"-{at}" * at, path.relative_to(out))] = path
            for name, path in names.items():
                if path.is_file():
                    archive.write(path, f"{key}/{name.as_posix()}")


def _take_over(folder: RecordFolder, assignment: Assignment, runs: Sequence[marked.OldRun]) -> None:
    issued_path, minimums_path, key_path = stores.old_files(assignment)
    issue, is_first = issued.read_issued(issued_path), not _stored(assignment)
    stored = stored_assignment(assignment, folder, may_start=True, is_new=True)
    revision_with = partial(issued.revision_with, stored.pk, assignment, options=issue.options)
    revisions = [revision_with(run.columns) for run in runs]
    rows: site.Rows = defaultdict(list)
    if is_first:
        if carried := course.Carried.objects.filter(pk=stored.key).first():
            rows.update(carried.rows)
            carried.delete()
        elif runs:
            rows = runs[-1].site_rows({each.problem: each.recipe for each in issue.editions})
        offering = _take_over_class(folder, assignment, stored, issue, rows, revision_with)
        revision_with([box.column for box in assignment.boxes])
        if key_path.exists():
            Secret.objects.update_or_create(
                {"value": key_path.read_text().strip()}, name=f"pages {stored.key}"
            )
        for path in filter(Path.exists, stores.old_files(assignment)):
            _first_sight(path.read_bytes())
    else:
        offering = offer(assignment, folder, stored)
    for run, revision in zip(runs, revisions, strict=True):
        marked.take_over_files(offering, run, revision)
    if is_first:
        _enter(
            offering,
            [
                Written(r.student, replace(r.adjustment, source="", author=AUTHOR))
                for r in read_adjustments(minimums_path)
            ],
        )
    adjusting.enter_table(offering, AUTHOR)
    _enter(offering, site_work.adjustments_in(rows))
    for run in runs:
        marked.take_over_marks(offering, run)
        _first_sight(_run_of(run.out))


def _take_over_class(
    folder: RecordFolder,
    assignment: Assignment,
    stored: course.Assignment,
    issue: issued.OldIssue,
    rows: site.Rows,
    revision_with: site_work.RevisionWith,
) -> Offering:
    """Everyone who had data is enrolled as they then were, and the roster is read after that."""
    roster = read_roster(assignment.roster_path)
    listed = {student.key: student for student in roster.students}
    holders = (each.holder for each in issue.editions if not is_pool_code(each.holder))
    then = {key: listed.get(key, Student(key)) for key in holders}
    then |= {
        key: student if student.name or student.email else listed.get(key, student)
        for key, student in site_work.students_in(rows).items()
    }
    found, _ = enrol_roster(stored, Roster(tuple(then.values())), confirmed=then)
    by_key = {student.key: pk for pk, student in found.items()}
    for key, pk in by_key.items():
        course.Enrolment.objects.filter(pk=pk).update(page_key=key, first_revision=0)
    enrolments = {row["pk"]: by_key[row["key"]] for row in rows["web.enrolment"]}
    by_site = [each for row in rows["web.enrolment"] for each in issued.drawn_by_site(row)]
    issued.take_over_variants(stored.pk, by_site, issue, by_key)
    site_work.take_over_places(rows, enrolments)
    site.take_over_seats(rows, enrolments)
    offering = offer(assignment, folder, stored, confirmed=listed)
    site_work.take_over_attempts(offering, rows, enrolments, revision_with)
    return offering


def _enter(offering: Offering, rows: Sequence[Written]) -> None:
    """0.3.0 let an adjustment outlive its part, or exceed what the part came to be worth."""
    everyone = members_of(register_of(offering.pk))
    members = {
        normalise_id(label): m for m in everyone for label in (*m.student.aliases, m.student.id)
    }
    for student, adjustment in rows:
        if member := members.get(normalise_id(student)):
            (work,) = offering.works([member])
            try:
                adjusting.adjust(offering.results([work]), work, adjustment, may_exceed=True)
            except GraderError:
                add_adjustment(work.id, adjustment)


def _remove_old(folder: RecordFolder, assignment: Assignment, outs: Sequence[Path]) -> None:
    for out in (out for out in outs if _was_seen(_run_of(out))):
        # Renamed first, so that half of it is never left under its own name.
        old = out / stores.OLD_MARKED
        shutil.rmtree(old.rename(old.with_name(f".removed-{datetime.now():%H%M%S%f}")))
    for path in stores.old_files(assignment):
        if path.exists() and _was_seen(path.read_bytes()):
            path.with_name(f".{path.name}.lock").unlink(missing_ok=True)
            path.unlink()
    if (assignment.path.parent / stores.OLD_SITE / "shared-with").exists():
        RecordFolder.of(assignment.path).point_to(folder)
        _remove_site(assignment.path.parent)


def _remove_site(course_folder: Path) -> None:
    """The instructor's backups in it stay, and so does the folder that holds them."""
    old = course_folder / stores.OLD_SITE
    own = [path for pattern in _SITE_FILES for path in sorted(old.glob(pattern))]
    has_others = len(list(old.glob("*"))) > len(own)
    for path in own:
        if not (has_others and path.name == ".gitignore"):
            path.unlink()
    with suppress(OSError):
        old.rmdir()
