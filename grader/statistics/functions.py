"""The functions that a formula may call."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from grader.statistics import residuals
from grader.statistics.arrays import Array
from grader.statistics.numbers import magnitude, power_of_ten

_ROWS_BEYOND_30 = {
    "long": (40, 50, 60, 80, 100, 1000),
    "short": (40, 60, 120),
    "fine": (35, 40, 45, 50, 60, 70, 80, 90, 100, 120),
}
"""Printed t tables differ in these."""
_FEW = 32


class Function(NamedTuple):
    apply: Callable[..., Any]
    arguments: int
    tex: str
    """With `#1`, `#2` for the arguments."""
    of_column: bool = False
    """Whether it turns a column of data into one number."""
    columns: tuple[int, ...] = ()
    """The positions of the arguments that must be columns."""


def _once_each(slow: Callable[[Array, Array], Any], values: Array, df: Array) -> Any:
    """`slow(df, values)`. Paths and trials ask for the same value many times over."""
    if np.size(values) <= _FEW and np.size(df) <= _FEW:
        return slow(df, values)
    distinct, position = np.unique(values, return_inverse=True)
    shape = np.broadcast_shapes(np.shape(values), np.shape(df))
    position = np.broadcast_to(position.reshape(np.shape(values)), shape)
    values, df = np.broadcast_to(values, shape), np.broadcast_to(df, shape)
    usual_df = np.empty(len(distinct))
    usual_df[position] = df
    results, is_other = slow(usual_df, distinct)[position], usual_df[position] != df
    results[is_other] = slow(df[is_other], values[is_other])
    return results


def _table_rows() -> Iterator[tuple[str, Callable[[Array], Any]]]:
    """Each way of choosing a printed table's row for some degrees of freedom."""
    for name, beyond in _ROWS_BEYOND_30.items():
        rows = np.array([*range(1, 31), *beyond, 1e9])
        # Critical values are nearly linear in 1/df, which is how a reader judges nearness.
        midpoints = 2 / (1 / rows[:-1] + 1 / rows[1:])
        for choice, steps in (("lower", rows[1:]), ("nearest", midpoints)):
            yield f"{choice}_row_of_{name}_table", partial(_row, rows, steps)


def _row(rows: Array, steps: Array, df: Array) -> Any:
    return rows[np.searchsorted(steps, df, side="right")]


def _from_mean(values: Array, column: Array) -> Any:
    # Shifting first keeps every digit when the data lie far from zero.
    return (values - column[0]) - (column - column[0]).mean(axis=0)


def _at(column: Array, row: Array) -> Any:
    numbers = np.arange(1, len(column) + 1).reshape(-1, 1, 1)
    return np.where(numbers == row, column, 0.0).sum(axis=0)


def _without(column: Array, row: Array) -> Any:
    """The column with one row put at the mean of the others, where it adds to no centred sum."""
    numbers = np.arange(1, len(column) + 1).reshape(-1, 1, 1)
    others = (column.sum(axis=0) - _at(column, row)) / (len(column) - 1)
    return np.where(numbers == row, others, column)


def _round(values: Array, decimals: Array | float) -> Any:
    # Whole powers of ten are exact, so the result is the very float that its printed form gives.
    scale = power_of_ten(np.abs(np.atleast_1d(decimals)))
    up, down = np.rint(values * scale) / scale, np.rint(values / scale) * scale
    return np.where(np.asarray(decimals) >= 0, up, down) + 0.0


def _as_spss(values: Array) -> Any:
    """Three decimals, or more where that would leave fewer than two significant figures."""
    return _round(values, np.clip(1 - magnitude(values), 3, 12))


def _summary(apply: Callable[..., Any], tex: str, arguments: int = 1) -> Function:
    return Function(apply, arguments, tex, of_column=True, columns=tuple(range(arguments)))


TABLE_ROWS = dict(_table_rows())
FUNCTIONS = {
    "sqrt": Function(np.sqrt, 1, r"\sqrt{#1}"),
    "abs": Function(np.abs, 1, r"\left|#1\right|"),
    "sign": Function(np.sign, 1, r"\operatorname{sign}(#1)"),
    "ln": Function(np.log, 1, r"\ln(#1)"),
    "exp": Function(np.exp, 1, r"e^{#1}"),
    "round": Function(_round, 2, "#1"),
    "figures": Function(lambda values, k: _round(values, k - 1 - magnitude(values)), 2, "#1"),
    "spss": Function(_as_spss, 1, "#1"),
    "spss_p": Function(lambda p: np.where(p < 0.001, p, _round(p, 3)), 1, "#1"),
    "signed": Function(np.positive, 1, "#1"),
    "sum": _summary(lambda column: column.sum(axis=0), r"\sum #1"),
    "mean": _summary(lambda column: column.mean(axis=0), r"\operatorname{mean}(#1)"),
    "min": _summary(lambda column: column.min(axis=0), r"\min(#1)"),
    "max": _summary(lambda column: column.max(axis=0), r"\max(#1)"),
    "row_of_min": _summary(lambda column: column.argmin(axis=0) + 1.0, r"\arg\min(#1)"),
    "row_of_max": _summary(lambda column: column.argmax(axis=0) + 1.0, r"\arg\max(#1)"),
    "at": Function(_at, 2, r"{#1}_{#2}", of_column=True, columns=(0,)),
    "without": Function(_without, 2, r"{#1}_{(#2)}", columns=(0,)),
    "sorted": Function(
        lambda column: np.sort(column, axis=0), 1, r"\operatorname{sorted}(#1)", columns=(0,)
    ),
    "from_mean": Function(_from_mean, 2, r"(#1 - \bar{#2})", columns=(1,)),
    "residuals": Function(residuals.residuals, 2, r"(#2 - \hat{#2})", columns=(0, 1)),
    "normal_scores": Function(residuals.normal_scores, 1, "z(#1)", columns=(0,)),
    "residual_pattern": _summary(residuals.residual_pattern, r"\text{pattern}", 2),
    "normal_pattern": _summary(residuals.normal_pattern, r"\text{pattern}", 2),
    "t_above": Function(lambda t, df: _once_each(special.stdtr, -t, df), 2, r"P(T_{#2} > #1)"),
    "t_quantile": Function(partial(_once_each, special.stdtrit), 2, r"t_{#1;\,#2}"),
    "z_above": Function(lambda z: special.ndtr(-z), 1, r"P(Z > #1)"),
    "z_quantile": Function(special.ndtri, 1, r"z_{#1}"),
    **{name: Function(row, 1, "#1") for name, row in TABLE_ROWS.items()},
}
