"""Marks submissions, and writes the marks, the gradebooks, the feedback and the report."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from grader.assignment.adjustments import MINIMUM, Adjustment
from grader.assignment.model import Assignment
from grader.assignment.students import Student, normalise_id
from grader.errors import GraderError
from grader.files import adjustments as tables
from grader.files.output import Stage, replacing, write_durably
from grader.generation.variants import Issued
from grader.jobs import mark_tables
from grader.jobs.bulk import without_collections
from grader.jobs.gathering import gather
from grader.jobs.kept import FOLDER, Kept, ServerWork, read_kept, write_kept
from grader.jobs.reissues import read_editions
from grader.jobs.results import class_results, with_minimums
from grader.lms.roster import Roster, read_roster
from grader.progress import Progress, silently
from grader.review.changes import Change, Snapshot, changes_between, snapshot
from grader.review.overview import Review, review_of
from grader.review.results import Results
lazy from grader.documents.feedback import feedback_pages
lazy from grader.documents.remarks import remarks_of
lazy from grader.documents.report import report_page

_TABLES = ("marks.csv", "gradebook.csv", "changes.csv", "report.html")
_OWNED = ("feedback", "gradebooks", FOLDER, *(f"instructor/{name}" for name in _TABLES))


@dataclass(frozen=True)
class Marked:
    """A run's results, before anything is written."""

    results: Results
    roster: Roster
    kept: Kept
    """The work as it now stands, with the marks of the last run."""
    carried_over: list[str]
    """Where work was taken from that this run did not name."""
    warnings: list[str]


@dataclass(frozen=True)
class Graded:
    out: Path
    results: Results
    review: Review
    changes: list[Change] | None
    """Since the last run, if there was one."""
    carried_over: list[str]
    warnings: list[str]


@without_collections()
def grade(
    assignment: Assignment,
    files: Sequence[str | Path] = (),
    out: str | Path | None = None,
    *,
    feedback: bool = True,
    server: ServerWork | None = None,
    fresh: bool = False,
    never_lower: bool = False,
    dry_run: bool = False,
    progress: Progress = silently,
) -> Graded:
    """Marks these files along with the work that earlier runs into `out` marked, unless `fresh`.

    The output is replaced whole or not at all.
    """
    folder = Path(out or assignment.default_out)
    marked = mark_work(assignment, files, folder, server=server, fresh=fresh, progress=progress)
    results, before = marked.results, marked.kept.marks
    minimums = _minimums(before, results) if never_lower and before else []
    results = with_minimums(results, minimums)
    review, after = review_of(results), snapshot(results)
    changes = changes_between(before, after, results) if before else None
    if not dry_run:
        with replacing(folder, _OWNED) as stage:
            write_kept(stage, assignment, marked.kept, after)
            _write_tables(stage, results, marked.roster, changes)
            _write_report(stage, review, changes, with_links=feedback)
            if feedback:
                _write_feedback(stage, results, progress)
            _save_adjustments(assignment, minimums)
    return Graded(folder, results, review, changes, marked.carried_over, marked.warnings)


@without_collections()
def mark_work(
    assignment: Assignment,
    files: Sequence[str | Path],
    out: Path,
    *,
    server: ServerWork | None = None,
    fresh: bool = False,
    progress: Progress = silently,
) -> Marked:
    kept = _afresh(assignment, out) if fresh else read_kept(assignment, out)
    site = server or kept.server
    if not (files or server or kept.batches or site.submissions):
        raise GraderError(
            f"Nothing has been marked in {out} yet. Name the files of answers, as in "
            "`grader grade answers.csv`, or add --from-server."
        )
    roster = read_roster(assignment.roster_path)
    students = _everyone(roster.students, site.students)
    issued, retired, warnings = read_editions(assignment)
    work = gather(assignment, students, issued, list(map(Path, files)), kept.batches)
    results = class_results(
        assignment,
        students,
        _with_variants(issued, site.variants),
        [*site.submissions, *work.submissions],
        [*tables.read_adjustments(assignment), *site.adjustments],
        [*retired, *site.retired],
        progress,
    )
    warnings = [*roster.notes, *warnings, *site.notes, *work.notes]
    warnings += [*results.notes, *(notice.text for notice in results.notices)]
    if not (results.students or results.grades):
        raise GraderError("\n".join(["No submission could be marked.", *warnings[:20]]))
    carried_over = ["the website"] * bool(site.submissions and not server) + work.carried_over
    return Marked(results, roster, Kept(work.batches, site, kept.marks), carried_over, warnings)


def _afresh(assignment: Assignment, out: Path) -> Kept:
    """No earlier work, but the earlier marks to compare with, if they can be read."""
    try:
        return Kept(marks=read_kept(assignment, out).marks)
    except GraderError:
        return Kept()


def _everyone(roster: Sequence[Student], enrolled: Sequence[Student]) -> list[Student]:
    listed = {student.key for student in roster} if enrolled else set()
    return [*roster, *(student for student in enrolled if student.key not in listed)]


def _with_variants(issued: Issued, more: Issued) -> Issued:
    """Where both have a holder, theirs is the one in `more`, which is what the site showed."""
    return {name: own + more[name] if more.get(name) else own for name, own in issued.items()}


def _minimums(before: Snapshot, results: Results) -> list[Adjustment]:
    """Where the assignment is now worth less, it is the percentage that is kept."""
    scale = min(1, results.assignment.max_points / (before.max_points or 1))
    minimums = []
    for student in results.roster:
        had = round((before.standing.get(student.key, [0])[0] or 0) * scale, 4)
        if had > results.grades.get(student.key, 0) + 1e-4 and not results.ruling(student).is_final:
            minimums.append(Adjustment(student.id, MINIMUM, had))
    return minimums


def _save_adjustments(assignment: Assignment, minimums: list[Adjustment]) -> None:
    if minimums:
        path = tables.minimums_path(assignment)
        rows = [*tables.read_adjustments_in(path, assignment), *minimums]
        latest = {normalise_id(row.student): row for row in rows}
        write_durably(path, tables.adjustments_text(list(latest.values())))
    if not (path := tables.adjustments_path(assignment)).exists():
        with suppress(GraderError):  # An empty table is only a convenience.
            write_durably(path, tables.adjustments_text([]))


def _write_tables(
    stage: Stage, results: Results, roster: Roster, changes: list[Change] | None
) -> None:
    stage.write("instructor/marks.csv", mark_tables.marks_csv(results))
    stage.write("instructor/gradebook.csv", mark_tables.gradebook_csv(results))
    for name, content in mark_tables.lms_gradebooks(results, roster).items():
        stage.write(f"gradebooks/{name}", content)
    if changes:
        stage.write("instructor/changes.csv", mark_tables.changes_csv(changes))


def _write_report(
    stage: Stage, review: Review, changes: list[Change] | None, *, with_links: bool
) -> None:
    def link(student: Student) -> str:
        return f"../feedback/{quote(student.file_name)}.html" if with_links else ""

    stage.write("instructor/report.html", report_page(review, link, changes or ()))


def _write_feedback(stage: Stage, results: Results, progress: Progress) -> None:
    students, remarks = results.students, remarks_of(results)
    pages = feedback_pages(results.assignment, results.marks, students, remarks=remarks)
    for student, page in zip(students, progress(pages, len(students), "Feedback"), strict=True):
        stage.write(f"feedback/{student.file_name}.html", page)
