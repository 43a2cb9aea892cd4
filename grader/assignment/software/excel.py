"""The output of Regression in Excel's Analysis ToolPak."""

import numpy as np

from grader.assignment.software.program import (
    ANOVA,
    COEFFICIENTS,
    Block,
    Fit,
    Printed,
    Program,
    counts,
    rounded,
    significant,
    spelled,
)
from grader.statistics.arrays import Array
from grader.statistics.functions import FUNCTIONS
from grader.statistics.numbers import magnitude

_NUMBERS = (
    *("multiple_r", "r_squared", "adjusted_r_squared", "s", "ssm", "sse", "sst", "msm", "mse"),
    *("f", "f_p_value", "intercept", "se_intercept", "t_intercept", "p_intercept", "slope"),
    *("se_slope", "t", "p_value"),
    *(f"{term}_ci_{end}" for term in ("intercept", "slope") for end in ("low", "high")),
)


def _general(values: Array) -> Printed:
    """The General format, which fills eleven characters."""
    leading = magnitude(values)
    plain = rounded(values, np.clip(9 - leading, 0, 9))
    return spelled(np.where((leading < -4) | (leading > 10), significant(values, 6), plain), _text)


def _text(value: float) -> str:
    if value == 0 or 1e-4 <= abs(value) < 1e11:
        return f"{value:.11g}"
    digits, exponent = f"{value:.5E}".split("E")
    return f"{digits.rstrip('0').rstrip('.')}E{exponent}"


def _cells(fit: Fit) -> dict[str, Printed]:
    values = {name: fit(name) for name in _NUMBERS}
    multiplier = FUNCTIONS["t_quantile"].apply(np.array(0.975), fit("df_error"))
    for term in ("intercept", "slope"):
        margin = multiplier * fit(f"se_{term}")
        values |= {f"{term}_95_low": fit(term) - margin, f"{term}_95_high": fit(term) + margin}
    return counts(fit) | {name: _general(column) for name, column in values.items()}


def _intervals(term: str) -> list[str]:
    """Excel prints the 95% interval, and then the one that was asked for."""
    return [f"{{{term}_{level}_{end}}}" for level in ("95", "ci") for end in ("low", "high")]


_SUMMARY = Block(
    "model_summary",
    "SUMMARY OUTPUT",
    ("Regression Statistics", ""),
    (
        ("Multiple R", "{multiple_r}"),
        ("R Square", "{r_squared}"),
        ("Adjusted R Square", "{adjusted_r_squared}"),
        ("Standard Error", "{s}"),
        ("Observations", "{n}"),
    ),
)
_ANOVA = Block(
    ANOVA,
    "ANOVA",
    ("", "df", "SS", "MS", "F", "Significance F"),
    (
        ("Regression", "{df_model}", "{ssm}", "{msm}", "{f}", "{f_p_value}"),
        ("Residual", "{df_error}", "{sse}", "{mse}", "", ""),
        ("Total", "{df_total}", "{sst}", "", "", ""),
    ),
)
_COEFFICIENTS = Block(
    COEFFICIENTS,
    "",
    (
        *("", "Coefficients", "Standard Error", "t Stat", "P-value"),
        *("Lower 95%", "Upper 95%", "Lower {level}%", "Upper {level}%"),
    ),
    (
        (
            *("Intercept", "{intercept}", "{se_intercept}", "{t_intercept}", "{p_intercept}"),
            *_intervals("intercept"),
        ),
        ("{x}", "{slope}", "{se_slope}", "{t}", "{p_value}", *_intervals("slope")),
    ),
)
PROGRAM = Program("Excel", _cells, (_SUMMARY, _ANOVA, _COEFFICIENTS))
