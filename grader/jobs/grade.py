"""Imports files, marks all the work on record, and writes the results out."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote

from grader.assignment.model import Assignment
from grader.assignment.students import Student
from grader.errors import GraderError
from grader.files.adjustments import adjustments_path, adjustments_text
from grader.files.output import Stage, replacing, write_durably
from grader.gradebook.adjustments import MINIMUM, Adjustment, Kind
from grader.gradebook.counting import class_results
from grader.gradebook.marker import Marker
from grader.gradebook.results import Results, Status
from grader.gradebook.work import Work
from grader.jobs import adjusting, imports
from grader.jobs.authors import this_user
from grader.jobs.backup import keep_daily_backup
from grader.jobs.bulk import without_collections
from grader.jobs.issue import changed_recipes
from grader.jobs.offering import Offering, offer, stored_assignment
from grader.jobs.opening import opened
from grader.lms import mark_tables
from grader.progress import Progress, silently
from grader.record import loading, storing
from grader.record.database import writing
from grader.record.models.course import Enrolment
from grader.review.changes import LEFT, Change, Standing, changes_between, standings
from grader.review.overview import Review, review_of
lazy from grader.documents.remarks import pages_of
lazy from grader.documents.report import report_page

_TABLES = ("marks.csv", "gradebook.csv", "changes.csv", "report.html")
OWNED = ("feedback", "gradebooks", *(f"instructor/{name}" for name in _TABLES))
type Entry = Callable[[Offering], imports.Imported]
"""What a command puts into the record before the class is marked."""


@dataclass(frozen=True)
class Graded:
    out: Path
    results: Results
    review: Review
    changes: list[Change] | None
    """Since the last run, if there was one."""
    entered: list[str]
    """What this run put into the record, in words."""
    warnings: list[str]


def grade(
    assignment: Assignment,
    files: Sequence[str | Path] = (),
    out: str | Path | None = None,
    *,
    feedback: bool = True,
    remark: bool = False,
    never_lower: bool = False,
    dry_run: bool = False,
    revision: int | None = None,
    progress: Progress = silently,
) -> Graded:
    """Work that has a judgement on record is not judged again, unless `remark`.

    `revision` says which handout the files answer, where that is in doubt.
    """

    if revision is not None and not files:
        raise GraderError("--revision says which handout a file answers, so name the file too.")

    def enter(offering: Offering) -> imports.Imported:
        if files:
            return imports.import_files(offering, list(map(Path, files)), this_user(), revision)
        return imports.Imported([], [])

    return mark_and_write(
        assignment,
        enter,
        out,
        feedback=feedback,
        remark=remark,
        never_lower=never_lower,
        dry_run=dry_run,
        progress=progress,
    )


def withdraw(
    assignment: Assignment,
    number: int,
    out: str | Path | None = None,
    *,
    undo: bool = False,
    is_adjustment: bool = False,
    dry_run: bool = False,
) -> Graded:
    """Takes an import or an adjustment out of the marks, or puts it back."""

    def enter(offering: Offering) -> imports.Imported:
        if is_adjustment:
            said = adjusting.withdraw_adjustment(offering, number, this_user(), undo=undo)
            return imports.Imported([said], [])
        return imports.withdraw(offering, number, this_user(), undo=undo)

    return mark_and_write(assignment, enter, out, dry_run=dry_run)


@without_collections()
def mark_and_write(
    assignment: Assignment,
    enter: Entry,
    out: str | Path | None,
    *,
    feedback: bool = True,
    remark: bool = False,
    never_lower: bool = False,
    dry_run: bool = False,
    progress: Progress = silently,
) -> Graded:
    """The record is locked only to read and to write, so that marking holds up no student."""
    folder = Path(out or assignment.default_out)
    with opened([assignment], out=folder) as home:
        with writing(keep=not dry_run):
            offering = offer(assignment, home, stored_assignment(assignment, home))
            entered, warnings = enter(offering)
            notices = adjusting.enter_table(offering, this_user())
            works = offering.works()
            notices += imports.notices_of_strangers(offering, works)
            if not (
                imports.imports_of(offering).exists()
                or any(w.entries or w.adjustments for w in works)
            ):
                raise GraderError(
                    f"Nothing has been handed in for '{assignment.id}' yet. Name the files of "
                    "answers, as in `grader grade answers.csv`."
                )
            marker, pool = (
                offering.marker(works, progress),
                list(loading.pool_of(offering.register)),
            )
            written, shown = storing.last_standings(offering.pk)
            ids = dict(
                Enrolment.objects.filter(assignment=offering.pk).values_list("pk", "student_id")
            )
            changed = (
                f"{c} The data as issued were used."
                for c in changed_recipes(assignment, offering.register)
            )
            warnings = [*offering.notes, *changed, *warnings]
        results = class_results(marker, works)
        if remark:
            shown, marker = standings(results), marker.afresh()
            results = class_results(marker, works)
        after = standings(results)
        before = (written or (shown if remark else {})) | _falling(shown, written, after)
        minimums = dict(_minimums(before, results)) if never_lower else {}
        if minimums:
            works = [
                replace(w, adjustments=[*w.adjustments, minimums[w]]) if w in minimums else w
                for w in works
            ]
            after = standings(results := class_results(marker, works))
        results.notices[:0] = notices
        review = review_of(results, pool)
        changes = changes_between(before, after, ids, results)
        if not dry_run:
            with replacing(folder, OWNED) as stage:
                _write(stage, offering, review, changes if before else [], feedback, progress)
                is_news = _store(marker, minimums, written, shown, after, changes)
            _start_table(assignment)
            warnings += keep_daily_backup(home, is_changed=is_news or bool(entered))
    warnings += [*results.notes, *(notice.text for notice in results.notices)]
    return Graded(folder, results, review, changes if before else None, entered, warnings)


def _falling(
    shown: Mapping[int, Standing], written: Mapping[int, Standing], after: Mapping[int, Standing]
) -> dict[int, Standing]:
    """Marks above the last run's that the website has shown since, and that would now fall."""
    return {
        enrolment: standing
        for enrolment, standing in shown.items()
        if all(
            (standing.points or 0) > (m.get(enrolment, LEFT).points or 0) for m in (written, after)
        )
    }


def _minimums(
    before: Mapping[int, Standing], results: Results
) -> Iterator[tuple[Work, Adjustment]]:
    """Where the assignment is now worth less, it is the percentage that is kept."""
    for work, (status, points, most) in results.grades.items():
        then = before.get(work.id, LEFT)
        floor = Adjustment(
            Kind.POINTS, then.points or 0, MINIMUM, then.max_points, author=this_user()
        )
        if floor.points_out_of(most) > (points or 0) + 1e-6 and not (
            work.ruling.is_final or status is Status.PENDING
        ):
            yield work, floor


def _store(
    marker: Marker,
    minimums: Mapping[Work, Adjustment],
    written: Mapping[int, Standing],
    shown: Mapping[int, Standing],
    after: Mapping[int, Standing],
    changes: Sequence[Change],
) -> bool:
    """Returns whether anything was new."""
    reasons = {change.enrolment: change.reason for change in changes}
    moved = [
        (enrolment, now, reasons.get(enrolment, ""))
        for enrolment in {**written, **shown, **after}
        if (now := after.get(enrolment, LEFT)) != (last := written.get(enrolment, LEFT))
        or shown.get(enrolment, last) != last
    ]
    with writing():
        storing.add_marks(marker.new)
        for work, minimum in minimums.items():
            storing.add_adjustment(work.id, minimum)
        storing.add_standings(moved)
    return bool(moved or marker.new)


def _start_table(assignment: Assignment) -> None:
    if not (path := adjustments_path(assignment)).exists():
        with suppress(GraderError):  # An empty table is only a convenience.
            write_durably(path, adjustments_text([]))


def _write(
    stage: Stage,
    offering: Offering,
    review: Review,
    changes: Sequence[Change],
    feedback: bool,
    progress: Progress,
) -> None:
    results, students = review.results, review.results.students
    stage.write_table("instructor/marks.csv", mark_tables.marks_csv(results))
    stage.write_table("instructor/gradebook.csv", mark_tables.gradebook_csv(results))
    for name, content in mark_tables.lms_gradebooks(
        results, offering.roster, offering.listed
    ).items():
        stage.write(f"gradebooks/{name}", content)
    if changes:
        stage.write_table("instructor/changes.csv", mark_tables.changes_csv(changes))
    with_pages = set(students if feedback else ())

    def link(student: Student) -> str:
        return f"../feedback/{quote(student.file_name)}.html" if student in with_pages else ""

    stage.write("instructor/report.html", report_page(review, link, changes))
    if feedback:
        pages = progress(pages_of(results), len(students), "Feedback")
        for student, page in zip(students, pages, strict=True):
            stage.write(f"feedback/{student.file_name}.html", page)
