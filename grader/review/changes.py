"""Who gained or lost what since the last run, and why."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from grader.gradebook.results import Results, Status
from grader.marking.marks import VERDICTS
from grader.plurals import some_of

_MOST_PARTS_NAMED = 4
type Scheme = tuple[tuple[str, float, bool], ...]
"""Each part's column, its points, and whether everyone is given them."""


class Standing(NamedTuple):
    """As much of one student's mark as it takes to explain the next."""

    status: Status
    points: float | None
    max_points: float
    penalty: float = 0
    adjusted: float = 0
    """What an adjustment to the total added."""
    parts: Scheme = ()
    cells: bytes = b""
    """For each part, a `_Cell` of 32-bit numbers."""


class _Cell(NamedTuple):
    points: float
    is_manual: float
    verdict: float
    answer: float
    expected: float


LEFT = Standing(Status.MISSING, None, 0)


class Change(NamedTuple):
    student: str
    before: float | None
    after: float | None
    reason: str
    enrolment: int

    @property
    def gain(self) -> float:
        return round((self.after or 0) - (self.before or 0), 9)


def standings(results: Results) -> dict[int, Standing]:
    """By enrolment, for those who have a mark or are excused."""
    found = {
        work.id: Standing(*grade, adjusted=grade.points or 0)
        for work, grade in results.grades.items()
        if grade.status in (Status.MARKED, Status.EXCUSED) and work not in results.places
    }
    for group in results.groups:
        problems = group.marks.problems
        layers = (
            group.points,
            ~np.isnan(group.manual),
            group.verdicts,
            np.vstack([marks.answers.value for marks in problems]),
            np.vstack([marks.expected for marks in problems]),
        )
        parts = tuple((p.box.column, p.points, p.credit_everyone) for p in group.assignment.parts)
        with np.errstate(over="ignore"):
            cells = np.array(layers, dtype="<f4").T
        figures = zip(group.totals.tolist(), group.penalties.tolist(), cells, strict=True)
        for sheet, (total, penalty, own) in zip(group.sheets, figures, strict=True):
            grade = results.grades[sheet.work]
            adjusted = 0 if grade.points is None else round(grade.points - total, 9)
            found[sheet.work.id] = Standing(*grade, penalty, adjusted, parts, own.tobytes())
    return found


def changes_between(
    old: Mapping[int, Standing],
    new: Mapping[int, Standing],
    ids: Mapping[int, str],
    results: Results,
) -> list[Change]:
    """The greatest losses first. `ids` has everyone's student id, by enrolment."""
    why_none = {pk: "merged with another student" for w in results.works for pk in w.enrolments}
    why_none |= {work.id: "no work to mark any more" for work in results.works}
    changes = []
    for enrolment in {**old, **new}:
        then, now = old.get(enrolment, LEFT), new.get(enrolment, LEFT)
        if then == now or (then.points is None and now.points is None):
            continue
        if now.status == Status.EXCUSED:
            reasons = ["excused"]
        elif now.status == Status.PENDING:
            reasons = ["a written answer waits to be marked"]
        elif now.points is None:
            reasons = [why_none.get(enrolment, "no longer on the roster")]
        elif then.points is None:
            reasons = ["no longer excused" if then.status == Status.EXCUSED else "newly marked"]
        else:
            reasons = list(_reasons(then, now))
        if reasons:
            changes.append(
                Change(ids[enrolment], then.points, now.points, "; ".join(reasons), enrolment)
            )
    return sorted(changes, key=lambda change: (change.before is None, change.gain))


def _reasons(then: Standing, now: Standing) -> Iterator[str]:
    old, new, found = _cells(then), _cells(now), dict[str, list[str]]()
    for column in old | new:
        was, is_ = old.get(column), new.get(column)
        if gain := (is_[1].points if is_ else 0) - (was[1].points if was else 0):
            reason = _why(*was, *is_) if was and is_ else "part added" if is_ else "part removed"
            found.setdefault(reason, []).append(f"{column} {gain:+.4g}")
    yield from (f"{why} ({some_of(parts, _MOST_PARTS_NAMED)})" for why, parts in found.items())
    if then.max_points != now.max_points:
        yield f"out of {now.max_points:g}, where it was out of {then.max_points:g}"
    if then.penalty != now.penalty:
        yield f"late penalty from {then.penalty:g} to {now.penalty:g}"
    if then.adjusted != now.adjusted:
        yield "total set or held by an adjustment" if now.adjusted else "total released"


def _cells(standing: Standing) -> dict[str, tuple[tuple[float, bool], _Cell]]:
    rows = np.frombuffer(standing.cells, "<f4").reshape(-1, len(_Cell._fields)).tolist()
    pairs = zip(standing.parts, rows, strict=True)
    return {column: ((points, all_), _Cell(*row)) for (column, points, all_), row in pairs}


def _why(was: tuple[float, bool], then: _Cell, is_: tuple[float, bool], now: _Cell) -> str:
    if was[0] and not is_[0]:
        return "part dropped"
    if then.is_manual != now.is_manual or (now.is_manual and was == is_):
        return "points set by hand" if now.is_manual else "adjustment removed"
    if was != is_:
        return "everyone given credit" if is_[1] else "the part's points changed"
    if not np.array_equal(then.expected, now.expected, equal_nan=True):
        return "other data or key"
    if not np.array_equal(then.answer, now.answer, equal_nan=True):
        return "answer changed"
    if then.verdict != now.verdict:
        verdicts = (VERDICTS[int(cell.verdict)].replace("_", "-") for cell in (then, now))
        return "was {}, now {}".format(*verdicts)
    return "partial credit changed"
