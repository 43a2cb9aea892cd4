"""A simulated student's working: the textbook routes to each result, taken a step at a time."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import copysign, fsum, sqrt
from random import Random

from scipy.special import fdtrc, stdtr, stdtrit

from benchmarks.student_habits import Habit, Student

Formula = Callable[["Working"], float]


@dataclass(frozen=True)
class Task:
    """One student's data. `observation` counts from 1."""

    x: Sequence[float]
    y: Sequence[float]
    predict_at: float
    observation: int
    confidence: float = 0.95

    @cached_property
    def exact(self) -> Working:
        """The working with nothing rounded, which is also what software prints."""
        student = Student(Random(0), "spreadsheet")
        student.routes = dict.fromkeys(ROUTES, 0)
        return Working(self, student)


class StuckError(ValueError):
    """A route goes round in a circle, or gives a sum of squares that cannot be."""


class Working:
    """Each step is an attribute, worked out when first needed and then remembered.

    `wrong` replaces the formulas of some steps; `honest` is the same student's work without them.
    """

    def __init__(
        self,
        task: Task,
        student: Student,
        wrong: Mapping[str, Formula] | None = None,
        honest: Working | None = None,
    ) -> None:
        self.task, self.student, self.wrong, self.honest = task, student, wrong or {}, honest
        self.x, self.y, self.n, self.x0 = task.x, task.y, len(task.x), task.predict_at
        shown = honest.task if honest else task
        self.x_obs, self.y_obs = shown.x[shown.observation - 1], shown.y[shown.observation - 1]
        self.results: dict[str, float] = {}  # before rounding, in the order worked
        self.routes: dict[str, int] = {}
        self._open: list[str] = []

    def __getattr__(self, step: str) -> float:
        """A result as the student takes it into the next step."""
        if step not in ROUTES:
            raise AttributeError(step)
        value = self.result(step)
        if step in UNROUNDED or (step in RAW_SUMS and self.student.habit(step).significant):
            return value
        if step in SCRATCH and not self.student.rounds_scratch_work:
            return value
        return self.jot(COPIES.get(step, step), value)

    def jot(self, step: str, value: float) -> float:
        student = self.student
        return student.habit(step).round(value) if student.carries_written(step) else value

    def column(self, name: str, cells: Iterable[float]) -> list[float]:
        """A column of a hand-made table."""
        if not (self.student.rounds_scratch_work and self.student.carries_written(name)):
            return list(cells)
        habit = self.student.habit(name)
        return [habit.round(round(cell, 10)) for cell in cells]

    def result(self, step: str) -> float:
        if step not in self.results:
            if step in self._open:
                raise StuckError(step)
            self._open.append(step)
            try:
                wrong = self.wrong.get(step)
                self.results[step] = float(wrong(self) if wrong else self.by_the_book(step))
            finally:
                self._open.pop()
        return self.results[step]

    def by_the_book(self, step: str) -> float:
        if self.student.software and step in PRINTED:
            return self.task.exact.result(step)
        for index in self.student.route_order(step, len(ROUTES[step])):
            try:
                value = ROUTES[step][index](self)
            except ValueError, ZeroDivisionError:
                continue
            if value > 0 or step not in ("sxx", "syy", "sse", "ssm") or not index:
                self.routes[step] = index
                self.student.routes.setdefault(step, index)
                return value
        raise StuckError(step)

    def products(self, first: str, second: str) -> float:
        deviations = {
            name: self.column("deviations", [value - mean for value in getattr(self, name)])
            for name in dict.fromkeys((first, second))
            for mean in [getattr(self, f"{name}_mean")]
        }
        cells = map(float.__mul__, deviations[first], deviations[second])
        return fsum(self.column("products", cells))

    def fitted_column(self) -> list[float]:
        a, b = self.intercept, self.slope
        return self.column("fitted", [a + b * x for x in self.x])

    def residual_column(self) -> list[float]:
        pairs = zip(self.y, self.fitted_column(), strict=True)
        return self.column("residuals", [y - fitted for y, fitted in pairs])

    def squares(self, cells: Iterable[float], about: float = 0) -> float:
        return fsum(self.column("squares", [(cell - about) ** 2 for cell in cells]))

    def t_quantile(self, area: float) -> float:
        if not self.student.uses_table:
            return stdtrit(self.lookup_df, area)
        return Habit(3).round(float(stdtrit(self.student.table_row(self.lookup_df), area)))

    def two_tails(self, t: float) -> float:
        df = self.student.table_row(self.lookup_df) if self.student.brackets_p else self.lookup_df
        return 2 * stdtr(df, -abs(t))


def _square_routes(v: str) -> list[Formula]:
    total, squares, mean = f"sum_{v}", f"sum_{v}{v}", f"{v}_mean"
    return [
        lambda w: w.products(v, v),
        lambda w: getattr(w, squares) - getattr(w, total) ** 2 / w.n,
        lambda w: getattr(w, squares) - w.n * getattr(w, mean) ** 2,
        lambda w: (w.n - 1) * getattr(w, f"s{v}") ** 2,
    ]


def _sd_routes(v: str) -> list[Formula]:
    return [
        lambda w: sqrt(getattr(w, f"s{v}{v}") / (w.n - 1)),
        lambda w: sqrt(w.jot("variance", getattr(w, f"s{v}{v}") / (w.n - 1))),
        lambda w: w.task.exact.result(f"s{v}"),  # the calculator's key
    ]


def _raw(w: Working, u: str, v: str) -> float:
    return w.n * getattr(w, f"sum_{u}{v}") - getattr(w, f"sum_{u}") * getattr(w, f"sum_{v}")


# The first route of each step is its definition, so the first routes never form a circle.
ROUTES: dict[str, list[Formula]] = {
    "sum_x": [lambda w: fsum(w.x)],
    "sum_y": [lambda w: fsum(w.y)],
    "sum_xx": [lambda w: fsum(x * x for x in w.x)],
    "sum_yy": [lambda w: fsum(y * y for y in w.y)],
    "sum_xy": [lambda w: fsum(x * y for x, y in zip(w.x, w.y, strict=True))],
    "x_mean": [lambda w: w.sum_x / w.n],
    "y_mean": [lambda w: w.sum_y / w.n],
    "sxx": _square_routes("x"),
    "syy": _square_routes("y"),
    "sxy": [
        lambda w: w.products("x", "y"),
        lambda w: w.sum_xy - w.sum_x * w.sum_y / w.n,
        lambda w: w.sum_xy - w.n * w.x_mean * w.y_mean,
    ],
    "sx": _sd_routes("x"),
    "sy": _sd_routes("y"),
    "slope": [
        lambda w: w.sxy / w.sxx,
        lambda w: _raw(w, "x", "y") / _raw(w, "x", "x"),
        lambda w: w.r * w.sy / w.sx,
    ],
    "intercept": [
        lambda w: w.y_mean - w.slope * w.x_mean,
        lambda w: w.y_mean - w.jot("product", w.slope * w.x_mean),
        lambda w: (w.sum_y - w.slope * w.sum_x) / w.n,
    ],
    "prediction": [
        lambda w: w.intercept + w.slope * w.x0,
        lambda w: w.intercept + w.jot("product", w.slope * w.x0),
        lambda w: w.y_mean + w.slope * (w.x0 - w.x_mean),
    ],
    "fitted": [lambda w: w.intercept + w.slope * w.x_obs],
    "residual": [lambda w: w.y_obs - w.fitted],
    "sst": [lambda w: w.syy],
    "sse": [
        lambda w: w.squares(w.residual_column()),
        lambda w: w.syy - w.slope * w.sxy,
        lambda w: w.syy - w.sxy**2 / w.sxx,
        lambda w: w.syy - w.slope**2 * w.sxx,
        lambda w: w.sst - w.ssm,
        lambda w: (1 - w.r_squared) * w.sst,
        lambda w: w.sum_yy - w.intercept * w.sum_y - w.slope * w.sum_xy,
    ],
    "ssm": [
        lambda w: w.squares(w.fitted_column(), about=w.y_mean),
        lambda w: w.sst - w.sse,
        lambda w: w.slope * w.sxy,
        lambda w: w.slope**2 * w.sxx,
        lambda w: w.sxy**2 / w.sxx,
        lambda w: w.r_squared * w.sst,
    ],
    "df_model": [lambda w: 1],
    "df_error": [lambda w: w.n - 2],
    "df_total": [lambda w: w.n - 1],
    "divisor": [lambda w: w.df_error],
    "lookup_df": [lambda w: w.df_error],
    "msm": [lambda w: w.ssm / w.df_model],
    "mse": [lambda w: w.sse / w.divisor, lambda w: w.s**2],
    "s": [lambda w: sqrt(w.sse / w.divisor), lambda w: sqrt(w.mse)],
    "r": [
        lambda w: w.sxy / sqrt(w.sxx * w.syy),
        lambda w: w.sxy / w.jot("root", sqrt(w.sxx * w.syy)),
        lambda w: w.slope * w.sx / w.sy,
        lambda w: w.sxy / ((w.n - 1) * w.sx * w.sy),
        lambda w: _raw(w, "x", "y") / sqrt(_raw(w, "x", "x") * _raw(w, "y", "y")),
        lambda w: copysign(1, w.slope) * sqrt(w.r_squared),
    ],
    "r_squared": [
        lambda w: w.r**2,
        lambda w: w.ssm / w.sst,
        lambda w: (w.sst - w.sse) / w.sst,
        lambda w: w.sxy**2 / (w.sxx * w.syy),
    ],
    "root_sxx": [lambda w: sqrt(w.sxx)],
    "se_slope": [
        lambda w: w.s / w.root_sxx,
        lambda w: sqrt(w.mse / w.sxx),
        lambda w: w.s / (w.sx * sqrt(w.n - 1)),
    ],
    "t": [
        lambda w: w.slope / w.se_slope,
        lambda w: w.slope * w.root_sxx / w.s,
        lambda w: w.r * sqrt(w.df_error / (1 - w.r**2)),
        lambda w: w.r / sqrt((1 - w.r_squared) / w.df_error),
    ],
    "p_value": [lambda w: w.two_tails(w.t)] * 5 + [lambda w: _f_tail(w)],
    "t_critical": [lambda w: w.t_quantile((1 + w.task.confidence) / 2)],
    "multiplier": [lambda w: w.t_critical],
    "slope_margin": [lambda w: w.multiplier * w.se_slope],
    "slope_ci_low": [lambda w: w.slope - w.slope_margin],
    "slope_ci_high": [lambda w: w.slope + w.slope_margin],
    "f": [
        lambda w: w.msm / w.mse,
        lambda w: w.t**2,
        lambda w: w.r_squared * w.df_error / (1 - w.r_squared),
    ],
    "se_intercept": [
        lambda w: w.s * sqrt(1 / w.n + w.x_mean**2 / w.sxx),
        lambda w: sqrt(w.mse * w.sum_xx / (w.n * w.sxx)),
    ],
    "leverage": [lambda w: 1 / w.n + (w.x0 - w.x_mean) ** 2 / w.sxx],
    "se_mean": [lambda w: w.s * sqrt(w.leverage), lambda w: sqrt(w.mse * w.leverage)],
    "se_new": [
        lambda w: w.s * sqrt(1 + w.leverage),
        lambda w: sqrt(w.mse * (1 + w.leverage)),
        lambda w: sqrt(w.s**2 + w.se_mean**2),
    ],
    "mean_margin": [lambda w: w.multiplier * w.se_mean],
    "pi_margin": [lambda w: w.multiplier * w.se_new],
    "mean_ci_low": [lambda w: w.prediction - w.mean_margin],
    "mean_ci_high": [lambda w: w.prediction + w.mean_margin],
    "pi_low": [lambda w: w.prediction - w.pi_margin],
    "pi_high": [lambda w: w.prediction + w.pi_margin],
}


def _f_tail(w: Working) -> float:
    if w.student.brackets_p or w.f < 0:
        raise StuckError("p_value")
    return fdtrc(1, w.lookup_df, w.f)


RAW_SUMS = frozenset(step for step in ROUTES if step.startswith("sum_"))
SCRATCH = RAW_SUMS | {"fitted", "root_sxx", "leverage", "se_mean", "se_new"}
SCRATCH |= {"slope_margin", "mean_margin", "pi_margin"}
UNROUNDED = frozenset({"df_model", "df_error", "df_total", "divisor", "lookup_df", "multiplier"})
COPIES = {"sst": "syy", "msm": "ssm"}  # the same number under a second name, so rounded alike
QUANTITIES = tuple(
    step for step in ROUTES if step not in SCRATCH | {"divisor", "lookup_df", "multiplier"}
)
_BY_HAND = ("prediction", "residual", "mean_ci_low", "mean_ci_high", "pi_low", "pi_high")
PRINTED = frozenset(QUANTITIES).difference(_BY_HAND)
