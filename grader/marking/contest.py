"""Takes a closer look where few paths cannot tell honest rounding from an error."""

import math
from collections.abc import Sequence

import numpy as np

from grader.marking.batch import Batch
from grader.marking.rounds import FOR_WORK_APART, Retraced, in_rounds, lead
from grader.marking.support import BEYOND_DOUBT, ENOUGH, FAIR
from grader.marking.trials import Case, Trials
from grader.statistics.arrays import Array, Flags

_MANY_PATHS = 256
_WEAK, _FAINT = 3 * ENOUGH, ENOUGH / 5
_IN_DANGER = math.log(7)


def closer_look(case: Case, formulas: Trials, others: Sequence[Trials]) -> tuple[Array, Trials]:
    """The honest support again, and the wrong formulas with their odds over whole sheets."""
    batch, honest, effort = case.batch, case.support, case.effort
    rival, is_challenged = np.zeros(honest.shape), np.zeros(honest.shape, dtype=bool)
    for trials in (formulas, *others):
        np.maximum.at(rival.T, trials.sheets, trials.support.T)
        is_ahead = (trials.support > honest[:, trials.sheets]) & (
            lead(trials, honest) > effort.lead
        )
        np.logical_or.at(is_challenged.T, trials.sheets, is_ahead.T)
    in_doubt = case.doubtful & ~batch.is_coarse
    is_open = in_doubt & ((rival <= BEYOND_DOUBT) | (honest >= _FAINT))
    if (unsure := is_open & case.is_near & (honest < _WEAK)).any():
        honest = np.where(unsure, batch.honest_support(unsure, _MANY_PATHS), honest)
    is_possible = honest > effort.possible
    may_be_right = np.asarray((is_possible | ~case.doubtful).all(axis=0))
    contested = in_doubt & ((honest < FAIR) | is_challenged)
    contested &= may_be_right | (effort.thorough & is_open & (case.is_near | is_possible))
    # Where all may be honest, no mistake overrules that unless retracing bears it out.
    must_retrace = (contested.any(axis=0) | may_be_right)[formulas.sheets]
    formulas = formulas._replace(gains=np.where(must_retrace, -np.inf, np.nan))
    if not contested.any():
        return honest, formulas
    case = case._replace(support=honest)
    retraced = in_rounds(case, contested, may_be_right, formulas)
    return _combined(case, contested, may_be_right, formulas, retraced)


def _combined(
    case: Case, contested: Flags, may_be_right: Flags, tried: Trials, retraced: Retraced
) -> tuple[Array, Trials]:
    own, rivals, found, gains = retraced
    sheets, support, honest = tried.sheets[rivals], tried.support.copy(), case.support
    # Where a mistake gave next to no support on its own, the answer is out of its reach.
    in_reach = contested[:, sheets] & (support[:, rivals] > 2 * ENOUGH)
    support[:, rivals] = np.fmax(support[:, rivals], found * in_reach)
    in_context = np.where(contested, own + FOR_WORK_APART * honest, honest)
    is_wrong = case.doubtful & (in_context < case.enough)
    # An error throws the paths off. They may then speak for other answers, but not against them.
    is_spared = _after(case.batch, is_wrong) | ~may_be_right
    honest = np.where(is_spared, np.fmax(in_context, honest), in_context)
    # An answer that passes is no sign of other data, if it was fairly likely on its own.
    honest = np.where(is_wrong, honest, np.fmax(honest, FAIR * (case.support >= FAIR)))
    is_its_doing = (is_wrong[:, sheets] & (support[:, rivals] > FAIR)).any(axis=0)
    decides = may_be_right[sheets] | is_its_doing | (gains.sum(axis=0) < _IN_DANGER)
    of_all = np.full(support.shape, tried.gains)
    of_all[:, rivals] = np.where(decides, gains, np.nan)
    return honest, tried._replace(support=support, gains=of_all)


def _after(batch: Batch, cells: Flags) -> Flags:
    """The cells that are worked later than one of these."""
    order, later = batch.working_order, np.zeros(cells.shape, dtype=bool)
    later[order[1:]] = np.logical_or.accumulate(cells[order[:-1]])
    return later
