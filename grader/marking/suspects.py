"""Tries the wrong formulas that might account for a sheet's doubtful answers."""

from functools import lru_cache

import numpy as np

from grader.assignment.model import Problem
from grader.marking.batch import FEW_PATHS, Batch
from grader.marking.support import FAIR, ROUGHLY, support
from grader.marking.trials import Case, Trials
from grader.statistics.arrays import Array, Flags, Indices
from grader.statistics.quantity import Mistake, Way
from grader.statistics.walk import LONGEST_HAND_TABLE, Walk

_FEWEST_FORMS, _FULL_SHEET = 3, 10
"""Fewer forms do not lower the bar, and nor do more answers."""
_SHORT = 0.003
"""As a share of an answer: half a last digit of this size may hide a mistake."""
_SHARE_LEFT = 0.3
"""Of an answer's distance from the key, what a mistake may leave to rounding."""
_TO_OVERRULE, _TO_OVERRULE_IF_SLIGHT, _SLIGHT = 8, 32, 0.003
"""Odds. Little is lost by passing a mistake that moves no answer by so small a share."""


def wrong_formulas(case: Case) -> Trials:
    """One plain path for every mistake that could show first here; then more for those near."""
    batch = case.batch
    sheets, tried = _could_show(case)
    wrong, kept = np.empty((len(case.doubtful), len(sheets))), np.zeros(len(sheets), dtype=bool)
    for at in batch.pieces(np.arange(len(sheets)), 8):  # Their answers weigh as much as 8 paths.
        trials, made = batch.take(sheets[at]), _ways(batch, tried[at])
        wrong[:, at] = trials.first_path(trials.walk(1, made))
        if case.effort.thorough:
            kept[at] = _fit_unrounded(trials, made, case.doubtful[:, sheets[at]])
    kept |= _come_near(case, sheets, wrong)
    sheets, tried, wrong = sheets[kept], tried[kept], wrong[:, kept]
    spoils, found = _spoiled(case, sheets, wrong), np.zeros(wrong.shape)
    refutes = spoils & ~case.doubtful[:, sheets] & _replaced(batch.problem)[:, tried]
    # A walk works out a step for all of its sheets, and a p-value is by far the dearest.
    needs_p = (case.doubtful & batch.is_p_value)[:, sheets].any(axis=0)
    for alike in (needs_p, ~needs_p):
        for at in batch.pieces(np.flatnonzero(alike & ~refutes.any(axis=0)), FEW_PATHS):
            found[:, at] = _support_where_made(case, sheets[at], tried[at])
    at = np.flatnonzero((found > np.fmax(FAIR, case.support[:, sheets])).any(axis=0))
    at = at[_change_something(batch, sheets[at], tried[at])]
    suspects = [batch.problem.graph.ways[number] for number in tried[at]]
    bar = _bar(case, sheets[at], suspects, wrong[:, at])
    return Trials(sheets[at], suspects, found[:, at], spoils[:, at], bar)


def _could_show(case: Case) -> tuple[Indices, Indices]:
    """Each trial's sheet, and its place among the graph's ways, which ascends."""
    batch, ways = case.batch, case.batch.problem.graph.ways
    leads = _leads_to_doubt(case)
    numbers = [at for at, (_, way) in enumerate(ways) if leads.keys() & way.formulas]
    nowhere = np.zeros(len(batch), dtype=bool)
    could_show = [
        np.logical_or.reduce([leads.get(name, nowhere) for name in ways[at][1].formulas])
        for at in numbers
    ]
    rows, sheets = np.nonzero(np.reshape(could_show, (-1, len(batch))))
    return sheets, np.array(numbers, dtype=np.intp)[rows]


def _bar(case: Case, sheets: Indices, suspects: list[tuple[Mistake, Way]], wrong: Array) -> Array:
    """Luck fits a mistake more easily with many forms, few answers, or a long table's few paths."""
    with np.errstate(all="ignore"):
        shifts = np.abs(wrong / case.plain[:, sheets] - 1)
    shift = np.fmax.reduce(shifts, initial=0, where=~case.batch.is_p_value)
    is_slight = (shift > 1e-9) & (shift < _SLIGHT)
    forms = [max(len(mistake.ways), _FEWEST_FORMS) for mistake, _ in suspects]
    answered = np.isfinite(case.batch.answers.value).sum(axis=0)[sheets]
    luck = forms * np.fmax(_FULL_SHEET / answered, 1) ** 1.5
    luck *= np.clip(len(case.batch.given["x"]) / LONGEST_HAND_TABLE, 1, 3) ** 2
    bar: Array = np.log(np.where(is_slight, _TO_OVERRULE_IF_SLIGHT, _TO_OVERRULE) * luck)
    return bar


@lru_cache(maxsize=64)
def _replaced(problem: Problem) -> Flags:
    """(parts, ways): whether the way has its own formula for the part."""
    ways = [way for _, way in problem.graph.ways]
    return np.array([[part.id in way.formulas for way in ways] for part in problem.parts])


def _leads_to_doubt(case: Case) -> dict[str, Flags]:
    """By quantity, the sheets on which a mistake there would first show at a doubtful answer."""
    problem, answers, doubtful = case.batch.problem, case.batch.answers, case.doubtful
    is_short = answers.reach >= _SHORT * np.abs(answers.value)
    may_hide = np.isnan(answers.value) | (case.effort.thorough & is_short)
    graph, position = problem.graph, {part.id: at for at, part in enumerate(problem.parts)}
    leads: dict[str, Flags] = {}
    for name in reversed(graph.quantities):
        sheets = leads.pop(name, False)
        if (at := position.get(name)) is not None:
            sheets = doubtful[at] | (may_hide[at] & sheets)
        if np.any(sheets):
            leads[name] = np.asarray(sheets)
            leads |= {
                parent: leads.get(parent, False) | leads[name] for parent in graph[name].parents
            }
    return leads


def _ways(batch: Batch, tried: Indices) -> list[Way]:
    ways = batch.problem.graph.ways
    return [ways[number][1] for number in tried.tolist()]


def _fit_unrounded(trials: Batch, made: list[Way], doubtful: Flags) -> Flags:
    """For those who typed a result to two figures, which hid the mistake, and went on with all."""
    results, value = trials.unrounded(made), trials.answers.value
    with np.errstate(invalid="ignore"):
        room = trials.answers.reach + _SHARE_LEFT * np.abs(trials.expected - value)
        fits = doubtful & (np.abs(results - value) < room)
    fits[fits] = _differ(results[fits], trials.expected[fits])
    return np.asarray(fits.any(axis=0))


def _come_near(case: Case, sheets: Indices, wrong: Array) -> Flags:
    """Which trials' plain results, which are `wrong`, come near a doubtful answer."""
    parts, trials = case.doubtful[:, sheets].nonzero()
    cells, answers, result = (parts, sheets[trials]), case.batch.answers, wrong[parts, trials]
    value, reach, plain = answers.value[cells], answers.reach[cells], case.plain[cells]
    with np.errstate(all="ignore"):
        size, honest_miss = np.abs(value), np.abs(plain - value)
        is_changed = _differ(result, plain)
        miss = np.where(is_changed, np.abs(result - value), np.inf)
    # Where there is a good account of an answer already, only a close rival is worth more paths.
    unaccounted, hits = case.doubtful & (case.support < FAIR), miss <= reach + 0.001 * size
    unaccounted[parts[hits], sheets[trials[hits]]] = False
    roughly = ROUGHLY * np.fmax(size, honest_miss / 2)
    room = np.where(unaccounted[cells], roughly, case.effort.close * size)
    # The plain path cannot speak for a mistake that it does not meet on its way to the answers.
    is_unusual = unaccounted | (case.doubtful & (case.support < case.effort.unusual))
    is_near: Flags = np.take(is_unusual.any(axis=0), sheets)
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
    walk = trials.walk(FEW_PATHS, _ways(trials, tried))
    for position, at, results in trials.results(walk, case.doubtful[:, sheets]):
        honest = case.honest.results_for(trials.problem.parts[position].id, sheets[at])
        target, changed = trials.target(position, at), _differ(results, honest)
        found[position, at] = support(target, results, mistaken=changed) * changed.any(axis=0)
    return found
