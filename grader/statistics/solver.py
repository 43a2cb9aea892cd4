"""The reference solver."""

import numpy as np
from numpy.typing import ArrayLike

from grader.errors import GraderError
from grader.statistics.arrays import Array, as_column, as_number
from grader.statistics.standard import standard_graph
from grader.statistics.walk import Walk


def given_data(
    x: Array, y: Array, predict_at: Array, observation: ArrayLike, **settings: ArrayLike
) -> dict[str, Array]:
    """The graph's givens, from x and y as (students, n) and predict_at as (students, values)."""
    row = np.arange(len(x)), np.asarray(observation, dtype=np.intp) - 1
    numbers = {
        "n": x.shape[1],
        "observation": observation,
        "x_observed": x[row],
        "y_observed": y[row],
        **{
            f"predict_at_{i}" if i > 1 else "predict_at": at for i, at in enumerate(predict_at.T, 1)
        },
        **settings,
    }
    return {"x": as_column(x), "y": as_column(y)} | {
        name: as_number(value) for name, value in numbers.items()
    }


def solve(
    x: ArrayLike,
    y: ArrayLike,
    *,
    at: ArrayLike | None = None,
    observation: int = 1,
    confidence: float = 0.95,
) -> dict[str, Array]:
    """Every quantity by id, for one data set (n,) or a batch of them (students, n).

    Predictions and their intervals are at `at`, or else at the mean of x. `residual` is that of
    row `observation`, from 1. Each value has the shape of the data without its last axis.
    """
    xs, ys = _checked_data(x, y)
    batch, n = xs.shape[:-1], xs.shape[-1]
    xs, ys = xs.reshape(-1, n), ys.reshape(-1, n)
    if not 1 <= observation <= n:
        raise GraderError(f"There is no row {observation}. Choose one from 1 to {n}.")
    if not 0 < confidence < 1:
        raise GraderError(f"Give the confidence as a proportion such as 0.95, not {confidence}.")
    predict_at = xs.mean(axis=1) if at is None else np.asarray(at, dtype=float)
    if predict_at.size not in (1, len(xs)) or not np.isfinite(predict_at).all():
        raise GraderError("Give one finite x to predict at, or one for each data set.")
    given = given_data(
        xs,
        ys,
        predict_at.reshape(-1, 1),
        observation,
        confidence=confidence,
        significance=1 - confidence,
        null_slope=0,
    )
    key = Walk(standard_graph(), given)
    names = key.graph.steps(key.graph.quantities)
    return {name: key[name].reshape(batch) for name in ["n", "predict_at", *names]}


def _checked_data(x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    try:
        xs, ys = np.array(x, dtype=float, ndmin=1), np.array(y, dtype=float, ndmin=1)
        if xs.shape[-1] != ys.shape[-1]:
            raise GraderError(f"There are {xs.shape[-1]} values of x and {ys.shape[-1]} of y.")
        xs, ys = np.broadcast_arrays(xs, ys)
    except ValueError, TypeError:
        raise GraderError("Give x and y as numbers, with the same rows for each.") from None
    if (n := xs.shape[-1]) < 3:
        raise GraderError(f"A line and its error need at least three rows, and there are {n}.")
    if not (np.isfinite(xs).all() and np.isfinite(ys).all()):
        raise GraderError("The data have missing or infinite values. Leave those rows out.")
    if (np.ptp(xs, axis=-1) == 0).any():
        raise GraderError("Every x is the same, so there is no slope to estimate.")
    return xs, ys
