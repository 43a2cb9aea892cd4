"""An equation is judged as two numbers, its intercept and its slope, worth half its points each.

In `Problem.as_numbers`, the slope takes the equation's own place and the intercept goes last.
"""

from collections.abc import Sequence

import numpy as np

from grader.assignment.model import Problem
from grader.marking.answers import Answers, is_blank
from grader.marking.marks import (
    BLANK,
    CORRECT,
    FOLLOW_THROUGH,
    INCORRECT,
    PARTIAL,
    UNREADABLE,
    Finding,
    ProblemMarks,
)
from grader.marking.typed_equation import Equation, read_equation

type Texts = Sequence[Sequence[str]]
"""(parts, sheets)"""


def read_in(problem: Problem, text: str) -> Equation:
    if is_blank(text):
        return Equation()
    return read_equation(text, problem.settings.x.name, problem.settings.y.unit)


def as_numbers(problem: Problem, texts: Texts) -> Texts:
    numbers = list(texts)
    for at in problem.intercept_places:
        equations = [read_in(problem, text) for text in texts[at]]
        numbers[at] = [each.slope for each in equations]
        numbers.append([each.intercept for each in equations])
    return numbers


def as_asked(problem: Problem, texts: Texts, halves: ProblemMarks) -> ProblemMarks:
    """From the marks of `problem.as_numbers`, with their points."""
    if not problem.intercept_places:
        return halves
    asked = slice(len(texts))
    expected, points = halves.expected[asked].copy(), halves.points[asked].copy()
    impossible, withheld = halves.impossible[asked].copy(), halves.withheld[asked].copy()
    verdicts = halves.verdicts[asked].copy()
    answers = Answers(texts, *(each[asked].copy() for each in halves.answers.arrays))
    answers.notes.update({c: note for c, note in halves.answers.notes.items() if c[0] < len(texts)})
    for at, last in problem.intercept_places.items():
        both = halves.verdicts[[at, last]]
        equations = [read_in(problem, text) for text in texts[at]]
        is_unread = [each.is_unreadable for each in equations]
        earns = np.isin(both, (CORRECT, FOLLOW_THROUGH))
        verdicts[at] = np.select(
            [
                is_unread,
                (both == BLANK).all(0),
                (both == CORRECT).all(0),
                earns.all(0),
                earns.any(0),
            ],
            [UNREADABLE, BLANK, CORRECT, FOLLOW_THROUGH, PARTIAL],
            INCORRECT,
        )
        points[at] += halves.points[last]
        withheld[at] |= halves.withheld[last]
        answers.blank[at], answers.value[at] = verdicts[at] == BLANK, np.nan
        answers.notes.update({(at, s): each.note for s, each in enumerate(equations) if each.note})
    places = {last: at for at, last in problem.intercept_places.items()}
    findings = {s: [_moved(one, places) for one in own] for s, own in halves.findings.items()}
    return ProblemMarks(
        problem,
        halves.variants,
        answers,
        expected,
        verdicts,
        points,
        impossible,
        withheld,
        findings,
        halves=halves,
    )


def _moved(found: Finding, places: dict[int, int]) -> Finding:
    parts, seen_at = (
        tuple(dict.fromkeys(places.get(at, at) for at in each))
        for each in (found.parts, found.seen_at)
    )
    return found._replace(parts=parts, seen_at=seen_at)
