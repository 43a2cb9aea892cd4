"""What is declared about a quantity, and about a mistake in finding it."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, NamedTuple

from grader.statistics.formula import Formula, rename

SLOT = re.compile(r"\{\{\s*+([^{}]*[^{}\s])\s*+\}\}")
"""In prose, `{{ sse / (n - 2) }}` is a number, and `{{ slope.symbol }}` or `{{ x.name }}` text."""
TEXT_SLOT = re.compile(r"([a-z]\w*)\.([a-z]\w*)")
"""What a slot of the second kind holds: an id and an attribute."""


def is_internal(name: str) -> bool:
    """Whether a quantity only serves other routes, and so is never asked, listed or shown."""
    return name.startswith("_")


def rename_slots(prose: str, names: Mapping[str, str]) -> str:
    return SLOT.sub(lambda slot: rename(slot[0], names), prose)


class Notation(StrEnum):
    LETTERS = "ab"
    SUBSCRIPTS = "b0b1"


class Limits(NamedTuple):
    low: float = -math.inf
    high: float = math.inf
    reason: str = ""
    """Tells the student why a value outside them cannot be."""


@dataclass(frozen=True, slots=True)
class Quantity:
    id: str
    name: str
    symbols: tuple[str, ...]
    """TeX: one for both notations, or one for each."""
    routes: tuple[Formula, ...]
    """The textbook ways to find it, the one that is taught first. A given quantity has none."""
    stable: Formula | None = None
    """Gives the key where the first route would lose digits to cancellation."""
    limits: Limits = Limits()  # noqa: RUF009
    exact: bool = False
    """Nobody rounds it: a count, a choice, a value read off the handout."""
    proportion: bool = False
    p_value: bool = False
    upper_end_of: str = ""
    """For the upper end of an interval, the id of the lower."""
    early_form_of: str = ""
    """Some people find r before the slope, and others after. Such a quantity is declared twice,
    which keeps the graph free of circles. The early one has an id that starts with `_`."""

    def symbol(self, notation: Notation) -> str:
        return self.symbols[-1 if notation is Notation.SUBSCRIPTS else 0]

    @property
    def parents(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for route in self.routes for name in route.parents))

    def renamed(self, names: Mapping[str, str]) -> Quantity:
        return replace(
            self,
            id=names.get(self.id, self.id),
            routes=tuple(route.renamed(names) for route in self.routes),
            stable=self.stable and self.stable.renamed(names),
            upper_end_of=names.get(self.upper_end_of, self.upper_end_of),
        )


@dataclass(frozen=True, slots=True, eq=False)
class Way:
    """One way of making a mistake."""

    explanation: str
    """Prose for the student. Its slots take the student's own answers where there are any."""
    formulas: Mapping[str, Formula]
    """What is used in place of each quantity. In its own formula, an id is the right value."""

    def renamed(self, names: Mapping[str, str]) -> Way:
        return Way(
            rename_slots(self.explanation, names),
            {names.get(name, name): wrong.renamed(names) for name, wrong in self.formulas.items()},
        )


@dataclass(frozen=True, slots=True)
class Mistake:
    id: str
    title: str
    """Plain text that completes "14 students ..."."""
    lesson: str
    """Prose with no numbers, so it can be a hint or a line on what to reteach."""
    ways: tuple[Way, ...] = ()
    common: bool = False
    """Variants are redrawn until it shows, and marking holds it twice as likely."""


def quantity(
    id: str,
    name: str,
    symbol: str | tuple[str, str],
    *routes: str | Formula,
    stable: str = "",
    **traits: Any,
) -> Quantity:
    return Quantity(
        id,
        name,
        (symbol,) if isinstance(symbol, str) else symbol,
        tuple(Formula(route) if isinstance(route, str) else route for route in routes),
        Formula(stable) if stable else None,
        **traits,
    )


def way(explanation: str, **formulas: str) -> Way:
    return Way(explanation, {name: Formula(source) for name, source in formulas.items()})


def mistake(id: str, title: str, lesson: str, *ways: Way, common: bool = False) -> Mistake:
    return Mistake(id, title, lesson, ways, common)


def more_ways(id: str, *ways: Way) -> Mistake:
    """Further ways of making a mistake that is declared earlier."""
    return Mistake(id, "", "", ways)


Declaration = Quantity | Mistake
