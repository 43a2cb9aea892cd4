"""Wrong answers that no known mistake explains, but that several students share."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import pdtrc

from grader.assignment.model import Part, Problem
from grader.generation.variants import key
from grader.marking.answers import options_in
from grader.marking.marks import INCORRECT, ProblemMarks
from grader.statistics.arrays import Array, Flags, Indices
from grader.statistics.numbers import format_number
from grader.statistics.quantity import is_internal
from grader.statistics.walk import Walk

_FEWEST_STUDENTS = 3
_SLACK = 0.003
"""For rounding in steps that were not asked."""
_BY_CHANCE = 0.02
_OFFSETS = np.array([0.88, 0.9, 0.92, 0.94, 0.96, 1.04, 1.06, 1.08, 1.1, 1.12])[:, None]
"""A pattern must gather far more answers than these multiples of it do."""


class Pattern(NamedTuple):
    problem: Problem
    part: Part
    text: str
    """Completes "5 students ..."."""
    sheets: list[int]


def find_patterns(marks: ProblemMarks) -> Iterator[Pattern]:
    unexplained = (marks.verdicts == INCORRECT) & ~marks.withheld.any(axis=0)
    for sheet, findings in marks.findings.items():
        for found in findings:
            unexplained[found.parts, sheet] = False
    problem, exact = marks.problem, None
    for position, part in enumerate(problem.parts):
        sheets = np.flatnonzero(unexplained[position] & ~marks.answers.is_bound[position])
        if len(sheets) < _FEWEST_STUDENTS or part.box.is_written:
            continue
        if part.options:
            shared = _favourite_option(marks, position, sheets)
        else:
            exact = exact or key(problem, marks.variants)
            shared = _numerical(marks, position, sheets, exact)
        for text, among in shared:
            yield Pattern(problem, part, text, among.tolist())


def _favourite_option(
    marks: ProblemMarks, position: int, sheets: Indices
) -> Iterator[tuple[str, Indices]]:
    """Some wrong choices are only to be expected, so it must draw a quarter of the class."""
    chosen = marks.answers.value[position, sheets]
    values, counts = np.unique(chosen, return_counts=True)
    if counts.max() >= max(_FEWEST_STUDENTS, len(marks.variants) / 4):
        favourite = values[counts.argmax()]
        numbers = " and ".join(
            str(i + 1) for i in options_in(marks.problem.parts[position], favourite)
        )
        yield f"chose option {numbers}, counting as in the config", sheets[chosen == favourite]


def _numerical(
    marks: ProblemMarks, position: int, sheets: Indices, exact: Walk
) -> Iterator[tuple[str, Indices]]:
    """The pattern that most answers share, then the same among the rest, and so on."""
    part, graph = marks.problem.parts[position], marks.problem.graph
    value = marks.answers.value[position, sheets]
    reach = marks.answers.reach[position, sheets] + _SLACK * np.abs(value)
    others = {}
    for name, quantity in graph.quantities.items():
        if not is_internal(name) and exact[name].ndim == 1 and exact[name].any():
            values = exact[name][sheets]
            is_key = np.isclose(values, marks.expected[position, sheets], rtol=0.02, atol=0)
            others[f"gave another quantity: {quantity.name}"] = np.where(is_key, np.nan, values)
    right, left = marks.own_numbers[part.id][sheets], np.ones(len(sheets), dtype=bool)
    while left.sum() >= _FEWEST_STUDENTS:
        numbers, counts = np.unique(value[left], return_counts=True)
        ratio = _commonest_ratio(value[left], reach[left], right[left])
        guesses = others | {
            f"gave about {ratio:.3g} times the right value".replace("-", "−"): ratio * right,
            f"all gave {format_number(numbers[counts.argmax()])}": numbers[counts.argmax()],
        }
        hits = {text: _hits(value, reach, guess, left) for text, guess in guesses.items()}
        text = max(hits, key=lambda text: hits[text].sum())
        if not hits[text].any():
            return
        yield text, sheets[hits[text]]
        left &= ~hits[text]


def _commonest_ratio(value: Array, reach: Array, right: Array) -> float:
    with np.errstate(all="ignore"):
        ratio, play = value / right, reach / np.abs(right)
    usable = np.isfinite(ratio) & (np.abs(ratio - 1) > 0.02) & (ratio != 0)
    if not usable.any():
        return np.nan
    ratio, play = ratio[usable], play[usable]
    lows, highs = np.sort(ratio - play), np.sort(ratio + play)
    best = ratio[(lows.searchsorted(ratio, "right") - highs.searchsorted(ratio)).argmax()]
    return float(np.median(ratio[np.abs(ratio - best) <= play]))


def _hits(value: Array, reach: Array, guess: Array, left: Flags) -> Flags:
    """The answers that are the guess, or none if so many could well be by chance."""
    with np.errstate(invalid="ignore"):
        hits: Flags = left & (np.abs(value - guess) <= reach)
        if (count := hits.sum()) < _FEWEST_STUDENTS:
            return hits & False
        nearby = (left & ~hits & (np.abs(value - guess * _OFFSETS) <= reach)).sum()
    usual = (nearby + 0.3) / len(_OFFSETS)
    is_pattern = count >= 4 * usual and pdtrc(count - 2, usual) * left.sum() <= _BY_CHANCE
    return hits & bool(is_pattern)
