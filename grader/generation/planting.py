"""Simulated data with a pattern put in, and the test that it stands out beyond doubt."""

from collections.abc import Sequence

import numpy as np

from grader.assignment.model import Problem
from grader.assignment.recipe import Recipe
from grader.assignment.settings import Pattern
from grader.generation.bits import uniforms
from grader.statistics import residuals
from grader.statistics.arrays import Array, Flags, Indices
from grader.statistics.residuals import Look

_LOOKS = {
    Pattern.OUTLIER: Look.LONE_POINT,
    Pattern.INFLUENTIAL: Look.LONE_POINT,
    Pattern.CURVATURE: Look.CURVE,
    Pattern.FAN: Look.FAN,
}


def patterns(problem: Problem, holders: Sequence[str]) -> dict[Pattern, Flags]:
    """Who has which pattern. A redraw keeps it, so the harder ones do not become rarer."""
    recipe = problem.recipe
    chance = uniforms((recipe.seed, problem.assignment_id, problem.id, "pattern"), holders, 1)
    drawn = np.array(recipe.plant)[(chance[:, 0] * len(recipe.plant)).astype(np.intp)]
    return {pattern: drawn == pattern for pattern in recipe.plant if (drawn == pattern).any()}


def x_places(pattern: Pattern, chance: Array, row: Indices, luck: Array) -> Array:
    """Where in x's range each value lies, from 0 to 1: spread evenly, so that a pattern shows."""
    n, planted = chance.shape[1], (np.arange(len(row)), row)
    places: Array = (chance.argsort(axis=1).argsort(axis=1) + chance * 1000 % 1) / n
    if pattern is Pattern.OUTLIER:
        places[planted] = (places.sum(axis=1) - places[planted]) / (n - 1)
    elif pattern in (Pattern.INFLUENTIAL, Pattern.LEVERAGE):
        # The others huddle enough to give the one point much of the leverage.
        places *= np.minimum(0.75, min(0.5, np.sqrt(6 / n)) * (0.6 + luck[:, 1:]))
        places[planted] = 0.999
        places = np.where(luck[:, :1] < 0.5, places, 0.9999 - places)
    return places


def y_values(
    pattern: Pattern,
    recipe: Recipe,
    x: Array,
    model: Array,
    errors: Array,
    row: Indices,
    luck: Array,
) -> Array:
    """`errors` are standard normal, and `row` is the planted point's.

    `luck` has two uniform numbers a holder, which pick a side and a shape. The shape varies so
    that some draws have a clear normal probability plot too, whatever n is.
    """
    alpha, beta, sigma = model.T[:, :, None]
    centre = x.mean(axis=1, keepdims=True)
    line, sign = alpha + beta * x, np.where(luck[:, :1] < 0.5, 1.0, -1.0)
    along = (x - x.min(axis=1, keepdims=True)) / (np.ptp(x, axis=1, keepdims=True) + 1e-300)
    is_planted = np.arange(recipe.n) == row[:, None]
    low, high = recipe.y_limits or (-np.inf, np.inf)
    if pattern is Pattern.NO_RELATIONSHIP:
        line = np.broadcast_to(alpha + beta * centre, x.shape)
    elif pattern is Pattern.FAN:
        errors = _either_side(x, errors) * (0.06 + 2 * along**1.2)
    elif pattern is Pattern.CURVATURE:
        power = 1.2 + 2 * luck[:, 1:]
        errors = errors + sign * 10 * (np.abs(2 * along - 1) ** power - 1 / (power + 1))
        # Bend and scatter shrink together, until the curve nowhere turns against the line.
        rise = np.abs(beta) * np.ptp(x, axis=1, keepdims=True) / sigma
        errors *= np.where(rise == 0, 1, np.minimum(1, rise / (20 * np.maximum(power, 2.4))))
    elif pattern is Pattern.OUTLIER:
        # Towards the side with more room, unless both have enough.
        room = np.minimum(high - line, line - low) > 9 * sigma
        away = np.where(room, sign, np.where(high - line > line - low, 1, -1))
        errors = np.where(is_planted, away * (8 + np.abs(errors) / 2), errors)
    elif pattern is Pattern.INFLUENTIAL:
        # It pulls the line flat, or further.
        rise = beta * (x - centre) / sigma
        pull = np.where(rise == 0, sign, -np.sign(rise)) * np.maximum(np.abs(rise), 14)
        errors = np.where(is_planted, pull, errors)
    elif pattern is Pattern.LEVERAGE:
        errors = np.where(is_planted, _trend(x, errors, ~is_planted) + errors / 4, errors)
    departures = sigma * errors
    # Where y's limits leave too little room, all departures shrink alike and the pattern stays.
    fits = 0.9 * np.where(departures > 0, high - line, line - low) / (np.abs(departures) + 1e-300)
    values: Array = line + departures * np.clip(fits.min(axis=1, keepdims=True), 0.1, 1)
    return values


def _trend(x: Array, y: Array, kept: Flags) -> Array:
    """At each x, the height of the least-squares line through the kept points."""
    dx = x - x.mean(axis=1, keepdims=True, where=kept)
    sxy, sxx = ((dx * other).sum(axis=1, keepdims=True, where=kept) for other in (y, dx))
    heights: Array = y.mean(axis=1, keepdims=True, where=kept) + sxy / (sxx + 1e-300) * dx
    return heights


def _either_side(x: Array, errors: Array) -> Array:
    """Errors with no long tails, opposite in each pair of neighbours: both sides of a fan fill."""
    order = x.argsort(axis=1, kind="stable")
    rank = order.argsort(axis=1)
    first_of_pair = np.take_along_axis(errors, np.take_along_axis(order, rank // 2 * 2, 1), 1)
    sizes = 1.2 * np.minimum(np.abs(errors), 1.8)
    either: Array = np.sign(first_of_pair) * (1 - 2 * (rank % 2)) * sizes
    return either


def is_clear(pattern: Pattern, x: Array, y: Array, row: Indices) -> Flags:
    """x and y are (n, holders)."""
    look = residuals.residual_pattern(x, y)
    clear: Flags = look == _LOOKS.get(pattern, Look.AS_ASSUMED)
    if pattern is Pattern.NO_RELATIONSHIP:
        clear &= np.abs(residuals.correlation(x, y)) < min(0.2, 1.2 / np.sqrt(len(x)))
    elif pattern is Pattern.OUTLIER:
        e = residuals.residuals(x, y)
        s = np.sqrt((e**2).sum(axis=0) / (len(x) - 2))
        clear &= np.abs(e[row, np.arange(len(row))]) > 3.4 * s
    return clear
