"""What work that starts from given figures needs, beyond the work that starts from rows."""

from grader.statistics.declared.inference import Alternative
from grader.statistics.declared.sums import SQUARES
from grader.statistics.quantity import Limits, Mistake, Quantity, more_ways, quantity, way

_PROBABILITY = Limits(0, 1, "A p-value is a probability, so it lies between 0 and 1.")
_SHARE = Limits(high=1, reason="R² is never above 1, adjusted or not.")

TOTALS = {
    **{"sum(x)": "sum_x", "sum(y)": "sum_y", "sum(x * y)": "sum_xy"},
    **{f"sum({u}{squared})": f"sum_{u}2" for u in "xy" for squared in ("^2", f" * {u}")},
    **{f"{end}({u})": f"{u}_{end}" for u in "xy" for end in ("min", "max")},
}
"""What formulas take from the rows, with the figure that can stand for it."""

QUANTITIES: list[Quantity] = [
    *(quantity(f"sum_{u}", f"sum of {u}", rf"\sum {u}", f"sum({u})") for u in "xy"),
    *(quantity(f"sum_{u}2", f"sum of {u}²", rf"\sum {u}^2", f"sum({u}^2)") for u in "xy"),
    quantity("sum_xy", "sum of xy", r"\sum xy", "sum(x * y)"),
    *(
        quantity(f"{u}_{end}", f"{word} {u}", rf"{u}_{{\text{{{end}}}}}", f"{end}({u})")
        for u in "xy"
        for end, word in (("min", "smallest"), ("max", "largest"))
    ),
    *(
        quantity(
            f"{u}_variance",
            f"variance of {u}",
            f"s_{u}^2",
            f"s{u}{u} / (n - 1)",
            f"s{u}^2",
            limits=SQUARES,
        )
        for u in "xy"
    ),
    quantity("covariance", "covariance", "s_{xy}", "sxy / (n - 1)", "r * sx * sy"),
    quantity("multiple_r", "size of the correlation", "R", "abs(r)", "sqrt(r_squared)"),
    quantity(
        "adjusted_r_squared",
        "adjusted R²",
        r"R^2_{\text{adj}}",
        "1 - (1 - r_squared) * df_total / df_error",
        "1 - mse * df_total / sst",
        limits=_SHARE,
        proportion=True,
    ),
    quantity(
        "t_intercept",
        "t statistic for the intercept",
        ("t_a", "t_{b_0}"),
        "intercept / se_intercept",
    ),
    quantity(
        "p_intercept",
        "p-value for the intercept",
        ("p_a", "p_{b_0}"),
        "2 * t_above(abs(t_intercept), df_error)",
        limits=_PROBABILITY,
        proportion=True,
        p_value=True,
    ),
]
T_ZERO = quantity("t_zero", "t statistic for a zero slope", "t_0", "slope / se_slope")
"""What software prints, where the problem tests another slope."""


SHAKY = {"sse / (1 - r_squared)", "(y_mean - intercept) / x_mean"}
"""These magnify the rounding of their terms, so they give the key only as a last resort."""


def rearranged(alternative: Alternative, *, zero_null: bool) -> dict[str, list[str]]:
    """The textbook formulas solved for their other terms, the most direct first."""
    t = "t" if zero_null else T_ZERO.id
    routes = {
        "sse": ["sst - ssm", "mse * df_error", "(1 - r_squared) * sst"],
        "sst": ["ssm + sse", "sse / (1 - r_squared)", "ssm / r_squared"],
        "ssm": ["msm * df_model", "r_squared * sst"],
        "mse": ["s^2", "msm / f"],
        "msm": ["f * mse"],
        "s": ["se_slope * sqrt(sxx)"],
        "sx": ["sqrt(x_variance)", "r * sy / slope"],
        "sy": ["sqrt(y_variance)", "slope * sx / r"],
        "slope": [
            *("r * sy / sx", "r * (sy / sx)", "covariance / x_variance", f"{t} * se_slope"),
            *("(y_mean - intercept) / x_mean", "(slope_ci_low + slope_ci_high) / 2"),
        ],
        "intercept": ["t_intercept * se_intercept"],
        "se_slope": [f"slope / {t}", "abs(slope) / sqrt(f)"],
        "se_intercept": ["intercept / t_intercept"],
        "r": [
            *("sign(slope) * sqrt(r_squared)", "sign(slope) * multiple_r"),
            *("covariance / (sx * sy)", f"{t} / sqrt({t}^2 + df_error)"),
        ],
        "r_squared": ["multiple_r^2", "f / (f + df_error)"],
        t: ["sign(slope) * sqrt(f)"],
        "f": [f"{t}^2"],
        "f_p_value": [f"2 * t_above(abs({t}), df_error)"],
        "sxx": [
            *("(n - 1) * sx^2", "(n - 1) * x_variance", "(s / se_slope)^2", "ssm / slope^2"),
            "sxy / slope",
        ],
        "syy": ["(n - 1) * sy^2", "(n - 1) * y_variance", "sst"],
        "sxy": [
            *("(n - 1) * covariance", "(n - 1) * r * sx * sy", "slope * sxx"),
            "r * sqrt(sxx * syy)",
        ],
        "y_mean": ["intercept + slope * x_mean"],
        "x_mean": ["(y_mean - intercept) / slope"],
    }
    if zero_null:
        side = ">" if alternative is Alternative.GREATER else "<"
        halved = f"f_p_value / 2 if slope {side} 0 else 1 - f_p_value / 2"
        routes["p_value"] = ["f_p_value" if alternative is Alternative.TWO_SIDED else halved]
    return routes


_INTERCEPT_ROW = "You read the intercept's row. The slope's row is named after {{ x.name }}."

MISREADINGS: list[Mistake] = [
    more_ways(
        "slope_intercept_exchanged",
        *(
            way(
                "The slope and the intercept have changed places. The slope is the number that "
                "multiplies {{ x.name }}, and the intercept stands alone.",
                **wrong,
            )
            for wrong in (
                {"slope": "intercept", "intercept": "slope"},
                {"slope": "intercept"},
                {"intercept": "slope"},
            )
        ),
    ),
    more_ways(
        "lost_sign",
        *(
            way(f"{name} is negative, and you went on without its minus sign.", **{q: f"abs({q})"})
            for q, name in (("slope", "The slope"), ("intercept", "The intercept"), ("t", "$t$"))
        ),
    ),
    more_ways(
        "r_for_slope",
        way("You took the correlation for the slope, which keeps the units.", slope="r"),
    ),
    more_ways(
        "intercept_row",
        way(_INTERCEPT_ROW, se_slope="se_intercept"),
        way(_INTERCEPT_ROW, t="t_intercept"),
        way(_INTERCEPT_ROW, p_value="p_intercept"),
        way(_INTERCEPT_ROW, se_slope="se_intercept", t="t_intercept", p_value="p_intercept"),
    ),
    more_ways(
        "s_for_se",
        way("You took $s$, the spread about the line, for the slope's own error.", se_slope="s"),
        way("You took the standard error of the slope for $s$.", s="se_slope"),
    ),
    more_ways(
        "variance_for_sd",
        way("You took the error mean square for $s$, which is its square root.", s="mse"),
        *(
            way(
                f"You used the variance of ${u}$ as $s_{u}$. Take its square root first.",
                **{f"s{u}": f"{u}_variance"},
            )
            for u in "xy"
        ),
        way(
            "You used the variances as standard deviations. Take their square roots first.",
            sx="x_variance",
            sy="y_variance",
        ),
    ),
    more_ways("unsigned_r", way("The line falls, so the correlation is negative.", r="abs(r)")),
    more_ways(
        "r_squared_for_r",
        way("You took $R^2$ for the correlation, which is its square root.", r="r_squared"),
    ),
    more_ways(
        "r_for_r_squared",
        way("You took $r$ for $R^2$, which is its square.", r_squared="sqrt(r_squared)"),
    ),
    more_ways(
        "adjusted_r_squared",
        way("You read the adjusted $R^2$. Use the plain one.", r_squared="adjusted_r_squared"),
    ),
    more_ways("t_f_confused", way("You read $F$ where $t$ was wanted.", t="f")),
    more_ways(
        "wrong_tails",
        way(
            "The p-value that is given is two-sided, and this test is one-sided.",
            p_value="f_p_value",
        ),
    ),
]
"""Each applies where the figures that it names, other than the one it replaces, are given."""
