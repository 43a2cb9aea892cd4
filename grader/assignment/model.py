"""An assignment with its scenarios and topics looked up: what the rest of the product works on."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from grader.assignment.exhibits import Exhibit
from grader.assignment.gives import Gives
from grader.assignment.recipe import Recipe
from grader.assignment.rules import Tolerance
from grader.assignment.settings import Config, Option, ProblemSettings, RubricItem, Sentence, Topic
from grader.assignment.submission import Box
from grader.statistics.arrays import Array, Flags
from grader.statistics.formula import Formula
from grader.statistics.graph import Graph
from grader.statistics.quantity import Notation, Quantity


@dataclass(frozen=True, eq=False)
class Part:
    box: Box
    quantity: Quantity
    """For a choice, its value is the sum of `option_value` over the right options."""
    text: str
    points: float
    """0 for a dropped part."""
    tolerance: Tolerance
    options: tuple[Option, ...] = ()
    several: bool = False
    dropped: bool = False
    credit_everyone: bool = False
    show: tuple[str, ...] = ()
    """The ids of the exhibits that it is answered from."""
    requires: Formula | None = None
    """False for data on which its answer would be in doubt."""
    listed: tuple[int, ...] = ()
    """The options that an earlier handout had, in its order, if they have changed since."""
    rubric: tuple[RubricItem, ...] = ()
    """Only a written part has one. Its quantity is a constant, on which nothing builds."""
    model_answer: tuple[Sentence, ...] = ()
    line: tuple[str, ...] = ()
    """For an equation, the ids of its intercept and slope. Its own quantity is a constant too."""

    @property
    def is_number(self) -> bool:
        return not (self.options or self.rubric or self.line)

    @property
    def needs_a_person(self) -> bool:
        return bool(self.rubric and self.points) and not self.credit_everyone

    @property
    def offered(self) -> tuple[int, ...]:
        """The indices in `options` that are shuffled to give a student their letters."""
        return self.listed or tuple(range(len(self.options)))

    @property
    def id(self) -> str:
        return self.box.part

    @property
    def is_replayed(self) -> bool:
        """A plain tolerance cannot stand in for the rules on counts and choices."""
        return self.tolerance.replay or self.quantity.exact

    def tolerates(self, answers: Array, targets: Array) -> Flags:
        """Whether the instructor's plain limits, if there are any, let each answer pass."""
        absolute, relative = self.tolerance.absolute, self.tolerance.relative
        if self.quantity.exact or not (absolute or relative):
            return np.zeros(np.shape(answers), dtype=bool)
        size = np.where(np.isfinite(targets), np.abs(targets), np.nan)
        limit = np.maximum(absolute, relative * size) + 1e-12 * (size + absolute)
        within: Flags = np.abs(answers - targets) <= limit
        return within


def option_value(index: int, *, several: bool) -> int:
    """A single choice is the number of its option as written; a multiple one is a set of bits."""
    return 1 << index if several else index + 1


@dataclass(frozen=True, eq=False)
class Problem:
    assignment_id: str
    """The assignment's first id, from which data are seeded."""
    settings: ProblemSettings
    """Its own settings over its scenario's."""
    recipe: Recipe
    gives: Gives
    graph: Graph
    parts: tuple[Part, ...]
    notation: Notation
    exhibits: tuple[Exhibit, ...] = ()
    stated: Mapping[str, Formula] = field(default_factory=dict)
    """The givens that are worked out from the key, such as rounded figures in an exhibit."""
    left_out: Mapping[str, str] = field(default_factory=dict)
    """The parts of its topics that cannot work here, and why."""

    @property
    def id(self) -> str:
        return self.settings.id

    @property
    def title(self) -> str:
        return self.settings.title or self.id

    @cached_property
    def intercept_places(self) -> dict[int, int]:
        """By each equation's position, that of its intercept in `as_numbers`."""
        places = (at for at, part in enumerate(self.parts) if part.line)
        return {at: last for last, at in enumerate(places, len(self.parts))}

    @cached_property
    def as_numbers(self) -> Problem:
        """With each equation's slope in its place, and its intercept as a further part."""
        parts, asked = list(self.parts), {part.id for part in self.parts}
        for at in self.intercept_places:
            whole, halves = self.parts[at], []
            for side, name in enumerate(whole.line):
                # Later answers build on it, unless the handout or another part has that number.
                if name in asked or not self.graph[name].routes:
                    name = f"{whole.id}__{side}"
                asked.add(name)
                box = replace(whole.box, part=name)
                halves.append(
                    replace(
                        whole, box=box, quantity=self.graph[name], points=whole.points / 2, line=()
                    )
                )
            parts[at] = halves[1]
            parts.append(halves[0])
        return replace(self, parts=tuple(parts)) if self.intercept_places else self

    @property
    def simulated(self) -> bool:
        return self.recipe.table is None

    @property
    def significance(self) -> float:
        return self.settings.significance or round(1 - self.settings.confidence, 12)


@dataclass(frozen=True, eq=False)
class Assignment:
    config: Config
    problems: tuple[Problem, ...]
    path: Path
    """The config file, to which other paths are relative."""
    topics: Mapping[str, Topic] = field(default_factory=dict)
    own_topics: tuple[str, ...] = ()
    """The names of those that the instructor wrote."""

    @property
    def id(self) -> str:
        return self.config.id

    @property
    def title(self) -> str:
        return self.config.title or self.id

    @property
    def ids(self) -> tuple[str, ...]:
        """All that it has had. The record knows it by the first."""
        return (*self.config.former_ids, self.id)

    def problem(self, problem_id: str) -> Problem:
        return next(problem for problem in self.problems if problem.id == problem_id)

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        return tuple(part for problem in self.problems for part in problem.parts)

    @cached_property
    def boxes(self) -> tuple[Box, ...]:
        return tuple(part.box for part in self.parts)

    @cached_property
    def max_points(self) -> float:
        return round(sum(part.points for part in self.parts), 9)

    @property
    def roster_path(self) -> Path:
        return self.path.parent / self.config.roster

    @property
    def default_out(self) -> Path:
        return self.path.parent / "out" / self.id


@lru_cache(maxsize=512)
def with_problems(assignment: Assignment, problems: tuple[Problem, ...]) -> Assignment:
    """The same object each time, since documents keep their skeletons by assignment."""
    return assignment if problems == assignment.problems else replace(assignment, problems=problems)
