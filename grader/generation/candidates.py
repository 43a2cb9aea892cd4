"""One draw of data for each holder, and the faults that rule a draw out."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import ndtri

from grader.assignment.model import Part, Problem
from grader.assignment.recipe import Recipe
from grader.assignment.settings import Pattern
from grader.generation import planting
from grader.generation.bits import uniforms
from grader.generation.variants import Variants, key, key_from_rows
from grader.statistics.arrays import Array, Flags, Indices
from grader.statistics.numbers import to_figures
from grader.statistics.walk import Walk


def candidates(problem: Problem, holders: Sequence[str], labels: Sequence[str]) -> Variants:
    """Each label seeds one variant."""
    recipe = problem.recipe

    def chance(purpose: str, count: int) -> Array:
        return uniforms((recipe.seed, problem.assignment_id, problem.id, purpose), labels, count)

    where, which = chance("points", 2).T
    observation = np.floor(which * recipe.n) + 1
    if recipe.observation:
        observation[:] = recipe.observation
    model = np.full((len(labels), 3), np.nan)
    if recipe.table is None:
        model = _parameters(recipe, chance("model", 3))
        x = _x_values(recipe, chance("x", recipe.n))
        alpha, beta, sigma = model.T[:, :, None]
        y = _rounded(alpha + beta * x + sigma * ndtri(chance("y", recipe.n)), recipe.y_decimals)
        if recipe.plant:
            _plant(problem, holders, chance, (x, y, model, observation))
    elif recipe.same_for_all:
        x, y = np.repeat(recipe.table[:, None, :], len(labels), axis=1)
    else:
        x, y = recipe.table[:, _sample(recipe.table.shape[1], chance("rows", recipe.n))]
    low, high = x.min(axis=1), x.max(axis=1)
    inside = _rounded(low + where * (high - low), recipe.x_decimals)[:, None]
    return Variants(
        recipe.seed,
        tuple(holders),
        x,
        y,
        model,
        np.tile(recipe.predict_at, (len(labels), 1)) if recipe.predict_at else inside,
        observation,
    )


def _plant(
    problem: Problem,
    holders: Sequence[str],
    chance: Callable[[str, int], Array],
    drawn: tuple[Array, Array, Array, Array],
) -> None:
    """Replaces x and y with data that have each holder's pattern, at `observation` if a point."""
    recipe, (x, y, model, observation) = problem.recipe, drawn
    places, errors = chance("x", recipe.n), ndtri(chance("y", recipe.n))
    luck = chance("shape", 2)
    if recipe.x_values and not recipe.observation and Pattern.OUTLIER in recipe.plant:
        observation[:] = np.abs(np.subtract(recipe.x_values, np.mean(recipe.x_values))).argmin() + 1
    for pattern, who in planting.patterns(problem, holders).items():
        row = observation[who].astype(np.intp) - 1
        x[who] = _x_values(recipe, planting.x_places(pattern, places[who], row, luck[who]))
        values = planting.y_values(pattern, recipe, x[who], model[who], errors[who], row, luck[who])
        y[who] = _rounded(values, recipe.y_decimals)


def _rounded(values: Array, decimals: int) -> Array:
    return np.round(values, decimals) + 0.0


def _parameters(recipe: Recipe, chance: Array) -> Array:
    """A drawn parameter keeps few figures, so that a handout can state it."""
    low, high = np.array(recipe.model).T
    if (low == high).all():
        return np.tile(low, (len(chance), 1))
    return np.clip(to_figures(low + chance * (high - low), 3), low, high)


def _x_values(recipe: Recipe, chance: Array) -> Array:
    if recipe.x_range is None:
        return np.tile(np.array(recipe.x_values), (len(chance), 1))
    scale = 10.0**recipe.x_decimals
    low = np.ceil(recipe.x_range[0] * scale - 1e-6)
    high = np.floor(recipe.x_range[1] * scale + 1e-6)
    values: Array = (low + np.floor(chance * (high - low + 1))) / scale + 0.0
    return values


def _sample(rows: int, chance: Array) -> Indices:
    """Floyd's sampling without replacement, whose cost does not grow with the table."""
    samples = []
    for draws in chance.tolist():
        chosen: set[int] = set()
        for top, draw in enumerate(draws, rows - len(draws)):
            row = int(draw * (top + 1))
            chosen.add(top if row in chosen else row)
        samples.append(sorted(chosen))
    return np.array(samples, dtype=np.intp).reshape(chance.shape)


def faults(problem: Problem, variants: Variants) -> dict[str, Flags]:
    """The variants that cannot be issued, by the reason with its remedy."""
    recipe, exact = problem.recipe, key(problem, variants)
    more_noise = "Raise sigma or y's decimals." if problem.simulated else "Use other rows."
    more_spread = "Widen x's range, or give it more decimals." if problem.simulated else more_noise
    fit = key_from_rows(problem, variants) if problem.gives.output else exact
    found = {
        f"every x is the same. {more_spread}": np.ptp(variants.x, axis=1) == 0,
        f"every y is the same. {more_noise}": np.ptp(variants.y, axis=1) == 0,
        f"the points lie exactly on a line. {more_noise}": fit["sse"] <= 1e-12 * fit["sst"],
    }
    for name, values, limits, remedy in (
        ("x", variants.x, recipe.x_limits, "Change x's range or its limits."),
        ("y", variants.y, recipe.y_limits, "Change the model, lower n, or widen y's limits."),
    ):
        if limits:
            reason = f"{name} falls outside its limits, {limits[0]:g} to {limits[1]:g}. {remedy}"
            found[reason] = ((values < limits[0]) | (values > limits[1])).any(axis=1)
    return found | _unclear_patterns(problem, variants) | _unclear_parts(problem, exact)


def _unclear_patterns(problem: Problem, variants: Variants) -> dict[str, Flags]:
    if not problem.recipe.plant:
        return {}
    unclear = np.zeros(len(variants), dtype=bool)
    for pattern, who in planting.patterns(problem, variants.seed_keys).items():
        row = variants.observation[who].astype(np.intp) - 1
        with np.errstate(all="ignore"):
            unclear[who] = ~planting.is_clear(pattern, variants.x[who].T, variants.y[who].T, row)
    return {"the planted pattern is not clear. Raise n, or give x and y more decimals.": unclear}


def _ruling(part: Part) -> str:
    options = "; ".join(f"{at}, {option.text}" for at, option in enumerate(part.options, 1))
    return f"Its options are: {options}. State the right one, as {{part: {part.id}, right: 1}}"


def _unclear_parts(problem: Problem, exact: Walk) -> dict[str, Flags]:
    found = {}
    for part in problem.as_numbers.parts:
        if part.requires:
            remedy = _ruling(part) if problem.recipe.same_for_all and part.options else "Raise n"
            reason = f"part '{part.id}' has no clear answer. {remedy}, or add it to `leave_out`."
            found[reason] = ~(np.abs(exact.evaluate(part.requires)) > 0)
        found[f"part '{part.id}' has no answer. Check its formula."] = ~np.isfinite(exact[part.id])
        if problem.gives.shown and part.id in problem.gives.graph:
            low, high, _ = part.quantity.limits
            reason = (
                f"the rounded figures make '{part.id}' impossible. Give others, or raise sigma."
            )
            found[reason] = (exact[part.id] < low) | (exact[part.id] > high)
        if part.options:
            right = np.sum([exact[option] for option in part.quantity.parents], axis=0)
            found[f"part '{part.id}' has no right option. Check each `when`."] = right == 0
            if not part.several:
                reason = f"part '{part.id}' has more than one right option. Check each `when`."
                found[reason] = right > 1
        else:
            low, high, _ = part.quantity.limits
            outside = (exact[part.id] < low - 1e-9) | (exact[part.id] > high + 1e-9)
            found[f"part '{part.id}' has an answer outside its limits. Check them."] = outside
    return found
