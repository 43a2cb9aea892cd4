"""What a handout fixes for good: its parts' numbers, its options, and the settings that it states.

Everything else, such as a formula, the right option or the points, is read from today's config.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any, NamedTuple

from grader.assignment.model import Assignment, Part, Problem
from grader.assignment.resolve import problem_from
from grader.assignment.settings import Option, ProblemSettings
from grader.assignment.submission import Box

STATED = ("confidence", "significance", "null_slope", "alternative", "summary")
GIVEN = ("gives", "software", "blank")
"""Stated only where they are set, so that they change no revision of a config without them."""
_SAME_OPTION = 0.6
_NEVER = ("0", "false")
_JUDGED_BY = {
    *("formula", "limits", "proportion", "p_value", "exact", "upper_end_of", "wrong", "options"),
    *("several", "given", "adds_up_to", "tolerance", "line", "right"),
}


def _statements(settings: ProblemSettings) -> dict[str, Any]:
    given = settings.model_dump(include=set(GIVEN), exclude_defaults=True)
    return {name: getattr(settings, name) for name in STATED} | given


@dataclass(frozen=True)
class HandedOut:
    """One problem of a handout."""

    problem: str
    numbers: tuple[tuple[str, int], ...]
    """Each part's id and its number."""
    options: tuple[tuple[str, tuple[str, ...]], ...]
    """Each choice's id and its options, in the order from which their letters were shuffled."""
    stated: tuple[tuple[str, Any], ...]

    @classmethod
    def of(cls, problem: Problem) -> HandedOut:
        return cls(
            problem.id,
            tuple((part.id, part.box.number) for part in problem.parts),
            tuple((p.id, tuple(o.text for o in p.options)) for p in problem.parts if p.options),
            tuple(_statements(problem.settings).items()),
        )

    @cached_property
    def parts(self) -> tuple[str, ...]:
        return tuple(part for part, _ in self.numbers)

    @property
    def settings(self) -> dict[str, Any]:
        """What it stated, with the defaults that go unsaid."""
        unsaid = {name: ProblemSettings.model_fields[name].default for name in GIVEN}
        return unsaid | dict(self.stated)

    @property
    def statements(self) -> list[str]:
        return [f"{name} is {_in_words(value)}" for name, value in self.settings.items()]


@dataclass(frozen=True)
class Revision:
    number: int
    """From 1, in the order of handing out."""
    problems: Mapping[str, HandedOut]
    day: date = date.max
    """On which it was first handed out."""

    @classmethod
    def read(cls, number: int, text: str, day: date) -> Revision:
        problems = {
            name: HandedOut(
                name,
                tuple(each["numbers"].items()),
                tuple((part, tuple(texts)) for part, texts in each["options"].items()),
                tuple((k, tuple(v) if type(v) is list else v) for k, v in each["stated"].items()),
            )
            for name, each in json.loads(text).items()
        }
        return cls(number, problems, day)

    def text(self) -> str:
        fields = ("numbers", "options", "stated")
        return json.dumps(
            {
                name: {field: dict(getattr(each, field)) for field in fields}
                for name, each in self.problems.items()
            }
        )

    def by_problem[T](self, answers: Sequence[T]) -> dict[str, Sequence[T]]:
        """From one for each box."""
        rest = iter(answers)
        return {name: tuple(islice(rest, len(h.parts))) for name, h in self.problems.items()}

    @cached_property
    def boxes(self) -> tuple[Box, ...]:
        return tuple(
            Box(name, part, number)
            for name, each in self.problems.items()
            for part, number in each.numbers
        )


def handout_of(assignment: Assignment) -> dict[str, HandedOut]:
    """What a handout would fix if it were made now."""
    return {problem.id: HandedOut.of(problem) for problem in assignment.problems}


class DataForm(NamedTuple):
    """As much of a recipe as it takes to show and mark the data that were drawn by it."""

    seed: str
    n: int
    x_decimals: int
    y_decimals: int
    predict_at: tuple[float, ...]
    observation: int | None

    @classmethod
    def of(cls, recipe: Mapping[str, Any]) -> DataForm:
        """From `Recipe.record`."""
        values = {name: recipe.get(name) for name in cls._fields}
        return cls._make((values | {"predict_at": tuple(values["predict_at"] or ())}).values())


@lru_cache(maxsize=512)
def as_handed_out(assignment: Assignment, handed: HandedOut, form: DataForm) -> Problem | None:
    """Today's problem, as far as this handout had it. None if none of its parts is still asked."""
    today = assignment.problem(handed.problem)
    if handed == HandedOut.of(today) and form == DataForm.of(today.recipe.record()):
        return today
    if all(part.id not in handed.parts for part in today.parts):
        return None
    stated = ProblemSettings.model_validate({"id": today.id, "ask": "-", **dict(handed.stated)})
    frozen = {name: getattr(stated, name) for name in (*STATED, *GIVEN)}
    frozen["predict_at"] = form.predict_at
    problem = problem_from(
        assignment.config,
        today.settings.model_copy(update=frozen),
        replace(today.recipe, **form._asdict()),
        assignment.topics,
        numbers=dict(handed.numbers),
    )
    options = dict(handed.options)
    parts = tuple(filter(None, (_with_options(p, options.get(p.id, ())) for p in problem.parts)))
    return replace(problem, parts=parts) if parts else None


def _with_options(part: Part, then: Sequence[str]) -> Part | None:
    """None where the student could not have given today's right answer."""
    now = [option.text for option in part.options]
    if not (then and now):
        return None if then or now else part
    places = places_of(then, now)
    added = (option for at, option in enumerate(part.options) if at not in places.values())
    if any(option.when.casefold() not in _NEVER for option in added):
        return None
    options = list(part.options)
    for at, text in enumerate(then):
        if at not in places:
            places[at] = len(options)
            options.append(Option(text="An option since removed." if "{{" in text else text))
    listed = tuple(places[at] for at in range(len(then)))
    return replace(part, options=tuple(options), listed=listed)


def places_of(then: Sequence[str], now: Sequence[str]) -> dict[int, int]:
    """Where each text has gone. Where their count is the same, each has a place."""
    pairs = sorted(
        (-SequenceMatcher(None, old, new, autojunk=False).ratio(), was != at, was, at)
        for was, old in enumerate(then)
        for at, new in enumerate(now)
    )
    places: dict[int, int] = {}
    for unlike, _, was, at in pairs:
        is_free = was not in places and at not in places.values()
        if is_free and (len(then) == len(now) or -unlike >= _SAME_OPTION):
            places[was] = at
    return places


def changed_statements(problem: Problem, handed: HandedOut) -> list[str]:
    """The settings that the handout stated otherwise than the config now does."""
    return [
        f"{name} was {_in_words(value)}"
        for name, value in handed.settings.items()
        if getattr(problem.settings, name) != value
    ]


def _in_words(value: object) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(value)}]"
    return "not set" if value is None else str(value)


@lru_cache(maxsize=512)
def judged_by(assignment: Assignment, problem: Problem) -> str:
    """All that the instructor wrote and a verdict depends on. Work is judged again if it changes.

    The bundled topics are left out, so that an upgrade moves no mark by itself.
    """
    graph, settings = problem.graph, problem.settings
    used = {part.id for part in problem.parts}
    used |= {
        name for part in problem.as_numbers.parts for name in (part.id, *graph.ancestors[part.id])
    }
    used |= problem.gives.table.keys() - problem.gives.graph.quantities.keys()
    used |= {name.rpartition("_")[0] for name in used}  # A cell's column, or a first prediction.
    own: Iterable[tuple[str, Any]] = [
        *(item for name in assignment.own_topics for item in assignment.topics[name].parts.items()),
        *((entry.part, entry) for entry in settings.ask),
    ]
    written = [
        (name, fields)
        for name, part in own
        if name in used or name in assignment.topics
        if (fields := part.model_dump(include=_JUDGED_BY, exclude_defaults=True))
    ]
    return json.dumps(
        [
            [part.id for part in problem.parts],
            sorted(written, key=lambda item: item[0]),
            assignment.config.marking.tolerance.model_dump(exclude_defaults=True),
            [getattr(settings, name) for name in (*STATED, "experiment")],
            [settings.x.unit, settings.y.unit],
            *(item for item in _statements(settings).items() if item[0] in GIVEN),
        ],
        sort_keys=True,
    )
