"""The output of Minitab's Fit Regression Model."""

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
    spelled,
    to_places,
)
from grader.statistics.arrays import Array
from grader.statistics.numbers import magnitude

_ZERO_P = 0.0005


def _places(values: Array, figures: int) -> Array:
    return np.maximum(figures - 1 - magnitude(values), 0)


def _percentage(share: Array) -> Printed:
    return spelled(rounded(share, 4), lambda value: f"{100 * value:.2f}%")


def _predicted_r_squared(fit: Fit) -> Array:
    leverage = 1 / fit("n") + (fit("x") - fit("x_mean")) ** 2 / fit("sxx")
    press = ((residuals(fit) / (1 - leverage)) ** 2).sum(axis=0)
    share: Array = np.fmax(1 - press / fit("sst"), 0)
    return share


def _cells(fit: Fit) -> dict[str, Printed]:
    cells = counts(fit) | {
        "s": to_places(fit("s"), _places(fit("s"), 6)),
        "r_squared": _percentage(fit("r_squared")),
        "adjusted_r_squared": _percentage(np.maximum(fit("adjusted_r_squared"), 0)),
        "predicted_r_squared": _percentage(_predicted_r_squared(fit)),
    }
    cells |= {name: to_places(fit(name), 2) for name in ("t_intercept", "t", "f")}
    for name in ("p_intercept", "p_value", "f_p_value"):
        p = fit(name)
        cells[name] = spelled(np.where(p < _ZERO_P, p, rounded(p, 3)), "{:.3f}".format)
    for term in ("intercept", "slope"):
        places = _places(fit(f"se_{term}"), 3)
        cells |= {name: to_places(fit(name), places) for name in (term, f"se_{term}")}
    for column in (("ssm", "sse", "sst"), ("msm", "mse")):
        values = np.array([fit(name) for name in column])
        places = np.minimum(_places(values.min(axis=0), 4), _places(values.max(axis=0), 7))
        cells |= {name: to_places(fit(name), places) for name in column}
    return cells


def _equation(cell: Texts) -> str:
    sign = "-" if cell["slope"].startswith("-") else "+"
    return f"{cell['y']} = {cell['intercept']} {sign} {cell['slope'].lstrip('-')} {cell['x']}"


_MODEL = ("{df_model}", "{ssm}", "{msm}", "{f}", "{f_p_value}")
_BLOCKS = (
    Block("equation", "Regression Equation", write=_equation, written=("intercept", "slope")),
    Block(
        COEFFICIENTS,
        "Coefficients",
        ("Term", "Coef", "SE Coef", "T-Value", "P-Value", "VIF"),
        (
            ("Constant", "{intercept}", "{se_intercept}", "{t_intercept}", "{p_intercept}", ""),
            ("{x}", "{slope}", "{se_slope}", "{t}", "{p_value}", "1.00"),
        ),
    ),
    Block(
        "model_summary",
        "Model Summary",
        ("S", "R-sq", "R-sq(adj)", "R-sq(pred)"),
        (("{s}", "{r_squared}", "{adjusted_r_squared}", "{predicted_r_squared}"),),
    ),
    Block(
        ANOVA,
        "Analysis of Variance",
        ("Source", "DF", "Adj SS", "Adj MS", "F-Value", "P-Value"),
        (
            ("Regression", *_MODEL),
            ("\xa0\xa0{x}", *_MODEL),
            ("Error", "{df_error}", "{sse}", "{mse}", "", ""),
            ("Total", "{df_total}", "{sst}", "", "", ""),
        ),
    ),
)
PROGRAM = Program("Minitab", _cells, _BLOCKS, zero_p_below=_ZERO_P)
