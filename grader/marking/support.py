"""How strongly a set of paths supports an answer.

Support is a likelihood ratio: how many times likelier the paths make the answer than a slip of
arithmetic would. A slip can land anywhere of about the answer's size, so agreeing in more digits
counts for more. The constants were chosen on `benchmarks.fairness`.
"""

from typing import NamedTuple

import numpy as np

from grader.statistics.arrays import Array, Flags

# Levels of support, in rising order.
ENOUGH = 0.05
"""Honest work, unless a known mistake explains the sheet far better."""
FAIR = 1.5
ENOUGH_IF_COARSE = 5
"""A choice or a bound covers so much that some stray path would nearly always give it."""
_ALL_OR_NOTHING = 100
"""For a choice, a count, a bound or a zero that every path gives."""
BEYOND_DOUBT = 300

# No set of paths holds every mix of habits, so one that ends near the answer counts too.
_NEAR_ANY = 2e-5
_NEAR_FOR_OWN_STRAY = 0.05
_NEAR_FOR_USUAL_STRAY = 0.25
_NEAR_A_MISTAKE = 4e-3
ROUGHLY = 0.2
"""As a share of the answer: how far honest rounding may move a mistake's plain result."""
MOST_STRAY = 0.03
"""As a share of the result. Beyond it, routes disagree because of an error and not by rounding."""


class Target(NamedTuple):
    """One part's answers on some sheets. Arrays are (sheets,)."""

    value: Array
    reach: Array
    fine_reach: Array
    expected: Array
    is_coarse: Flags


def usual_stray(results: Array) -> Array:
    """How far rounding and routes commonly move (paths, sheets) results from the first path's."""
    strays: Array = np.sort(np.abs(results - results[0]), axis=0)[len(results) * 3 // 5]
    return strays


def support(
    target: Target, results: Array, *, mistaken: Flags | bool = False, counted: Flags | bool = True
) -> Array:
    """From (paths, sheets) results, of which only the `counted` ones can lend support.

    The `mistaken` ones need agree less closely, and may have been given to two figures.
    """
    size, miss = np.abs(target.value), misses(target, results)
    if np.any(mistaken):
        extra = np.broadcast_to(mistaken, miss.shape)[:2] * (target.reach - target.fine_reach)
        miss[:2] = np.maximum(miss[:2] - extra, 0)
    with np.errstate(all="ignore"):
        most = MOST_STRAY * np.fmax(size, np.abs(target.expected) / np.where(mistaken, 10, 1))
        usual = np.minimum(np.fmax(usual_stray(results), 0), most)
        near = np.fmin(_NEAR_FOR_OWN_STRAY * np.abs(results - results[0]), most / 5)
        near += _NEAR_FOR_USUAL_STRAY * usual + _NEAR_A_MISTAKE * mistaken * size
    total: Array = (support_by_path(target, miss, near, 0.5) * counted).mean(axis=0)
    return total


def misses(target: Target, results: Array) -> Array:
    """How far (paths, sheets) results are from rounding to the answers."""
    reach = target.fine_reach * (1 + 1e-9) + 1e-12 * np.abs(target.value)
    with np.errstate(all="ignore"):
        miss: Array = np.maximum(np.abs(results - target.value) - reach, 0)
    return miss


def support_by_path(target: Target, miss: Array, near: Array, share_near: float) -> Array:
    """Each path stands for itself and, by `share_near`, for others that end about so `near` it."""
    size, reach = np.abs(target.value), target.fine_reach
    with np.errstate(all="ignore"):
        # An answer near zero is no surprise where the key is much larger.
        room, tight = np.clip(np.abs(target.expected), size, 10 * size), _NEAR_ANY * size + 1e-300
        fine: Array = _density(miss, reach, tight) * (room * (1 - share_near))
        fine += _density(miss, reach, near + tight) * (room * share_near)
    fine[~np.isfinite(fine)] = 0
    if target.is_coarse.any():
        return np.where(target.is_coarse, _ALL_OR_NOTHING * (miss == 0), fine)
    return fine


def _density(miss: Array, reach: Array, near: Array) -> Array:
    """Flat across the answer's last digit, and falling away beyond it. Its area is 1."""
    closeness = near / (near + miss)
    density: Array = closeness * closeness * closeness / (2 * reach + near)
    return density
