"""What marking returns: credit and reason codes, which documents turn into words."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from grader.assignment.model import Problem
from grader.assignment.written import model_answers
from grader.generation.variants import Variants, givens, key, option_order
from grader.marking.answers import Answers, option_letters
from grader.marking.story import Story
from grader.marking.typed_equation import written_out
from grader.statistics.arrays import Array, Flags
from grader.statistics.numbers import format_number
from grader.statistics.quantity import Mistake
from grader.statistics.walk import Walk


class Verdict(StrEnum):
    CORRECT = "correct"
    FOLLOW_THROUGH = "follow_through"
    INCORRECT = "incorrect"
    BLANK = "blank"
    UNREADABLE = "unreadable"
    PENDING = "pending"
    """A written answer that waits for a person."""
    PARTIAL = "partial"


VERDICTS = tuple(Verdict)
CORRECT, FOLLOW_THROUGH, INCORRECT, BLANK, UNREADABLE, PENDING, PARTIAL = range(len(VERDICTS))
"""Verdicts as they stand in arrays."""


class Finding(NamedTuple):
    """One root cause on one sheet."""

    mistake: Mistake
    explanation: str
    """Prose whose slots take the student's own numbers, and may give the key away."""
    parts: tuple[int, ...]
    """All that it reached, as positions in the problem's parts. The first bears the cost."""
    seen_at: tuple[int, ...]
    """Those of them that show the mistake itself, and do not just follow from another answer."""
    alternative: Mistake | None = None
    """Another mistake that gives the same numbers."""
    hedged: bool = False
    """Its story is ahead, but not clearly, so it is offered and not stated."""
    made_in: tuple[str, ...] = ()
    """The quantities at which it enters the working."""
    row: int = 0
    """The row of the data, from 1, that was mistyped, missed or entered twice."""


@dataclass(eq=False)
class ProblemMarks:
    """One problem on many sheets. Arrays are (parts, sheets)."""

    problem: Problem
    variants: Variants
    """One for each sheet."""
    answers: Answers
    expected: Array
    verdicts: NDArray[np.int8]
    points: Array
    impossible: Flags
    """The value cannot be: see the quantity's `limits.reason`, or else the ends are reversed."""
    withheld: Flags
    """It follows from the sheet's other answers, but the sheet is not from the student's data."""
    findings: dict[int, list[Finding]] = field(default_factory=dict)
    """By sheet."""
    stories: dict[int, Sequence[Any]] = field(default_factory=dict)
    """By sheet, as stored. A sheet that needs no working and is no close call has none."""

    halves: ProblemMarks | None = None
    """Where there is an equation, the marks of `problem.as_numbers`, which have the stories."""

    @property
    def as_numbers(self) -> ProblemMarks:
        return self.halves or self

    def story(self, sheet: int) -> Story:
        return Story.read(self.stories[sheet]) if sheet in self.stories else Story({})

    def close_calls(self) -> dict[int, Story]:
        return {sheet: Story.read(stored) for sheet, stored in self.stories.items() if stored[2]}

    @cached_property
    def own_numbers(self) -> Walk:
        """The taught working continued from each sheet's answers: the slots of a Finding."""
        given = givens(self.problem, self.variants)
        return Walk(
            self.problem.graph, given, 1, self.as_numbers.answers.carried(self.problem.as_numbers)
        )

    @cached_property
    def expected_texts(self) -> list[list[str]]:
        return key_texts(self.problem, self.variants, self.expected)

    def finding_at(self, sheet: int, part: int) -> Finding | None:
        return next((found for found in self.findings.get(sheet, ()) if part in found.parts), None)


def key_texts(
    problem: Problem,
    variants: Variants,
    expected: Array,
    write: Callable[[float], str] = format_number,
) -> list[list[str]]:
    """(parts, sheets) as a student would type them: numbers, options' letters or sentences."""
    return [
        option_letters(part, values, option_order(problem, part, variants))
        if part.options
        else model_answers(problem, part, key(problem, variants))
        if part.rubric
        else [
            written_out(*map(write, pair))
            for pair in key(problem, variants).table(part.line).T.tolist()
        ]
        if part.line
        else list(map(write, values.tolist()))
        for part, values in zip(problem.parts, expected, strict=True)
    ]


def full_key_texts(problem: Problem, variants: Variants, expected: Array) -> list[list[str]]:
    """For the instructor's tables: every digit that is not the noise of binary fractions."""
    return key_texts(problem, variants, expected + 0.0, "%.12g".__mod__)


class Mark(NamedTuple):
    problem: str
    part: str
    answer: str
    expected: str
    verdict: Verdict
    mistake: str
    alternative: str
    points: float
    max_points: float
    note: str
    """How an unusual answer was read, or why it could not be."""
    hedged: bool = False
    """Whether the mistake is only offered as a possibility."""
    row: int = 0
    """The row of the data, from 1, if the mistake lies in entering one."""


class Sheet(NamedTuple):
    marks: list[Mark]
    points: float
    max_points: float
    withheld: bool


@dataclass(eq=False)
class Marks:
    """Whole sheets. Index it for one sheet, or work on the arrays of `problems`."""

    problems: Sequence[ProblemMarks]

    @property
    def totals(self) -> Array:
        totals: Array = np.round(
            np.sum([marks.points.sum(axis=0) for marks in self.problems], 0), 9
        )
        return totals

    def __len__(self) -> int:
        return len(self.problems[0].variants)

    def __getitem__(self, sheet: int) -> Sheet:
        marks = [mark for problem in self.problems for mark in _marks_of(problem, sheet)]
        return Sheet(
            marks,
            round(sum(mark.points for mark in marks), 9),
            round(sum(mark.max_points for mark in marks), 9),
            any(problem.withheld[:, sheet].any() for problem in self.problems),
        )


def _marks_of(marks: ProblemMarks, sheet: int) -> Iterator[Mark]:
    verdicts, points = marks.verdicts[:, sheet].tolist(), marks.points[:, sheet].tolist()
    for position, part in enumerate(marks.problem.parts):
        found = next((f for f in marks.findings.get(sheet, ()) if position in f.seen_at), None)
        yield Mark(
            marks.problem.id,
            part.id,
            marks.answers.texts[position][sheet],
            marks.expected_texts[position][sheet],
            VERDICTS[verdicts[position]],
            found.mistake.id if found else "",
            found.alternative.id if found and found.alternative else "",
            points[position],
            part.points,
            marks.answers.notes.get((position, sheet), ""),
            bool(found and found.hedged),
            found.row if found else 0,
        )
