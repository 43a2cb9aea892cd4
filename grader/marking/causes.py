"""The causes of error that are worth weighing on a sheet, each with its prior."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from grader.assignment.model import Problem
from grader.marking.batch import Batch, Cause
from grader.marking.priors import PRIORS
from grader.marking.retrace import FINEST
from grader.statistics.arrays import Array, Flags, Indices
from grader.statistics.formula import Formula
from grader.statistics.graph import Graph
from grader.statistics.quantity import Way, is_internal
from grader.statistics.walk import Typed

SLIP = "slip_in_working"
_ROUGHLY = 0.25
"""As a share of an answer: how far rounding may move it from a cause's plain result."""
_SHORT = 0.001
"""As a share of an answer: half a last digit of this size may hide a mistake."""
_PIVOTS, _SECANT_STEPS = 2, 5
_SIGN = "The size of this answer is right, but its sign is not."

_ROUTE = 0.3
"""About the share of students who take any one route."""

type Form = tuple[Cause, Collection[str], Collection[str]]
type Formulas = Mapping[str, Formula]
type Proposals = Iterator[tuple[int, Cause]]
"""Each with its sheet."""


def known_mistakes(batch: Batch, doubtful: Flags) -> Proposals:
    """Those that could first show at a doubtful answer."""
    is_short = batch.answers.reach >= _SHORT * np.abs(batch.answers.value)
    reached = _reached(
        batch, doubtful, ~batch.is_number | is_short | ~batch.rounds_to_answer(batch.unrounded)
    )
    leads = {name: cells.any(axis=0) for name, cells in reached.items()}
    position = {part.id: at for at, part in enumerate(batch.problem.parts)}
    for cause, shows_at, unanswered in catalogue(batch.problem):
        if shows := [leads[name] for name in shows_at if name in leads]:
            is_answered = batch.is_number[[position[n] for n in unanswered if n in position]]
            sheets = np.flatnonzero(np.any(shows, axis=0) & ~is_answered.any(axis=0))
            yield from ((sheet, cause) for sheet in sheets.tolist())


@lru_cache(maxsize=64)
def catalogue(problem: Problem) -> list[Form]:
    """Every form of every mistake, with the steps that show it, and any that would hide it."""
    graph, forms = problem.graph, list[Form]()
    for mistake in graph.mistakes.values():
        ways = [*mistake.ways]
        # One that is declared at both ends of an interval may be made at both at once.
        for lower, upper in combinations(mistake.ways, 2):
            if {graph[name].upper_end_of for name in upper.formulas} == lower.formulas.keys():
                ways.append(Way(lower.explanation, {**lower.formulas, **upper.formulas}))
        for way in ways:
            alike = sum(not way.formulas.keys().isdisjoint(each.formulas) for each in mistake.ways)
            prior = PRIORS.known_mistake * (1 + mistake.common) / alike
            steps = tuple(way.formulas)
            forms.append((Cause(mistake, way, prior, steps), steps, ()))
            for formulas, is_early in _by_other_routes(graph, way.formulas):
                cause = Cause(mistake, Way(way.explanation, formulas), prior * _ROUTE, steps)
                forms.append((cause, [*formulas][-1:], () if is_early else steps))
    return forms


def _by_other_routes(graph: Graph, wrong: Formulas) -> Iterator[tuple[Formulas, bool]]:
    """Wrong formulas at steps that the taught working goes round, with a route that uses them.

    Some people find r before the slope, say, and then an error in r reaches the slope.
    """
    quantities = graph.quantities.values()
    early = {each.early_form_of: each.id for each in quantities if each.early_form_of}
    taught = [each.routes[0] for each in quantities if each.routes and not is_internal(each.id)]
    if all(graph[name].routes for name in wrong) and not any(
        wrong.keys() & f.parents for f in taught
    ):
        yield from ((each, False) for each in _leading_on(graph, wrong, wrong))
    if wrong.keys() <= early.keys():
        first = {early[name]: formula.renamed(early) for name, formula in wrong.items()}
        if not any(name in graph.ancestors[p] for name in first for p in first[name].parents):
            both = first | {name: Formula(early[name]) for name in wrong}
            yield from ((each, True) for each in _leading_on(graph, both, first))


def _leading_on(graph: Graph, formulas: Formulas, steps: Collection[str]) -> Iterator[Formulas]:
    for name, quantity in graph.quantities.items():
        for route in quantity.routes * (name not in formulas and not quantity.exact):
            if any(step in route.parents for step in steps):
                longer = {**formulas, name: route}
                yield from _leading_on(graph, longer, [name]) if is_internal(name) else [longer]


def _reached(batch: Batch, cells: Flags, hides: Flags) -> dict[str, Flags]:
    """By step, those of the `cells` that an error there reaches, past answers that hide it."""
    graph = batch.problem.graph
    position = {part.id: at for at, part in enumerate(batch.problem.parts)}
    reached: dict[str, Flags] = {}
    for name in reversed(graph.quantities):
        found = reached.pop(name, None)
        if (at := position.get(name)) is not None:
            found = (np.zeros_like(cells) if found is None else found) & hides[at]
            found[at] = cells[at]
        if found is not None and found.any():
            reached[name] = found
            for parent in graph[name].parents:
                reached[parent] = reached.get(parent, False) | found
    return reached


def miswritings(batch: Batch, doubtful: Flags) -> Proposals:
    """The right result with another sign or decimal point, to one digit, or in another's box."""
    problem, value, reach = batch.problem, batch.answers.value, batch.answers.reach
    rights = np.array([batch.plain, batch.unrounded])
    ratio = value / rights
    shift = np.rint(np.log10(np.abs(ratio)))
    factor = np.sign(ratio) * 10**shift
    is_moved = (np.abs(ratio / factor - 1) < _ROUGHLY) & (np.abs(shift) <= 3) & (factor != 1)
    is_moved &= ((factor > 0) | (factor == -1)) & doubtful & batch.is_measure
    cells = zip(*np.argwhere(is_moved)[:, 1:].T.tolist(), factor[is_moved].tolist(), strict=True)
    for at, sheet, times in dict.fromkeys(cells):
        yield sheet, _times(problem, problem.parts[at].id, times)
    half = batch.answers.step / 2
    is_one_digit = (np.abs(rights - value) <= half).any(axis=0) & (half > 2 * reach)
    for at, sheet in np.argwhere(is_one_digit & doubtful & batch.is_measure).tolist():
        cause = _rewriting(problem, "too_few_digits", at)
        # Its likelihood is taken over a wider span than its rivals', so the prior makes that up.
        yield sheet, cause._replace(prior=cause.prior * half[at, sheet] / reach[at, sheet])
    for sheet in np.flatnonzero(doubtful.sum(axis=0) > 1).tolist():
        parts = np.flatnonzero(doubtful[:, sheet])
        alike = np.abs(value[parts, sheet, None] / rights[:, None, parts, sheet] - 1) < _ROUGHLY
        for pair in parts[np.argwhere(np.triu(alike.any(axis=0) & alike.any(axis=0).T, 1))]:
            yield sheet, _rewriting(problem, "boxes_exchanged", *pair.tolist())


@lru_cache(maxsize=4096)
def _times(problem: Problem, step: str, factor: float) -> Cause:
    mistake = problem.graph.mistakes["lost_sign" if factor < 0 else "decimal_slip"]
    formula = Formula(f"{factor} * {step}", jotted=False)
    way = Way(_SIGN if factor < 0 else mistake.lesson, {step: formula})
    return Cause(mistake, way, PRIORS.miswriting / (1 if factor < 0 else 2), (step,))


@lru_cache(maxsize=4096)
def _rewriting(problem: Problem, name: str, *boxes: int) -> Cause:
    steps, mistake = tuple(problem.parts[at].id for at in boxes), problem.graph.mistakes[name]
    way, prior = Way(mistake.lesson, {}), PRIORS.miswriting / len(boxes) ** 2
    # Some pairs are mixed up for a reason that has its own name and explanation.
    for known, *_ in catalogue(problem):
        if known.mistake.id.endswith("_exchanged") and set(known.steps) == set(steps) and boxes[1:]:
            mistake, way, prior = known[:3]
    return Cause(mistake, way, prior, steps, boxes=boxes)


def hidden_slips(batch: Batch, wrong: Flags, causes: Sequence[Sequence[Cause]]) -> Proposals:
    """A slip at an unanswered step before two `wrong` answers, of the size that gives one."""
    graph, is_blank = batch.problem.graph, ~batch.is_number
    position = {part.id: at for at, part in enumerate(batch.problem.parts)}
    reached, trials = _reached(batch, wrong, is_blank), list[tuple[str, int, int]]()
    for step, at in position.items():
        for way in _slips_made_early(batch.problem, step):
            cells = reached.get([*way.formulas][-1], np.zeros_like(wrong)) & batch.is_measure[at]
            for sheet in np.flatnonzero(cells.any(axis=0)).tolist():
                value, within = batch.answers.value[at, sheet], batch.answers.reach[at, sheet]
                prior, first = (
                    PRIORS.slip * _ROUTE * 2 * within / abs(value),
                    next(iter(way.formulas)),
                )
                yield (
                    sheet,
                    Cause(graph.mistakes[SLIP], way, prior, (first, step), None, (value, within)),
                )
    for step in (step for step in graph.steps(position) if step in reached):
        cells = reached[step] & (reached[step].sum(axis=0) > 1) & batch.is_measure
        cells &= (not graph[step].exact) and (step not in position or is_blank[position[step]])
        cells &= cells.cumsum(axis=0) <= _PIVOTS
        trials += [(step, at, sheet) for at, sheet in np.argwhere(cells).tolist()]
    sheets = [sheet for _, _, sheet in trials]
    for places, piece in batch.supposing(sheets, [causes[sheet] for sheet in sheets], 4):
        steps, pivots, _ = map(np.array, zip(*(trials[at] for at in places), strict=True))
        for at, value, within in zip(places, *_sized(piece, steps, pivots).tolist(), strict=True):
            if within > 0:
                step, _, sheet = trials[at]
                prior = PRIORS.hidden_slip / _PIVOTS * 2 * within / abs(value)
                way = _slip_at(step)
                yield sheet, Cause(graph.mistakes[SLIP], way, prior, (step,), None, (value, within))


def _sized(trials: Batch, steps: NDArray[np.str_], pivots: Indices) -> Array:
    """The value at each step that gives its pivot's answer, and how closely; or else NaN."""
    cell = pivots, np.arange(len(trials))
    answer = trials.answers.value[cell]
    reach = np.fmax(trials.answers.reach[cell], FINEST * np.abs(answer))
    names, rows = np.unique(steps, return_inverse=True)
    before = right = trials.walk(1).table(names.tolist())[rows, cell[1]]
    value, missed, rate = before * 1.1, trials.plain[cell] - answer, np.zeros(len(trials))
    earlier = dict(trials.slips)
    for _ in range(_SECANT_STEPS):
        for step in names.tolist():
            tried = np.where(steps == step, [value, reach], earlier.get(step, np.nan))
            trials.slips[step] = Typed(*tried)
        misses = trials.table(trials.walk(1))[cell] - answer
        rate = np.where(value == before, rate, (misses - missed) / (value - before))
        before, missed = value, misses
        value = np.where(np.abs(misses) <= reach / 10, value, value - misses / rate)
    is_found = (np.abs(missed) <= reach + 1e-3 * np.abs(answer)) & (
        np.abs(np.log(value / right)) < 3
    )
    return np.where(is_found, [value, np.fmin(np.abs(reach / rate), np.abs(value) / 50)], np.nan)


@lru_cache(maxsize=1024)
def _slip_at(step: str) -> Way:
    explanation = (
        "One slip in your working would account for this answer and for others. "
        f"Look first at how you found ${{{{ {step}.symbol }}}}$."
    )
    return Way(explanation, {})


@lru_cache(maxsize=1024)
def _slips_made_early(problem: Problem, step: str) -> list[Way]:
    routes = _by_other_routes(problem.graph, {step: Formula(step)})
    return [Way(_slip_at(step).explanation, formulas) for formulas, is_early in routes if is_early]
