"""Finds each sheet's best story: the one with the highest prior times likelihood.

Causes are added one at a time while the score rises. Plain working picks those that are worth
weighing, and the stories in contention are weighed with more and more paths.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import NamedTuple

import numpy as np

from grader.marking.batch import Batch, Cause
from grader.marking.causes import hidden_slips, known_mistakes, miswritings
from grader.marking.misentered import misentries
from grader.marking.priors import BAND, MOST_CAUSES, PRIORS
from grader.marking.retrace import Retrace, peak, roughly
from grader.marking.story import Working
from grader.marking.workings import Workings
from grader.statistics.arrays import Array, Flags

# These set how hard the search looks, and are no part of the model.
ROUNDS = (32, 128, 768, 6144)
"""The paths in each round."""
_SHORTLIST, _BEHIND = 8, 5.0
"""So many causes are weighed at most, and none whose rough log score is so far behind."""
_LUCK = 8
"""A working that no path has found may yet be as common as so many of them."""
_DOUBTFUL, _WEAK = 0.05, 0.003
"""Shares of its peak likelihood below which a first cause, or a further one, is sought."""


class Fit(NamedTuple):
    """How a story accounts for each answer. Arrays are (parts,)."""

    likelihood: Array
    """As worked, or else as a slip."""
    hope: Array
    """The same, if more paths were to find a working."""
    slips: Flags
    """The answers that it does not account for."""
    strays: Array
    """How far rounding moves each result, as a share of it."""


@dataclass(eq=False)
class Candidate:
    """One story of one sheet.

    It is weighed on the answers that its last cause bears on, and shares the others with its
    parent, so that the luck of the paths there cannot decide between the two.
    """

    sheet: int
    causes: tuple[Cause, ...] = ()
    parent: Candidate | None = None
    """The same without its last cause."""
    bears_on: Flags | bool = True
    rivals: Sequence[Candidate] = ()
    """The stories that it beat when it got that cause, with itself."""
    paths: int = 0
    own: Fit = field(init=False)
    workings: tuple[Workings, int] = field(init=False)
    """With its place among them."""

    def settle(self) -> None:
        """Joins its own fit to its parent's, after either has been weighed."""
        self.fit, self.is_own = self.own, np.ones(len(self.own.slips), dtype=bool)
        if parent := self.parent:
            self.is_own = self.bears_on | (parent.fit.slips & ~self.own.slips)
            self.fit = Fit._make(map(np.where, repeat(self.is_own), self.own, parent.fit))
        prior = sum(math.log(cause.prior) for cause in self.causes)
        self.score: float = prior + np.log(self.fit.likelihood).sum()

    @property
    def is_hidden_slip(self) -> bool:
        return bool(self.causes and self.causes[-1].slipped_to)

    def hope(self, cells: Flags) -> float:
        return float(self.score + np.log(self.fit.hope / self.fit.likelihood)[cells].sum())

    def working(self, at: int) -> Working:
        if self.parent and not self.is_own[at]:
            return self.parent.working(at)
        return self.workings[0].of(at, self.workings[1])


class Search:
    """`is_open` flags the numbers outside the band, and `is_free` those that tell of the data."""

    def __init__(self, batch: Batch, is_open: Flags, is_free: Flags) -> None:
        self.batch, self.is_open, self._is_free, self._peak = batch, is_open, is_free, peak(batch)
        off = np.fmin(*np.log(batch.answers.value / [batch.plain, batch.expected]) ** 2)
        self.as_slip = PRIORS.slip / (1 + np.fmin(off, 9))
        """The likelihood of each answer as a slip, which seldom changes its size much."""

    def best(self) -> list[Candidate]:
        going_on = best = [Candidate(sheet) for sheet in range(len(self.batch))]
        self._weigh(best, ROUNDS[0])
        for one in best:
            one.settle()
        for level in range(MOST_CAUSES):
            contests = {parent.sheet: [parent] for parent in going_on}
            for child in self._children(going_on, _WEAK if level else _DOUBTFUL):
                contests[child.sheet].append(child)
            for sheet, winner in self._winners(contests).items():
                if winner is not best[sheet] or not level:
                    best[sheet], winner.rivals = winner, contests[sheet]
            if not (
                going_on := [one for one in best if one.causes[level:] and one.fit.slips.any()]
            ):
                break
        return best

    def _children(self, parents: list[Candidate], doubt: float) -> Iterator[Candidate]:
        """Each story with one more cause, wherever that may account for an answer in doubt."""
        sheets = np.array([one.sheet for one in parents])
        batch, causes = self.batch.take(sheets), [one.causes for one in parents]
        share = (
            np.array([one.fit.likelihood * ~one.fit.slips for one in parents]).T
            / self._peak[:, sheets]
        )
        is_open = self.is_open[:, sheets] & ~batch.is_wide_bound
        doubtful, weak = is_open & (share < doubt), is_open & (share < _WEAK)
        off_key = self._is_free[:, sheets] & ~batch.rounds_to_answer(batch.expected)
        on_data = (doubtful & off_key).any(axis=0) & [not several for several in causes]
        proposals = [
            *known_mistakes(batch, doubtful),
            *miswritings(batch, doubtful),
            *hidden_slips(batch, weak, causes),
            *misentries(batch, np.flatnonzero(on_data).tolist()),
        ]
        proposals = [(at, cause) for at, cause in proposals if cause not in causes[at]]
        (gains, bears_on), kept = self._gains(batch, parents, proposals), defaultdict(list)
        for number in np.argsort(-gains, kind="stable")[: (gains >= -_BEHIND).sum()].tolist():
            at, cause = proposals[number]
            kept[at].append(gains[number])
            # A slip's size is fitted to the answers, so it must not crowd out a known mistake.
            bar = min(kept[at][0] - _BEHIND, 0 if cause.mistake.ways else math.inf)
            if len(kept[at]) <= _SHORTLIST and gains[number] >= bar:
                yield Candidate(
                    parents[at].sheet, (*causes[at], cause), parents[at], bears_on[number]
                )

    def _gains(
        self, batch: Batch, parents: list[Candidate], proposals: list[tuple[int, Cause]]
    ) -> tuple[Array, Flags]:
        """From plain working: roughly what each cause adds to the log score, and at which parts."""
        strays = np.array([one.fit.strays for one in parents]).T.clip(BAND, 0.5)
        before = np.array([one.fit.likelihood for one in parents]).T
        plain = np.zeros(before.shape)
        for own, piece in batch.supposing(range(len(batch)), [one.causes for one in parents], 1):
            plain[:, own] = piece.plain
            before[:, own] = np.fmax(before[:, own], _rough(piece, strays[:, own]))
        gains = np.log([cause.prior for _, cause in proposals])
        bears_on = np.zeros((len(proposals), len(plain)), dtype=bool)
        sheets = [at for at, _ in proposals]
        extended = [(*parents[at].causes, cause) for at, cause in proposals]
        for places, piece in batch.supposing(sheets, extended, 1):
            own = [sheets[at] for at in places]
            ratio = _rough(piece, strays[:, own]) / before[:, own]
            is_same = np.isclose(piece.plain, plain[:, own], 1e-9, 0, equal_nan=True)
            bears = (~is_same | (ratio > 1)) & piece.is_number
            # The student may have reached an answer by a route that goes round the cause.
            gains[places] += np.log(np.fmax(ratio, 0.1)).sum(axis=0, where=bears)
            gains[places] -= np.where(bears.any(axis=0), 0, np.inf)
            bears_on[places] = bears.T
        return gains, bears_on

    def _winners(self, contests: dict[int, list[Candidate]]) -> dict[int, Candidate]:
        """The first story of each contest is the parent of the others."""
        winners, again = {}, dict(contests)
        for paths in ROUNDS:
            self._weigh(
                [one for some in again.values() for one in some if one.paths < paths], paths
            )
            for sheet in list(again):
                for one in contests[sheet]:
                    one.settle()
                winners[sheet] = ranked(contests[sheet])[0][1]
                again[sheet] = _in_contention(contests[sheet], winners[sheet], paths)
                if not again[sheet]:
                    del again[sheet]
        return winners

    def _weigh(self, stories: list[Candidate], paths: int) -> None:
        sheets, causes = [one.sheet for one in stories], [one.causes for one in stories]
        for places, piece in self.batch.supposing(sheets, causes, paths):
            self._fit([stories[at] for at in places], Retrace(piece, paths))

    def _fit(self, stories: list[Candidate], run: Retrace) -> None:
        sheets, is_number = [one.sheet for one in stories], run.batch.is_number
        is_open, as_slip = self.is_open[:, sheets], self.as_slip[:, sheets]
        slips = is_open & ~((run.likelihood > as_slip) & (run.giver >= 0))
        workings = Workings(run, is_open & ~slips)
        likelihood = as_slip + np.where(slips, np.fmin(run.likelihood, as_slip), run.likelihood)
        luck = (is_open & run.in_reach()) * run.peak * _LUCK / run.count
        hope = np.fmax(likelihood, run.likelihood + luck)
        likelihood, hope = np.where(is_number, [likelihood, hope], 1)
        strays = run.strays / np.fmin(*np.abs([run.batch.answers.value, run.batch.plain]))
        fits = map(Fit, likelihood.T, hope.T, slips.T, strays.T)
        for at, (one, fit) in enumerate(zip(stories, fits, strict=True)):
            one.paths, one.own, one.workings = run.count, fit, (workings, at)


def _rough(batch: Batch, strays: Array) -> Array:
    return np.fmax.reduce(roughly(batch, [batch.plain, batch.unrounded], strays))


def ranked(contest: Sequence[Candidate]) -> list[tuple[float, Candidate]]:
    """Likeliest first: each label's share of the probability, and its best story."""
    shares: dict[Hashable, tuple[float, Candidate]] = {}
    ordered = sorted(contest, key=lambda one: -one.score)
    weights = [math.exp(one.score - ordered[0].score) for one in ordered]
    for one, weight in zip(ordered, weights, strict=True):
        label = one is contest[0] or one.causes[-1].label
        share, first = shares.get(label, (0, one))
        shares[label] = share + weight / sum(weights), first
    return sorted(shares.values(), key=lambda pair: -pair[0])


def _in_contention(contest: list[Candidate], best: Candidate, paths: int) -> list[Candidate]:
    """The stories that more paths could bring to the front, or clear of a slip."""
    parent, fit, is_early = contest[0], best.fit, paths <= ROUNDS[1]
    if fit.slips.sum() > MOST_CAUSES and not is_early:
        return []
    rivals = [
        one
        for _, one in ranked(contest)[1:4] * is_early
        if one is not parent
        and (fit.slips.any() or best.is_hidden_slip or one.score > best.score - _BEHIND)
        and one.hope(one.is_own) > best.score
    ]
    if (fit.slips & (fit.hope > fit.likelihood)).any():
        return [one for one in contest if one in (parent, best, *rivals)]
    if best is not parent and parent.hope(best.is_own) > best.score:
        return [parent, *rivals, *[best] * is_early]
    return [best, *rivals] if rivals else []
