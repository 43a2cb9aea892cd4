"""What R prints for summary() and anova() of a linear model."""

import re
from collections.abc import Sequence

import numpy as np

from grader.assignment.software.program import (
    ANOVA,
    COEFFICIENTS,
    Block,
    Fit,
    Printed,
    Program,
    Texts,
    counts,
    residuals,
    rounded,
    significant,
    spelled,
)
from grader.assignment.software.r_numbers import column, p_values, without_dust
from grader.statistics.arrays import Array
from grader.statistics.numbers import magnitude

_MOST_RESIDUALS = 7
"""With more rows than this, R lists the quartiles of the residuals."""
_STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."))
_LEGEND = ["---", "Signif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1"]
_RESERVED = {"if", "else", "for", "in", "while", "repeat", "break", "next", "function", "NA"}
_INTERCEPT = ("intercept", "se_intercept", "t_intercept", "p_intercept")
_SLOPE = ("slope", "se_slope", "t", "p_value")
_MODEL = ("df_model", "ssm", "msm", "f@anova", "f_p_value@anova")
_ERROR = ("df_error", "sse", "mse")
_FIT = ("s", "df_error", "r_squared", "adjusted_r_squared", "f", "df_model", "f_p_value")


def _cells(fit: Fit) -> dict[str, Printed]:
    def of(*names: str) -> Array:
        return np.array([fit(name.partition("@")[0]) for name in names])

    estimates = ("intercept", "slope", "se_intercept", "se_slope")
    places = np.maximum(1, 3 - magnitude(of(*estimates)).min(axis=0))
    columns = {
        estimates: column(rounded(of(*estimates), places), 4),
        ("t_intercept", "t"): column(rounded(of("t_intercept", "t"), 3), 4),
        ("p_intercept", "p_value"): p_values(of("p_intercept", "p_value"), 3),
        ("s",): column(significant(of("s"), 4), 7),
        ("f_p_value",): p_values(of("f_p_value"), 4),
        ("ssm", "sse"): column(without_dust(of("ssm", "sse"), 5), 5),
        ("msm", "mse"): column(without_dust(of("msm", "mse"), 5), 5),
        ("f@anova",): column(rounded(of("f"), 4), 5),
        ("f_p_value@anova",): p_values(of("f_p_value"), 4),
    }
    cells = counts(fit) | {"residuals": _residuals(fit)}
    for names, printed in columns.items():
        cells |= zip(names, printed, strict=True)
    for name in ("r_squared", "adjusted_r_squared", "f"):
        cells[name] = spelled(significant(fit(name), 4), "{:5.4g}".format)
    for name in ("p_intercept", "p_value", "f_p_value"):
        cells[f"{name}@stars"] = spelled(fit(name), _stars)
    return cells


def _stars(p: float) -> str:
    return next((stars for level, stars in _STARS if p <= level), "")


def _residuals(fit: Fit) -> Printed:
    def texts() -> list[str]:
        values = residuals(fit)
        names = [str(row + 1) for row in range(len(values))]
        if len(values) > _MOST_RESIDUALS:
            names = ["Min", "1Q", "Median", "3Q", "Max"]
            values = without_dust(np.quantile(values, [0, 0.25, 0.5, 0.75, 1], axis=0), 5)
        columns = [each.texts() for each in column(values, 4)]
        return [_named(names, numbers) for numbers in zip(*columns, strict=True)]

    return Printed(fit("n"), texts)


def _named(names: Sequence[str], numbers: Sequence[str]) -> str:
    width = max(map(len, (*names, *numbers)))
    return "\n".join(" ".join(each.rjust(width) for each in line) for line in (names, numbers))


def _name(words: str) -> str:
    is_plain = re.fullmatch(r"[^\W\d_][\w.]*", words) and words not in _RESERVED
    return words if is_plain else f"`{words}`"


def _table(rows: Sequence[Sequence[str]], stars: Sequence[str]) -> list[str]:
    """The first row is the head. `stars` are for the others."""
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    lines = [
        " ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:]), mark]).rstrip()
        for (name, *cells), mark in zip(rows, ["", *stars], strict=True)
    ]
    return lines + _LEGEND * any(stars)


def _coefficients(cell: Texts) -> str:
    rows = [
        ["", "Estimate", "Std. Error", "t value", "Pr(>|t|)"],
        ["(Intercept)", *(cell[name] for name in _INTERCEPT)],
        [_name(cell["x"]), *(cell[name] for name in _SLOPE)],
    ]
    # Estimates and their errors are written as one column of numbers, so they share a width.
    width = max(len(text) for row in rows[1:] for text in row[1:3])
    for row in rows[1:]:
        row[1:3] = (text.rjust(width) for text in row[1:3])
    stars = [cell["p_intercept@stars"], cell["p_value@stars"]]
    return "\n".join(["Coefficients:", *_table(rows, stars)])


def _summary(cell: Texts) -> str:
    s, df, r_squared, adjusted, f, df_model, p = (cell[name] for name in _FIT)
    return (
        f"Call:\nlm(formula = {_name(cell['y'])} ~ {_name(cell['x'])})\n\n"
        f"Residuals:\n{cell['residuals']}\n\n{_coefficients(cell)}\n\n"
        f"Residual standard error: {s} on {df} degrees of freedom\n"
        f"Multiple R-squared:  {r_squared},\tAdjusted R-squared:  {adjusted}\n"
        f"F-statistic: {f} on {df_model} and {df} DF,  p-value: {p}"
    )


def _anova(cell: Texts) -> str:
    rows = [
        ["", "Df", "Sum Sq", "Mean Sq", "F value", "Pr(>F)"],
        [_name(cell["x"]), *(cell[name] for name in _MODEL)],
        ["Residuals", *(cell[name] for name in _ERROR), "", ""],
    ]
    table = _table(rows, [cell["f_p_value@stars"], ""])
    return "\n".join(["Analysis of Variance Table", "", f"Response: {cell['y']}", *table])


_TERMS = (*_INTERCEPT, *_SLOPE, "p_intercept@stars", "p_value@stars")
PROGRAM = Program(
    "R",
    _cells,
    (Block("summary", write=_summary, written=("residuals", *_TERMS, *_FIT)),),
    (
        Block(COEFFICIENTS, write=_coefficients, written=_TERMS),
        Block(ANOVA, write=_anova, written=(*_MODEL, *_ERROR, "f_p_value@stars")),
    ),
    fixed_width=True,
)
