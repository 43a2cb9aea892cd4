"""What a handout shows beside its parts: a statement, a table or a plot. Strings are prose."""

import ast
from collections.abc import Callable
from dataclasses import dataclass

from grader.assignment.submission import Box
from grader.statistics.formula import Formula
from grader.statistics.numbers import format_datum, format_number

type Cell = str | Box
"""Prose, which may be empty, or the place where a part is answered."""


@dataclass(frozen=True)
class Plot:
    x: Formula
    """Like `y`, it gives a column: one point for each observation."""
    y: Formula
    x_label: str
    y_label: str
    line: tuple[Formula, Formula] | None = None
    """The intercept and slope of a line to draw for reference."""


@dataclass(frozen=True)
class Exhibit:
    id: str
    before: int
    """The `Box.number` of the part that it stands in front of."""
    title: str = ""
    text: str = ""
    """Stands above the table or plot, or alone."""
    head: tuple[str, ...] = ()
    rows: tuple[tuple[Cell, ...], ...] = ()
    """As wide as `head`. The first cell of a row is its heading."""
    plot: Plot | None = None
    note: str = ""
    """Stands below, in small type."""
    given: bool = False
    """Whether it comes from `gives`, and so serves every part."""
    printed: bool = False
    """Whether its strings are a program's plain text with `{cells}`, and not prose."""
    fixed_width: bool = False
    sentence: tuple[Cell, ...] = ()
    """`text` in pieces, if it has gaps. A form puts their parts there; elsewhere they follow."""

    @property
    def gaps(self) -> tuple[Box, ...]:
        return tuple(piece for piece in self.sentence if isinstance(piece, Box))

    @property
    def boxes(self) -> tuple[Box, ...]:
        """The parts that are answered in the table. Each also has a text that stands alone."""
        return tuple(cell for row in self.rows for cell in row if isinstance(cell, Box))


def slot_format(formula: Formula) -> Callable[[float], str]:
    """How the number in a slot is written: data in full, and in any style that it asks for."""
    match formula.tree:
        case ast.Call(func=ast.Name(id="spss")):
            return as_spss
        case ast.Call(func=ast.Name(id="spss_p")):
            return as_spss_p
        case ast.Call(func=ast.Name(id="signed")):
            return lambda value: f"{'-' if value < 0 else '+'} {format_datum(abs(value))}"
        case ast.Call(func=ast.Name(id="at"), args=[ast.Name(), _]):
            return format_datum
    return format_number


def as_spss_p(p: float) -> str:
    return "<.001" if p < 0.001 else as_spss(p)


def as_spss(value: float) -> str:
    text = f"{value + 0.0:.3f}"
    if float(text) != value:
        text = f"{value:.15f}".rstrip("0")
    return text.replace("0.", ".", 1) if abs(value) < 1 else text
