"""The least-squares line, its predictions and its residuals."""

from grader.statistics.declared.sums import raw_sum
from grader.statistics.formula import Formula
from grader.statistics.quantity import Declaration, mistake, quantity, way

_A, _B = "{{ intercept.symbol }}", "{{ slope.symbol }}"
_SLOPE = rf"${_B} = S_{{xy}} / S_{{xx}}$"
_OWN_SLOPE = f"${_B}" + " = S_{xy} / S_{xx} = {{ sxy }} / {{ sxx }} = {{ sxy / sxx }}$"
_INTERCEPT = rf"${_A} = \bar{{y}} - {_B}\bar{{x}}$"
_OWN_INTERCEPT = _INTERCEPT[:-1] + " = {{ y_mean - slope * x_mean }}$"
_SWAPPED = (
    "You fitted the line that predicts {{ x.name }} from {{ y.name }}. Here {{ y.name }} is the "
    "response $y$ and {{ x.name }} is $x$, so the slope divides by the sum of squares of "
    "{{ x.name }}."
)

DECLARATIONS: list[Declaration] = [
    quantity(
        "_r",
        "correlation, from the sums",
        "r",
        "sxy / sqrt(sxx * syy)",
        "sxy / ((n - 1) * sx * sy)",
        Formula(
            f"{raw_sum('x', 'y')} / sqrt({raw_sum('x', 'x')} * {raw_sum('y', 'y')})", jotted=False
        ),
        early_form_of="r",
    ),
    quantity(
        "slope",
        "slope",
        ("b", "b_1"),
        "sxy / sxx",
        "_r * sy / sx",
        Formula(f"{raw_sum('x', 'y')} / {raw_sum('x', 'x')}", jotted=False),
    ),
    mistake(
        "swapped_variables",
        "swapped x and y",
        "The response is $y$ and the explanatory variable is $x$. Exchanging them gives a "
        "different line.",
        way(_SWAPPED, x="y", y="x", x_observed="y_observed", y_observed="x_observed"),
        way(_SWAPPED, x="y", y="x"),
        way(_SWAPPED, slope="sxy / syy", intercept="x_mean - slope * y_mean"),
        common=True,
    ),
    mistake(
        "deviations_inverted",
        "turned the ratio of standard deviations upside down",
        f"The slope is in units of $y$ per unit of $x$, so $s_y$ is on top: ${_B} = r s_y / s_x$.",
        *(
            way(
                r"Your slope is $r\,s_x / s_y$, which is the same as $S_{xy} / S_{yy}$. A slope is "
                f"in units of $y$ per unit of $x$, so divide by the spread of $x$: {_OWN_SLOPE}.",
                slope=wrong,
            )
            for wrong in ("_r * sx / sy", "sxy / syy")
        ),
        common=True,
    ),
    mistake(
        "run_over_rise",
        "turned the slope's fraction upside down",
        f"A slope is rise over run: {_SLOPE}.",
        way(f"You divided run by rise. Rise over run gives {_OWN_SLOPE}.", slope="sxx / sxy"),
        common=True,
    ),
    mistake(
        "r_for_slope",
        "gave the correlation (SPSS's Beta) as the slope",
        "The correlation is the slope with the units taken out. In SPSS, read column B, not Beta.",
        way(
            "You took the correlation, which SPSS calls Beta, for the slope. "
            f"The slope keeps the units: {_OWN_SLOPE}.",
            slope="sxy / sqrt(sxx * syy)",
        ),
    ),
    mistake(
        "uncentred_sums",
        "did not subtract the means in the sums",
        "Subtract the mean from each value before squaring or multiplying.",
        way(
            r"You used $\sum xy / \sum x^2$, which forces the line through the origin. "
            f"Subtract the means first: {_OWN_SLOPE}.",
            slope="sum(x * y) / sum(x^2)",
        ),
        way(
            r"You added up the raw squares and products. Subtract $\bar{x} = {{ x_mean }}$ and "
            r"$\bar{y} = {{ y_mean }}$ from the values first.",
            sxx="sum(x^2)",
            syy="sum(y^2)",
            sxy="sum(x * y)",
        ),
    ),
    mistake(
        "two_point_line",
        "drew the line through the two outermost points",
        f"The least-squares slope uses every point: {_SLOPE}.",
        way(
            "You used the slope between the two outermost points. "
            f"Least squares uses them all: {_OWN_SLOPE}.",
            slope="(at(y, row_of_max(x)) - at(y, row_of_min(x))) / (max(x) - min(x))",
        ),
    ),
    quantity(
        "intercept",
        "intercept",
        ("a", "b_0"),
        "y_mean - slope * x_mean",
        Formula("(sum(y) - slope * sum(x)) / n", jotted=False),
    ),
    mistake(
        "slope_intercept_exchanged",
        "exchanged the slope and the intercept",
        "The slope multiplies $x$ and the intercept stands alone. Calculators differ in which they "
        "call $a$, and SPSS labels the intercept (Constant).",
        way(
            "The slope and the intercept have changed places. The slope is the number that "
            "multiplies $x$, here ${{ sxy / sxx }}$.",
            slope="y_mean - slope * x_mean",
            intercept="sxy / sxx",
        ),
        common=True,
    ),
    mistake(
        "intercept_added",
        "added instead of subtracting for the intercept",
        f"The line passes through the two means, so {_INTERCEPT}.",
        way(
            f"You added where the formula subtracts: {_OWN_INTERCEPT}.",
            intercept="y_mean + slope * x_mean",
        ),
        common=True,
    ),
    mistake(
        "means_exchanged",
        "exchanged the two means in the intercept",
        f"The intercept is a value of $y$, so it starts from the mean of $y$: {_INTERCEPT}.",
        way(
            f"The two means have changed places. Start from the mean of $y$: {_OWN_INTERCEPT}.",
            intercept="x_mean - slope * y_mean",
        ),
    ),
    mistake(
        "lost_sign",
        "lost or added a minus sign",
        "Carry each sign along, and compare the direction of your result with the scatterplot.",
        *(
            way(
                f"The {name} is negative, and you went on without its minus sign.",
                **{id: f"abs({id})"},
            )
            for id, name in [
                ("sxy", "sum of cross-products"),
                ("slope", "slope"),
                ("intercept", "intercept"),
            ]
        ),
        common=True,
    ),
    quantity(
        "prediction",
        "predicted value",
        r"\hat{y}",
        "intercept + slope * predict_at",
        "y_mean + slope * (predict_at - x_mean)",
        stable="y_mean + slope * from_mean(predict_at, x)",
    ),
    mistake(
        "intercept_left_out",
        "left the intercept out of a prediction",
        rf"A prediction needs both terms: $\hat{{y}} = {_A} + {_B}x$.",
        way(
            "You multiplied by the slope and stopped. Adding the intercept, ${{ intercept }}$, "
            "gives ${{ intercept + slope * predict_at }}$.",
            prediction="slope * predict_at",
        ),
        common=True,
    ),
    mistake(
        "solved_for_x",
        "solved the line for x instead of predicting y",
        r"Put the given value in for $x$ and work out $\hat{y}$.",
        way(
            r"You took ${{ predict_at }}$ as a value of $y$ and solved for $x$. It is a value of "
            r"$x$, and gives $\hat{y} = {{ intercept + slope * predict_at }}$.",
            prediction="(predict_at - intercept) / slope",
        ),
    ),
    quantity(
        "fitted",
        "fitted value in that row",
        r"\hat{y}_i",
        "intercept + slope * x_observed",
        stable="y_mean + slope * from_mean(x_observed, x)",
    ),
    quantity("residual", "residual", "e_i", "y_observed - fitted"),
    mistake(
        "residual_reversed",
        "took predicted minus observed for a residual",
        "A residual is observed minus predicted, so a point above the line has a positive one.",
        way(
            "You took predicted minus observed. A residual is observed minus predicted: "
            r"$y - \hat{y} = {{ y_observed - fitted }}$.",
            residual="fitted - y_observed",
        ),
        common=True,
    ),
    mistake(
        "distance_from_mean",
        "measured from the mean instead of from the line",
        r"Residuals are distances from the line, $y - \hat{y}$, not from the mean.",
        way(
            r"You measured from the mean, $\bar{y} = {{ y_mean }}$. A residual is measured from "
            r"the line, which at this $x$ is at $\hat{y} = {{ fitted }}$.",
            residual="y_observed - y_mean",
        ),
        way(
            r"You took $\sum (y - \bar{y})^2$, the total sum of squares, for SSE. SSE measures "
            r"from the line: $\sum (y - \hat{y})^2$.",
            sse="syy",
        ),
    ),
]
