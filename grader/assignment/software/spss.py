"""The tables of SPSS's linear regression."""

from grader.assignment.exhibits import as_spss, as_spss_p
from grader.assignment.software.program import (
    ANOVA,
    COEFFICIENTS,
    Block,
    Fit,
    Printed,
    Program,
    counts,
    spelled,
)
from grader.statistics.functions import FUNCTIONS

_NUMBERS = (
    *("multiple_r", "r_squared", "adjusted_r_squared", "s", "ssm", "sse", "sst", "msm", "mse"),
    *("f", "intercept", "se_intercept", "t_intercept", "slope", "se_slope", "r", "t"),
)


def _cells(fit: Fit) -> dict[str, Printed]:
    number, p = FUNCTIONS["spss"].apply, FUNCTIONS["spss_p"].apply
    return (
        counts(fit)
        | {name: spelled(number(fit(name)), as_spss) for name in _NUMBERS}
        | {n: spelled(p(fit(n)), as_spss_p) for n in ("p_intercept", "p_value", "f_p_value")}
    )


_SUMMARY = Block(
    "model_summary",
    "Model Summary",
    ("Model", "R", "R Square", "Adjusted R Square", "Std. Error of the Estimate"),
    (("1", "{multiple_r}", "{r_squared}", "{adjusted_r_squared}", "{s}"),),
    "Predictors: (Constant), {x}",
)
_ANOVA = Block(
    ANOVA,
    "ANOVA",
    ("Model", "Sum of Squares", "df", "Mean Square", "F", "Sig."),
    (
        ("Regression", "{ssm}", "{df_model}", "{msm}", "{f}", "{f_p_value}"),
        ("Residual", "{sse}", "{df_error}", "{mse}", "", ""),
        ("Total", "{sst}", "{df_total}", "", "", ""),
    ),
    "Dependent Variable: {y}. Predictors: (Constant), {x}",
)
_COEFFICIENTS = Block(
    COEFFICIENTS,
    "Coefficients",
    ("Model", "Unstandardized B", "Std. Error", "Standardized Beta", "t", "Sig."),
    (
        ("(Constant)", "{intercept}", "{se_intercept}", "", "{t_intercept}", "{p_intercept}"),
        ("{x}", "{slope}", "{se_slope}", "{r}", "{t}", "{p_value}"),
    ),
    "Dependent Variable: {y}",
)
PROGRAM = Program("SPSS", _cells, (_SUMMARY, _ANOVA, _COEFFICIENTS))
