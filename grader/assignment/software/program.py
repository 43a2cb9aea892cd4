"""What describes a program's output: its blocks, and the digits in their cells.

A cell is named after its quantity. A second one for the same quantity is `f@anova`, say.
"""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from grader.statistics.arrays import Array
from grader.statistics.functions import FUNCTIONS
from grader.statistics.numbers import magnitude

CELL = re.compile(r"\{([\w@]+)\}")
COEFFICIENTS, ANOVA = "coefficient_table", "anova_table"

type Fit = Callable[[str], Array]
"""Gives a quantity's exact value: (students,), or (rows, students) for `x` and `y`."""
type Texts = Mapping[str, str]
"""One student's cells, with the words `x`, `y`, `level` and `side`. A blank one is a marker."""


class Printed(NamedTuple):
    value: Array
    """As a student reads it. Behind a bound such as <.001, it is exact."""
    texts: Callable[[], list[str]]
    """Put off, since screening needs only the values."""


class Block(NamedTuple):
    id: str
    title: str = ""
    head: tuple[str, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()
    """Plain text, with `{slope}` for a cell."""
    note: str = ""
    write: Callable[[Texts], str] | None = None
    """For a block that is text and not a table."""
    written: tuple[str, ...] = ()
    """The cells that `write` uses."""

    @property
    def cells(self) -> list[str]:
        return [*CELL.findall(" ".join(cell for row in self.rows for cell in row)), *self.written]


class Program(NamedTuple):
    name: str
    cells: Callable[[Fit], dict[str, Printed]]
    output: tuple[Block, ...]
    """What it prints for a regression."""
    on_request: tuple[Block, ...] = ()
    fixed_width: bool = False
    any_side: bool = False
    """Whether its p-value can be one-sided."""
    zero_p_below: float = 0
    """It prints a smaller p-value as zero."""


def rounded(values: Array, decimals: Array | float) -> Array:
    result: Array = FUNCTIONS["round"].apply(values, decimals)
    return result


def to_places(values: Array, decimals: Array | float, ending: str = "") -> Printed:
    shown = rounded(values, decimals)

    def texts() -> list[str]:
        places = np.broadcast_to(decimals, shown.shape).astype(int).tolist()
        return [f"{v:.{d}f}{ending}" for v, d in zip(shown.tolist(), places, strict=True)]

    return Printed(shown, texts)


def spelled(shown: Array, spell: Callable[[float], str]) -> Printed:
    return Printed(shown, lambda: list(map(spell, shown.tolist())))


def significant(values: Array, figures: int) -> Array:
    return rounded(values, figures - 1 - magnitude(values))


def counts(fit: Fit) -> dict[str, Printed]:
    return {name: to_places(fit(name), 0) for name in ("n", "df_model", "df_error", "df_total")}


def residuals(fit: Fit) -> Array:
    return fit("y") - fit("y_mean") - fit("slope") * (fit("x") - fit("x_mean"))
