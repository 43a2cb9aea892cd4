"""Takes a closer look where few paths cannot tell honest rounding from an error."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from grader.assignment.model import Problem
from grader.marking.batch import FEW_PATHS, Batch
from grader.marking.retrace import retrace
from grader.marking.support import BEYOND_DOUBT, ENOUGH, FAIR
from grader.marking.suspects import Case, Trials
from grader.statistics.arrays import Array, Flags, Indices
from grader.statistics.quantity import Way
from grader.statistics.walk import LONGEST_HAND_TABLE

_MANY_PATHS = 256
_WEAK, _FAINT = 3 * ENOUGH, ENOUGH / 5
_FOR_WORK_APART = 0.01
"""The weight left to an answer's support on its own, since people do redo a step another way."""
_IN_DANGER = math.log(7)
_STILL_OPEN = (-8, 6)
"""Log odds that more paths could carry across the line at which a mistake overrules."""


class _Effort(NamedTuple):
    paths: int
    most_paths: int
    possible: float
    """The least support on its own that an honest answer may have."""
    threat: float
    """How many times that a mistake must give, to be worth a look."""
    rivals: int
    despite_errors: bool


# Asked steps leave paths few choices to find, and follow-through needs no more than their values.
_WITH_STEPS = _Effort(64, 1024, 0.003, 4, 2, despite_errors=False)
_WITHOUT_STEPS = _Effort(256, 2048, 0.0001, 2, 3, despite_errors=True)


class _Retraced(NamedTuple):
    own: Array
    """(parts, sheets): the honest support."""
    rivals: Indices
    """The trials that were retraced."""
    found: Array
    """(parts, rivals): their support."""
    odds: Array
    """Their log odds against honest work, over the whole sheet."""


def closer_look(case: Case, formulas: Trials, others: Sequence[Trials]) -> tuple[Array, Trials]:
    """The honest support again, and the wrong formulas with their odds over whole sheets."""
    batch, honest, effort = case.batch, case.support, _effort(case.batch.problem)
    rival = np.zeros(honest.shape)
    for trials in (formulas, *others):
        np.maximum.at(rival.T, trials.sheets, trials.support.T)
    in_doubt = case.doubtful & ~batch.is_coarse
    is_open = in_doubt & ((rival <= BEYOND_DOUBT) | (honest >= _FAINT))
    if (unsure := is_open & case.is_near & (honest < _WEAK)).any():
        honest = np.where(unsure, batch.honest_support(unsure, _MANY_PATHS), honest)
    is_possible = honest > effort.possible
    may_be_right = np.asarray((is_possible | ~case.doubtful).all(axis=0))
    contested = in_doubt & ((honest < FAIR) | (rival > effort.threat * (honest + 1)))
    contested &= may_be_right | (effort.despite_errors & is_open & (case.is_near | is_possible))
    if not contested.any():
        return honest, formulas
    retraced = _retrace_contests(case, contested, may_be_right, honest, formulas)
    return _combined(case, contested, may_be_right, honest, formulas, retraced)


def _effort(problem: Problem) -> _Effort:
    steps = problem.graph.steps(part.id for part in problem.parts)
    return _WITH_STEPS if len(problem.parts) >= 2 / 3 * len(steps) else _WITHOUT_STEPS


def _retrace_contests(
    case: Case, contested: Flags, may_be_right: Flags, honest: Array, tried: Trials
) -> _Retraced:
    batch, effort = case.batch, _effort(case.batch.problem)
    own, chosen = np.zeros(honest.shape), np.flatnonzero(contested.any(axis=0))
    own[:, chosen] = _retraced(batch, chosen, effort.paths)
    to_beat = np.fmax(2, np.fmin(honest, own) / 2)[:, tried.sheets]
    threatens = contested[:, tried.sheets] & (tried.support > to_beat)
    rivals = _likeliest(tried, honest, np.flatnonzero(threatens.any(axis=0)), effort.rivals)
    sheets, ways = tried.sheets[rivals], [tried.suspects[at][1] for at in rivals]
    found = _retraced(batch, sheets, effort.paths, ways)

    def odds() -> Array:
        overall: Array = np.log((found + ENOUGH) / (own[:, sheets] + ENOUGH)).sum(axis=0)
        return overall

    # Nobody should lose a mark because their way of working was too rare to be drawn.
    in_danger = np.asarray((contested & (own < 2 * case.enough)).any(axis=0))
    in_danger[sheets[odds() > _IN_DANGER]] = True
    in_danger &= may_be_right
    own[:, in_danger] = _retraced(batch, in_danger.nonzero()[0], effort.most_paths)
    close = np.flatnonzero(in_danger[sheets] & (odds() == np.clip(odds(), *_STILL_OPEN)))
    found[:, close] = _retraced(batch, sheets[close], effort.most_paths, [ways[at] for at in close])
    return _Retraced(own, rivals, found, odds())


def _combined(
    case: Case,
    contested: Flags,
    may_be_right: Flags,
    honest: Array,
    tried: Trials,
    retraced: _Retraced,
) -> tuple[Array, Trials]:
    own, rivals, found, odds = retraced
    sheets, support = tried.sheets[rivals], tried.support.copy()
    # Where a mistake gave next to no support on its own, the answer is out of its reach.
    support[:, rivals] = np.fmax(support[:, rivals], found * (support[:, rivals] > 2 * ENOUGH))
    in_context = np.where(contested, own + _FOR_WORK_APART * honest, honest)
    is_wrong = case.doubtful & (in_context < case.enough)
    # An error throws the paths off. They may then speak for other answers, but not against them.
    is_spared = _after(case.batch, is_wrong) | ~may_be_right
    honest = np.where(is_spared, np.fmax(in_context, honest), in_context)
    is_its_doing = (is_wrong[:, sheets] & (support[:, rivals] > FAIR)).any(axis=0)
    decides = may_be_right[sheets] | is_its_doing | (odds < _IN_DANGER)
    overall = np.where(contested[:, tried.sheets].any(axis=0), -np.inf, np.nan)
    overall[rivals] = np.where(decides, odds, np.nan)
    return honest, tried._replace(support=support, overall=overall)


def _after(batch: Batch, cells: Flags) -> Flags:
    """The cells that are worked later than one of these."""
    order, later = batch.working_order, np.zeros(cells.shape, dtype=bool)
    later[order[1:]] = np.logical_or.accumulate(cells[order[:-1]])
    return later


def _likeliest(tried: Trials, honest: Array, among: Indices, count: int) -> Indices:
    """So many trials for each sheet, in their first order."""
    merit = tried.odds_against(honest).clip(0).sum(axis=0)
    merit -= math.log(100) * (tried.spoils & (tried.support < FAIR)).any(axis=0)
    ranked = among[np.lexsort((-merit[among], tried.sheets[among]))]
    sheets = tried.sheets[ranked]
    return np.sort(ranked[np.arange(len(ranked)) - np.searchsorted(sheets, sheets) < count])


def _retraced(batch: Batch, sheets: Indices, paths: int, ways: Sequence[Way] = ()) -> Array:
    # A path costs more on a long table, and those are worked by machine, in few ways.
    paths = max(FEW_PATHS, min(paths, paths * LONGEST_HAND_TABLE // len(batch.given["x"])))
    found = np.zeros((len(batch.expected), len(sheets)))
    for at in batch.pieces(np.arange(len(sheets)), paths):
        found[:, at] = retrace(batch.take(sheets[at]), paths, ways[at[0] : at[-1] + 1])
    return found
