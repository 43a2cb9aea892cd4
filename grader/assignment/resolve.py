"""From a validated config to an assignment."""

from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

import numpy as np

from grader.assignment.catalogue import Catalogue
from grader.assignment.gives import gives_of
from grader.assignment.model import Assignment, Problem
from grader.assignment.parts import questions
from grader.assignment.recipe import FEWEST_ROWS, Recipe, recipe_for
from grader.assignment.schema import SettingError, SettingErrors
from grader.assignment.settings import Config, ProblemSettings, Scenario, Topic
from grader.errors import GraderError, did_you_mean
from grader.statistics.arrays import Array
from grader.statistics.standard import standard_graph


class Bank(Protocol):
    """Whatever a config refers to by name."""

    @property
    def topics(self) -> Mapping[str, Topic]: ...

    def own(self, kind: str) -> Mapping[str, Path]: ...

    def scenario(self, name: str) -> Scenario: ...

    def table(self, file: str, x: str, y: str) -> Array: ...


def resolve(config: Config, bank: Bank, path: Path) -> Assignment:
    """Raises SettingErrors, with all that is wrong."""
    errors, problems = SettingErrors(), list[Problem]()
    ids = [settings.id.casefold() for settings in config.problems]
    for position, settings in enumerate(config.problems):
        with errors.at("problems", position, "id"):
            if ids[position] in ids[:position]:
                raise GraderError(f"Two problems have the id '{settings.id}'. Rename one.")
        with errors.at("problems", position):
            first_number = 1 + sum(len(problem.parts) for problem in problems)
            problems.append(_problem(config, settings, bank, first_number))
    for name in config.marking.mistakes:
        with errors.at("marking", "mistakes", name):
            if name not in (known := mistake_titles(bank.topics)):
                raise GraderError(f"There is no such mistake.{did_you_mean(name, known)}")
    errors.raise_any()
    return Assignment(config, tuple(problems), path, bank.topics, tuple(bank.own("topics")))


def mistake_titles(topics: Mapping[str, Topic]) -> dict[str, str]:
    titles = {name: mistake.title for name, mistake in standard_graph().mistakes.items()}
    return titles | {
        name: each.title for topic in topics.values() for name, each in topic.misconceptions.items()
    }


def _problem(config: Config, own: ProblemSettings, bank: Bank, first_number: int) -> Problem:
    errors, settings = SettingErrors(), own
    with errors.at():
        settings = _over_scenario(own, bank)
        if own.data and own.model:
            raise SettingError(("data",), "Give either data or a model, not both.")
        if own.x.values and own.x.range:
            raise SettingError(("x",), "Give x either a range or values, not both.")
        recipe = recipe_for(settings, config.seed, _table(settings, bank))
    if errors.errors:
        # The parts are still checked, so that one run reports every error.
        recipe = Recipe(config.seed, own.n or 10, 0, 0, settings.predict_at, None)
    with errors.at():
        problem = problem_from(config, settings, recipe, bank.topics, numbers=first_number)
    errors.raise_any()
    return problem


def problem_from(
    config: Config,
    settings: ProblemSettings,
    recipe: Recipe,
    topics: Mapping[str, Topic],
    *,
    numbers: int | Mapping[str, int],
) -> Problem:
    """`settings` are already over their scenario's. `numbers` is as `questions` takes it."""
    own = [name for topic in topics.values() for name, p in topic.parts.items() if p.formula]
    if not isinstance(numbers, int):
        own += settings.gives  # An earlier handout may have given a figure that has since gone.
    gives = gives_of(settings, own)
    graph, parts, exhibits, stated, left_out = questions(
        Catalogue(settings, gives, topics, recipe.n),
        tolerance=config.marking.tolerance,
        numbers=numbers,
    )
    first_id = (*config.former_ids, config.id)[0]
    return Problem(
        first_id, settings, recipe, gives, graph, parts, config.notation, exhibits, stated, left_out
    )


def _table(settings: ProblemSettings, bank: Bank) -> Array | None:
    if settings.data != "published":
        return (
            bank.table(settings.data, settings.x.name, settings.y.name) if settings.data else None
        )
    if not settings.published or len(settings.published.x) != len(settings.published.y):
        raise SettingError(("data",), "This scenario has no published pairs of x and y.")
    return np.array([settings.published.x, settings.published.y])


def _over_scenario(own: ProblemSettings, bank: Bank) -> ProblemSettings:
    settings = own.over(bank.scenario(own.scenario) if own.scenario else None)
    x = settings.x.model_copy(update={"name": settings.x.name or "x"})
    y = settings.y.model_copy(update={"name": settings.y.name or "y"})
    if own.x.range:
        x = x.model_copy(update={"values": None})
    # A scenario's n and credit describe its own model, not the instructor's rows.
    n = own.n if own.data or own.x.values else settings.n
    if own.plant and not (own.n or own.data or x.values):
        n = max(n or 10, *(FEWEST_ROWS[pattern] for pattern in own.plant))
    source = own.source if own.data else settings.source
    if own.data == "published" and settings.published:
        source = source or settings.published.source
    return settings.model_copy(update={"x": x, "y": y, "n": n, "source": source})
