"""Weighs the mistakes that were tried, over the whole sheet, and names the convincing ones."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from grader.marking.batch import Batch
from grader.marking.marks import Finding
from grader.marking.support import FAIR
from grader.marking.trials import Trials
from grader.statistics.arrays import Array, Flags
from grader.statistics.quantity import Mistake, Way

# All are log odds of the sheet with a mistake against the sheet without it.
_EXPLAINS = math.log(4)
_TO_NAME = math.log(4)
_TO_OVERRULE = math.log(15)
"""Calling an answer wrong that could be honest takes more than naming one that is wrong anyway."""
_SPOILED_BY_DATA = -math.log(100)
_SPOILED_BY_RESULT = -math.log(20)
"""Less telling, since another route may go round the wrong result."""
_NOT_CARRIED = -math.log(3)
_CLOSE_SECOND = math.log(20)
_COMMON = math.log(1.5)
_FOR_EACH_FORM = 0.3
"""Of two mistakes that fit alike, the one with fewer other forms describes the sheet better."""
_OF_ANY_PART = -math.log(12)
"""In the ranking, a mistake that could befall any part yields to one particular to this part."""


class _Suspect(NamedTuple):
    log_odds: float
    odds_apart: float
    """From answers weighed one by one. Retracing overstates the odds on another's data."""
    mistake: Mistake
    way: Way
    parts: tuple[int, ...]

    @property
    def rank(self) -> float:
        leaning = _OF_ANY_PART
        if self.way.formulas:
            forms = len(self.mistake.ways)
            leaning = _COMMON * self.mistake.common - _FOR_EACH_FORM * math.log(forms)
        # Rounded, so that the order of declaration settles a tie.
        return round(self.log_odds + leaning, 1)


def diagnose(
    batch: Batch, tried: Iterable[Trials], honest: Array, plausible: Flags
) -> dict[int, list[Finding]]:
    """The findings by sheet, given the support that each doubtful answer has with no mistake."""
    suspects: dict[int, list[_Suspect]] = defaultdict(list)
    for trials in tried:
        explains, odds, convincing = _weighed(batch, trials, honest, plausible)
        for at in convincing.nonzero()[0].tolist():
            parts = tuple(explains[:, at].nonzero()[0].tolist())
            (mistake, way), (best, apart) = trials.suspects[at], odds[:, at].tolist()
            suspects[int(trials.sheets[at])].append(_Suspect(best, apart, mistake, way, parts))
    working_order = np.argsort(batch.working_order).tolist()
    return {sheet: list(_likeliest(some, working_order)) for sheet, some in suspects.items()}


def _weighed(
    batch: Batch, trials: Trials, honest: Array, plausible: Flags
) -> tuple[Flags, Array, Flags]:
    """The answers that each trial explains, its two log odds, and whether it convinces."""
    odds = trials.odds_against(honest)
    honest, plausible = honest[:, trials.sheets], plausible[:, trials.sheets]
    gains = np.broadcast_to(trials.gains, odds.shape)
    overall = gains.sum(axis=0)
    is_borne_out = overall > trials.bar
    telling = np.where(trials.support > FAIR, gains, -np.inf)
    is_telling = (telling > _EXPLAINS) | ((telling > 0) & (telling == telling.max(axis=0)))
    explains = (odds > _EXPLAINS) | (is_borne_out & is_telling)
    is_wrong = explains & ~plausible
    # What follows from a wrong answer as it stands says nothing about how that came about.
    odds *= explains & ((honest < FAIR) | ~batch.downstream_of(is_wrong))
    total = odds.sum(axis=0) + _against(batch, trials, explains)
    # On the best answer alone, because one rounding of a margin moves both ends of an interval.
    overrules = np.isnan(overall) & (odds.max(axis=0) > _TO_OVERRULE)
    convincing = is_borne_out | ((is_wrong.any(axis=0) | overrules) & (total > _TO_NAME))
    # No mistake is retraced for a bound or a zero alone, so there all are ranked alike.
    is_sharper = is_borne_out & (explains & ~batch.is_coarse[:, trials.sheets]).any(axis=0)
    best = np.where(is_sharper, np.fmax(total, overall), total)
    return explains, np.array([best, total]), convincing & explains.any(axis=0)


def cells_of(findings: dict[int, list[Finding]], shape: tuple[int, ...]) -> tuple[Flags, Flags]:
    """Where each mistake is charged, and where else it shows."""
    causes, consequences = np.zeros((2, *shape), dtype=bool)
    for sheet, several in findings.items():
        for cause, *others in (found.parts for found in several):
            causes[cause, sheet] = True
            if others:
                consequences[others, sheet] = True
    return causes, consequences


def _against(batch: Batch, trials: Trials, explains: Flags) -> Array:
    """The log odds from answers that the mistake would have spoiled."""
    spoiled = trials.spoils & ~explains
    # Wrong data stay wrong, but a student need not carry a wrong result on to later parts.
    is_result = np.array(["x" not in way.formulas for _, way in trials.suspects], dtype=bool)
    excused = batch.downstream_of(explains) & is_result
    against: Array = np.where(is_result, _SPOILED_BY_RESULT, _SPOILED_BY_DATA)
    against *= (spoiled & ~excused).sum(axis=0)
    against += _NOT_CARRIED * (spoiled & excused).any(axis=0)
    return against


def _likeliest(suspects: list[_Suspect], working_order: list[int]) -> Iterator[Finding]:
    """The best suspect, then the best of those that explain other parts, and so on."""
    suspects.sort(key=lambda suspect: -suspect.rank)
    explained: set[int] = set()
    for best in suspects:
        if explained.isdisjoint(best.parts):
            explained.update(best.parts)
            rivals = (
                other.mistake
                for other in suspects
                if other.mistake is not best.mistake
                and not set(other.parts).isdisjoint(best.parts)
                and other.log_odds > best.log_odds - _CLOSE_SECOND
                and (other.way.formulas or not best.way.formulas)
            )
            parts = tuple(sorted(best.parts, key=working_order.__getitem__))
            yield Finding(
                best.mistake,
                best.way.explanation,
                parts,
                parts,
                next(rivals, None),
                best.odds_apart,
                tuple(best.way.formulas),
            )
