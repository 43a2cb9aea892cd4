"""Standard errors, and the t and F tests of the slope."""

from enum import StrEnum

from grader.statistics.declared.sums import SPREAD
from grader.statistics.functions import TABLE_ROWS
from grader.statistics.quantity import Declaration, Limits, Way, mistake, more_ways, quantity, way

_SE = "{{ se_slope.symbol }}"
_OWN_SE = f"${_SE}" + r" = s / \sqrt{S_{xx}} = {{ s / sqrt(sxx) }}$"
_OWN_T = "$t = {{ (slope - null_slope) / se_slope }}$"
_OWN_F = "$F = MSM / MSE = {{ msm / mse }}$"
_INTERCEPT_ROW = "You read the intercept's row, (Constant). The slope has the row below it, where "
_PROBABILITY = Limits(0, 1, "A p-value is a probability, so it lies between 0 and 1.")
_OTHER_T_ROUTES = (
    "slope * sqrt(sxx) / s",
    "r * sqrt(df_error) / sqrt(1 - r^2)",
    "r / sqrt((1 - r_squared) / df_error)",
    "sign(slope) * sqrt(msm / mse)",
)
CRITICAL = Limits(0, reason="Give the critical value as a positive number.")


class Alternative(StrEnum):
    TWO_SIDED = "two-sided"
    GREATER = "greater"
    LESS = "less"


_BEYOND = {Alternative.TWO_SIDED: "abs(t)", Alternative.GREATER: "t", Alternative.LESS: "-t"}


def table_routes(area: str) -> list[str]:
    """A t quantile from software, or from a printed table that may lack the row."""
    printed = f"round(t_quantile({area}, _table_row), 3)"
    return [f"t_quantile({area}, df_error)", *[printed] * 3]  # Most people use a table.


def wrong_df_ways(**formulas: str) -> list[Way]:
    """Each formula has `{df}` for the degrees of freedom."""
    return [
        way(
            f"You used ${df} = {{{{ {df} }}}}$ degrees of freedom. Two parameters were estimated, "
            "so there are $n - 2 = {{ n - 2 }}$.",
            **{name: formula.format(df=df) for name, formula in formulas.items()},
        )
        for df in ("n - 1", "n")
    ]


def wrong_column_ways(name: str, area: str, other_tails: str) -> list[Way]:
    """The column for the other number of tails, or for the level that is most familiar."""
    explanation = (
        "You looked in the wrong column of the table. The area to the right of $t^*$ should be "
        f"${{{{ 1 - ({area}) }}}}$."
    )
    return [
        way(explanation, **{name: f"t_quantile({wrong}, df_error)"})
        for wrong in (other_tails, "0.975", "0.995")
    ]


def z_for_t_way(**formulas: str) -> Way:
    return way(
        r"You used the normal distribution. Because $\sigma$ is estimated by $s$, use $t$ with "
        "${{ n - 2 }}$ degrees of freedom.",
        **formulas,
    )


STANDARD_ERRORS: list[Declaration] = [
    quantity(
        "se_slope",
        "standard error of the slope",
        ("SE(b)", "SE(b_1)"),
        "s / sqrt(sxx)",
        "sqrt(mse / sxx)",
        "s / (sx * sqrt(n - 1))",
        limits=SPREAD,
    ),
    quantity(
        "se_intercept",
        "standard error of the intercept",
        ("SE(a)", "SE(b_0)"),
        "s * sqrt(1 / n + x_mean^2 / sxx)",
        "sqrt(mse * (1 / n + x_mean^2 / sxx))",
        "se_slope * sqrt(sum(x^2) / n)",
        "sqrt(mse * sum(x^2) / (n * sxx))",
        limits=SPREAD,
    ),
    mistake(
        "s_for_se",
        "confused s with the standard error of the slope",
        "The Standard Error in a summary table is $s$. The slope's own is among the coefficients.",
        way(f"You used $s$, the spread about the line. For the slope, {_OWN_SE}.", se_slope="s"),
        way(
            "You took the standard error of the slope for $s$. The spread about the line is "
            r"$s = \sqrt{MSE} = {{ sqrt(mse) }}$.",
            s="s / sqrt(sxx)",
        ),
    ),
    mistake(
        "se_of_a_mean",
        "used the standard error of a mean for the slope",
        r"The slope's standard error divides $s$ by $\sqrt{S_{xx}}$, not by $\sqrt{n}$.",
        way(
            rf"You used $s / \sqrt{{n}}$, which is for a mean. For a slope, {_OWN_SE}.",
            se_slope="s / sqrt(n)",
        ),
        common=True,
    ),
    mistake(
        "wrong_x_spread",
        "divided s by the wrong measure of the spread of x",
        r"The slope's standard error divides $s$ by the square root of $S_{xx}$.",
        way(f"You divided by $S_{{xx}}$ without its square root: {_OWN_SE}.", se_slope="s / sxx"),
        way(f"You divided by $s_x$. Use {_OWN_SE}.", se_slope="s / sx"),
    ),
]


def tests(alternative: Alternative, *, zero_null: bool) -> list[Declaration]:
    """The t test that a problem sets, and the F test, which is always of a zero slope."""
    two_sided = alternative is Alternative.TWO_SIDED
    beyond = _BEYOND[alternative]
    both = "2 * " if two_sided else ""
    tail, z_tail = f"{both}t_above({beyond}, {{df}})", f"{both}z_above({beyond})"
    area = "1 - significance / 2" if two_sided else "1 - significance"
    other_area = "1 - significance" if two_sided else "1 - significance / 2"
    sides = "two-sided, so both tails count" if two_sided else "one-sided, so one tail counts"
    t_routes = ["(slope - null_slope) / se_slope"]
    f_routes = ["msm / mse", "r_squared * df_error / (1 - r_squared)"]
    p_routes = [tail.format(df="df_error")]
    if zero_null:
        t_routes = ["slope / se_slope", *_OTHER_T_ROUTES]
        f_routes.insert(1, "t^2")
        p_routes += ["2 * t_above(sqrt(f), df_error)"] * two_sided
    return [
        quantity("t", "t statistic", "t", *t_routes),
        more_ways(
            "lost_sign",
            way("$t$ is negative, and you went on without its minus sign.", t="abs(t)"),
        ),
        mistake(
            "null_ignored",
            "tested against zero instead of the stated slope",
            "Subtract the slope in the null hypothesis before dividing by the standard error.",
            way(
                "You tested against zero, but the null hypothesis has a slope of "
                "${{ null_slope }}$. Subtracting it first gives " + _OWN_T + ".",
                t="slope / se_slope",
            ),
            common=True,
        ),
        quantity(
            "p_value",
            "p-value",
            "p",
            *p_routes,
            limits=_PROBABILITY,
            proportion=True,
            p_value=True,
        ),
        mistake(
            "intercept_row",
            "read the intercept's row of the output",
            "In a coefficients table, the (Constant) row is the intercept's. The slope's row is "
            "named after the explanatory variable.",
            way(f"{_INTERCEPT_ROW}{_OWN_SE}.", se_slope="s * sqrt(1 / n + x_mean^2 / sxx)"),
            way(f"{_INTERCEPT_ROW}{_OWN_T}.", t="intercept / se_intercept"),
            way(
                f"{_INTERCEPT_ROW}{_OWN_T}.",
                p_value="2 * t_above(abs(intercept / se_intercept), df_error)",
            ),
            way(
                f"{_INTERCEPT_ROW}the standard error, $t$ and $p$ all differ.",
                se_slope="s * sqrt(1 / n + x_mean^2 / sxx)",
                t="intercept / se_slope",
            ),
        ),
        mistake(
            "wrong_tails",
            "used the wrong number of tails",
            "The alternative hypothesis decides: two tails for ≠, one for < or >.",
            way(
                f"You used the wrong number of tails. This test is {sides}.",
                p_value="p_value / 2" if two_sided else "2 * t_above(abs(t), df_error)",
            ),
            way("You doubled a p-value that needed no doubling.", p_value="2 * p_value"),
            common=True,
        ),
        mistake(
            "wrong_side",
            "took the area on the wrong side of t",
            "A p-value is the area beyond the statistic, in the direction of the alternative.",
            way(
                "You found the area on the other side of $t = {{ t }}$. A p-value is the area "
                "beyond it, in the direction of the alternative.",
                p_value="1 - p_value / 2" if two_sided else "1 - p_value",
            ),
        ),
        mistake(
            "p_zero",
            "reported a p-value of zero",
            "A p-value is never exactly zero. Where software shows .000, write $p < .001$.",
            way(
                "Software shows .000 when $p$ is too small for three decimals, but $p$ is never "
                "zero. Write $p < .001$.",
                p_value="0 if p_value < 0.0005 else p_value",
            ),
            common=True,
        ),
        quantity(
            "_table_row",
            "row of a printed t table",
            "df",
            *(f"{row}(df_error)" for row in TABLE_ROWS),
            exact=True,
        ),
        quantity("t_critical", "critical value", "t^*", *table_routes(area), limits=CRITICAL),
        mistake(
            "wrong_df",
            "used the wrong degrees of freedom",
            "Inference for a line has $n - 2$ degrees of freedom, because two parameters are "
            "estimated.",
            *wrong_df_ways(df_error="{df}"),
            *wrong_df_ways(t_critical=f"t_quantile({area}, {{df}})"),
            *wrong_df_ways(p_value=tail),
            *wrong_df_ways(t_critical=f"t_quantile({area}, {{df}})", p_value=tail),
            common=True,
        ),
        mistake(
            "z_for_t",
            "used z in place of t",
            r"When $\sigma$ is estimated from the data, use $t$ with $n - 2$ degrees of freedom.",
            z_for_t_way(t_critical=f"z_quantile({area})"),
            z_for_t_way(p_value=z_tail),
            z_for_t_way(t_critical=f"z_quantile({area})", p_value=z_tail),
            common=True,
        ),
        mistake(
            "wrong_level",
            "looked up t in the wrong column",
            "For an interval or a two-sided test, each tail gets half the left-over probability. "
            "A one-sided test puts it all in one tail.",
            *wrong_column_ways("t_critical", area, other_area),
            common=True,
        ),
        quantity(
            "f",
            "F statistic",
            "F",
            *f_routes,
            limits=Limits(0, reason="F is a ratio of mean squares, so it is never negative."),
        ),
        mistake(
            "t_f_confused",
            "confused t and F",
            "For one explanatory variable, $F$ is the square of the $t$ for a zero slope.",
            way(f"You took $t^2${', which is $F$,' * zero_null} for $t$. Here {_OWN_T}.", t="t^2"),
            way(f"You took $t$ for $F$ without squaring it. Here {_OWN_F}.", f="sqrt(f)"),
            common=True,
        ),
        mistake(
            "f_ratio",
            "formed the F ratio wrongly",
            "$F$ is the model mean square over the error mean square.",
            way(
                f"You divided the sums of squares for $F$. Use the mean squares: {_OWN_F}.",
                f="ssm / sse",
            ),
            way(f"Your ratio for $F$ is upside down: {_OWN_F}.", f="mse / msm"),
        ),
        quantity(
            "f_p_value",
            "p-value of the F test",
            "p_F",
            "2 * t_above(sqrt(f), df_error)",
            limits=_PROBABILITY,
            proportion=True,
            p_value=True,
        ),
    ]


def decision(alternative: Alternative, *, by_interval: bool) -> Declaration:
    """1 where the null hypothesis is rejected. Any of the student's own results may decide it."""
    routes = ["p_value < significance", f"{_BEYOND[alternative]} > t_critical"]
    if by_interval:
        routes.append("slope_ci_low > null_slope or slope_ci_high < null_slope")
    return quantity("reject", "decision to reject", r"\text{reject}", *routes, exact=True)
