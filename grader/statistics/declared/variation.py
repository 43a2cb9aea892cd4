"""The analysis of variance, the spread about the line, and the correlation."""

from grader.statistics.declared.sums import SPREAD, SQUARES
from grader.statistics.formula import Formula
from grader.statistics.quantity import Declaration, Limits, Way, mistake, quantity, way

_COUNT = Limits(1, reason="Degrees of freedom are a count, and here at least 1.")
_OWN_R = r"$r = S_{xy} / \sqrt{S_{xx} S_{yy}} = {{ sxy / sqrt(sxx * syy) }}$"
_OWN_R_SQUARED = "$R^2 = SSM / SST = {{ ssm / sst }}$"
_TWO_PARAMETERS = "Two parameters were estimated, so divide SSE by $n - 2$."


def _wrong_divisor(divisor: str) -> list[Way]:
    explanation = (
        f"You divided SSE by ${divisor} = {{{{ {divisor} }}}}$. "
        "Two parameters were estimated, so divide by ${{ n - 2 }}$."
    )
    s = f"sqrt(sse / ({divisor}))"
    return [way(explanation, mse=f"sse / ({divisor})", s=s), way(explanation, s=s)]


DECLARATIONS: list[Declaration] = [
    quantity("sst", "total sum of squares", "SST", "syy", limits=SQUARES),
    quantity(
        "_r_squared",
        "proportion of variation explained, from the sums",
        "R^2",
        "_r^2",
        "sxy^2 / (sxx * syy)",
        early_form_of="r_squared",
    ),
    quantity(
        "_ssm",
        "model sum of squares, found first",
        "SSM",
        "slope * sxy",
        "slope^2 * sxx",
        "sxy^2 / sxx",
        "sum((intercept + slope * x - y_mean)^2)",
        "_r_squared * sst",
        early_form_of="ssm",
    ),
    quantity(
        "sse",
        "error sum of squares",
        "SSE",
        "sum((y - (intercept + slope * x))^2)",
        "sst - slope * sxy",
        "sst - sxy^2 / sxx",
        "sst - slope^2 * sxx",
        "sst - _ssm",
        "sst * (1 - _r_squared)",
        Formula("sum(y^2) - intercept * sum(y) - slope * sum(x * y)", jotted=False),
        stable="sum((from_mean(y, y) - slope * from_mean(x, x))^2)",
        limits=SQUARES,
    ),
    mistake(
        "residuals_not_squared",
        "did not square the residuals",
        "Square each residual before adding. Unsquared, they always add up to zero.",
        *(
            way(
                "You added the residuals without squaring them, and they always cancel. "
                "Square each one first.",
                sse=wrong,
            )
            for wrong in ("sum(y - (intercept + slope * x))", "0")
        ),
        way(
            "You added the sizes of the residuals. SSE adds their squares.",
            sse="sum(abs(y - (intercept + slope * x)))",
        ),
    ),
    quantity(
        "ssm",
        "model sum of squares",
        "SSM",
        "sst - sse",
        "slope * sxy",
        "slope^2 * sxx",
        "sxy^2 / sxx",
        "sum((intercept + slope * x - y_mean)^2)",
        "_r_squared * sst",
        stable="slope * sxy",
        limits=SQUARES,
    ),
    mistake(
        "sums_exchanged",
        "exchanged the model and error sums of squares",
        "SSE is what the line leaves unexplained and SSM is what it explains. Some books write "
        "SSR for one and some for the other.",
        way(
            "You used ${{ slope * sxy }}$, the variation that the line explains, as SSE. That is "
            "SSM; SSE is what is left over.",
            sse="_ssm",
            ssm="sst - sse",
        ),
        way(
            "You took SSE, the variation left over, for SSM. SSM is $SST - SSE = {{ sst - sse }}$.",
            ssm="sse",
        ),
        common=True,
    ),
    quantity("df_model", "model degrees of freedom", "df_M", "1", limits=_COUNT, exact=True),
    quantity("df_error", "error degrees of freedom", "df_E", "n - 2", limits=_COUNT, exact=True),
    quantity("df_total", "total degrees of freedom", "df_T", "n - 1", limits=_COUNT, exact=True),
    quantity("msm", "model mean square", "MSM", "ssm / df_model", limits=SQUARES),
    quantity(
        "_s", "standard deviation, found first", "s", "sqrt(sse / df_error)", early_form_of="s"
    ),
    quantity("mse", "error mean square", "MSE", "sse / df_error", "_s^2", limits=SQUARES),
    quantity(
        "s",
        "standard deviation about the line",
        "s",
        "sqrt(mse)",
        "sqrt(sse / df_error)",
        limits=SPREAD,
    ),
    mistake(
        "n_minus_1", "divided SSE by n − 1", _TWO_PARAMETERS, *_wrong_divisor("n - 1"), common=True
    ),
    mistake("n_for_df", "divided SSE by n", _TWO_PARAMETERS, *_wrong_divisor("n"), common=True),
    mistake(
        "variance_for_sd",
        "confused the variance with the standard deviation",
        "MSE is the variance $s^2$, and $s$ is its square root.",
        way(
            "You used the variance, $s^2 = {{ mse }}$, as $s$. Take its square root: "
            "$s = {{ sqrt(mse) }}$.",
            s="s^2",
        ),
        way(
            "You took a square root for MSE, which gives $s$. MSE is the variance itself: "
            "$SSE / (n - 2) = {{ sse / df_error }}$.",
            mse="sqrt(mse)",
        ),
        common=True,
    ),
    mistake(
        "marginal_for_conditional",
        "gave the spread of y instead of the spread about the line",
        "$s_y$ is the spread of all the $y$ values about their mean; $s$ is their spread about the "
        "line.",
        way(
            "You used $s_y$, the spread about the mean. The spread about the line is "
            r"$s = \sqrt{SSE / (n - 2)} = {{ sqrt(sse / df_error) }}$.",
            s="sy",
        ),
        common=True,
    ),
    quantity(
        "r",
        "correlation",
        "r",
        "sxy / sqrt(sxx * syy)",
        "slope * sx / sy",
        "sxy / (sqrt(sxx) * sqrt(syy))",
        "sxy / ((n - 1) * sx * sy)",
        "_r",
        "sign(slope) * sqrt(ssm / sst)",
        "sign(slope) * sqrt(_r_squared)",
        "sign(slope) * sqrt(1 - s^2 * df_error / sst)",
        limits=Limits(-1, 1, "A correlation always lies between −1 and 1."),
    ),
    mistake(
        "mixed_divisors",
        "mixed the divisors n and n − 1",
        "The covariance and the variances must share one divisor, which then cancels.",
        *(
            way(
                f"Your {name} is off by the ratio of "
                "${{ n }}$ to ${{ n - 1 }}$: one sum was divided by $n$ and another by $n - 1$. "
                "Use the same divisor for both, or none.",
                **{id: f"{id} * {ratio}"},
            )
            for id, name in [("slope", "slope"), ("r", "correlation")]
            for ratio in ("(n - 1) / n", "n / (n - 1)")
        ),
    ),
    mistake(
        "r_squared_for_r",
        "gave R² for r",
        "$r$ is the square root of $R^2$, with the sign of the slope.",
        way(f"You took $R^2$ for the correlation itself. Here {_OWN_R}.", r="r^2"),
        common=True,
    ),
    mistake(
        "unsigned_r",
        "gave r without the slope's sign",
        "$r$ has the slope's sign. Excel's Multiple R, SPSS's R and a square root all drop it.",
        way(f"The line falls, so the correlation is negative: {_OWN_R}.", r="abs(r)"),
        common=True,
    ),
    mistake(
        "r_without_root",
        "left the square root out of r",
        r"The denominator of $r$ is $\sqrt{S_{xx} S_{yy}}$.",
        way(f"The square root in the denominator is missing: {_OWN_R}.", r="sxy / (sxx * syy)"),
    ),
    mistake(
        "covariance_for_r",
        "gave the covariance for r",
        "Divide the covariance by both standard deviations to get a number between −1 and 1.",
        way(
            f"You took the covariance, which has units, for $r$. The correlation is {_OWN_R}.",
            r="sxy / (n - 1)",
        ),
    ),
    quantity(
        "r_squared",
        "proportion of variation explained",
        "R^2",
        "ssm / sst",
        "r^2",
        "1 - sse / sst",
        "sxy^2 / (sxx * syy)",
        Formula("1 - s^2 * df_error / sst", jotted=False),
        limits=Limits(0, 1, "R² is a share of the variation, so it lies between 0 and 1."),
        proportion=True,
    ),
    mistake(
        "r_for_r_squared",
        "gave r for R²",
        "$R^2$ is the square of the correlation.",
        *(
            way("You took $r$ for $R^2$. Square it: $R^2 = {{ r^2 }}$.", r_squared=wrong)
            for wrong in ("sqrt(r_squared)", "sign(sxy) * sqrt(r_squared)")
        ),
        common=True,
    ),
    mistake(
        "adjusted_r_squared",
        "read Adjusted R Square",
        "Software prints R Square and Adjusted R Square side by side. Use R Square.",
        way(
            f"You used Adjusted R Square. The unadjusted value is {_OWN_R_SQUARED}.",
            r_squared="1 - (1 - r_squared) * (n - 1) / (n - 2)",
        ),
        way(
            f"You used the square root of Adjusted R Square. The correlation is {_OWN_R}.",
            r="sign(r) * sqrt(1 - (1 - r^2) * (n - 1) / (n - 2))",
        ),
    ),
    mistake(
        "unexplained_share",
        "gave the unexplained share for R²",
        "$R^2$ is the share that the line explains, $SSM / SST$. $SSE / SST$ is the rest.",
        way(
            f"You used the share that the line leaves unexplained. It explains {_OWN_R_SQUARED}.",
            r_squared="1 - r_squared",
        ),
        common=True,
    ),
    mistake(
        "percent_for_proportion",
        "gave a percentage without its sign",
        "Give a proportion between 0 and 1, or add the % sign.",
        way(
            "You used a percentage without its sign. Write ${{ ssm / sst }}$, or add %.",
            r_squared="100 * r_squared",
        ),
    ),
]
