"""Looks for one slip of arithmetic, at a step that was not answered, behind several wrong answers.

The size of the slip is inferred from one of them, so only the others are evidence for it.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from grader.marking.batch import FEW_PATHS, Batch
from grader.marking.support import support
from grader.marking.trials import Trials
from grader.statistics.arrays import Array, Flags, Indices
from grader.statistics.graph import Graph
from grader.statistics.quantity import Mistake, Way
from grader.statistics.walk import Typed, Walk

SLIP = "slip_in_working"
_SECANT_STEPS = 5
_FOR_FITTED_ANSWER = 4
"""Just enough support for the answer that gave the slip its size to count as explained."""
_TO_CONFIRM = 20
"""How many times likelier the slip must make the other answers."""


def hidden_slips(batch: Batch, wrong: Flags, honest: Array) -> Iterator[Trials]:
    """Each unanswered step before two `wrong` answers, with each of those to size the slip."""
    names, cells, can_size = [], [], (honest < 1) & ~batch.is_coarse
    for name, reached in _reached(batch, wrong).items():
        pivots, sheets = (reached & can_size & (reached.sum(axis=0) > 1)).nonzero()
        names += [name] * len(sheets)
        cells.append([pivots, sheets])
    if not names:
        return
    steps, (pivots, sheets) = np.array(names), np.concatenate(cells, axis=1)
    for at in batch.pieces(np.arange(len(steps)), 4):
        slip = _sized(batch.take(sheets[at]), steps[at], pivots[at])
        for kept in batch.pieces(np.isfinite(slip.value).nonzero()[0], FEW_PATHS):
            one, sized = at[kept], Typed(slip.value[kept], slip.half_step[kept])
            trials = batch.take(sheets[one])
            found = _tested(trials, steps[one], sized, wrong[:, sheets[one]])
            found = _if_confirmed(found, honest[:, sheets[one]], pivots[one])
            suspects = [_slip_at(batch.problem.graph, step) for step in steps[one].tolist()]
            yield Trials(sheets[one], suspects, found, np.zeros(found.shape, dtype=bool))


def _reached(batch: Batch, wrong: Flags) -> dict[str, Flags]:
    """By step of the taught working, the wrong answers that a slip there would reach directly."""
    graph, blank = batch.problem.graph, np.isnan(batch.answers.value)
    position = {part.id: at for at, part in enumerate(batch.problem.parts)}
    reached: dict[str, Flags] = {}
    passed_on: dict[str, Flags] = {}
    for name in reversed(graph.quantities):
        cells = passed_on.get(name, np.zeros(wrong.shape, dtype=bool))
        if (at := position.get(name)) is not None:
            cells = cells & blank[at]
        reached[name] = cells.copy()
        if at is not None:
            cells[at] = wrong[at]
        for parent in graph[name].parents if cells.any() else ():
            passed_on[parent] = passed_on.get(parent, False) | cells
    return {name: reached[name] for name in graph.steps(position) if not graph[name].exact}


def _going_on_from(trials: Batch, steps: Array, slip: Typed, paths: int) -> Walk:
    """The walk in which each sheet has `slip` as its answer to its step."""
    carried = trials.answers.carried(trials.problem)
    for step in set(steps.tolist()):
        carried[step] = Typed(*np.where(steps == step, slip, carried.get(step, np.nan)))
    return Walk(trials.problem.graph, trials.given, paths, carried)


def _sized(trials: Batch, steps: Array, pivots: Indices) -> Typed:
    """The value at each step that gives the pivot's answer, or NaN if there is none."""
    cell = pivots, np.arange(len(pivots))
    answer, reach = trials.answers.value[cell], trials.answers.reach[cell]
    names, rows = np.unique(steps, return_inverse=True)
    plain = trials.walk(1)
    before = plain.table(list(map(str, names)))[rows, cell[1]]
    with np.errstate(all="ignore"):
        missed = trials.first_path(plain)[cell] - answer
        value, rate = before * 1.1, np.zeros(len(pivots))
        for _ in range(_SECANT_STEPS):
            walk = _going_on_from(trials, steps, Typed(value, reach), 1)
            misses = trials.first_path(walk)[cell] - answer
            rate = np.where(value == before, rate, (misses - missed) / (value - before))
            before, missed = value, misses
            value = np.where(np.abs(misses) <= reach / 10, value, value - misses / rate)
        is_found = np.abs(missed) <= reach + 1e-3 * np.abs(answer)
        uncertainty = np.fmin(np.abs(reach / rate), np.abs(value) / 50)
    return Typed(np.where(is_found, value, np.nan), uncertainty)


def _tested(trials: Batch, steps: Array, slip: Typed, wrong: Flags) -> Array:
    found, walk = np.zeros(wrong.shape), _going_on_from(trials, steps, slip, FEW_PATHS)
    for position, at, results in trials.results(walk, wrong):
        found[position, at] = support(trials.target(position, at), results, mistaken=True)
    return found


def _if_confirmed(found: Array, honest: Array, pivots: Indices) -> Array:
    """The support, on the sheets where the answers besides the pivot bear the slip out."""
    cell = pivots, np.arange(len(pivots))
    found[cell] = 0
    odds = (found + 1) / (honest + 1)
    is_confirmed = np.prod(odds, axis=0, where=odds > _FOR_FITTED_ANSWER) > _TO_CONFIRM
    found[cell] = _FOR_FITTED_ANSWER * (honest[cell] + 1)
    confirmed: Array = found * is_confirmed
    return confirmed


@lru_cache(maxsize=1024)
def _slip_at(graph: Graph, step: str) -> tuple[Mistake, Way]:
    explanation = (
        "One slip earlier in your working would account for this answer and for others. "
        f"Look first at how you found ${{{{ {step}.symbol }}}}$."
    )
    return graph.mistakes[SLIP], Way(explanation, {})
