"""What a class's results show: what to reteach, and which sheets need a person."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from grader.assignment.model import Part, Problem
from grader.assignment.students import Student
from grader.marking.marks import CORRECT, FOLLOW_THROUGH, UNREADABLE, VERDICTS
from grader.plurals import count_of
from grader.review.copies import Copy, find_copies
from grader.review.patterns import Pattern, find_patterns
from grader.review.results import Notice, Results, Topic
from grader.statistics.arrays import Flags
from grader.statistics.quantity import Mistake

_FEWEST_TO_CORRELATE = 5
_LONGEST_QUOTE = 60


class Cause(NamedTuple):
    mistake: Mistake
    problem: Problem
    """One in which it was made, for the notation."""
    sheets: set[int]
    parts: set[int]
    """The numbers of the parts that bore the cost."""


class PartFigures(NamedTuple):
    part: Part
    shares: list[float]
    """Of each verdict, in the order of VERDICTS."""
    discrimination: float | None
    """The correlation between getting it right and the points on the other parts."""


@dataclass(frozen=True)
class Review:
    results: Results
    causes: list[Cause]
    """The commonest first, as are the patterns."""
    patterns: list[Pattern]
    parts: list[PartFigures]
    copies: list[Copy]
    queue: list[Notice]


def review_of(results: Results) -> Review:
    problems = results.marks.problems
    patterns = [pattern for marks in problems for pattern in find_patterns(marks)]
    queue = [*results.notices, *_withheld(results), *_unreadable(results)]
    return Review(
        results,
        _causes(results),
        sorted(patterns, key=lambda pattern: -len(pattern.sheets)),
        list(_part_figures(results)),
        find_copies(results.marks, results.issued),
        sorted(queue, key=lambda notice: list(Topic).index(notice.topic)),
    )


def describe_holder(results: Results, holder: str) -> Student | str:
    """The student who holds a variant, or else words for it."""
    return results.by_key.get(holder) or f"variant {holder}"


def _causes(results: Results) -> list[Cause]:
    causes: dict[str, Cause] = {}
    for marks in results.marks.problems:
        for sheet, findings in marks.findings.items():
            for found in findings:
                if found.mistake.id not in causes:
                    causes[found.mistake.id] = Cause(found.mistake, marks.problem, set(), set())
                cause = causes[found.mistake.id]
                cause.sheets.add(sheet)
                cause.parts.add(marks.problem.parts[found.parts[0]].box.number)
    return sorted(causes.values(), key=lambda cause: (-len(cause.sheets), min(cause.parts)))


def _part_figures(results: Results) -> Iterator[PartFigures]:
    counted = [sheet for key, sheet in results.sheets.items() if key in results.grades]
    if not counted:
        return
    # One sheet from other data would make every part seem to discriminate.
    is_own = ~results.withheld[:, counted].any(axis=0)
    points = results.automatic[:, counted][:, is_own]
    totals = points.sum(axis=0)
    for part, verdicts, own in zip(
        results.assignment.parts, results.verdicts[:, counted], points, strict=True
    ):
        right, rest = np.isin(verdicts[is_own], (CORRECT, FOLLOW_THROUGH)), totals - own
        varies = len(rest) >= _FEWEST_TO_CORRELATE and right.std() * rest.std() > 1e-9
        shares = np.bincount(verdicts, minlength=len(VERDICTS)) / len(counted)
        correlation = float(np.corrcoef(right, rest)[0, 1]) if varies else None
        yield PartFigures(part, shares.tolist(), correlation)


def _open_cells(results: Results, cells: Flags) -> Iterator[tuple[int, list[int]]]:
    """By sheet, those of the cells on which the instructor has not had the last word."""
    at_stake = [[not (part.dropped or part.credit_everyone)] for part in results.assignment.parts]
    cells = cells & np.isnan(results.manual) & at_stake
    for sheet in np.flatnonzero(cells.any(axis=0)).tolist():
        if not results.ruling(results.students[sheet]).is_final:
            yield sheet, cells[:, sheet].nonzero()[0].tolist()


def _withheld(results: Results) -> Iterator[Notice]:
    parts = results.assignment.parts
    share = results.assignment.config.marking.follow_through
    for sheet, rows in _open_cells(results, results.withheld):
        problems = ", ".join(dict.fromkeys(parts[row].box.problem for row in rows))
        worth = count_of(share * sum(parts[row].points for row in rows), "point")
        text = (
            f"{count_of(len(rows), 'answer')} in {problems}, worth {worth}, would follow from the "
            "others, but the work does not fit this student's data."
        )
        yield Notice(Topic.WITHHELD, results.students[sheet], text)


def _unreadable(results: Results) -> Iterator[Notice]:
    boxes = results.assignment.boxes
    texts = [column for marks in results.marks.problems for column in marks.answers.texts]
    for sheet, rows in _open_cells(results, results.verdicts == UNREADABLE):
        answers = (
            f"part {boxes[row].number} ({boxes[row].column}) is “{shortened(texts[row][sheet])}”"
            for row in rows
        )
        text = "; ".join(answers)
        yield Notice(Topic.UNREADABLE, results.students[sheet], f"P{text[1:]}.")


def shortened(answer: str) -> str:
    return answer if len(answer) <= _LONGEST_QUOTE else answer[:_LONGEST_QUOTE] + "…"
