"""Retraces sheets as honest work and with their likeliest mistakes, in rounds of more paths.

Few paths can miss a rare way of working, so a sheet goes on to the next round if it is about to
lose a mark that it may deserve.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from grader.marking.batch import FEW_PATHS, Batch
from grader.marking.retrace import retrace
from grader.marking.support import ENOUGH, FAIR
from grader.marking.trials import Case, Trials
from grader.statistics.arrays import Array, Flags, Indices
from grader.statistics.quantity import Way
from grader.statistics.walk import LONGEST_HAND_TABLE

FOR_WORK_APART = 0.01
"""The weight left to an answer's support on its own, since people do redo a step another way."""
_RIVALS_AFTER_ERROR = 2
_NOISE, _WORST = 0.5, -1.5
"""Log odds against a mistake from one answer: what few paths give by chance, and the most."""
_SPOILS = -math.log(100)
_BELOW_BAR, _ABOVE_BAR = (3, 1), 2.5
"""In log odds: how far more paths may yet raise a trial after each round, or lower it."""
_PLAINLY, _PLAINLY_APART = 30, 1e6
"""No more paths are needed once a mistake gives an answer so many times the honest support, both
in the whole sheet and, divided by the paths tried, on its own."""


class Retraced(NamedTuple):
    own: Array
    """(parts, sheets): the honest support."""
    rivals: Indices
    """The trials that were retraced."""
    found: Array
    """(parts, rivals): their support."""
    gains: Array
    """The log odds that each answer gives them against honest work."""


def in_rounds(case: Case, contested: Flags, may_be_right: Flags, tried: Trials) -> Retraced:
    batch, apart, own = case.batch, case.support, np.zeros(contested.shape)
    is_open, rounds = np.asarray(contested.any(axis=0)), case.effort.paths
    own[:, is_open] = _retraced(batch, is_open.nonzero()[0], rounds[0])
    weakest = np.where(contested, np.fmin(own, apart), apart)
    most = np.where(may_be_right, case.effort.rivals, _RIVALS_AFTER_ERROR)
    rivals = _likeliest(tried, weakest, contested, most)
    sheets, ways = tried.sheets[rivals], [tried.suspects[at][1] for at in rivals]
    found, is_close = _retraced(batch, sheets, rounds[0], ways), np.ones(len(rivals), dtype=bool)

    bar = np.take(tried.bar, rivals)

    def gains() -> Array:
        honest = (own + ENOUGH + FOR_WORK_APART * apart)[:, sheets]
        odds: Array = np.log((found + ENOUGH + FOR_WORK_APART * tried.support[:, rivals]) / honest)
        return odds

    for (so_far, paths), below in zip(pairwise(rounds), _BELOW_BAR, strict=True):
        is_close &= gains().clip(_WORST).sum(axis=0) > bar - below
        plainly = np.fmax(_PLAINLY * np.fmax(own, 1), _PLAINLY_APART / so_far * apart)
        is_open &= (contested & (own < 2 * case.enough)).any(axis=0)
        is_open[sheets[is_close]] = True
        is_open[sheets[(contested[:, sheets] & (found > plainly[:, sheets])).any(axis=0)]] = False
        is_open &= may_be_right
        own[:, is_open] = _retraced(batch, is_open.nonzero()[0], paths)
        close = np.flatnonzero(
            is_close & is_open[sheets] & (gains().sum(axis=0) < bar + _ABOVE_BAR)
        )
        found[:, close] = _retraced(batch, sheets[close], paths, [ways[at] for at in close])
    return Retraced(own, rivals, found, gains())


def lead(trials: Trials, honest: Array) -> Array:
    """A generous guess at each trial's log odds, from answers that were weighed one by one."""
    odds = trials.odds_against(honest)
    odds = odds.clip(0) + (odds + _NOISE).clip(_WORST, 0)
    total: Array = odds.sum(axis=0, where=trials.support > 0)
    total += _SPOILS * (trials.spoils & (trials.support < FAIR)).any(axis=0)
    return total


def _likeliest(tried: Trials, honest: Array, contested: Flags, most: Indices) -> Indices:
    """At `most` so many trials for each sheet, in their first order."""
    leads, is_ahead = lead(tried, honest), tried.support > honest[:, tried.sheets]
    is_rival = (is_ahead & contested[:, tried.sheets]).any(axis=0) & (leads > 0)
    ranked = np.lexsort((-leads, tried.sheets))
    ranked = ranked[is_rival[ranked]]
    sheets = tried.sheets[ranked]
    place = np.arange(len(ranked)) - np.searchsorted(sheets, sheets)
    return np.sort(ranked[place < most[sheets]])


def _retraced(batch: Batch, sheets: Indices, paths: int, ways: Sequence[Way] = ()) -> Array:
    # A path costs more on a long table, and those are worked by machine, in few ways.
    paths = max(FEW_PATHS, min(paths, paths * LONGEST_HAND_TABLE // len(batch.given["x"])))
    found = np.zeros((len(batch.expected), len(sheets)))
    for at in batch.pieces(np.arange(len(sheets)), paths):
        found[:, at] = retrace(batch.take(sheets[at]), paths, ways[at[0] : at[-1] + 1])
    return found
