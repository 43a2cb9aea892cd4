"""Searches a sheet for one value mistyped, or one row missed or entered twice."""

from collections.abc import Iterator

import numpy as np

from grader.marking.batch import Batch, Cause
from grader.marking.causes import Proposals
from grader.marking.priors import PRIORS
from grader.statistics.arrays import Array
from grader.statistics.misentries import (
    KINDS,
    MISSED,
    MISTYPED,
    TWICE,
    Misentry,
    mistypings,
    sums_after,
)
from grader.statistics.numbers import format_datum
from grader.statistics.quantity import Way
from grader.statistics.walk import Given, Walk

_SHORTLIST = 6
_ROUNDING = 0.002
"""As a share of an answer: about how far rounding moves it from the plain result."""


def misentries(batch: Batch, sheets: list[int]) -> Proposals:
    """For each sheet, the few whose plain working comes nearest to its answers."""
    n = len(batch.given["x"])
    for piece in batch.pieces(sheets, 20 * n) if batch.problem.gives.data else ():
        taken = batch.take(np.array(piece))
        kinds, values, priors, fits = zip(*_scanned(taken), strict=True)
        kind = np.repeat(np.arange(len(kinds)), list(map(len, values)))
        value, prior = np.concatenate(values), np.concatenate(priors)
        score = np.nan_to_num(np.log(prior) + np.concatenate(fits), nan=-np.inf, neginf=-np.inf)
        score[np.isnan(value)] = -np.inf
        for at, cases in enumerate(np.argsort(-score, axis=0, kind="stable")[:_SHORTLIST].T):
            for case in cases[np.isfinite(score[cases, at])].tolist():
                mistake, column = kinds[kind[case]]
                misentry = Misentry(mistake, case % n + 1, column, value.item(case, at))
                yield piece[at], _cause(taken, at, misentry, prior.item(case, at))


def _scanned(batch: Batch) -> Iterator[tuple[tuple[str, str], Array, Array, Array]]:
    """By mistake and column: the value entered, the prior and the fit, each (cases, sheets)."""
    recipe, x, y = batch.problem.recipe, batch.given["x"][:, 0], batch.given["y"][:, 0]
    y, alike = np.broadcast_to(y, x.shape), np.ones(x.shape) / len(x)
    yield (MISSED, ""), 0 * x, PRIORS.row_missed * alike, _fit(batch, sums_after(x, y, 1, x, y, 0))
    yield (TWICE, ""), 0 * x, PRIORS.row_twice * alike, _fit(batch, sums_after(x, y, 0, x, y, 1))
    for name, column, decimals in ("x", x, recipe.x_decimals), ("y", y, recipe.y_decimals):
        values, kind = mistypings(column, decimals)
        # Each kind of slip that a value allows is as likely as another.
        forms = np.array([np.isfinite(values[kind == k]).sum(axis=0) for k in range(len(KINDS))])
        prior = PRIORS.value_mistyped * alike / 2 / (forms > 0).sum(axis=0) / forms[kind]
        sums = sums_after(x, y, 1, *((values, y) if name == "x" else (x, values)), 1)
        flat = values.reshape(-1, len(batch)), prior.reshape(-1, len(batch))
        yield (MISTYPED, name), *flat, _fit(batch, sums)


def _fit(batch: Batch, sums: Given) -> Array:
    """A rough log-likelihood, with tails so heavy that a second error does not hide the first."""
    problem, answers, given = batch.problem, batch.answers, {**batch.given, **sums}
    walks = [Walk(problem.graph, given, 1, own) for own in (answers.carried(problem), {})]
    fit = np.zeros(sums["sxx"].shape)
    for at, part in enumerate(problem.parts):
        if not (part.options or part.quantity.p_value) and _is_from_sums(batch, part.id):
            value = answers.value[at]
            miss = np.fmin(*(np.abs(walk.result(part.id) - value) for walk in walks))
            scale = answers.reach[at] + _ROUNDING * np.abs(value) + 1e-300
            fit -= np.log1p(np.fmin(miss / scale, 100) ** 2) * batch.is_number[at]
    return fit


def _is_from_sums(batch: Batch, name: str) -> bool:
    return "n" in batch.problem.graph.ancestors[name]


def _cause(batch: Batch, sheet: int, misentry: Misentry, prior: float) -> Cause:
    row, column = misentry.row, misentry.column
    x, y = (format_datum(batch.given[name][row - 1, 0].take(sheet, mode="clip")) for name in "xy")
    explanation = {
        MISSED: f"You seem to have left out row {row}, where $x = {x}$ and $y = {y}$.",
        TWICE: f"You seem to have entered row {row} twice, where $x = {x}$ and $y = {y}$.",
        MISTYPED: f"You seem to have entered ${format_datum(misentry.value)}$ for the "
        f"{{{{ {column}.name }}}} in row {row}, which is ${x if column == 'x' else y}$.",
    }[misentry.mistake]
    mistake = batch.problem.graph.mistakes[misentry.mistake]
    return Cause(
        mistake, Way(explanation, {}), prior, (column,) if column else ("x", "y", "n"), misentry
    )
