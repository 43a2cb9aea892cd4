"""Tries the known mistakes that might account for a sheet's doubtful answers."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from grader.assignment.model import Problem
from grader.marking.batch import FEW_PATHS, Batch
from grader.marking.support import FAIR, support
from grader.statistics.arrays import Array, Flags, Indices
from grader.statistics.graph import Graph
from grader.statistics.quantity import Mistake, Way
from grader.statistics.walk import Walk

# As shares of the answer: how far honest rounding may move a mistake's plain result.
_ROUGHLY, _CLOSELY = 0.2, 0.06
_ONE_DIGIT = 10
"""The support for an answer that is right to its one digit, as a tenth of all numbers are."""
_MISWRITINGS = ("lost_sign", "decimal_slip", "too_few_digits")
_SIGN = Way("The size of this answer is right, but its sign is not.", {})


class Trials(NamedTuple):
    """Mistakes, each tried on one sheet. Arrays are (parts, trials)."""

    sheets: Indices
    suspects: list[tuple[Mistake, Way]]
    support: Array
    """For the doubtful answers, had the student made the mistake."""
    spoils: Flags
    """The answers that would then have been other than they are."""
    gains: Array | float = np.nan
    """Each answer's log odds given those before it, or NaN where retracing does not decide."""

    def odds_against(self, honest: Array) -> Array:
        """Each answer's log odds with the mistake, against its (parts, sheets) honest support."""
        odds: Array = np.log((self.support + 1) / (honest[:, self.sheets] + 1))
        return odds


class Case(NamedTuple):
    batch: Batch
    doubtful: Flags
    support: Array
    """From a few honest paths."""
    plain: Array
    """What the taught working gives from the sheets' own answers."""
    honest: Walk
    stray: Array
    """How far honest rounding commonly moves the answers that are not plainly right."""
    is_near: Flags
    """The answers that more paths might give."""
    enough: Array
    """The support that each answer needs to pass as honest."""


def miswritings(case: Case) -> list[Trials]:
    return [*_miswritten(case), *_exchanged(case)]


def wrong_formulas(case: Case) -> Trials:
    """One plain path for every mistake that could show first here; then more for those near."""
    batch, ways = case.batch, case.batch.problem.graph.ways
    leads = _leads_to_doubt(batch, case.doubtful)
    numbers = [at for at, (_, way) in enumerate(ways) if leads.keys() & way.formulas]
    nowhere = np.zeros(len(batch), dtype=bool)
    could_show = [
        np.logical_or.reduce([leads.get(name, nowhere) for name in ways[at][1].formulas])
        for at in numbers
    ]
    rows, sheets = np.nonzero(np.reshape(could_show, (-1, len(batch))))
    tried = np.array(numbers, dtype=np.intp)[rows]
    wrong = np.empty((len(case.doubtful), len(sheets)))
    for at in batch.pieces(np.arange(len(sheets)), 8):  # Their answers weigh as much as 8 paths.
        wrong[:, at] = batch.first_path(_making(batch.take(sheets[at]), tried[at], 1))
    spoils = _spoiled(case, sheets, wrong)
    is_refuted = spoils & ~case.doubtful[:, sheets] & _replaced(batch.problem)[:, tried]
    kept = _come_near(case, sheets, wrong) & ~is_refuted.any(axis=0)
    sheets, tried, spoils = sheets[kept], tried[kept], spoils[:, kept]
    found = np.zeros(spoils.shape)
    # A walk works out a step for all of its sheets, and a p-value is by far the dearest.
    needs_p = np.asarray((case.doubtful & batch.is_p_value).any(axis=0))
    for alike in (needs_p, ~needs_p):
        for at in batch.pieces(np.flatnonzero(np.take(alike, sheets)), FEW_PATHS):
            found[:, at] = _support_where_made(case, sheets[at], tried[at])
    kept = (found > np.fmax(FAIR, case.support[:, sheets])).any(axis=0)
    kept[kept] = _change_something(batch, sheets[kept], tried[kept])
    return Trials(sheets[kept], [ways[at] for at in tried[kept]], found[:, kept], spoils[:, kept])


@lru_cache(maxsize=64)
def _replaced(problem: Problem) -> Flags:
    """(parts, ways): whether the way has its own formula for the part."""
    ways = [way for _, way in problem.graph.ways]
    return np.array([[part.id in way.formulas for way in ways] for part in problem.parts])


def _leads_to_doubt(batch: Batch, doubtful: Flags) -> dict[str, Flags]:
    """By quantity, the sheets on which a mistake there would first show at a doubtful answer."""
    graph, blank = batch.problem.graph, np.isnan(batch.answers.value)
    position = {part.id: at for at, part in enumerate(batch.problem.parts)}
    leads: dict[str, Flags] = {}
    for name in reversed(graph.quantities):
        sheets = leads.pop(name, False)
        if (at := position.get(name)) is not None:
            sheets = doubtful[at] | (blank[at] & sheets)
        if np.any(sheets):
            leads[name] = np.asarray(sheets)
            leads |= {
                parent: leads.get(parent, False) | leads[name] for parent in graph[name].parents
            }
    return leads


def _making(batch: Batch, tried: Indices, paths: int) -> Walk:
    """The walk in which each sheet makes the mistake that `tried` numbers, in ascending order."""
    ways = batch.problem.graph.ways
    return batch.walk(paths, [ways[number][1] for number in tried.tolist()])


def _come_near(case: Case, sheets: Indices, wrong: Array) -> Flags:
    """Which trials' plain results, which are `wrong`, come near a doubtful answer."""
    parts, trials = case.doubtful[:, sheets].nonzero()
    cells, answers, result = (parts, sheets[trials]), case.batch.answers, wrong[parts, trials]
    value, reach, plain = answers.value[cells], answers.reach[cells], case.plain[cells]
    with np.errstate(all="ignore"):
        size, honest_miss = np.abs(value), np.abs(plain - value)
        is_changed = _differ(result, plain)
        # For those who went on with more digits than they typed.
        from_key = case.batch.expected[cells] * result / plain
        miss = np.where(is_changed, np.fmin(*np.abs([result, from_key] - value)), np.inf)
    # Where there is a good account of an answer already, only a close rival is worth more paths.
    unaccounted, hits = case.doubtful & (case.support < FAIR), miss <= reach + 0.001 * size
    unaccounted[parts[hits], sheets[trials[hits]]] = False
    room = np.where(unaccounted[cells], _ROUGHLY * np.fmax(size, honest_miss / 2), _CLOSELY * size)
    # The plain path cannot speak for a mistake that it does not meet on its way to the answers.
    is_near: Flags = np.take(unaccounted.any(axis=0), sheets)
    is_near[trials[is_changed]] = False
    is_near[trials[miss <= room + reach]] = True
    return is_near


def _change_something(batch: Batch, sheets: Indices, tried: Indices) -> Flags:
    """A formula that gives the right value here, as abs does of a positive, is no mistake."""
    key, changes = Walk(batch.problem.graph, batch.given), np.zeros(len(tried), dtype=bool)
    for number in np.unique(tried).tolist():
        is_other, at = np.zeros(len(batch), dtype=bool), tried == number
        for name, wrong in batch.problem.graph.ways[number][1].formulas.items():
            is_other |= name in ("x", "y") or _differ(key.evaluate(wrong), key[name])
        changes[at] = is_other[sheets[at]]
    return changes


def _differ(one: Array, other: Array) -> Flags:
    """By more than the last bits, which depend on how the sheets were batched."""
    return ~np.isclose(one, other, rtol=1e-9, atol=0, equal_nan=True)


def _spoiled(case: Case, sheets: Indices, wrong: Array) -> Flags:
    """The answers that would have been other than they are, had the results been `wrong`."""
    value, reach = case.batch.answers.value[:, sheets], case.batch.answers.reach[:, sheets]
    with np.errstate(invalid="ignore"):
        room = 3 * np.abs(case.plain[:, sheets] - value) + 2 * reach + 0.003 * np.abs(value)
        spoiled: Flags = np.abs(wrong - value) > room + 2 * case.stray[:, sheets]
    return spoiled


def _support_where_made(case: Case, sheets: Indices, tried: Indices) -> Array:
    """A mistake has none at an answer that it changes on no path."""
    trials, found = case.batch.take(sheets), np.zeros((len(case.doubtful), len(sheets)))
    walk = _making(trials, tried, FEW_PATHS)
    for position, at, results in trials.results(walk, case.doubtful[:, sheets]):
        honest = case.honest.results_for(trials.problem.parts[position].id, sheets[at])
        target, changed = trials.target(position, at), _differ(results, honest)
        found[position, at] = support(target, results, mistaken=changed) * changed.any(axis=0)
    return found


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
        alike: Flags = (misses <= _ROUGHLY * np.abs(value[box, sheets])).any(axis=0)
        return alike

    pairs = []
    for one, other in combinations(np.flatnonzero(case.doubtful.any(axis=1)).tolist(), 2):
        if len(both := (case.doubtful[one] & case.doubtful[other]).nonzero()[0]):
            alike = both[resembles(one, other, both) & resembles(other, one, both)]
            pairs += [(sheet, one, other) for sheet in alike.tolist()]
    return pairs
