"""The honest ways through a calculation: who takes which route, and rounds how, at each step.

A path is an imagined student. Its choices at a step come from a hash of the step's name, so
they are the same on every machine and in every graph, and fewer paths are the first of more.
Path 0 takes the taught route, rounds nothing and uses earlier answers as they were typed.
"""

import hashlib
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from grader.statistics.arrays import Array, Flags, Indices, of_students
from grader.statistics.formula import RAW_SUM
from grader.statistics.numbers import power_of_ten


class Habit(NamedTuple):
    name: str
    decimals: float
    figures: int
    """The fewest significant figures kept."""

    def places(self, leading: Array) -> Array:
        """The decimals kept of numbers whose leading digit is at this power of ten."""
        places: Array = np.fmax(self.decimals, self.figures - 1 - leading)
        return places


HABITS = (
    Habit("2 decimals", 2, 2),
    Habit("3 decimals", 3, 2),
    Habit("4 decimals", 4, 2),
    Habit("3 significant figures", -np.inf, 3),
    Habit("4 significant figures", -np.inf, 4),
)
UNROUNDED = len(HABITS)
ALL_HABITS = (*HABITS, Habit("every digit", -np.inf, 15), Habit("1 decimal", 1, 2))
"""Screening picks among `HABITS`, so a new habit goes here, where it moves no seeded data."""
CHANGING = -1
"""In place of a habit or a way of carrying: the path chooses afresh at every step."""
EVERYONE = slice(None)
_BLOCK = 32
_WHIMS = _BLOCK * len(HABITS)
_LEADING = np.arange(-310.0, 310.0)
_SCALES = power_of_ten(np.array([habit.places(_LEADING) for habit in ALL_HABITS]))
"""By habit and by the place of a number's leading digit: what makes its kept digits whole."""


class Carry(IntEnum):
    """What later steps use of a step that the student answered."""

    TYPED = 0
    LONGER = 1
    """The calculator's digits, of which the answer is a rounding."""
    ROUNDED_AGAIN = 2
    IGNORED = 3
    """The right value: the answer was only copied down badly, or worked separately."""


_CARRY_SHARES = (4, 3, 1.5, 1)
_MISCOPIES = 0.125


@cache
def chance(step: str, count: int) -> Array:
    """From 0 to 1 for each path, spread evenly in every block so that no choice is missed."""
    digest = hashlib.shake_256(step.encode()).digest(4 * _BLOCK * -(-count // _BLOCK))
    ranks = np.frombuffer(digest, dtype="<u4").reshape(-1, _BLOCK).argsort(axis=1, kind="stable")
    spread: Array = (ranks.ravel()[:count] + 0.5) / _BLOCK
    return spread


@cache
def _pick(step: str, count: int, shares: tuple[float, ...]) -> Indices:
    return np.searchsorted(np.cumsum(shares)[:-1], chance(step, count) * sum(shares), "right")


@cache
def _whims(step: str, count: int) -> Indices:
    """(paths, 1): how inclined each path is to round here, and by which habit if it has none."""
    rank = (chance(f"rounds {step}", count) * _BLOCK).astype(np.intp)
    return (rank * len(HABITS) + _pick(f"habit {step}", count, (1,) * len(HABITS)))[:, None]


@cache
def routes(step: str, count: int, choices: int) -> Indices:
    """Each path's route. The taught route is twice as likely as any other."""
    route = _pick(f"route {step}", count, (2,) + (1,) * (choices - 1)).copy()
    route[: min(count, 2)] = 0
    return route


@cache
def _leanings(step: str, count: int) -> Array:
    """From -1 to 1 for each path: the side it takes in a tie, and where unseen digits lie."""
    return (2 * chance(f"leaning {step}", count) - 1)[:, None]


@dataclass(frozen=True, eq=False)
class Takers:
    """The paths that take one route."""

    paths: Indices


@cache
def takers(step: str, count: int, choices: int) -> list[tuple[int, Takers]]:
    taken = routes(step, count, choices)
    return [(route, Takers(np.flatnonzero(taken == route))) for route in np.unique(taken).tolist()]


class Rounding:
    """Rounds (..., paths, students) by habits, which are (paths, 1) or (paths, students)."""

    def __init__(self, habit: Indices, leaning: Array, cuts: Flags | None = None) -> None:
        """Paths that `cut` drop the further digits. Otherwise `leaning` settles a tie."""
        self._rounds = (habit != UNROUNDED).any(axis=1).nonzero()[0]
        self._count = len(habit)
        self._in_scales = habit[self._rounds] * float(len(_LEADING)) - _LEADING[0]
        self._nudge = 1e-6 * leaning[self._rounds]
        self._cut = None if cuts is None else (cuts & (habit != UNROUNDED))[self._rounds] * 0.49999

    def __call__(self, values: Array, students: Indices | slice = EVERYONE) -> Array:
        if not len(self._rounds):
            return values
        in_scales = of_students(self._in_scales, students)
        width = max(values.shape[-1], in_scales.shape[-1])
        result = np.empty((*values.shape[:-2], self._count, width))
        result[...] = values
        chosen = result.take(self._rounds, axis=-2)
        # In place, because these lines are where marking spends most time.
        work = np.abs(chosen)
        work += 1e-200
        np.floor(np.log10(work, work), work)
        work += in_scales
        scale = _SCALES.take(work.astype(np.intp), mode="clip", out=work)
        chosen *= scale
        if self._cut is not None:
            chosen -= np.copysign(of_students(self._cut, students), chosen)
        chosen += self._nudge
        result[..., self._rounds, :] = np.divide(np.rint(chosen, chosen), scale, chosen)
        return result


class Carrying(NamedTuple):
    """What each path does with the student's answer to a step."""

    as_typed: Flags
    ignores: Flags
    unseen_digits: Array
    rounding: Rounding


@dataclass(frozen=True, eq=False)
class Styles:
    """Ways of working throughout a sheet. Arrays are (styles,)."""

    habit: Indices
    carry: Indices
    rounds: Array
    """The share of named results that it rounds."""
    jots: Array
    """The same for results inside a formula, which fewer people write down."""
    cuts: Flags
    """Whether it drops the further digits, in place of rounding."""
    rounds_raw_sums: bool = False
    """Screening's paths do not, or seeded data would move."""

    @cached_property
    def habits(self) -> Indices:
        """(named, inner or raw sum; styles; whims): the habit, given a path's whim at a step."""
        rank, afresh = np.divmod(np.arange(_WHIMS), len(HABITS))
        rounds = (rank + 0.5) / _BLOCK < np.array([self.rounds, self.jots])[:, :, None]
        usual = self.habit[:, None]
        named, inner = np.where(rounds, np.where(usual == CHANGING, afresh, usual), UNROUNDED)
        by_decimals = np.isfinite([habit.decimals for habit in ALL_HABITS])[inner]
        return np.array([named, inner, np.where(by_decimals, inner, UNROUNDED)])

    def habit_at(self, step: str, style: int, path: int, count: int, *, inner: bool) -> int:
        return int(
            self.habits.item(
                inner + step.startswith(RAW_SUM), style, _whims(step, count).item(path)
            )
        )


class Paths:
    """What paths choose at each step. Their `style` is (paths, 1) or (paths, students)."""

    def __init__(self, styles: Styles, style: Indices) -> None:
        self.cuts, self.rounds_raw_sums = styles.cuts.take(style), styles.rounds_raw_sums
        self._any_cut = bool(self.cuts.any())
        self._styles, self._style, self._count = styles, style, len(style)
        self._in_habits = style * _WHIMS
        self._roundings: dict[tuple[str, bool, Takers | None], Rounding] = {}
        self._carryings: dict[str, Carrying] = {}

    def __len__(self) -> int:
        return self._count

    def habits(self, step: str, *, inner: bool = False, only: Takers | None = None) -> Indices:
        """Each path's index into ALL_HABITS at this step, or UNROUNDED."""
        at = EVERYONE if only is None else only.paths
        cells = self._in_habits[at] + _whims(step, self._count)[at]
        table = self._styles.habits[inner + step.startswith(RAW_SUM)]
        habits: Indices = table.take(cells, mode="clip", out=cells)
        return habits

    def rounding(self, step: str, *, inner: bool = False, only: Takers | None = None) -> Rounding:
        if (step, inner, only) not in self._roundings:
            at = EVERYONE if only is None else only.paths
            habit = self.habits(step, inner=inner, only=only)
            self._roundings[step, inner, only] = self._rounding(step, habit, at)
        return self._roundings[step, inner, only]

    def _rounding(self, step: str, habit: Indices, at: Indices | slice = EVERYONE) -> Rounding:
        cuts = self.cuts[at] if self._any_cut else None
        return Rounding(habit, _leanings(step, self._count)[at], cuts)

    def carrying(self, step: str) -> Carrying:
        if step not in self._carryings:
            afresh = _pick(f"carry {step}", self._count, _CARRY_SHARES)[:, None]
            usual = self._styles.carry.take(self._style)
            carry = np.where(usual == CHANGING, afresh, usual)
            # Anyone may copy a result down badly, except on the two plainest paths.
            miscopies = chance(f"miscopies {step}", self._count) < _MISCOPIES
            carry[2:][miscopies[2:]] = Carry.IGNORED
            as_typed, leaning = carry == Carry.TYPED, _leanings(step, self._count)
            again = np.where(carry >= Carry.ROUNDED_AGAIN, self.habits(step), UNROUNDED)
            self._carryings[step] = Carrying(
                as_typed, carry == Carry.IGNORED, leaning * ~as_typed, self._rounding(step, again)
            )
        return self._carryings[step]


@cache
def assorted(count: int) -> Paths:
    """The same for every student. Half keep to one habit; the others change from step to step."""
    number = np.arange(count)
    changes, pair = number % 2 == 0, number // 2
    carry = np.where(changes, CHANGING, _pick("carry", count, _CARRY_SHARES))
    carry[:2] = [Carry.TYPED, Carry.LONGER][:count]
    rounds = np.array([1, 0.7, 1, 0.4])[pair % 4] * (number > 0)
    jots = rounds * np.array([0, 1, 0.5])[pair % 3]
    habit = np.where(changes, CHANGING, pair % len(HABITS))
    styles = Styles(habit, carry, rounds, jots, np.zeros(count, dtype=bool))
    return Paths(styles, number[:, None])
