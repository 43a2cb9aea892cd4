"""Styles of working, and how likely each is in view of the digits that a sheet shows."""

from itertools import product

import numpy as np

from grader.marking.batch import Batch
from grader.marking.priors import PRIORS
from grader.statistics.arrays import Array, Flags
from grader.statistics.numbers import magnitude, power_of_ten
from grader.statistics.paths import ALL_HABITS, CHANGING, HABITS, UNROUNDED, Carry, Styles

ONE_DECIMAL = UNROUNDED + 1
_STRAY_ANSWER = 0.03
"""The chance that someone with one habit writes an answer by another."""


def _styles() -> Styles:
    """By hand, with each habit and more or less of the working rounded; and by machine."""
    habits = (*range(len(HABITS)), CHANGING, ONE_DECIMAL)
    by_hand = product(habits, (Carry.TYPED, Carry.TYPED, CHANGING), ((1, 0), (1, 0.8), (0.6, 0.25)))
    styles = [(habit, carry, *rounded) for habit, carry, rounded in by_hand]
    styles += [(UNROUNDED, c, 0, 0) for c in (Carry.LONGER, Carry.LONGER, Carry.TYPED, CHANGING)]
    habit, carry, rounds, jots = map(np.array, zip(*styles * 2, strict=True))
    cuts = np.repeat([False, True], len(styles))
    return Styles(habit, carry, rounds, jots, cuts, rounds_raw_sums=True)


STYLES = _styles()


def _shares() -> Array:
    """Within each choice that `PRIORS` does not weigh, the options are equally likely."""
    usual = (1 - PRIORS.changing - PRIORS.one_decimal) / len(HABITS)
    by_habit = np.array([*[usual] * len(HABITS), 0, PRIORS.one_decimal, PRIORS.changing])
    by_habit *= (1 - PRIORS.by_machine) / 9
    by_habit[UNROUNDED] = PRIORS.by_machine / 4
    return by_habit[STYLES.habit] * np.where(STYLES.cuts, PRIORS.cutting, 1 - PRIORS.cutting)


def habits_shown(batch: Batch) -> Flags:
    """(habits, parts, sheets): whether an answer has the digits that a habit leaves."""
    leading, step = magnitude(batch.answers.value), 2 * batch.answers.reach
    kept = power_of_ten(-np.array([habit.places(leading) for habit in ALL_HABITS]))
    # The zeros that end a whole number do not tell where it was rounded.
    agrees = (step > kept / 2) & ((step < 2 * kept) | (kept >= 1))
    shown: Flags = agrees & batch.is_measure & ~batch.trait("p_value")
    return shown


def borne_out(batch: Batch, at: int) -> Flags:
    """(styles, sheets): whether a style rounds as the answers show, apart from this one."""
    shown = np.delete(habits_shown(batch), at, axis=1)
    shows_any = shown.any(axis=0)
    fits = (shown | ~shows_any).all(axis=1)
    # Where no one habit fits them all, the student has several.
    several = ~fits.any(axis=0)
    fits = np.array([*fits, several]) & shows_any.any(axis=0) | several
    fits[UNROUNDED] = True
    styles: Flags = fits[STYLES.habit]
    return styles


def likely_styles(batch: Batch) -> Array:
    """(styles, sheets), up to a factor for each sheet."""
    shown = habits_shown(batch)
    alike = np.where(shown, 1, np.where(shown.any(axis=0), _STRAY_ANSWER, 1))
    # The last row is the one that CHANGING indexes.
    fit = np.log([*alike, alike[: len(HABITS)].mean(axis=0)]).sum(axis=1)
    fit = np.exp(fit - fit.max(axis=0))
    fit[UNROUNDED] = fit.mean(axis=0)
    fit = PRIORS.as_shown * fit + (1 - PRIORS.as_shown) * fit[UNROUNDED]
    likely: Array = _shares()[:, None] * fit[STYLES.habit]
    likely[STYLES.cuts] *= _odds_of_cutting(batch)
    return likely


def _odds_of_cutting(batch: Batch) -> Array:
    """From the answers that lie within a digit of the plain result, on one side or the other."""
    value, reach = np.abs(batch.answers.value), batch.answers.reach
    dropped = (np.abs([batch.plain, batch.unrounded]) - value) / reach
    is_cut = ((dropped >= -1e-6) & (dropped < 2)).any(axis=0)
    is_rounded = (np.abs(dropped) <= 1 + 1e-6).any(axis=0)
    odds: Array = 3.0 ** ((1 * is_cut - is_rounded) * batch.is_measure).sum(axis=0).clip(-4, 4)
    return odds
