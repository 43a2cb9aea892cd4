"""Sheets of one problem with their data, ready to be walked under any story."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from grader.assignment.model import Problem
from grader.marking.answers import Answers
from grader.statistics.arrays import Array, Flags, Indices, of_students
from grader.statistics.misentries import Misentry, as_entered, rows_added
from grader.statistics.quantity import Mistake, Way
from grader.statistics.walk import Given, Typed, Walk

_NUMBERS_AT_ONCE = 15_000
"""Paths × sheets in one walk: enough for threads to overlap, and few enough to spare memory."""
_CELLS_AT_ONCE = 2_000_000
"""The same times the rows of data."""


class Cause(NamedTuple):
    """One cause of error: wrong formulas, or else one of the changes that follow them here."""

    mistake: Mistake
    way: Way
    prior: float
    steps: tuple[str, ...]
    """The quantities at which it enters the working."""
    misentry: Misentry | None = None
    slipped_to: tuple[float, float] | None = None
    """The value that a slip gave its step, and how closely that is known."""
    boxes: tuple[int, ...] = ()
    """Two answers that changed places, or one that was rounded to a single digit."""

    @property
    def label(self) -> Hashable:
        """What a student would be told. The forms of a known mistake share one."""
        return self.mistake.id, self.misentry, self.steps[-1:] * bool(self.slipped_to)


@dataclass(frozen=True, eq=False)
class Batch:
    """Arrays here, and those that its methods take and give, are (parts, sheets)."""

    problem: Problem
    given: Given
    expected: Array
    answers: Answers
    band: Array
    """As a share of the right result."""
    mistakes: Sequence[tuple[Way, Indices]] = ()
    slips: dict[str, Typed] = field(default_factory=dict)

    def __len__(self) -> int:
        return int(self.expected.shape[1])

    def take(self, sheets: Indices) -> Batch:
        given = {name: of_students(values, sheets) for name, values in self.given.items()}
        given["x"] = self.given["x"].take(sheets, axis=-1)  # It tells a walk how many there are.
        expected, band = self.expected[:, sheets], self.band[:, sheets]
        return Batch(self.problem, given, expected, self.answers.take(sheets), band)

    def supposing(
        self, sheets: Sequence[int], causes: Sequence[Sequence[Cause]], paths: int
    ) -> Iterator[tuple[list[int], Batch]]:
        """Each of the sheets with its causes, in pieces, with their places in the arguments."""
        by_length: dict[int, list[int]] = defaultdict(list)
        for at, several in enumerate(causes):
            by_length[rows_added(_misentry(several))].append(at)
        for places in by_length.values():
            for piece in self.pieces(places, paths):
                taken = self.take(np.array([sheets[at] for at in piece]))
                yield piece, taken._with([causes[at] for at in piece])

    def pieces(self, items: list[int], paths: int) -> list[list[int]]:
        size = max(1, min(_NUMBERS_AT_ONCE, _CELLS_AT_ONCE // len(self.given["x"])) // paths)
        return [items[at : at + size] for at in range(0, len(items), size)]

    def _with(self, causes: Sequence[Sequence[Cause]]) -> Batch:
        makers: dict[tuple[int, Way], list[int]] = defaultdict(list)
        slips: dict[str, Array] = defaultdict(lambda: np.full((2, len(self)), np.nan))
        for sheet, several in enumerate(causes):
            for number, cause in enumerate(several):
                if cause.slipped_to:
                    slips[cause.steps[0]][:, sheet] = cause.slipped_to
                if len(boxes := list(cause.boxes)) == 2:
                    for array in self.answers.arrays:
                        array[boxes, sheet] = array[boxes[::-1], sheet]
                elif boxes:
                    for reach in (self.answers.reach, self.answers.inner_reach):
                        reach[boxes, sheet] = self.answers.step[boxes, sheet] / 2
                elif cause.way.formulas:
                    makers[number, cause.way].append(sheet)
        misentries = list(map(_misentry, causes))
        return replace(
            self,
            given=as_entered(self.given, misentries) if any(misentries) else self.given,
            mistakes=[
                (key[1], np.array(makers[key])) for key in sorted(makers, key=lambda k: k[0])
            ],
            slips={step: Typed(*values) for step, values in slips.items()},
        )

    def walk(self, paths: int, kept: Flags | bool = True) -> Walk:
        """Working that goes on from the sheets' own answers, or from those that are `kept`."""
        carried = {} if kept is False else self.answers.only(kept).carried(self.problem)
        for step, slip in self.slips.items():
            carried[step] = Typed(*np.where(np.isnan(slip.value), carried.get(step, np.nan), slip))
        return Walk(self.problem.graph, self.given, paths, carried, self.mistakes)

    def table(self, walk: Walk) -> Array:
        return walk.table([part.id for part in self.problem.parts])

    @cached_property
    def plain(self) -> Array:
        """What the taught working makes of each sheet's earlier answers."""
        return self.table(self.walk(1))

    @cached_property
    def unrounded(self) -> Array:
        """What the taught working makes of the data alone."""
        return self.table(self.walk(1, kept=False))

    def rounds_to_answer(self, values: Array) -> Flags:
        """Whether each value gives the answer, at the precision typed."""
        answers, size = self.answers, np.abs(self.answers.value)
        reach = np.where(np.abs(values) < size, answers.inner_reach, answers.reach)
        # Rounding twice, as from 0.1249 to 0.125 to 0.13, goes a tenth further.
        reach = reach * np.where(answers.is_bound, 1 + 1e-9, 1.1)
        gives: Flags = np.abs(values - answers.value) <= reach + 1e-7 * size
        return gives

    def in_band(self, values: Array) -> Flags:
        miss, band = np.abs(values - self.answers.value), self.band * np.abs(values)
        is_near: Flags = (miss <= band * (1 + 1e-9)) & np.isfinite(band)
        return is_near | self.rounds_to_answer(values)

    def trait(self, name: str) -> Flags:
        """(parts, 1): whether each part's quantity is `exact`, say."""
        return np.array([[getattr(part.quantity, name)] for part in self.problem.parts])

    @cached_property
    def is_number(self) -> Flags:
        """The answers that can be read, and are no choices."""
        is_choice = np.array([[bool(part.options)] for part in self.problem.parts])
        return ~np.isnan(self.answers.value) & ~is_choice

    @cached_property
    def is_measure(self) -> Flags:
        """The numbers that have digits to show: not counts, bounds or zeros."""
        is_coarse = self.answers.is_bound | self.trait("exact") | (self.answers.value == 0)
        return self.is_number & ~is_coarse

    @cached_property
    def is_wide_bound(self) -> Flags:
        """Such as p < .05, which too many mistakes would give for it to point to one."""
        answers = self.answers
        is_wide: Flags = answers.is_bound & (answers.reach >= 0.7 * answers.value)
        return is_wide

    @cached_property
    def outside_limits(self) -> Flags:
        low, high = np.array([part.quantity.limits[:2] for part in self.problem.parts]).T[..., None]
        outside: Flags = (self.answers.value < low) | (self.answers.value > high)
        return outside

    def downstream_of(self, cells: Flags) -> Flags:
        """The cells whose working may pass through one of these."""
        # On floats this would wake BLAS, whose idle threads then spin and hold up ours.
        reached: Flags = builds_on(self.problem) @ cells
        return reached


def _misentry(causes: Sequence[Cause]) -> Misentry | None:
    return causes[0].misentry if causes else None


@lru_cache(maxsize=64)
def working_order(problem: Problem) -> list[int]:
    """The positions of the parts, each after those that it builds on."""
    position = {part.id: at for at, part in enumerate(problem.parts)}
    return [position[name] for name in problem.graph.quantities if name in position]


@lru_cache(maxsize=64)
def builds_on(problem: Problem) -> Flags:
    """(parts, parts): whether some route to the row's part passes through the column's."""
    ancestors, parts = problem.graph.ancestors, problem.parts
    return np.array([[b.id in ancestors[a.id] for b in parts] for a in parts])
