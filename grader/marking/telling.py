"""What a winning story says: where each cause is charged, how sure it is, and on whose data."""

import math
from collections.abc import Hashable, Iterator

import numpy as np

from grader.marking.batch import working_order
from grader.marking.causes import SLIP
from grader.marking.marks import Finding
from grader.marking.priors import CLOSE, OFFERED, OTHER_DATA, PRIORS, STATED
from grader.marking.search import Candidate, Search, ranked
from grader.marking.story import Reading
from grader.statistics.arrays import Array

_SHOWS = 3
"""An answer shows a cause when that makes it so many times likelier."""
_UNNAMED = (
    "One error would account for this answer and for others, but your answers do not show which. "
    "Check the data that you entered, and then each step."
)


class Telling:
    """Arrays are (parts,). `spread` is what `spread_left` gives for the sheet."""

    def __init__(self, search: Search, story: Candidate, spread: Array) -> None:
        self._search, self._story, self._spread = search, story, spread
        self._problem, self._as_slip = search.batch.problem, search.as_slip[:, story.sheet]
        self._is_open = search.is_open[:, story.sheet]
        self._causes = list(self._shown(story))

    def _shown(self, story: Candidate) -> Iterator[tuple[Candidate, list[int]]]:
        """Each cause's story, with the answers that show it. The first of them is charged."""
        if parent := story.parent:
            yield from self._shown(parent)
            is_likelier = story.fit.likelihood > _SHOWS * parent.fit.likelihood
            shows = self._is_open & ~story.fit.slips & (is_likelier | parent.fit.slips)
            if (shows & story.bears_on).any():
                parts, steps = self._problem.parts, story.causes[-1].steps
                seen = [at for at in working_order(self._problem) if shows[at]]
                yield story, sorted(seen, key=lambda at: parts[at].id not in steps)

    def findings(self) -> list[Finding]:
        """A known mistake that is made twice is one finding, and is charged once."""
        findings: dict[Hashable, Finding] = {}
        for story, shows in self._causes:
            label = story.causes[-1].label if story.causes[-1].mistake.ways else story
            if label in findings:
                shows = sorted({*shows, *findings[label].parts})
            findings[label] = self._finding(story, tuple(shows))
        return list(findings.values())

    def _finding(self, story: Candidate, parts: tuple[int, ...]) -> Finding:
        cause, shares = story.causes[-1], ranked(story.rivals)
        on_own_data = 1 / (1 + math.exp(min(-self.log_odds_of_own_data(leaning=False), 99)))
        named = [(p, one) for p, one in shares if one is not story.parent]
        share = sum(p for p, one in named if self._is_same_error(one, story)) * on_own_data
        rivals = ((p, one.causes[-1]) for p, one in named if not self._is_same_error(one, story))
        others = [
            (p, one) for p, one in rivals if one.mistake.ways and one.mistake is not cause.mistake
        ]
        more, other = others[0] if others and others[0][0] > 1 - STATED else (0, None)
        if share + more * on_own_data < OFFERED:
            return Finding(self._problem.graph.mistakes[SLIP], _UNNAMED, parts, parts, hedged=True)
        return Finding(
            cause.mistake,
            cause.way.explanation,
            parts,
            parts,
            other and other.mistake,
            share < STATED,
            cause.steps,
            cause.misentry.row if cause.misentry else 0,
        )

    def _is_same_error(self, rival: Candidate, story: Candidate) -> bool:
        """Counting n − 1 degrees of freedom is one error with dividing by n − 1."""
        cause = rival.causes[-1]
        is_count = all(self._problem.graph[step].exact for step in cause.steps)
        is_alike = is_count and np.array_equal(rival.bears_on, story.bears_on)
        return is_alike or cause.label == story.causes[-1].label

    def log_odds_of_own_data(self, *, leaning: bool = True) -> float:
        """On other data, the answers that say something about the data need no cause.

        They are then as likely as they are among students, and all other answers are as before.
        When `leaning` to the student, a slip is not held against them for being a plausible one.
        """
        story, is_free, batch = self._story, self._spread > 0, self._search.batch
        among_students = np.fmax(
            np.abs(batch.answers.value[:, story.sheet]) / (4 * self._spread), 1
        )
        own, slip = np.log(story.fit.likelihood / among_students), math.log(PRIORS.slip)
        if leaning:
            own = np.where(story.fit.slips, slip, np.fmax(own, slip))
        odds = own.sum(where=is_free)
        for one, shows in self._causes:
            odds += math.log(one.causes[-1].prior) * is_free[shows].any()
        # No data give an impossible value.
        return float(odds - (OTHER_DATA + batch.outside_limits[:, story.sheet].sum()) * slip)

    def lost(self) -> tuple[int, ...]:
        charged = {shows[0] for _, shows in self._causes}
        return tuple(sorted(charged.union(np.flatnonzero(self._story.fit.slips).tolist())))

    def rival(self) -> Reading | None:
        """The likeliest reading that gives another number of marks, if it is close."""
        story, lost, readings = self._story, self.lost(), []
        shares = ranked(story.rivals)
        for share, other in shares:
            if other is not story and share * CLOSE > shares[0][0]:
                theirs = Telling(self._search, other, self._spread)
                names = tuple(one.causes[-1].mistake.id for one, _ in theirs._causes)
                readings.append(Reading(theirs.lost(), names, False, shares[0][0] / share))
        names = tuple(one.causes[-1].mistake.id for one, _ in self._causes)
        odds = story.fit.likelihood / self._as_slip - 1
        for at in np.flatnonzero(self._is_open & ~story.fit.slips & (odds < CLOSE)).tolist():
            readings.append(Reading(tuple(sorted({*lost, at})), names, False, odds.item(at)))
        different = [one for one in readings if len(one.lost) != len(lost)]
        return min(different, key=lambda one: one.odds, default=None)
