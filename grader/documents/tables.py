"""The tables of a hand calculation, and of critical values."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from grader.assignment.model import Assignment, Problem
from grader.documents.figures import fixed
from grader.documents.skeleton import hole

LONGEST_WORKED_TABLE = 20
_DX, _DY = "from_mean(x, x)", "from_mean(y, y)"
_RESIDUAL = f"{_DY} - slope * {_DX}"


class Table(NamedTuple):
    head: list[str]
    """Prose, without the corner."""
    rows: list[list[str]]


class _Column(NamedTuple):
    tex: str
    formula: str
    decimals: int


def hand_tables(problem: Problem, n: int, steps: Sequence[str]) -> dict[str, Table]:
    """Skeletons of the deviations and the residuals, by the step that first needs each."""
    if n > LONGEST_WORKED_TABLE or not problem.gives.data:
        return {}
    x, y = problem.recipe.x_decimals, problem.recipe.y_decimals
    products = {
        "sxx": _Column(r"(x - \bar{x})^2", f"{_DX}^2", 2 * x + 2),
        "syy": _Column(r"(y - \bar{y})^2", f"{_DY}^2", 2 * y + 2),
        "sxy": _Column(r"(x - \bar{x})(y - \bar{y})", f"{_DX} * {_DY}", x + y + 2),
    }
    tables = {}
    if sums := [name for name in steps if name in products]:
        tables[sums[0]] = [
            _Column(r"x - \bar{x}", _DX, x + 2),
            _Column(r"y - \bar{y}", _DY, y + 2),
            *(products[name] for name in sums),
        ]
    if "sse" in steps:
        tables["sse"] = [
            _Column(r"\hat{y}", f"y - ({_RESIDUAL})", y + 2),
            _Column(r"y - \hat{y}", _RESIDUAL, y + 2),
            _Column(r"(y - \hat{y})^2", f"({_RESIDUAL})^2", 2 * y + 2),
        ]
    data = [_Column("x", "x", x), _Column("y", "y", y)]
    return {name: _table(n, data + columns) for name, columns in tables.items()}


def _table(n: int, columns: list[_Column]) -> Table:
    names = ["data x", "data y", *(f"fixed {c.decimals} {c.formula}" for c in columns[2:])]
    rows = [[str(row + 1), *(hole("row", row, name) for name in names)] for row in range(n)]
    sums = ["Sum", *(hole("fixed", c.decimals, f"sum({c.formula})") for c in columns)]
    return Table([f"${column.tex}$" for column in columns], [*rows, sums])


def t_table(assignment: Assignment) -> Table:
    """The usual rows and columns, and any others that the problems need."""
    areas = {0.1, 0.05, 0.025, 0.01, 0.005, 0.001}
    degrees = {*range(1, 31), 40, 50, 60, 80, 100, 1000, np.inf}
    for problem in assignment.problems:
        tails = 2 if problem.settings.alternative == "two-sided" else 1
        needed = (problem.significance / tails, (1 - problem.settings.confidence) / 2)
        areas.update(round(area, 10) for area in needed)
        degrees.add(problem.recipe.n - 2)
    columns = np.array(sorted(areas, reverse=True))
    rows = [
        [f"{df:g}".replace("inf", "∞"), *fixed(special.stdtrit(min(df, 1e12), 1 - columns), 3)]
        for df in sorted(degrees)
    ]
    return Table([f"{area:g}" for area in columns], rows)
