"""Problems like an assignment's, on data from which no graded answer can be read off."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from grader.assignment.exhibits import Exhibit
from grader.assignment.model import Assignment, Part, Problem
from grader.assignment.resolve import resolve
from grader.assignment.settings import Model, ProblemSettings
from grader.errors import GraderError
from grader.files.config import FileBank
from grader.generation.draw import draw_variants
from grader.generation.variants import key
from grader.marking.marks import CORRECT, FOLLOW_THROUGH, ProblemMarks
from grader.record.models.site import secret
from grader.statistics.numbers import to_figures

_TRIALS = [f"trial {number}" for number in range(24)]
_ALIKE, _USUALLY = 0.005, 0.75


@lru_cache(maxsize=256)
def practice_for(assignment: Assignment, graded: Problem) -> Assignment | None:
    """An assignment of that one problem, or None where nothing is left to practise.

    It has another n, so other degrees of freedom and critical values, and its own model, x values
    and seed. Parts whose answer would still be the graded one are left out.
    """
    for n in (graded.recipe.n + 1, graded.recipe.n - 1):
        try:
            practice = _alone(assignment, _settings(graded, n))
            practice = without(practice, _given_away(practice.problems[0], graded))
        except GraderError:
            continue
        return practice if practice.parts else None
    return None


def _alone(assignment: Assignment, settings: ProblemSettings) -> Assignment:
    changes = {"problems": (settings,), "seed": secret("practice"), "instructions": ""}
    config = assignment.config.model_copy(update=changes)
    return resolve(config, FileBank(assignment.path.parent), assignment.path)


def _settings(graded: Problem, n: int) -> ProblemSettings:
    settings, recipe = graded.settings, graded.recipe
    values = recipe.x_values if recipe.table is None else recipe.table[0].tolist()
    ends = (min(values), max(values)) if values else recipe.x_range
    assert ends
    x = {"range": ends, "values": None, "decimals": recipe.x_decimals}
    return settings.model_copy(
        update={
            "n": n,
            "model": _model(graded, sum(ends) / 2),
            "x": settings.x.model_copy(update=x),
            "y": settings.y.model_copy(update={"decimals": recipe.y_decimals}),
            "source": settings.source if graded.simulated else "",
            "scenario": "",
            "data": "",
            "observation": None,
        }
    )


def _model(graded: Problem, middle: float) -> Model:
    """A little flatter than the graded one, which keeps y within its limits."""
    if graded.recipe.model:
        ends = np.array(graded.recipe.model)
    else:
        # One figure, so that no amount of practice can close in on the table's own line.
        fit = key(graded, draw_variants(graded, _TRIALS[:1]))
        height = to_figures(fit["intercept"] + fit["slope"] * middle, 2)
        beta, sigma = to_figures(fit["slope"], 1), to_figures(fit["s"], 1)
        ends = np.array([height - beta * middle, beta, sigma]).repeat(2, axis=1)
    turn = ends[1].mean() - to_figures(0.9 * ends[1].mean(keepdims=True), 3)[0]
    alpha, beta = to_figures(ends[0] + turn * middle, 4), to_figures(ends[1] - turn, 4)
    return Model(alpha=tuple(alpha), beta=tuple(beta), sigma=tuple(to_figures(0.9 * ends[2], 2)))


def _given_away(practice: Problem, graded: Problem) -> frozenset[str]:
    """The parts that usually have the same answer in both, such as questions on concepts.

    So do all written parts, whose model answers would serve for the graded ones.
    """
    ours, theirs = (key(each, draw_variants(each, _TRIALS)) for each in (practice, graded))
    shared = {part.id for part in practice.parts} & {part.id for part in graded.parts}
    equations = {part.id for part in practice.parts if part.line}
    return frozenset(
        name
        for name in shared
        if name not in equations
        and np.isclose(ours[name][:, None], theirs[name], rtol=_ALIKE).mean() > _USUALLY
    )


@lru_cache(maxsize=128)
def without(practice: Assignment, ids: frozenset[str]) -> Assignment:
    (problem,) = practice.problems
    parts = tuple(part for part in problem.parts if part.id not in ids)
    exhibits = tuple(filter(None, (_for_parts(exhibit, parts) for exhibit in problem.exhibits)))
    return replace(practice, problems=(replace(problem, parts=parts, exhibits=exhibits),))


def _for_parts(exhibit: Exhibit, parts: Sequence[Part]) -> Exhibit | None:
    """With boxes for these parts alone, or None if none of them can need it."""
    boxes = {part.box for part in parts}
    later = [box.number for box in boxes if box.number >= exhibit.before]
    is_called_for = any(part.box in exhibit.boxes or exhibit.id in part.show for part in parts)
    if not later or (exhibit.boxes and not (is_called_for or exhibit.given)):
        return None
    rows = tuple(
        tuple(cell if isinstance(cell, str) or cell in boxes else "" for cell in row)
        for row in exhibit.rows
    )
    return replace(exhibit, rows=rows, before=min(later))


def only(practice: Assignment, wanted: Collection[str]) -> Assignment:
    """With just these parts, or with all if it has none of them."""
    ids = frozenset(part.id for part in practice.parts)
    return practice if ids.isdisjoint(wanted) else without(practice, ids.difference(wanted))


def missed(marks: ProblemMarks) -> list[str]:
    """The ids of the parts that one sheet has not got right."""
    verdicts = zip(marks.problem.parts, marks.verdicts[:, 0].tolist(), strict=True)
    return [
        part.id
        for part, verdict in verdicts
        if verdict not in (CORRECT, FOLLOW_THROUGH) and not part.rubric
    ]
