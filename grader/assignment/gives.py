"""What a problem's handout gives its students, and so what their work can start from."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from grader.assignment.output import Output, output_of
from grader.assignment.schema import SettingError
from grader.assignment.settings import USUALLY_GIVEN, ProblemSettings
from grader.assignment.software.program import (
    ANOVA,
    COEFFICIENTS,
    rounded,
)
from grader.errors import did_you_mean
from grader.statistics.arrays import Array
from grader.statistics.declared.figures import QUANTITIES, T_ZERO, TOTALS, rearranged
from grader.statistics.declared.inference import Alternative
from grader.statistics.from_figures import ROWS, Shown, from_figures
from grader.statistics.graph import Graph
from grader.statistics.numbers import magnitude, to_figures
from grader.statistics.quantity import SLOT, is_internal
from grader.statistics.standard import SUMMARY, standard_graph
from grader.statistics.walk import Given, Walk

FIGURES = 4
"""Significant figures of a number that is given alone or in the equation."""
_IN_FULL = 12
_SETS = {"summary": ("n", *SUMMARY), "sums": ("n", "sum_x", "sum_y", "sum_x2", "sum_y2", "sum_xy")}
WORDS = (
    *("rows", "download", "scatterplot", "fitted_line", "residual_plot", *_SETS, "equation"),
    *("output", COEFFICIENTS, ANOVA),
)
_PLOTS = {"scatterplot", "fitted_line", "residual_plot"}
_COUNTS = {"n", "df_error", "df_total"}


@dataclass(frozen=True, eq=False)
class Gives:
    items: tuple[str, ...]
    """As the config lists them."""
    graph: Graph
    """The standard quantities, as these students find them."""
    full: Graph
    """The same, as they are found from the rows."""
    unknown: frozenset[str] = frozenset()
    """Those that these students cannot find."""
    table: Mapping[str, str] = field(default_factory=dict)
    """The figures that are listed, each with the id of its number as shown."""
    shown: tuple[Shown, ...] = ()
    output: Output | None = None

    @property
    def data(self) -> bool:
        return not ROWS & self.unknown

    @property
    def plot(self) -> bool:
        return "scatterplot" in self.items or "fitted_line" in self.items

    def numbers(self, given: Given) -> dict[str, Array]:
        """The figures as they are shown, by their ids in the graph."""
        exact = Walk(self.full, given)
        printed = self.output.printed(exact) if self.output else {}
        numbers = {}
        for name, quantity, _ in self.shown:
            value = exact[quantity]
            if self.output and name.startswith("_output"):
                numbers[name] = printed[self.output.figures[quantity]].value
            elif quantity in TOTALS.values():
                numbers[name] = _to_figures(value, _IN_FULL)
            elif name in SUMMARY:
                numbers[name] = to_figures(value, FIGURES)
            else:
                numbers[name] = _to_figures(value, FIGURES)
        return numbers


def _to_figures(values: Array, figures: int) -> Array:
    """A whole number keeps all of its digits."""
    return rounded(values, np.maximum(figures - 1 - magnitude(values), 0))


def gives_of(settings: ProblemSettings, own_parts: Collection[str]) -> Gives:
    """`own_parts` are the ids that topics add to the standard ones."""
    if settings.summary and settings.gives != USUALLY_GIVEN:
        raise SettingError(("summary",), "Remove this, and add `summary` to the list in `gives`.")
    test = _Test.of(settings)
    full = _full_graph(test)
    items = ("summary",) if settings.summary else settings.gives
    items = tuple("t_critical" if n == "t_multiplier" and n not in full else n for n in items)
    for position, name in enumerate(items):
        _check_item(settings, full, own_parts, name, position)
    output = output_of(settings, items, full)
    listed = [each for name in items for each in _SETS.get(name, [name] * (name not in WORDS))]
    table = {name: name for name in listed}
    named = set() if settings.summary else {entry.part for entry in settings.ask}
    if set(items) - _PLOTS == {"summary"} and named.isdisjoint(SUMMARY):
        shown = tuple(Shown(name, name, ()) for name in SUMMARY)
        return Gives(items, test.standard(summary=True), full, ROWS, table, shown)
    printed = list(output.figures) if output else []
    in_table = _shown(full, "listed", listed)
    in_equation = _shown(full, "equation", ["intercept", "slope"] * ("equation" in items))
    shown = (*_shown(full, "output", printed), *in_equation, *in_table)
    table |= {each.quantity: each.id for each in in_table}
    has_data = "rows" in items or "download" in items
    if has_data and not shown:
        return Gives(items, test.standard(), full, table=table)
    has_n = not _COUNTS.isdisjoint([*listed, *printed, *SLOT.findall(settings.story)])
    withheld = frozenset() if has_data else ROWS if has_n else ROWS | {"n"}
    graph, unknown = _graph(test, shown, withheld)
    return Gives(items, graph, full, unknown, table, shown, output)


class _Test(NamedTuple):
    """The settings that shape the standard graph."""

    alternative: Alternative
    zero_null: bool
    one_level: bool

    @classmethod
    def of(cls, settings: ProblemSettings) -> _Test:
        significance = settings.significance
        one_level = significance is None or abs(significance + settings.confidence - 1) < 1e-12
        return cls(settings.alternative, settings.null_slope == 0, one_level)

    def standard(self, *, summary: bool = False) -> Graph:
        return standard_graph(
            self.alternative, zero_null=self.zero_null, one_level=self.one_level, summary=summary
        )


@cache
def _full_graph(test: _Test) -> Graph:
    return Graph([*test.standard().declarations(), *QUANTITIES, *[T_ZERO] * (not test.zero_null)])


@lru_cache(maxsize=128)
def _graph(
    test: _Test, shown: tuple[Shown, ...], withheld: frozenset[str]
) -> tuple[Graph, frozenset[str]]:
    backwards = rearranged(test.alternative, zero_null=test.zero_null)
    return from_figures(_full_graph(test), shown, backwards, withheld)


def _shown(full: Graph, source: str, names: Iterable[str]) -> list[Shown]:
    """A number for each that would otherwise be worked out and rounded."""
    shown = []
    for item in (full[name] for name in dict.fromkeys(names) if name in full):
        # Behind a bound such as <.001, the key has more digits than the output.
        words = "the value behind the output" if item.p_value else f"from the {source}"
        symbols = item.symbols if source == "listed" else (rf"\text{{{words}}}",)
        if item.routes and not item.exact:
            shown.append(Shown(f"_{source}_{item.id}", item.id, symbols))
    return shown


def _check_item(
    settings: ProblemSettings, full: Graph, own_parts: Collection[str], name: str, position: int
) -> None:
    place = ("gives", position)
    quantities = [each for each in full.quantities if not is_internal(each)]
    known = [*WORDS, *(each for each in quantities if each not in {*ROWS, "reject"}), *own_parts]
    if name not in known:
        raise SettingError(
            place,
            f"'{name}' cannot be given.{did_you_mean(name, known)} "
            f"Use a quantity's id, or one of: {', '.join(WORDS)}.",
        )
    if name in ("alpha", "beta", "sigma") and (settings.data or settings.plant):
        raise SettingError(place, f"Real or planted data follow no {name}. Remove it.")
    if name in full and "predict_at" in full.ancestors[name] and len(settings.predict_at) > 1:
        raise SettingError(place, f"'{name}' can be given for one x only. Shorten `predict_at`.")
