"""Everything that decides a problem's data, and nothing that does not."""

import hashlib
import math
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from grader.assignment.schema import SettingError
from grader.assignment.settings import MOST_ROWS, Model, Pattern, ProblemSettings
from grader.statistics.arrays import Array

type Ends = tuple[float, float]
FEWEST_ROWS = {
    Pattern.NONE: 8,
    Pattern.NO_RELATIONSHIP: 8,
    Pattern.INFLUENTIAL: 10,
    Pattern.LEVERAGE: 10,
    Pattern.CURVATURE: 12,
    # No residual can pass √(n − 2) standard deviations, so the ±3 rule needs this many.
    Pattern.OUTLIER: 20,
    Pattern.FAN: 24,
}
"""For each pattern to show beyond doubt."""


@dataclass(frozen=True, eq=False)
class Recipe:
    seed: str
    n: int
    x_decimals: int
    y_decimals: int
    predict_at: tuple[float, ...]
    observation: int | None
    table: Array | None = None
    """Real data, (2, rows). Without it, the data are simulated from the fields below."""
    model: tuple[Ends, Ends, Ends] | None = None
    """The ranges of α, β and σ."""
    x_range: Ends | None = None
    x_values: tuple[float, ...] | None = None
    x_limits: Ends | None = None
    y_limits: Ends | None = None
    plant: tuple[Pattern, ...] = ()

    @property
    def same_for_all(self) -> bool:
        return self.table is not None and self.table.shape[1] == self.n

    def record(self) -> dict[str, Any]:
        """As plain data, to be stored with issued variants. Unset fields are left out."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        if self.table is not None:
            values["table"] = hashlib.sha256(self.table.astype("<f8").tobytes()).hexdigest()
        return {
            name: np.asarray(value).tolist()
            for name, value in values.items()
            if value not in (None, ())
        }


def recipe_for(settings: ProblemSettings, seed: str, table: Array | None) -> Recipe:
    recipe = _simulated(settings, seed) if table is None else _sampled(settings, seed, table)
    if recipe.observation and recipe.observation > recipe.n:
        raise SettingError(
            ("observation",),
            f"There is no row {recipe.observation}. Choose one from 1 to {recipe.n}.",
        )
    for pattern in settings.plant:
        _check_pattern(pattern, recipe)
    return recipe


def _check_pattern(pattern: Pattern, recipe: Recipe) -> None:
    if recipe.table is not None:
        raise SettingError(("plant",), "Nothing can be planted in real data. Use a model.")
    if recipe.n < FEWEST_ROWS[pattern]:
        raise SettingError(
            ("plant",),
            f"'{pattern}' needs at least {FEWEST_ROWS[pattern]} rows to show clearly, and there "
            f"are {recipe.n}. Raise n.",
        )
    if recipe.x_values and pattern in (Pattern.INFLUENTIAL, Pattern.LEVERAGE):
        raise SettingError(("plant",), "A far point needs its own x. Give x a range.")


def _sampled(settings: ProblemSettings, seed: str, table: Array) -> Recipe:
    rows = table.shape[1]
    n = settings.n or rows
    if n > min(rows, MOST_ROWS):
        raise SettingError(
            ("n",),
            f"The table has {rows} usable rows, and a student may get at most {MOST_ROWS}. "
            f"Set n to {min(rows, MOST_ROWS)} or less.",
        )
    x_decimals, y_decimals = map(_decimals_in, table)
    return Recipe(seed, n, x_decimals, y_decimals, settings.predict_at, settings.observation, table)


def _simulated(settings: ProblemSettings, seed: str) -> Recipe:
    model, x = settings.model or Model(), settings.x
    if not (model.alpha and model.beta and model.sigma):
        raise SettingError(
            ("model",),
            "Give a model with alpha, beta and sigma, or a scenario that has one, or a data file.",
        )
    if model.sigma[0] <= 0:
        raise SettingError(
            ("model", "sigma"), "sigma must be above 0, or every point would lie on the line."
        )
    if x.values:
        if settings.n not in (None, len(x.values)):
            raise SettingError(
                ("n",), f"n is {settings.n}, but x lists {len(x.values)} values. Leave n out."
            )
        n, x_decimals = len(x.values), _decimals_in(np.array(x.values))
    elif x.range and x.range[0] < x.range[1]:
        n = settings.n or 10
        x_decimals = _decimals_for(x.range[1] - x.range[0]) if x.decimals is None else x.decimals
    else:
        raise SettingError(("x",), "Give x a range such as [18, 80], or a list of values.")
    if x.range and not x.values and (x.range[1] - x.range[0]) * 10**x_decimals < 1 - 1e-9:
        raise SettingError(("x",), "x's range holds at most one value. Give x more decimals.")
    y_decimals = settings.y.decimals
    return Recipe(
        seed,
        n,
        x_decimals,
        _decimals_for(model.sigma[0]) if y_decimals is None else y_decimals,
        settings.predict_at,
        settings.observation,
        model=(model.alpha, model.beta, model.sigma),
        x_range=None if x.values else x.range,
        x_values=x.values,
        x_limits=x.limits,
        y_limits=settings.y.limits,
        plant=settings.plant,
    )


def _decimals_for(spread: float) -> int:
    """Enough to show a spread to two figures."""
    return min(max(0, 1 - math.floor(math.log10(spread))), 10)


def _decimals_in(values: Array) -> int:
    return next((d for d in range(15) if (np.round(values, d) == values).all()), 15)
