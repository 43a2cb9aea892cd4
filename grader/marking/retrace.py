"""The likelihood of a sheet under a story, by a particle filter.

Each path is an imagined student. After each answer the paths that gave it multiply and the others
die out, so the next answer is judged by the habits and the unasked results shown so far.
A likelihood is a density in the logarithm of the answer: four right figures score in the thousands.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from grader.marking.batch import Batch
from grader.marking.habits import STYLES, borne_out, likely_styles
from grader.marking.priors import AFRESH, BAND, FAR, NEAR, NEAR_BY, NEW_STYLE, PRIORS, TO_THE_DIGIT
from grader.statistics.arrays import Array, Flags, Indices
from grader.statistics.paths import CHANGING, UNROUNDED, Paths, chance
from grader.statistics.walk import Walk

FINEST = 1e-5
"""As a share of an answer: digits beyond the fourth or fifth figure are not weighed."""
_BOUND, _COUNT = 3, 50
"""How many times likelier a bound, or a count or a zero, is if worked than as a slip."""
_MOST_STRAY = 0.03
"""As a share of an answer. Paths that disagree by more do so through an error, not by rounding."""
_ODDNESS = 2 * STYLES.cuts + (STYLES.habit == CHANGING)


class Trace(NamedTuple):
    """All paths at one step. Arrays are (paths, sheets), or broadcast to that."""

    found: Array
    used: Array
    style: Indices
    ancestors: Indices | None
    """After an answer: the cells of `found` that the cells of `used` go on from."""


class Retrace:
    """Arrays are (parts, sheets)."""

    def __init__(self, batch: Batch, count: int) -> None:
        self.batch, self.count = batch, count
        self.likelihood, self.strays = np.zeros((2, *batch.expected.shape))
        """Given the answers before; and how far paths stray from plain working."""
        self.giver = np.full(batch.expected.shape, -1)
        """The plainest path that gives the answer in a way that can be believed, or else -1."""
        self._off = np.fmin(*np.abs(batch.answers.value / [batch.plain, batch.unrounded] - 1))
        self.peak = peak(batch)
        self.traces: dict[str, Trace] = {}
        self.style = self._first_style = _drawn(likely_styles(batch), count)
        anew = roughly(batch, [batch.plain, batch.unrounded, batch.expected], BAND)
        self._anyway = AFRESH * anew.mean(axis=0)
        walk = batch.walk(count)
        walk.paths = Paths(STYLES, self.style)
        position = {part.id: at for at, part in enumerate(batch.problem.parts)}
        for step, needed in _steps(batch):
            found, style, ancestors = walk.result(step), self.style, None
            if (at := position.get(step)) is not None and batch.is_number[at].any():
                ancestors = self._answer(walk, at, found)
                walk.branch(ancestors, Paths(STYLES, self.style), step, needed)
            self.traces[step] = Trace(found, walk.carried(step), style, ancestors)
            if batch.mistakes:
                walk.forget_after(self.traces)

    def in_reach(self) -> Flags:
        """Whether more paths might find a working for each answer."""
        batch, few = self.batch, 32 / self.count
        miss = np.fmin(*np.abs(batch.answers.value - [batch.plain, batch.unrounded]))
        slack = np.abs(batch.answers.value) * max(4 * BAND * few**0.5, 0.3 * few**2)
        reached: Flags = miss <= 3 * self.strays * few**0.2 + slack + batch.answers.reach
        return reached

    def _answer(self, walk: Walk, at: int, found: Array) -> Indices:
        """Weighs the paths by one answer, and draws those that go on."""
        batch, size = self.batch, np.abs(self.batch.answers.value[at])
        miss, reach = _miss(batch, at, found, walk.paths.cuts)
        strays = np.fmin(np.abs(found - batch.plain[at]), np.abs(found - batch.unrounded[at]))
        strays = np.broadcast_to(np.fmin(strays, size), miss.shape)
        most = _MOST_STRAY * np.fmax(size, np.abs(batch.expected[at]))
        usual = np.fmin(strays, most).mean(axis=0) * (STYLES.habit != UNROUNDED).take(self.style)
        near = np.fmin(NEAR_BY * (strays + usual), most) + 0.1 * reach
        closeness = near / (near + miss)
        nearby = closeness * closeness * closeness * size / (2 * reach + near)
        share = NEAR * batch.is_measure[at]
        weights = (miss == 0) * ((1 - share) * self.peak[at]) + share * np.fmax(nearby, 0)
        weights = (1 - AFRESH) * weights + self._anyway[at]
        self.likelihood[at], self.strays[at] = weights.mean(axis=0), strays.max(axis=0)
        self.giver[at] = self._giver(at, miss)
        weights += PRIORS.slip + AFRESH * self.likelihood[at]
        weights[:, ~batch.is_number[at]] = 1
        ancestors = _drawn(weights, self.count) * len(batch) + np.arange(len(batch))
        changes = chance(f"changes {batch.problem.parts[at].id}", self.count) < NEW_STYLE
        self.style = np.where(
            changes[:, None] & batch.is_number[at], self._first_style, self.style.take(ancestors)
        )
        return ancestors

    def _giver(self, at: int, miss: Array) -> Indices:
        batch, size = self.batch, np.abs(self.batch.answers.value[at])
        is_far = (self._off[at] > FAR) & batch.is_measure[at]
        room = np.where(is_far, TO_THE_DIGIT, batch.band[at]) * size * batch.is_measure[at]
        if batch.problem.parts[at].quantity.p_value:
            # A small p-value magnifies any rounding of t by about this much.
            room, is_far = room * np.fmax(1, -2 * np.log(size)), is_far & False
        gives = miss <= np.fmax(room - batch.answers.reach[at], 0)
        if is_far.any():
            gives &= np.take_along_axis(borne_out(batch, at), self.style, axis=0) | ~is_far
        oddness = np.where(gives, _ODDNESS.take(self.style) + 4 * (miss > 0) + 8 * miss / size, 99)
        plainest: Indices = np.where(gives.any(axis=0), oddness.argmin(axis=0), -1)
        return plainest


def peak(batch: Batch) -> Array:
    """The likelihood of each answer if every path gives it."""
    fine = 0.5 / np.fmax(batch.answers.reach / np.abs(batch.answers.value), FINEST)
    return np.select([batch.is_measure, batch.answers.is_bound], [fine, _BOUND], _COUNT)


def roughly(batch: Batch, results: Sequence[Array], strays: Array | float) -> Array:
    """(results, parts, sheets): the likelihood from each, if rounding `strays` by such a share."""
    off, most = np.abs(results / batch.answers.value - 1), peak(batch)
    near = np.fmax(0.1 / off * (strays / (strays + off)) ** 2 * batch.is_measure, 0)
    return np.where(batch.rounds_to_answer(np.array(results)), most, np.fmin(near, most))


def _miss(batch: Batch, at: int, found: Array, cuts: Flags) -> tuple[Array, Array]:
    """How far each path's result is from being written as the answer, and the answer's reach."""
    answers = batch.answers
    value, outer, inner = answers.value[at], answers.reach[at], answers.inner_reach[at]
    reach = np.fmax(
        np.where(cuts & batch.is_measure[at], outer, (outer + inner) / 2), FINEST * np.abs(value)
    ) * (1 + 1e-9)
    sign = np.sign(value) * batch.is_measure[at]
    middle = value + sign * np.where(cuts, outer * (1 - 1e-6), (outer - inner) / 2)
    return np.maximum(np.abs(found - middle) - reach, 0), reach


def _steps(batch: Batch) -> Iterator[tuple[str, set[str]]]:
    """The steps behind the numbers asked, each with the earlier ones that later ones need.

    They are worked in the graph's order whatever is asked, so a blank part changes nothing.
    """
    graph, steps = batch.problem.graph, []
    extra: dict[str, set[str]] = {}
    for way, _ in batch.mistakes:
        for name, formula in way.formulas.items():
            extra.setdefault(name, set()).update(
                *({parent, *graph.ancestors[parent]} for parent in formula.parents)
            )
    asked, needed = {part.id for part in batch.problem.parts if part.is_number}, set[str]()
    for name in reversed(graph.quantities):
        if name in asked or name in needed:
            steps.append((name, needed.copy()))
            needed.update(graph[name].parents, extra.get(name, ()))
    return reversed(steps)


def _drawn(weights: Array, count: int) -> Indices:
    """(count, sheets): rows of `weights`, each as often as its weight says, with no randomness."""
    ends = np.cumsum(weights, axis=0)
    times = np.diff((ends * (count / ends[-1]) + 0.4999).astype(np.intp), axis=0, prepend=0)
    rows = np.tile(np.arange(len(weights)), weights.shape[1])
    return np.ascontiguousarray(rows.repeat(times.T.ravel()).reshape(-1, count).T)
