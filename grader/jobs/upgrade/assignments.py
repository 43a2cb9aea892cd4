"""Puts one assignment of release 0.3.0 into the record: its class, their data and their work."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from grader.assignment.model import Assignment
from grader.assignment.students import Student, normalise_id
from grader.errors import GraderError
from grader.files.adjustments import Written, read_adjustments
from grader.generation.variants import is_pool_code
from grader.gradebook.marker import Marker
from grader.jobs import adjusting
from grader.jobs.enrolling import enrol_roster
from grader.jobs.offering import Offering, offer, stored_assignment
from grader.jobs.upgrade import issued, marked, site, site_work, stores, verdicts
from grader.jobs.upgrade.site_work import AUTHOR
from grader.lms.roster import Roster, read_roster
from grader.plurals import some_of
from grader.record.folder import RecordFolder
from grader.record.members import members_of
from grader.record.models import course
from grader.record.models.site import Secret
from grader.record.register import hand_out, register_of
from grader.record.storing import add_adjustment


def take_over(
    folder: RecordFolder,
    assignment: Assignment,
    issue: issued.OldIssue,
    runs: Sequence[marked.OldRun],
    out: Path | None,
) -> Iterator[str]:
    """Of one that the record has, only the runs. Gives what the instructor should know."""
    _, minimums_path, key_path = stores.old_files(assignment)
    stored = stored_assignment(assignment, folder, may_start=True, is_new=True)
    earlier = list(register_of(stored.pk).revisions.values())
    # Only the file of issued data had the options, and the first revision took them from it.
    options = {n: dict(p.options) for each in earlier[:1] for n, p in each.problems.items()}
    revision_with = partial(
        issued.revision_with, stored.pk, assignment, options=options or issue.options
    )
    revisions = [revision_with(run.columns) for run in runs]
    rows: site.Rows = defaultdict(list)
    if earlier:
        offering, minimums = offer(assignment, folder, stored), []
    else:
        if carried := course.Carried.objects.filter(pk=stored.key).first():
            rows.update(carried.rows)
            carried.delete()
        elif runs:
            rows = runs[-1].site_rows({each.problem: each.recipe for each in issue.editions})
        roster = read_roster(assignment.roster_path)
        then = _class_as_it_was(roster, issue, runs, rows, stores.outs_of(assignment, out))
        listed, _ = enrol_roster(stored, Roster(tuple(then.values())), confirmed=then)
        offering = Offering(assignment, folder, stored.pk, roster, listed)
        _take_over_class(offering, issue, rows, revision_with)
        if key_path.exists():
            secret = key_path.read_text(encoding="utf-8-sig").strip()
            Secret.objects.update_or_create({"value": secret}, name=f"pages {stored.key}")
        minimums = [
            Written(row.student, replace(row.adjustment, source="", author=AUTHOR))
            for row in read_adjustments(minimums_path)
        ]
    latest = earlier[-1] if earlier else revision_with([box.column for box in assignment.boxes])
    hand_out(stored.pk, latest.problems)
    for run, revision in zip(runs, revisions, strict=True):
        marked.take_over_files(offering, run, revision)
    # The verdicts decide which attempt an adjustment is for, and some are on corrected answers.
    marker = Marker(assignment, {})
    with_marks = verdicts.take_over_verdicts(offering, runs, marker)
    _enter(offering, minimums)
    adjusting.enter_table(offering, AUTHOR)
    _enter(offering, site_work.adjustments_in(rows))
    with_marks |= verdicts.take_over_verdicts(offering, runs, marker)
    works = offering.works()
    for run in runs:
        verdicts.take_over_totals(run, works)
    if afresh := [w.student.id for w in works if w.attempts and w.id not in with_marks]:
        yield (
            f"{assignment.id}: no marks.csv has the marks that release 0.3.0 gave to the work of "
            f"{some_of(afresh)}. This release marks it afresh, and a mark may differ."
        )
    if not runs:
        yield (
            f"{assignment.id}: if you marked it with --out, run `grader grade --out FOLDER` once "
            "to bring in that work too."
        )


def _class_as_it_was(
    roster: Roster,
    issue: issued.OldIssue,
    runs: Sequence[marked.OldRun],
    rows: site.Rows,
    outs: Sequence[Path],
) -> dict[str, Student]:
    """By key. The next reading of the roster then meets any change with the usual questions."""
    keys = [each.holder for each in issue.editions if not is_pool_code(each.holder)]
    keys += [key for run in runs for key in run.marks["standing"]]
    known = [Student(key) for key in keys]
    for name, heading in (("answers.csv", "userid"), ("gradebook.csv", "studentid")):
        for out in outs:
            with suppress(GraderError):  # Names only help to recognise people.
                table = marked.rows_by_student(out / "instructor" / name, heading)
                named = (table[key][0] for key in table.keys() & keys)
                known += [Student(row[heading], row.get("name", "")) for row in named]
    known += site_work.students_in(rows)
    listed, then = {student.key: student for student in roster.students}, {}
    for old in known or roster.students:
        now = listed.get(old.key, old)
        is_same = old.name in ("", now.name) or bool(old.email and old.email == now.email)
        then[old.key] = now if is_same else old
    return then


def _take_over_class(
    offering: Offering,
    issue: issued.OldIssue,
    rows: site.Rows,
    revision_with: site_work.RevisionWith,
) -> None:
    by_key = {student.key: pk for pk, student in offering.listed.items()}
    for key, pk in by_key.items():
        course.Enrolment.objects.filter(pk=pk).update(page_key=key, first_revision=0)
    enrolments = {row["pk"]: by_key[row["key"]] for row in rows["web.enrolment"]}
    by_site = [each for row in rows["web.enrolment"] for each in issued.drawn_by_site(row)]
    issued.take_over_variants(offering.pk, by_site, issue, by_key)
    site_work.take_over_places(rows, enrolments)
    site.take_over_seats(rows, enrolments)
    site_work.take_over_attempts(offering, rows, enrolments, revision_with)


def _enter(offering: Offering, rows: Sequence[Written]) -> None:
    """0.3.0 let an adjustment outlive its part, or exceed what the part came to be worth."""
    everyone = members_of(offering.register)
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
