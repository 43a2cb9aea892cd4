"""The marks that 0.3.0 gave, which become those of record."""

from collections.abc import Iterator, Mapping, Sequence
from math import isclose

from grader.assignment.model import Assignment
from grader.gradebook.marker import Judgement, Marker, Piece, piece_of
from grader.gradebook.results import Status
from grader.gradebook.work import Work
from grader.jobs.offering import Offering
from grader.jobs.upgrade.marked import OldRun
from grader.jobs.upgrade.site_work import AUTHOR
from grader.marking.judgements import bare_judgement
from grader.marking.marks import Marks, ProblemMarks, full_key_texts
from grader.record import loading, storing
from grader.review.changes import Standing

_MARKER = "0.3.0"
type _Rows = Sequence[Mapping[str, str]]


def take_over_verdicts(offering: Offering, runs: Sequence[OldRun], marker: Marker) -> set[int]:
    """Each goes to the attempt and the data that it was for. Returns whose work has any.

    `marker` must have started with no judgements.
    """
    works, adopted = offering.works(), {}
    for run in runs:
        for pieces, marks in marker.in_batches(_pieces(offering.assignment, works, run)):
            keys = full_key_texts(marks.problem, marks.variants, marks.expected)
            sheets = zip(pieces, marker.keys(pieces), zip(*keys, strict=True), strict=True)
            for sheet, (piece, key, expected) in enumerate(sheets):
                if _agree(rows := _rows_for(piece, run), "expected", expected):
                    text = _judgement(marks, sheet, rows) or marker.new[key][1].text
                    adopted[key] = piece, Judgement(text, _MARKER)
    stored = loading.judgements_of(offering.pk, works)
    storing.add_marks({key: new for key, new in adopted.items() if stored.get(key) != new[1]})
    return {piece.work.id for piece, _ in adopted.values()}


def _pieces(assignment: Assignment, works: Sequence[Work], run: OldRun) -> Iterator[Piece]:
    """All that have the answers which this run marked, whichever would count today."""
    pieces = (
        piece_of(assignment, work, attempt, attempt.problems[problem.id], variant)
        for work in works
        for attempt in work.attempts
        for problem in assignment.problems
        if problem.id in attempt.problems
        for variant in work.candidates(attempt, problem.id)
    )
    return (one for one in pieces if one and _agree(_rows_for(one, run), "answer", one.answers))


def _rows_for(piece: Piece, run: OldRun) -> _Rows:
    rows = run.verdicts.get(piece.work.student.key, ())
    by_part = {row["part"]: row for row in rows if row["problem"] == piece.problem.id}
    return [by_part.get(part.id, {}) for part in piece.problem.parts]


def _agree(rows: _Rows, heading: str, texts: Sequence[str]) -> bool:
    return all(row and _alike(row[heading], text) for row, text in zip(rows, texts, strict=True))


def _alike(cell: str, text: str) -> bool:
    """A spreadsheet may have saved the table, with its numbers respelt."""
    try:
        one, other = (float(each.replace(",", ".")) for each in (cell, text))
    except ValueError:
        return cell.split() == text.split()
    return cell == text or isclose(one, other, rel_tol=1e-7, abs_tol=1e-9)


def _judgement(marks: ProblemMarks, sheet: int, rows: _Rows) -> str:
    """Empty where today's marker agrees, since its judgement also has the working."""
    then = ([row["verdict"] for row in rows], [row["mistake"] for row in rows])
    now = Marks([marks])[sheet].marks
    is_agreed = then == ([mark.verdict for mark in now], [mark.mistake for mark in now])
    return "" if is_agreed else bare_judgement(*then)


def take_over_totals(run: OldRun, works: Sequence[Work]) -> None:
    """So that the next run of `grade` says whose mark has moved since."""
    storing.add_standings(_standings(run, works))


def _standings(run: OldRun, works: Sequence[Work]) -> Iterator[tuple[int, Standing, str]]:
    parts = tuple((column, points, all_) for column, (points, all_) in run.marks["parts"].items())
    most = round(sum(points for _, points, _ in parts), 9)
    sheets = {key: at for at, key in enumerate(run.marks["sheets"])}
    for work in works:
        if figures := run.marks["standing"].get(key := work.student.key):
            status = Status.EXCUSED if figures[0] is None else Status.MARKED
            standing = Standing(status, figures[0], most, *figures[1:])
            if key in sheets:
                cells = run.cells[:, :, sheets[key]].astype("<f4").T.tobytes()
                standing = standing._replace(parts=parts, cells=cells)
            yield work.id, standing, f"as {AUTHOR} last marked it"
