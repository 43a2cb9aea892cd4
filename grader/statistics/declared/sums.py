"""What the handout gives, and the sums of the data."""

from grader.statistics.formula import Formula
from grader.statistics.quantity import Declaration, Limits, mistake, quantity, way

SQUARES = Limits(0, reason="Squares are never negative, so neither is their sum or their mean.")
SPREAD = Limits(0, reason="A standard deviation or standard error is never negative.")


def _centred_sum(u: str, v: str) -> tuple[str | Formula, ...]:
    deviations = f"({u} - {u}_mean)^2" if u == v else f"({u} - {u}_mean) * ({v} - {v}_mean)"
    return (
        f"sum({deviations})",
        Formula(f"sum({u} * {v}) - sum({u}) * sum({v}) / n", jotted=False),
        Formula(f"sum({u} * {v}) - n * {u}_mean * {v}_mean", jotted=False),
        *([Formula(f"(n - 1) * _s{u}^2", jotted=False)] if u == v else []),
    )


def raw_sum(u: str, v: str) -> str:
    """n times a centred sum, as in the formulas that go straight from the column totals."""
    return f"(n * sum({u} * {v}) - sum({u}) * sum({v}))"


DECLARATIONS: list[Declaration] = [
    quantity("x", "explanatory variable", "x"),
    quantity("y", "response variable", "y"),
    quantity("n", "number of observations", "n"),
    quantity("predict_at", "x at which to predict", "x_0"),
    quantity("observation", "row whose residual is asked", "i"),
    quantity("x_observed", "x in that row", "x_i"),
    quantity("y_observed", "y in that row", "y_i"),
    quantity("confidence", "confidence level", "C"),
    quantity("significance", "significance level", r"\alpha"),
    quantity("null_slope", "slope under the null hypothesis", (r"\beta_{H_0}", r"\beta_{1,H_0}")),
    quantity("alpha", "intercept of the model", (r"\alpha", r"\beta_0")),
    quantity("beta", "slope of the model", (r"\beta", r"\beta_1")),
    quantity("sigma", "standard deviation of the model", r"\sigma"),
    mistake(
        "row_missed",
        "left out a row of the data",
        "Check that every row went into the calculation: software may take the first as a heading.",
    ),
    mistake(
        "row_twice",
        "entered a row of the data twice",
        "After entering the data, check that the calculator's $n$ is the number of rows.",
    ),
    mistake(
        "value_mistyped",
        "mistyped one value of the data",
        "After entering the data, read each value back against the handout.",
    ),
    mistake(
        "sorted_columns",
        "sorted the two columns separately",
        "Each $x$ belongs with the $y$ in its own row. Sort whole rows or nothing.",
        way(
            "Your answers fit the data with each column sorted on its own, which breaks up the "
            "pairs. Keep each $x$ with the $y$ in its row.",
            x="sorted(x)",
            y="sorted(y)",
        ),
    ),
    quantity("x_mean", "mean of x", r"\bar{x}", "sum(x) / n"),
    quantity("y_mean", "mean of y", r"\bar{y}", "sum(y) / n"),
    *(
        quantity(
            f"_s{u}",
            f"standard deviation of {u}, from a calculator",
            f"s_{u}",
            Formula(f"sqrt(sum(from_mean({u}, {u})^2) / (n - 1))", jotted=False),
            early_form_of=f"s{u}",
        )
        for u in "xy"
    ),
    quantity(
        "sxx",
        "sum of squares of x",
        "S_{xx}",
        *_centred_sum("x", "x"),
        stable="sum(from_mean(x, x)^2)",
        limits=SQUARES,
    ),
    quantity(
        "syy",
        "sum of squares of y",
        "S_{yy}",
        *_centred_sum("y", "y"),
        stable="sum(from_mean(y, y)^2)",
        limits=SQUARES,
    ),
    quantity(
        "sxy",
        "sum of cross-products",
        "S_{xy}",
        *_centred_sum("x", "y"),
        stable="sum(from_mean(x, x) * from_mean(y, y))",
    ),
    quantity("sx", "standard deviation of x", "s_x", "sqrt(sxx / (n - 1))", "_sx", limits=SPREAD),
    quantity("sy", "standard deviation of y", "s_y", "sqrt(syy / (n - 1))", "_sy", limits=SPREAD),
    mistake(
        "population_sd",
        "divided by n for a sample standard deviation",
        r"A sample standard deviation divides by $n - 1$. On a calculator it is $s$, not $\sigma$.",
        *(
            way(
                "You divided by $n = {{ n }}$, as for a whole population. "
                "These data are a sample, so divide by $n - 1 = {{ n - 1 }}$.",
                **{f"s{u}": f"s{u} * sqrt((n - 1) / n)" for u in variables},
            )
            for variables in ("xy", "x", "y")
        ),
        common=True,
    ),
]
