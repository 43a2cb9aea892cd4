"""Sheets of one problem with their data, ready to be walked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import groupby

import numpy as np

from grader.assignment.model import Problem
from grader.marking.answers import Answers
from grader.marking.support import Target, support
from grader.statistics.arrays import Array, Flags, Indices, of_students
from grader.statistics.numbers import magnitude, power_of_ten
from grader.statistics.quantity import Way
from grader.statistics.walk import Given, Walk

FEW_PATHS = 32
_NUMBERS_AT_ONCE = 100_000
"""Paths × sheets in one walk: enough for threads to overlap, and few enough to spare memory."""
_CELLS_AT_ONCE = 3_000_000
"""The same times the rows of data, which bounds the memory."""


@dataclass(frozen=True, eq=False)
class Batch:
    """Arrays here, and those that its methods take and give, are (parts, sheets)."""

    problem: Problem
    given: Given
    expected: Array
    answers: Answers

    def __len__(self) -> int:
        return int(self.expected.shape[1])

    def take(self, sheets: Indices) -> Batch:
        given = {name: of_students(values, sheets) for name, values in self.given.items()}
        given["x"] = self.given["x"].take(sheets, axis=-1)  # It tells a walk how many there are.
        return Batch(self.problem, given, self.expected[:, sheets], self.answers.take(sheets))

    def pieces(self, sheets: Indices, paths: int) -> Iterator[Indices]:
        size = max(1, min(_NUMBERS_AT_ONCE, _CELLS_AT_ONCE // len(self.given["x"])) // paths)
        return (sheets[at : at + size] for at in range(0, len(sheets), size))

    def walk(self, paths: int, mistakes: Sequence[Way] = ()) -> Walk:
        """Working that continues from the sheets' own answers, each sheet with its mistake."""
        runs, start = [], 0
        for way, run in groupby(mistakes):
            runs.append((way, slice(start, start := start + len(list(run)))))
        return Walk(self.problem.graph, self.given, paths, self.answers.carried(self.problem), runs)

    def first_path(self, walk: Walk) -> Array:
        return walk.table([part.id for part in self.problem.parts])

    def plainly_from(self, kept: Flags, mistakes: Sequence[Way] = ()) -> Array:
        """What the taught working gives when it uses only these of the sheets' answers."""
        return self.first_path(replace(self, answers=self.answers.only(kept)).walk(1, mistakes))

    def unrounded(self, mistakes: Sequence[Way]) -> Array:
        """What the taught working gives from the data alone, each sheet with its mistake."""
        return self.plainly_from(np.zeros(self.expected.shape, dtype=bool), mistakes)

    def rounds_to_answer(self, values: Array) -> Flags:
        """Whether each value gives the answer, at the precision typed."""
        answers, size = self.answers, np.abs(self.answers.value)
        reach = np.where(np.abs(values) < size, answers.inner_reach, answers.reach)
        # Rounding twice, as from 0.1249 to 0.125 to 0.13, goes a tenth further.
        reach = reach * np.where(answers.is_bound, 1 + 1e-9, 1.1)
        with np.errstate(over="ignore"):
            return np.abs(values - answers.value) <= reach + 1e-7 * size

    @cached_property
    def fine_reach(self) -> Array:
        """A short answer gets no more room among the paths than an honest habit would give it."""
        answers = self.answers
        coarsest = np.maximum(0.005, power_of_ten(magnitude(answers.value) - 2) / 2)
        return np.where(answers.is_bound, answers.reach, np.minimum(answers.reach, coarsest))

    @cached_property
    def is_coarse(self) -> Flags:
        """The answers that a path either gives or does not: choices, counts, bounds and zeros."""
        is_exact = np.array([[part.quantity.exact] for part in self.problem.parts])
        coarse: Flags = self.answers.is_bound | is_exact | (self.answers.value == 0)
        return coarse

    @property
    def is_p_value(self) -> Flags:
        """(parts, 1)."""
        return np.array([[part.quantity.p_value] for part in self.problem.parts])

    @property
    def working_order(self) -> list[int]:
        """The positions of the parts, each after those that it builds on."""
        position = {part.id: at for at, part in enumerate(self.problem.parts)}
        return [position[name] for name in self.problem.graph.quantities if name in position]

    def target(self, position: int, sheets: Indices) -> Target:
        arrays = (self.answers.value, self.answers.reach, self.fine_reach, self.expected)
        value, reach, fine_reach, expected = (array[position, sheets] for array in arrays)
        return Target(value, reach, fine_reach, expected, self.is_coarse[position, sheets])

    def results(self, walk: Walk, wanted: Flags) -> Iterator[tuple[int, Indices, Array]]:
        """By part with `wanted` cells: its position, their sheets, and (paths, sheets) results."""
        for position, sheets in by_part(wanted):
            yield position, sheets, walk.results_for(self.problem.parts[position].id, sheets)

    def honest_support(self, wanted: Flags, paths: int) -> Array:
        """The support of so many honest paths for the `wanted` answers, and 0 for the others."""
        found = np.zeros(wanted.shape)
        for sheets in self.pieces(np.flatnonzero(wanted.any(axis=0)), paths):
            piece = self.take(sheets)
            for position, at, results in piece.results(piece.walk(paths), wanted[:, sheets]):
                found[position, sheets[at]] = support(piece.target(position, at), results)
        return found

    def downstream_of(self, cells: Flags) -> Flags:
        """The cells whose working may pass through one of these."""
        # On floats this would wake BLAS, whose idle threads then spin and hold up ours.
        reached: Flags = builds_on(self.problem) @ cells
        return reached


def by_part(cells: Flags) -> Iterator[tuple[int, Indices]]:
    """For each part with any of these cells, its position and their sheets."""
    for position in np.flatnonzero(cells.any(axis=1)).tolist():
        yield position, cells[position].nonzero()[0]


@lru_cache(maxsize=64)
def builds_on(problem: Problem) -> Flags:
    """(parts, parts): whether some route to the row's part passes through the column's."""
    ancestors, parts = problem.graph.ancestors, problem.parts
    return np.array([[b.id in ancestors[a.id] for b in parts] for a in parts])
