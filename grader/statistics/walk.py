"""One walk over the graph for a batch of students: the key, honest work, or a mistake."""

from collections.abc import Callable, Container, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from grader.statistics import paths
from grader.statistics.arrays import Array, Flags, Indices, of_cells, of_paths, of_students
from grader.statistics.formula import RAW_SUM, Formula
from grader.statistics.graph import Graph
from grader.statistics.paths import EVERYONE, Paths, Takers
from grader.statistics.quantity import Quantity, Way

type Given = Mapping[str, Array]
LONGEST_HAND_TABLE = 60
"""Beyond this many rows nobody rounds cell by cell."""
_ALL_BUT = 0.001


class Typed(NamedTuple):
    """Students' own answers for one quantity, (students,), NaN where there is none."""

    value: Array
    half_step: Array
    """How far the number that was rounded to it may lie."""

    def middle(self, cuts: Flags) -> Array:
        """Of the numbers that give this answer, when rounded or, by paths that `cut`, cut off."""
        middle: Array = self.value + cuts * np.copysign(self.half_step, self.value)
        return middle

    def agrees_with(self, result: Array, cuts: Flags) -> Flags:
        return np.abs(result - self.middle(cuts)) <= self.half_step * (1 + 1e-6)


class _Scope(NamedTuple):
    value: Callable[[str], Array]
    jot: Callable[[str, Array], Array] = lambda step, value: value


class Walk:
    """Works out quantities on demand, each once. Results have the shapes of `arrays`.

    With no `path_count` it gives the key. Otherwise it follows that many honest paths, which
    continue from the students' `answers`. Each of `mistakes` is made by some of the students.
    A quantity that is `given` is not worked out.
    """

    def __init__(
        self,
        graph: Graph,
        given: Given,
        path_count: int = 0,
        answers: Mapping[str, Typed] | None = None,
        mistakes: Sequence[tuple[Way, Indices | slice]] = (),
    ) -> None:
        self.graph = graph
        columns = [typed.value for typed in (answers or {}).values()] or [given["x"]]
        self.students = int(columns[0].shape[-1])
        self._given = given
        self._is_key = path_count == 0
        self._count = max(path_count, 1)
        self.paths = paths.assorted(self._count)
        self._answers = answers or {}
        self._wrong: dict[str, list[tuple[Formula, Indices | slice]]] = {}
        for way, students in mistakes:
            for name, formula in way.formulas.items():
                self._wrong.setdefault(name, []).append((formula, students))
        self._results: dict[str, Array] = {}
        self._carried: dict[str, Array] = {}
        self._right: dict[str, Array] = {}

    def making(self, way: Way) -> Walk:
        """These paths with a mistake by everyone. Steps out of its reach are not worked again."""
        wrong = Walk(self.graph, self._given, self._count, self._answers, [(way, slice(None))])
        for known, shared in (self._results, wrong._results), (self._carried, wrong._carried):
            for name, values in known.items():
                if way.formulas.keys().isdisjoint({name, *self.graph.ancestors[name]}):
                    shared[name] = values
        return wrong

    def branch(self, cells: Indices, going_on: Paths, step: str, needed: Container[str]) -> None:
        """Each path takes over the working of another, as `of_cells` picks it.

        What is kept is the result of the last `step`, and what the `needed` ones carry on.
        """
        self.paths = going_on
        self._results, self._right = (
            {step: of_cells(known[step], cells)} if step in known else {}
            for known in (self._results, self._right)
        )
        self._carried = {
            name: of_cells(values, cells)
            for name, values in self._carried.items()
            if name in needed
        }

    def forget_after(self, done: Container[str]) -> None:
        """Drops the steps that a mistake's formula made it work out before their turn."""
        for known in (self._results, self._carried):
            for name in [name for name in known if name not in done]:
                del known[name]

    def __getitem__(self, name: str) -> Array:
        """What path 0 finds for a quantity: (students,), or (rows, students) for a column."""
        return self._first_path(self.result(name))

    def evaluate(self, formula: Formula) -> Array:
        """Like indexing, for any formula over the values that path 0 carries."""
        with np.errstate(all="ignore"):
            return self._first_path(formula.evaluate(_Scope(self._carry)))

    def result(self, name: str) -> Array:
        """What each path finds at this step, before rounding it or looking at its answer."""
        with np.errstate(all="ignore"):
            return self._result(name)

    def carried(self, name: str) -> Array:
        """What each path takes on from this step to the later ones."""
        with np.errstate(all="ignore"):
            return self._carry(name)

    def table(self, names: Sequence[str]) -> Array:
        """(names, students): what path 0 finds for each."""
        table = np.empty((len(names), self.students))
        with np.errstate(all="ignore"):
            for row, name in enumerate(names):
                table[row] = self._result(name)[0]
        return table

    def _first_path(self, values: Array) -> Array:
        first = values[..., 0, :]
        if first.shape[-1] != self.students:
            return np.broadcast_to(first, (*first.shape[:-1], self.students))
        # The same read-only view, without the cost of broadcasting.
        first.flags.writeable = False
        return first

    def _result(self, name: str) -> Array:
        if name not in self._results:
            right = self._given[name] if name in self._given else self._by_routes(self.graph[name])
            self._results[name] = self._with_mistakes(name, right) if name in self._wrong else right
        return self._results[name]

    def _by_routes(self, quantity: Quantity) -> Array:
        if self._count == 1:
            route = (self._is_key and quantity.stable) or quantity.routes[0]
            return route.evaluate(_Scope(self._carry))
        if len(quantity.routes) == 1:
            return quantity.routes[0].evaluate(_Scope(self._carry, self._jot))
        result = np.empty((self._count, self.students))
        for number, takers in paths.takers(quantity.id, self._count, len(quantity.routes)):
            result[takers.paths] = quantity.routes[number].evaluate(self._scope_of(takers))
        return result

    def _scope_of(self, takers: Takers) -> _Scope:
        return _Scope(
            lambda name: of_paths(self._carry(name), takers.paths),
            lambda step, value: self._jot(step, value, takers),
        )

    def _with_mistakes(self, name: str, right: Array) -> Array:
        is_given = not self.graph[name].routes
        result = np.empty((*right.shape[:-2], 1 if is_given else self._count, self.students))
        result[...] = self._right[name] = right
        # A misread given is defined by the true givens, so that x and y can change places.
        source = self._given.__getitem__ if is_given else self._carry
        for formula, students in self._wrong[name]:

            def value(parent: str, students: Indices | slice = students) -> Array:
                return of_students(right if parent == name else source(parent), students)

            jot = partial(self._jot, students=students)
            result[..., students] = formula.evaluate(
                _Scope(value) if is_given else _Scope(value, jot)
            )
        return result

    def _jot(
        self,
        step: str,
        value: Array,
        takers: Takers | None = None,
        students: Indices | slice = EVERYONE,
    ) -> Array:
        if self._count == 1 or (value.ndim == 3 and len(value) > LONGEST_HAND_TABLE):
            return value
        # No habit changes a sum that has one decimal at most.
        if step.startswith(RAW_SUM) and not (
            self.paths.rounds_raw_sums and (np.abs(value - value.round(1)) > 1e-6).any()
        ):
            return value
        return self.paths.rounding(step, inner=True, only=takers)(value, students)

    def _carry(self, name: str) -> Array:
        """What later steps use: the result as rounded, or the student's own answer."""
        if name not in self._carried:
            typed = self._answers.get(name)
            if typed is None:
                carried = self._unanswered(name)
            elif (missing := np.isnan(typed.value)).any():
                carried = np.where(missing, self._unanswered(name), self._answered(name, typed))
            else:
                carried = self._answered(name, typed)
            self._carried[name] = carried
        return self._carried[name]

    def _unanswered(self, name: str) -> Array:
        quantity, result = self.graph[name], self._result(name)
        if self._count == 1 or quantity.exact or not quantity.routes:
            return result
        rounded = self.paths.rounding(name)(result)
        if (later := self._answers.get(quantity.early_form_of)) is None:
            return rounded
        # Only if it is all but this result, or two wrong answers could vouch for each other.
        is_near = np.abs(later.value - result) <= _ALL_BUT * np.abs(result)
        as_typed = later.agrees_with(result, self.paths.cuts) | is_near
        as_typed &= self.paths.carrying(name).as_typed
        return np.where(as_typed, later.value, rounded)

    def _answered(self, name: str, typed: Typed) -> Array:
        if self._count == 1:
            return typed.value[None]
        result, carrying = self._result(name), self.paths.carrying(name)
        cuts = self.paths.cuts & ~carrying.as_typed
        unseen = typed.middle(cuts) + carrying.unseen_digits * typed.half_step
        own = np.where(typed.agrees_with(result, cuts) & ~carrying.as_typed, result, unseen)
        own = np.where(carrying.ignores, self._right.get(name, result), own)
        return own if self.graph[name].exact else carrying.rounding(own)
