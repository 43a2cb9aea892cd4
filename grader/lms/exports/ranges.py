"""The key as fixed ranges, for a learning system that cannot replay a student's working."""

from dataclasses import dataclass

import numpy as np

from grader.assignment.model import Part, Problem
from grader.generation.variants import Variants, givens
from grader.statistics.arrays import Array, Flags
from grader.statistics.numbers import magnitude, power_of_ten
from grader.statistics.paths import UNROUNDED, Rounding
from grader.statistics.quantity import Mistake, Way
from grader.statistics.walk import Walk

HONEST_PATHS = 256
_MISTAKEN_PATHS = 6
_MOST_MISTAKES = 3
_ROOM = 0.05
"""Added at each end of the paths' span, as a share of it, for honest work that no path took."""


@dataclass(frozen=True, eq=False)
class Ranges:
    """Inclusive limits, (variants,)."""

    low: Array
    high: Array

    def overlap(self, other: Ranges) -> Flags:
        return (self.low <= other.high) & (other.low <= self.high)


@dataclass(frozen=True, eq=False)
class NumberKey:
    exact: Array
    honest: Ranges
    mistakes: list[tuple[Mistake, Ranges]]
    """NaN on the variants where the mistake cannot be told from something else."""


def number_keys(problem: Problem, variants: Variants) -> dict[str, NumberKey]:
    """For each numerical part, by its id."""
    given = givens(problem, variants)
    exact, honest = Walk(problem.graph, given), Walk(problem.graph, given, HONEST_PATHS)
    parts = {part.id: part for part in problem.parts if part.is_number}
    keys = {
        name: NumberKey(exact[name], _accepted(part, exact[name], honest.result(name)), [])
        for name, part in parts.items()
    }
    unmistaken = Walk(problem.graph, given, _MISTAKEN_PATHS)
    unmistaken.table(list(parts))
    for mistake, way in sorted(problem.graph.ways, key=lambda pair: not pair[0].common):
        _add_mistake(problem, unmistaken, mistake, way, keys)
    return keys


def _as_typed(part: Part, results: Array) -> Ranges:
    """The span of (paths, variants) results, however the last step is rounded."""
    ends = np.array([np.fmin.reduce(results), np.fmax.reduce(results)])[:, None]
    if not part.quantity.exact:
        habits = np.arange(UNROUNDED + 1)[:, None]
        either_way = [Rounding(habits, np.full((len(habits), 1), s))(ends) for s in (-1, 1)]
        as_software = [np.round(ends, 3)] if part.quantity.p_value else []
        ends = np.concatenate(either_way + as_software, axis=1)
    return Ranges(ends[0].min(axis=0), ends[1].max(axis=0))


def _accepted(part: Part, exact: Array, results: Array) -> Ranges:
    limits, tolerance = part.quantity.limits, part.tolerance
    # At least what the key, printed to five figures, needs to count as right.
    margin = np.maximum(tolerance.absolute, max(tolerance.relative, 5e-5) * np.abs(exact))
    low, high = exact - margin, exact + margin
    if tolerance.replay:
        possible = (results >= limits.low) & (results <= limits.high)
        results = np.where(possible, results, exact)
        ends = np.array([results.min(axis=0), results.max(axis=0)])
        honest = _as_typed(part, ends + _ROOM * (ends - ends[::-1]))
        low, high = np.minimum(low, honest.low), np.maximum(high, honest.high)
    return _tidy(Ranges(np.maximum(low, limits.low), np.minimum(high, limits.high)))


def _tidy(ranges: Ranges) -> Ranges:
    """Widened to six figures, so that limits print exactly."""
    with np.errstate(all="ignore"):
        step = power_of_ten(magnitude(np.maximum(abs(ranges.low), abs(ranges.high))) - 5)
        low, high = np.floor(ranges.low / step + 1e-6), np.ceil(ranges.high / step - 1e-6)
        return Ranges(low * step + 0.0, high * step + 0.0)


def _add_mistake(
    problem: Problem, unmistaken: Walk, mistake: Mistake, way: Way, keys: dict[str, NumberKey]
) -> None:
    """Only where it first shows: at later parts its lesson would point at the wrong step."""
    reached = set(way.formulas)
    for name, quantity in problem.graph.quantities.items():
        if quantity.routes and any(
            p in reached and p not in keys for p in quantity.routes[0].parents
        ):
            reached.add(name)
    wrong = unmistaken.making(way)
    for part in problem.parts:
        if part.id not in reached or (key := keys.get(part.id)) is None:
            continue
        with np.errstate(all="ignore"):
            results = np.broadcast_to(wrong.result(part.id), (_MISTAKEN_PATHS, len(key.exact)))
            # Paths that take another route go round the mistake.
            made = np.abs(results - results[0]) <= 0.05 * np.abs(results[0])
            ranges = _tidy(_as_typed(part, np.where(made, results, np.nan)))
            clear = np.isfinite(ranges.high - ranges.low) & ~ranges.overlap(key.honest)
        named = np.zeros(len(clear), dtype=int)
        for _, earlier in key.mistakes:
            clear &= ~ranges.overlap(earlier)
            named += ~np.isnan(earlier.low)
        if (clear := clear & (named < _MOST_MISTAKES)).any():
            key.mistakes.append((mistake, Ranges(np.where(clear, ranges.low, np.nan), ranges.high)))
