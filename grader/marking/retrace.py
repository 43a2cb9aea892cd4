"""Follows a whole sheet as one person's work.

It is a particle filter. After each answer, the paths that gave it multiply and the others die out,
so the next answer is judged by the habits and the unasked results that the sheet has shown so far.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np

from grader.marking.batch import Batch
from grader.marking.support import ENOUGH, MOST_STRAY, Target, misses, support_by_path
from grader.statistics.arrays import Array, Flags, Indices
from grader.statistics.numbers import magnitude, power_of_ten
from grader.statistics.paths import CHANGING, HABITS, Carry, Paths, Styles
from grader.statistics.quantity import Way

_NEAR_FOR_STRAY, _NEAR_FOR_REACH, _SHARE_NEAR = 0.15, 0.1, 0.3
_FROM_A_MACHINE = 0.05
"""Whatever their habits, people may read any one result off a calculator."""
_WORKED_AFRESH = 0.03
"""So a path that missed one answer may still give the later ones."""
_AS_ANSWERS_SHOW = 6
"""How many times likelier a habit is if all the answers are rounded by it."""

_HABIT_SHARES = {**dict.fromkeys(range(len(HABITS)), 1 / 8), CHANGING: 3 / 8}
_CARRY_SHARES = {Carry.TYPED: 0.45, Carry.ROUNDED_AGAIN: 0.25, CHANGING: 0.3}
_ROUNDING_SHARES = {(1, 0): 0.3, (1, 0.8): 0.3, (0.6, 0.25): 0.4}
_BY_MACHINE = [(CHANGING, Carry.LONGER, 0, 0, 0.3), (CHANGING, CHANGING, 0, 0, 0.05)]
_BY_HAND = [
    (habit, carry, *how, 0.65 * _HABIT_SHARES[habit] * _CARRY_SHARES[carry] * _ROUNDING_SHARES[how])
    for habit, carry, how in product(_HABIT_SHARES, _CARRY_SHARES, _ROUNDING_SHARES)
]
*_TRAITS, _SHARES = map(np.array, zip(*_BY_MACHINE, *_BY_HAND, strict=True))
"""By style: the fields of `Styles`, and the share of students. Style 0 never rounds."""
_STYLES = Styles(*_TRAITS)


def retrace(batch: Batch, count: int, mistakes: Sequence[Way] = ()) -> Array:
    """(parts, sheets): each answer's support from so many paths, given the answers before it."""
    plain, exact = batch.first_path(batch.walk(1, mistakes)), batch.unrounded(mistakes)
    everyone = np.arange(len(batch))
    is_unrounded = batch.rounds_to_answer(batch.expected) | batch.rounds_to_answer(plain)
    walk, found = batch.walk(count, mistakes), np.zeros(plain.shape)
    style = _drawn(_likely_styles(batch), count)
    walk.paths = Paths(_STYLES, style)
    ahead = [batch.problem.parts[position].id for position in batch.working_order]
    for position in batch.working_order:
        target, results = batch.target(position, everyone), walk.results_for(ahead.pop(0), everyone)
        near = _near(target, results, plain[position], exact[position], style > 0)
        weights = support_by_path(target, misses(target, results), near, _SHARE_NEAR)
        if_exact = support_by_path(target, np.zeros((1, len(batch))), near[0], 0)
        weights += _FROM_A_MACHINE * is_unrounded[position] * if_exact
        found[position] = weights.mean(axis=0)
        if ahead:
            weights += ENOUGH + _WORKED_AFRESH * found[position]
            cells = _drawn(weights, count) * len(batch) + everyone
            style = style.take(cells)
            walk.branch(cells, Paths(_STYLES, style), ahead)
    return found


def _near(target: Target, results: Array, plain: Array, exact: Array, rounds: Flags) -> Array:
    """How near each path others would end that differ from it only in some small choice."""
    with np.errstate(invalid="ignore"):
        strays, middle = np.abs(results - plain), len(results) // 2
        usual = np.partition(np.fmax(strays, 0), middle, axis=0)[middle]
        near = _NEAR_FOR_STRAY * (np.fmin(strays, np.abs(results - exact)) + usual * rounds)
    most = MOST_STRAY * np.fmax(np.abs(target.value), np.abs(target.expected))
    limited: Array = np.fmin(near, most) + _NEAR_FOR_REACH * target.fine_reach
    return limited


def _likely_styles(batch: Batch) -> Array:
    """(styles, sheets). Those who round as they go mostly do it as they round their answers."""
    value, reach = batch.answers.value, batch.answers.reach
    is_silent, shown = batch.is_coarse | batch.is_p_value | np.isnan(value), []
    for habit in HABITS:
        step = power_of_ten(-habit.places(magnitude(value)))
        # The zeros that end a whole number do not tell where it was rounded.
        agrees = (2 * reach > step / 2) & ((2 * reach < 2 * step) | (step >= 1))
        shown.append((agrees | is_silent).mean(axis=0) > 0.85)
    shown.append(~np.any(shown, axis=0))  # The last row is the one that CHANGING indexes.
    shares, by_hand = np.tile(_SHARES[:, None], len(batch)), slice(len(_BY_MACHINE), None)
    shares[by_hand] *= np.where(np.array(shown)[_STYLES.habit[by_hand]], _AS_ANSWERS_SHOW, 1)
    shares[by_hand] *= _SHARES[by_hand].sum() / shares[by_hand].sum(axis=0)
    return shares


def _drawn(weights: Array, count: int) -> Indices:
    """(count, sheets): rows of `weights`, each as often as its weight says, with no randomness."""
    ends = np.cumsum(weights, axis=0)
    times = np.diff((ends * (count / ends[-1]) + 0.5).astype(np.intp), axis=0, prepend=0)
    rows = np.tile(np.arange(len(weights)), weights.shape[1])
    return np.ascontiguousarray(rows.repeat(times.T.ravel()).reshape(-1, count).T)
