"""Finds sheets that do not fit their own data, but do fit other data that were issued.

This is for the instructor to look into. No mark depends on it.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.special import binom

from grader.assignment.model import Part
from grader.generation.variants import Issued, Variants, givens
from grader.marking.marks import INCORRECT, Marks, ProblemMarks
from grader.statistics.arrays import Array, Flags, Indices, of_students
from grader.statistics.walk import Walk

CHANCE_TO_REPORT = 1e-4
_CHANCE_IF_IDENTICAL = 1e-2
_IDENTICAL_BEYOND_DOUBT = 8
"""Two honest sheets would have to share their rounding habits as well as their results."""
_FEWEST_ANSWERS = 3
_ROUNDING_DRIFT = 0.03
_DISTINCT_CHOICES = 50
"""Answers hang together, so most selections of them say the same."""
_NEAR_KEY = 0.03
"""As a share of the spread of the class's keys."""
_FINEST = 0.003
"""No answer counts as rarer than this, for rounded data give only so many results."""
_LEADING_PARTS, _NEIGHBOURS, _DIRECTIONS, _AT_ONCE = 5, 12, 24, 250


class Evidence(NamedTuple):
    part: Part
    answer: str
    other: float
    """What the other data give."""
    own: float
    figures: int
    """The significant figures to which the answer agrees with `other`."""
    identical: bool
    """The holder of the other data typed the same number."""


class Copy(NamedTuple):
    sheet: int
    holder: str
    """Whose data it fits: a student's key or a pool's code."""
    evidence: list[Evidence]
    chance: float
    """Of so close a fit to any of the variants, for work that was done on other data."""


def find_copies(marks: Marks, issued: Issued) -> list[Copy]:
    """The surest first. The time taken grows with the size of the class, not with its square."""
    fits: dict[tuple[int, str], list[tuple[list[Evidence], float]]] = {}
    for problem in marks.problems:
        for sheet, holder, evidence, chance in _fits(problem, issued[problem.problem.id]):
            fits.setdefault((sheet, holder), []).append((evidence, chance))
    copies, candidates = [], max(map(len, issued.values())) - 1
    for (sheet, holder), several in fits.items():
        evidence = [one for shown, _ in several for one in shown]
        chance = min(1, candidates * math.prod(chance for _, chance in several))
        identical = len({one.answer for one in evidence if one.identical})
        limit = _CHANCE_IF_IDENTICAL if identical > _FEWEST_ANSWERS else CHANCE_TO_REPORT
        if chance <= limit or identical >= _IDENTICAL_BEYOND_DOUBT:
            copies.append(Copy(sheet, holder, evidence, chance))
    return sorted(copies, key=lambda copy: copy.chance)


def _fits(marks: ProblemMarks, pool: Variants) -> Iterator[Copy]:
    """With the chance of fitting one given variant."""
    losers = np.flatnonzero((marks.verdicts == INCORRECT).any(axis=0))
    if len(pool) < 2 or not len(losers):
        return
    search = _Search(marks, pool)
    if len(search.parts) < _FEWEST_ANSWERS:
        return
    twins, grids = search.twins(losers), search.grids()
    suspects = losers[search.is_off_key[losers] | np.isin(losers, list(twins))]
    for start in range(0, len(suspects), _AT_ONCE):
        sheets = suspects[start : start + _AT_ONCE]
        rows = search.nearest(sheets, grids)
        twin = np.array([twins.get(sheet, -1) for sheet in sheets.tolist()])
        rows[twin >= 0] = search.own_rows[twin[twin >= 0]]
        yield from search.weigh(sheets, rows, twin)


@dataclass(frozen=True)
class _Grid:
    """Variants in strips by one part's key, and within a strip in the order of another's."""

    across: int
    up: int
    codes: Array
    order: Indices


class _Search:
    """Arrays are (parts, sheets) or (parts, variants), for the parts whose key varies."""

    def __init__(self, marks: ProblemMarks, pool: Variants) -> None:
        problem = marks.problem
        self.marks, self.pool, self.given = marks, pool, givens(problem, pool)
        ids = [part.id for part in problem.parts]
        keys = np.nan_to_num(Walk(problem.graph, self.given).table(ids), copy=False)
        low, high = np.quantile(keys, [0.25, 0.75], axis=1)
        # An answer that is rightly the same for everyone is no evidence.
        self.positions = [
            at
            for at, part in enumerate(problem.parts)
            if not (part.quantity.exact or part.quantity.p_value or part.options)
            and high[at] - low[at] > 1e-9 * abs(high[at])
        ]
        self.parts = [problem.parts[at] for at in self.positions]
        self.keys, self.spread = keys[self.positions], (high - low)[self.positions, None] / 1.35
        self.sorted_keys = np.sort(self.keys, axis=1)
        self.value = marks.answers.value[self.positions]
        self.reach = marks.answers.reach[self.positions]
        self.own_rows = np.array([pool.rows[holder] for holder in marks.variants.holders])
        miss = np.abs(self.value - marks.expected[self.positions])
        self.right = (miss <= self.reach + _NEAR_KEY * self.spread).sum(axis=0)
        answered = np.isfinite(self.value).sum(axis=0)
        self.is_off_key = (answered >= _FEWEST_ANSWERS) & (self.right <= 0.6 * answered)

    def twins(self, suspects: Indices) -> dict[int, int]:
        """For each suspect, the sheet with all the same answers that best fits its own data."""
        numbers = np.ascontiguousarray(np.nan_to_num(self.value.T + 0.0))
        wanted = {numbers[sheet].tobytes() for sheet in suspects.tolist()}
        credit, best = self.marks.points.sum(axis=0), {}
        for sheet in np.lexsort((credit, self.right)).tolist():
            if (answers := numbers[sheet].tobytes()) in wanted:
                best[answers] = sheet
        pairs = ((sheet, best[numbers[sheet].tobytes()]) for sheet in suspects.tolist())
        return {
            sheet: twin
            for sheet, twin in pairs
            if (self.keys[:, self.own_rows[sheet]] != self.keys[:, self.own_rows[twin]]).any()
            and len(set(numbers[sheet].tolist())) >= _FEWEST_ANSWERS
        }

    def _codes(self, values: Array, across: int, up: int, shift: float = 0) -> Array:
        count = len(self.pool)
        ranks = [np.searchsorted(self.sorted_keys[at], values[at]) for at in (across, up)]
        codes: Array = np.floor(ranks[0] / math.sqrt(count) + shift) * (count + 1) + ranks[1]
        return codes

    def grids(self) -> list[_Grid]:
        """On the parts that are worked first, which rounding moves least."""
        steps = list(self.marks.problem.graph.quantities)
        first = sorted(range(len(self.parts)), key=lambda at: steps.index(self.parts[at].id))
        grids = []
        for across, up in combinations(first[:_LEADING_PARTS], 2):
            order = (codes := self._codes(self.keys, across, up)).argsort()
            grids.append(_Grid(across, up, codes[order], order))
        return grids

    def nearest(self, sheets: Indices, grids: list[_Grid]) -> Indices:
        """The best fit to each sheet, out of a fixed number of its neighbours in the grids."""
        value, steps = self.value[:, sheets], np.arange(_NEIGHBOURS) - _NEIGHBOURS // 2
        neighbours = []
        for grid in grids:
            for shift in (-0.5, 0.5):
                middle = grid.codes.searchsorted(self._codes(value, grid.across, grid.up, shift))
                neighbours.append(grid.order.take(middle[:, None] + steps, mode="clip"))
        rows = np.hstack(neighbours)
        miss = np.maximum(
            np.abs(self.keys[:, rows] - value[..., None]), self.reach[:, sheets, None]
        )
        cost = np.log(np.fmin(miss / self.spread[..., None] + _FINEST, 1)).sum(axis=0)
        nearest: Indices = rows[np.arange(len(sheets)), cost.argmin(axis=1)]
        return nearest

    def weigh(self, sheets: Indices, rows: Indices, twins: Indices) -> Iterator[Copy]:
        value, reach, other = self.value[:, sheets], self.reach[:, sheets], self.keys[:, rows]
        own, answered = self.marks.expected[:, sheets][self.positions], np.isfinite(value)
        miss, is_twin = np.abs(value - other), twins >= 0
        agrees = (miss <= reach + _ROUNDING_DRIFT * np.abs(other)) & (miss < np.abs(value - own))
        agrees = np.where(is_twin, answered, agrees)
        needed = np.maximum(_FEWEST_ANSWERS, 0.5 * answered.sum(axis=0))
        kept = np.flatnonzero((agrees.sum(axis=0) >= needed) & (rows != self.own_rows[sheets]))
        if not len(kept):
            return
        width = 2 * np.where(is_twin, reach, np.maximum(miss, reach))
        chances = self._chance(rows[kept], width[:, kept], agrees[:, kept])
        # Some of the answers will fit something, if one may pick which.
        choices = np.minimum(binom(answered.sum(axis=0), agrees.sum(axis=0)), _DISTINCT_CHOICES)
        chances = np.minimum(1, chances * choices[kept])
        with np.errstate(all="ignore"):
            figures = np.floor(np.log10(np.abs(value)))
            figures -= np.ceil(np.log10(2 * np.maximum(miss, reach)) - 1e-6) - 1
        figures = np.nan_to_num(figures, posinf=0).clip(0, 15).astype(int)
        for at, chance in zip(kept.tolist(), chances.tolist(), strict=True):
            sheet, texts = int(sheets[at]), self.marks.answers.texts
            is_same = bool(is_twin[at])
            evidence = [
                Evidence(part, texts[row][sheet], other[i, at], own[i, at], figures[i, at], is_same)
                for i, (part, row) in enumerate(zip(self.parts, self.positions, strict=True))
                if agrees[i, at]
            ]
            yield Copy(sheet, self.pool.holders[rows[at]], evidence, chance)

    def _chance(self, rows: Indices, width: Array, agrees: Flags) -> Array:
        """That another variant's keys all come within `width` of these variants' keys.

        Answers hang together (t follows from r), so their chances cannot be multiplied. Keys are
        taken as jointly normal and centred on the variant itself, where coincidence is likeliest.
        """
        crowding = [
            keys.searchsorted(middle + reach, "right") - keys.searchsorted(middle - reach) - 1
            for keys, middle, reach in zip(self.sorted_keys, self.keys[:, rows], width, strict=True)
        ]
        share = np.fmax(width / self.spread, np.array(crowding) / len(self.pool))
        scaled = self._directions(rows) * (agrees / np.fmax(share, _FINEST))[..., None]
        stretches = np.linalg.svd(scaled.transpose(1, 0, 2), compute_uv=False)
        chance: Array = np.prod(1 / np.sqrt(1 + stretches**2), axis=1)
        return chance

    def _directions(self, rows: Indices) -> Array:
        """(parts, rows, others): how the keys move together as data are nudged towards others'."""
        count = min(_DIRECTIONS, len(self.pool))
        here, there = np.repeat(rows, count), np.tile(np.arange(count), len(rows))
        nudged = {}
        for name, values in self.given.items():
            own, others = of_students(values, here), of_students(values, there)
            nudged[name] = own if name == "observation" else own + 1e-6 * (others - own)
        walk = Walk(self.marks.problem.graph, nudged)
        moves = np.nan_to_num([walk[part.id] for part in self.parts]).reshape(-1, len(rows), count)
        moves -= moves.mean(axis=2, keepdims=True)
        length = np.linalg.norm(moves, axis=2, keepdims=True)
        directions: Array = moves / np.maximum(length, 1e-9 * self.spread[..., None])
        return directions
