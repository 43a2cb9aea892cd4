"""How results differ between students, judged from each student's own data and no classmate's."""

from dataclasses import replace

import numpy as np

from grader.assignment.model import Problem
from grader.generation.variants import Variants, givens
from grader.marking.batch import Batch, working_order
from grader.marking.priors import BAND, BAND_IN_SPREADS, TO_THE_DIGIT
from grader.statistics.arrays import Array
from grader.statistics.walk import Walk

_NUDGE = 0.05
"""In standard errors: small enough for results to move in a straight line."""
_DETERMINED = 0.002
"""Earlier answers determine one when they leave it this share of its spread, or less."""


def moves(problem: Problem, variants: Variants) -> Array:
    """(5, parts, sheets): how far each key moves for one standard error in each of five figures.

    They are the mean and the spread of x, the height and the slope of the line, and the scatter.
    """
    x, y, n = variants.x, variants.y, variants.x.shape[1]
    dx, dy = x - x.mean(axis=1, keepdims=True), y - y.mean(axis=1, keepdims=True)
    sxx = (dx**2).sum(axis=1, keepdims=True)
    slope = (dx * dy).sum(axis=1, keepdims=True) / sxx
    errors, still = dy - slope * dx, np.zeros(x.shape)
    s = np.sqrt((errors**2).sum(axis=1, keepdims=True) / (n - 2))
    across = np.array([still + np.sqrt(sxx) / n, dx / np.sqrt(2 * n), still, still, still])
    about_line = [still + s / np.sqrt(n), dx * s / np.sqrt(sxx), errors / np.sqrt(2 * n - 4)]
    up = slope * across + [still, still, *about_line]
    own, ids = givens(problem, variants), [part.id for part in problem.parts]
    # The handout states the row whose residual is asked, so using it shows nothing.
    row = {name: own[name] for name in ("x_observed", "y_observed")}

    def keys(figure: int, nudge: float) -> Array:
        nudged = replace(variants, x=x + nudge * across[figure], y=y + nudge * up[figure])
        return Walk(problem.graph, {**givens(problem, nudged), **row}).table(ids)

    changes = [keys(figure, _NUDGE) - keys(figure, -_NUDGE) for figure in range(5)]
    return np.nan_to_num(np.array(changes) / (2 * _NUDGE), posinf=0, neginf=0)


def band(problem: Problem, moved: Array, expected: Array) -> Array:
    """As a share of the right result. A count has none, and a critical value next to none."""
    spread = np.linalg.norm(moved, axis=0) / np.abs(expected)
    for at, part in enumerate(problem.parts):
        if part.quantity.exact:
            spread[at] = 0
        elif "n" not in problem.graph.ancestors[part.id]:
            spread[at] = np.inf  # It is worked from stated figures, which nudging cannot move.
        else:
            spread[at, spread[at] < 1e-9] = TO_THE_DIGIT / BAND_IN_SPREADS
    return np.fmin(BAND, BAND_IN_SPREADS * spread)


def spread_left(batch: Batch, moved: Array) -> Array:
    """Each answer's spread between students who share the earlier answers, or 0 if none is left.

    At most five answers have any. They are the ones that say something about the data.
    """
    recipe = batch.problem.recipe
    moved = moved[2:].copy() if recipe.x_values else moved.copy()
    whole, left = np.linalg.norm(moved, axis=0), np.zeros(batch.expected.shape)
    counts = batch.is_number & ~batch.trait("exact") & ~batch.answers.is_bound
    for at in working_order(batch.problem):
        size = np.linalg.norm(moved[:, at], axis=0)
        is_free = counts[at] & (size > _DETERMINED * whole[at] + 1e-9 * np.abs(batch.expected[at]))
        left[at] = size * is_free
        direction = np.where(is_free, moved[:, at] / size, 0)[:, None]
        moved -= direction * (direction * moved).sum(axis=0)
    return left
