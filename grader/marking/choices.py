"""Judges choices, which follow from the numbers and are no evidence about them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from grader.marking.answers import options_in
from grader.marking.batch import Batch
from grader.marking.marks import Finding
from grader.statistics.arrays import Flags
from grader.statistics.quantity import Way

_PATHS, _OFTEN = 32, 0.1


def supported_choices(batch: Batch, is_open: Flags) -> Flags:
    """Those that another rule draws from the student's own numbers, or that rounding leads to.

    A decision may come from the p-value, the critical value or the interval, if that was answered.
    """
    problem, value = batch.problem, batch.answers.value
    supported = np.zeros(is_open.shape, dtype=bool)
    position = {part.id: at for at, part in enumerate(problem.parts)}
    behind, rounded = set[str](), batch.walk(_PATHS, kept=False)
    for at in np.flatnonzero(is_open.any(axis=1)).tolist():
        behind |= problem.graph.ancestors[name := problem.parts[at].id]
        supported[at] = (rounded.result(name) == value[at]).mean(axis=0) > _OFTEN
    for rule in (problem.graph[name] for name in behind if problem.graph[name].exact):
        for route in rule.routes[1:]:
            if answers := [position[name] for name in route.parents if name in position]:
                by_route = Way("", {rule.id: route}), np.arange(len(batch))
                follows = replace(batch, mistakes=[by_route]).plain == value
                supported |= follows & batch.is_number[answers].any(axis=0)
    return supported & is_open


def misconceptions(batch: Batch, wrong: Flags) -> Iterator[tuple[int, Finding]]:
    mistakes = batch.problem.graph.mistakes
    for position, part in enumerate(batch.problem.parts):
        for sheet in np.flatnonzero(wrong[position]).tolist() if part.options else ():
            right = options_in(part, batch.expected[position, sheet])
            for index in options_in(part, batch.answers.value[position, sheet]):
                option = part.options[index]
                if index not in right and option.mistake in mistakes:
                    mistake, at = mistakes[option.mistake], (position,)
                    yield sheet, Finding(mistake, option.feedback or mistake.lesson, at, at)
