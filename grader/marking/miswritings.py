"""Tries the ways of writing a right result down wrongly."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import combinations

import numpy as np

from grader.marking.batch import FEW_PATHS
from grader.marking.support import FAIR, ROUGHLY, support
from grader.marking.trials import Case, Trials
from grader.statistics.arrays import Flags, Indices
from grader.statistics.graph import Graph
from grader.statistics.quantity import Mistake, Way

_ONE_DIGIT = 10
"""The support for an answer that is right to its one digit, as a tenth of all numbers are."""
_MISWRITINGS = ("lost_sign", "decimal_slip", "too_few_digits")
_SIGN = Way("The size of this answer is right, but its sign is not.", {})


def miswritings(case: Case) -> list[Trials]:
    return [*_miswritten(case), *_exchanged(case)]


def _miswritten(case: Case) -> Iterator[Trials]:
    """The right digits with the wrong sign or decimal point, or too few of them."""
    batch, mistakes = case.batch, case.batch.problem.graph.mistakes
    found = {name: np.zeros(case.doubtful.shape) for name in _MISWRITINGS}
    for position, sheets, results in batch.results(case.honest, case.doubtful):
        target, is_count = (
            batch.target(position, sheets),
            batch.problem.parts[position].quantity.exact,
        )
        with np.errstate(all="ignore"):
            shift = np.rint(np.log10(target.value / results[0]))
            is_opposite = results * target.value < 0
        if is_opposite.any():
            signed = support(target, -results, mistaken=True, counted=is_opposite)
            found["lost_sign"][position, sheets] = signed
        if not is_count and (shifted := (np.abs(shift) >= 1) & (np.abs(shift) <= 3)).any():
            moved = results * 10.0 ** np.where(shifted, shift, np.nan)
            found["decimal_slip"][position, sheets] = support(target, moved, mistaken=True)
        cut = batch.answers.step[position, sheets] / 2
        is_rounding = (np.abs(results[0] - target.value) <= cut) & (cut > 2 * target.fine_reach)
        # A difference such as 7.4 − 7.1 honestly has only one digit.
        is_rounding &= case.support[position, sheets] < FAIR
        found["too_few_digits"][position, sheets] = is_rounding * ~target.is_coarse * _ONE_DIGIT
    for name, supports in found.items():
        positions, sheets = supports.nonzero()
        alone = np.arange(len(supports))[:, None] == positions
        suspect = mistakes[name], _SIGN if name == "lost_sign" else Way(mistakes[name].lesson, {})
        yield Trials(sheets, [suspect] * len(sheets), supports[:, sheets] * alone, alone & False)


def _exchanged(case: Case) -> Iterator[Trials]:
    """Each pair of doubtful answers that look like each other's, put back in their boxes."""
    batch = case.batch
    if not (pairs := _lookalikes(case)):
        return
    sheets, ones, others = np.array(pairs).T
    trials = np.arange(len(pairs))
    source = np.tile(np.arange(len(case.doubtful))[:, None], len(pairs))
    source[ones, trials], source[others, trials] = others, ones
    piece = batch.take(sheets)
    piece = replace(piece, answers=piece.answers.rearranged(source))
    found = piece.honest_support(case.doubtful[:, sheets], FEW_PATHS)
    found *= np.minimum(found[ones, trials], found[others, trials]) > math.e
    parts, graph = batch.problem.parts, batch.problem.graph
    suspects = [_exchange_of(graph, parts[one].id, parts[other].id) for _, one, other in pairs]
    yield Trials(sheets, suspects, found, np.zeros(found.shape, dtype=bool))


@lru_cache(maxsize=1024)
def _exchange_of(graph: Graph, *pair: str) -> tuple[Mistake, Way]:
    """Some pairs are mixed up for a reason that has its own name and explanation."""
    for mistake, way in graph.ways:
        if mistake.id.endswith("_exchanged") and way.formulas.keys() == set(pair):
            return mistake, way
    return graph.mistakes["boxes_exchanged"], Way(graph.mistakes["boxes_exchanged"].lesson, {})


def _lookalikes(case: Case) -> list[tuple[int, int, int]]:
    """The sheet and the two parts, wherever each answer is roughly what the other should be."""
    value, rights = case.batch.answers.value, np.array([case.batch.expected, case.plain])

    def resembles(box: int, other: int, sheets: Indices) -> Flags:
        misses = np.abs(value[box, sheets] - rights[:, other, sheets])
        alike: Flags = (misses <= ROUGHLY * np.abs(value[box, sheets])).any(axis=0)
        return alike

    pairs = []
    for one, other in combinations(np.flatnonzero(case.doubtful.any(axis=1)).tolist(), 2):
        if len(both := (case.doubtful[one] & case.doubtful[other]).nonzero()[0]):
            alike = both[resembles(one, other, both) & resembles(other, one, both)]
            pairs += [(sheet, one, other) for sheet in alike.tolist()]
    return pairs
