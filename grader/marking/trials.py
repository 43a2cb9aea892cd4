"""Sheets with doubtful answers, and the mistakes that are tried on them."""

from typing import NamedTuple

import numpy as np

from grader.marking.batch import Batch
from grader.marking.effort import Effort
from grader.statistics.arrays import Array, Flags, Indices
from grader.statistics.quantity import Mistake, Way
from grader.statistics.walk import Walk


class Trials(NamedTuple):
    """Mistakes, each tried on one sheet. Arrays are (parts, trials)."""

    sheets: Indices
    suspects: list[tuple[Mistake, Way]]
    support: Array
    """For the doubtful answers, had the student made the mistake."""
    spoils: Flags
    """The answers that would then have been other than they are."""
    bar: Array | float = np.inf
    """The log odds over the whole sheet with which a trial overrules honest rounding."""
    gains: Array | float = np.nan
    """Each answer's log odds given those before it.

    NaN leaves the decision to single answers, and -inf says that it may not overrule rounding.
    """

    def odds_against(self, honest: Array) -> Array:
        """Each answer's log odds with the mistake, against its (parts, sheets) honest support."""
        odds: Array = np.log((self.support + 1) / (honest[:, self.sheets] + 1))
        return odds


class Case(NamedTuple):
    batch: Batch
    effort: Effort
    doubtful: Flags
    support: Array
    """From a few honest paths."""
    plain: Array
    """What the taught working gives from the sheets' own answers."""
    honest: Walk
    stray: Array
    """How far honest rounding commonly moves the answers that are not plainly right."""
    is_near: Flags
    """The answers that more paths might give."""
    enough: Array
    """The support that each answer needs to pass as honest."""
