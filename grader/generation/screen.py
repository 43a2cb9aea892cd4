"""Keeps to variants on which a common mistake can be told from honest work."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial

import numpy as np

from grader.assignment.model import Problem
from grader.generation.candidates import candidates, faults
from grader.generation.variants import Variants, givens, key, key_from_rows
from grader.statistics.arrays import Array, Flags
from grader.statistics.numbers import magnitude, power_of_ten
from grader.statistics.quantity import Way, is_internal
from grader.statistics.walk import Walk

PILOT = 250
"""Trial variants, the same whatever the roster, that show which checks the model can afford."""
MOST_REJECTED = 0.6
MOST_BETA_SHIFT = 0.008
MOST_SIGMA_SHIFT = 0.055
_LONG_TABLE = 100
_PATHS = 16
_CELLS_AT_ONCE = 400_000
_WORTH_TELLING = 0.1
_LEAST_BLUR = 0.003
"""A smaller share of the key shows or not by the luck of the leading digit."""
_NEAR_ZERO = {"residual": 0.1, "intercept": 0.05}
"""In units of s."""

type Check = Callable[["_Batch"], Flags]
"""Flags the variants that fail it."""


@dataclass(frozen=True)
class Screen:
    checks: tuple[Check, ...]
    """What every variant must pass."""
    unseen: dict[str, float]
    """For the common mistakes that are left, the share of variants on which they cannot show."""

    def rejects(self, problem: Problem, variants: Variants) -> Flags:
        return np.asarray(_failures(problem, variants, self.checks).any(axis=(0, 1)))


@lru_cache(maxsize=64)
def screen_for(problem: Problem) -> Screen:
    """Takes up checks, cheapest first, while the variants that pass still follow the model."""
    pilot = _pilot(problem)
    if not len(pilot):
        return Screen((), {})
    mistakes = _common_ways(problem)
    first: list[Check] = [_Batch.on_edge, _Batch.near_zero]
    checks: list[Check] = [*first, *(partial(_Batch.hides, way=way) for way in mistakes)]
    failures = _failures(problem, pilot, checks)
    fails = {check: failures[row].any(axis=0) for row, check in enumerate(checks)}
    exact = (key_from_rows if problem.gives.output else key)(problem, pilot)
    kept, taken = np.ones(len(pilot), dtype=bool), []
    for check in sorted(checks, key=lambda check: (check not in first, fails[check].sum())):
        left = kept & ~fails[check]
        if left.mean() >= 1 - MOST_REJECTED and not _bends(exact, left):
            kept = left
            # Each check costs a walk over every row, so long tables skip those that seldom fail.
            if problem.recipe.n <= _LONG_TABLE or fails[check].any():
                taken.append(check)
    unseen: dict[str, float] = {}
    for name, hidden in zip(mistakes.values(), failures[len(first) :, 0], strict=True):
        if (share := float(hidden[kept].mean())) >= unseen.get(name, _WORTH_TELLING):
            unseen[name] = share
    return Screen(tuple(taken), unseen)


def _pilot(problem: Problem) -> Variants:
    count = PILOT if problem.recipe.n <= _LONG_TABLE else 100
    low, high = problem.recipe.model[1] if problem.recipe.model else (0, 0)
    if high - low > abs(high + low) / 5:
        # The mean of a widely drawn β is known less well.
        count *= 6
    labels = [f"pilot {number}" for number in range(count)]
    drawn = candidates(problem, labels, labels)
    return drawn.take(np.flatnonzero(~np.any(list(faults(problem, drawn).values()), axis=0)))


def _common_ways(problem: Problem) -> dict[Way, str]:
    """The ways of making a common mistake that bear on the asked parts, with its id."""
    return {
        way: mistake.id
        for mistake, way in problem.graph.ways
        if mistake.common
        and not any(is_internal(name) for name in way.formulas)
        and _reached(problem, way)
    }


def _bends(exact: Walk, kept: Flags) -> bool:
    """Whether the variants kept have another σ or, where it is drawn for each, another β."""
    beta, variance = exact["beta"], exact["mse"]
    return bool(
        abs(beta[kept].mean() - beta.mean()) > MOST_BETA_SHIFT * np.abs(beta).mean()
        or abs(np.sqrt(variance[kept].mean() / variance.mean()) - 1) > MOST_SIGMA_SHIFT
    )


def _failures(problem: Problem, variants: Variants, checks: Sequence[Check]) -> Flags:
    """(checks, sides, variants). Side 0 is the variant itself, and side 1 its mirror image.

    The mirror image has the same errors with their signs changed. A variant is rejected along
    with it, so that screening cannot favour lines above, below or steeper than the model's.
    """
    sides = 2 if problem.simulated and not problem.recipe.plant else 1
    if sides == 2:
        mean = variants.model[:, :1] + variants.model[:, 1:2] * variants.x
        variants += replace(variants, y=np.round(2 * mean - variants.y, problem.recipe.y_decimals))
    failures = np.empty((len(checks), len(variants)), dtype=bool)
    size = max(1, _CELLS_AT_ONCE // (_PATHS * problem.recipe.n))
    for start in range(0, len(variants), size):
        batch = _Batch(problem, variants.take(range(len(variants))[start : start + size]))
        for row, check in enumerate(checks):
            with np.errstate(invalid="ignore"):  # Rounded work on three rows can be infinite.
                failures[row, start : start + size] = check(batch)
    return failures.reshape(len(checks), sides, len(variants) // sides)


class _Batch:
    """The key and the honest answers of some variants."""

    def __init__(self, problem: Problem, variants: Variants) -> None:
        self.problem, self.given = problem, givens(problem, variants)
        self.exact = Walk(problem.graph, self.given)
        self.honest = Walk(problem.graph, self.given, _PATHS)
        self.blur = cache(partial(_blur, self.exact, self.honest))

    def hides(self, way: Way) -> Flags:
        exact, names = self.exact, _reached(self.problem, way)
        wrong = Walk(exact.graph, self.given, 1, mistakes=[(way, slice(0, exact.students))])
        gaps = np.array([np.abs(wrong[name] - exact[name]) for name in names])
        blurs = np.array([self.blur(name) for name in names])
        # What changes nothing is no mistake (a lost sign on a positive number, x and y swapped
        # in r), unless that is only because the answer happens to be zero.
        is_made = (gaps > 1e-6 * blurs).any(axis=0)
        for name in way.formulas.keys() & names:
            is_made |= np.abs(exact[name]) < 1e-9
        return np.asarray(is_made & (gaps <= blurs).all(axis=0))

    def near_zero(self) -> Flags:
        """Where an answer whose sign matters is small enough to be rounded away."""
        near = np.zeros(self.exact.students, dtype=bool)
        for name in _NEAR_ZERO.keys() & {part.id for part in self.problem.parts}:
            near |= np.abs(self.exact[name]) < _NEAR_ZERO[name] * self.exact["s"]
        return near

    def on_edge(self) -> Flags:
        """Where rounding could change a conclusion."""
        problem, exact = self.problem, self.exact
        edge = np.zeros(exact.students, dtype=bool)
        for part in problem.parts:
            if part.options:
                edge |= (self.honest.result(part.id) != exact[part.id]).mean(axis=0) > 0.1
            if "p_value" in {part.id, *problem.graph.ancestors[part.id]}:
                edge |= np.abs(exact["p_value"] / problem.significance - 1) < 0.15
        return edge


@lru_cache(maxsize=4096)
def _reached(problem: Problem, way: Way) -> list[str]:
    """The asked numbers that the taught working leads to from this mistake."""
    reached = set(way.formulas)
    for name, quantity in problem.graph.quantities.items():
        if quantity.routes and not reached.isdisjoint(quantity.routes[0].parents):
            reached.add(name)
    return [
        part.id
        for part in problem.parts
        if part.id in reached and not (part.options or part.quantity.p_value)
    ]


def _blur(key: Walk, paths: Walk, name: str) -> Array:
    """How far from the key a value must be to stand clear of most honest answers."""
    exact, honest = key[name], paths.result(name)
    leading = magnitude(exact)
    coarsest_step = power_of_ten(np.minimum(np.maximum(-2, leading - 2), leading - 1))
    strays = np.sort(np.nan_to_num(np.abs(honest - exact), nan=np.inf), axis=0)
    usual = coarsest_step + strays[3 * len(strays) // 4]
    blur: Array = np.maximum(usual, _LEAST_BLUR * np.abs(exact))
    return blur
