"""The pieces of one problem's pages, for many variants at once."""

from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from itertools import batched
from string import ascii_lowercase

import numpy as np
from markupsafe import Markup, escape

from grader.assignment.exhibits import Plot
from grader.assignment.model import Part, Problem
from grader.assignment.settings import Variable
from grader.assignment.wording import number_texts, plain_texts
from grader.assignment.written import model_answers, model_wordings
from grader.documents.figures import data_texts, fixed, typeset
from grader.documents.maths import Dialect
from grader.documents.plots import Line, scatterplots
from grader.documents.printouts import Printouts
from grader.documents.prose import prose
from grader.documents.skeleton import EDGE, fill, macros
from grader.files.tables import csv_text, for_office
from grader.generation.variants import Variants, key, key_from_rows, option_order
from grader.marking.answers import option_letters
from grader.marking.typed_equation import written_out
from grader.statistics.arrays import Array, Indices
from grader.statistics.formula import Formula
from grader.statistics.numbers import format_number
from grader.statistics.walk import Walk

LONGEST_TABLE = 60
"""More rows than this are only in the CSV file."""
_BATCH_CELLS = 4000
_FIGURES_ACROSS = 6

_formula = lru_cache(maxsize=4096)(Formula)


class Numbers:
    """Fills the holes that `prose` leaves, from a walk."""

    def __init__(self, problem: Problem, walk: Walk) -> None:
        self.problem, self.walk = problem, walk
        self._values: dict[str, Array] = {}

    def values(self, source: str) -> Array:
        if source not in self._values:
            self._values[source] = self.walk.evaluate(_formula(source))
        return self._values[source]

    def texts(self, name: str, rows: slice = slice(None)) -> list[str]:
        kind, _, source = name.partition(" ")
        values = self.values(source)[rows]
        operand, tex = kind.endswith("operand"), kind.startswith("tex")
        texts = number_texts(self.problem, _formula(source), values)
        return [typeset(text, operand=operand, tex=tex) for text in texts]

    def fill_one(self, skeleton: str, row: int) -> str:
        pieces = skeleton.split(EDGE)
        pieces[1::2] = [self.texts(name, slice(row, row + 1))[0] for name in pieces[1::2]]
        return "".join(pieces)


class Fragments:
    """Each public method gives one text for each variant: HTML, unless it says otherwise."""

    def __init__(
        self, problem: Problem, variants: Variants, dialect: Dialect = Dialect.HTML
    ) -> None:
        self.problem, self.variants, self.dialect = problem, variants, dialect
        self.n = variants.x.shape[1]
        self.numbers = Numbers(problem, key(problem, variants))
        self._parts = {part.id: part for part in problem.parts}
        self._columns: dict[str, Sequence[str]] = {}

    def fill(self, skeleton: str, given: Mapping[str, Sequence[str]] = {}) -> list[str]:
        """Holes take the key's numbers and this class's pieces, unless they are `given`."""
        return fill(
            skeleton,
            lambda name: given[name] if name in given else self.column(name),
            len(self.variants),
        )

    def column(self, name: str) -> Sequence[str]:
        if name not in self._columns:
            self._columns[name] = self._make(name)
        return self._columns[name]

    def prose(self, text: str) -> list[str]:
        """Any prose, such as a part's `text` or a mistake's explanation."""
        return self.fill(prose(self.problem, text, self.dialect))

    def data_csv(self) -> list[str]:
        """CSV; empty where the problem gives no rows."""
        if not self.problem.gives.data:
            return [""] * len(self.variants)
        names = (self.problem.settings.x.name, self.problem.settings.y.name)
        header = csv_text(names if names[0] != names[1] else ("x", "y"), [])
        header = for_office(header)
        rows = list(map("{},{}\n".format, self.column("data x"), self.column("data y")))
        return [
            header + "".join(rows[start : start + self.n]).replace("−", "-")
            for start in range(0, len(rows), self.n)
        ]

    def plot(self, kind: str = "Scatterplot", lines: Sequence[Line] = ()) -> list[str]:
        """SVG; empty where the problem gives no scatterplot."""
        settings, variants = self.problem.settings, self.variants
        if not self.problem.gives.plot:
            return [""] * len(variants)
        labels = variable_label(settings.x), variable_label(settings.y)
        return scatterplots(variants.x, variants.y, *labels, kind=kind, lines=lines)

    def options(self, part: Part) -> list[list[str]]:
        """For each variant, the options in the order A, B, ..."""
        texts = [self.prose(option.text) for option in part.options]
        order = self._order(part.id).tolist()
        return [[texts[index][row] for index in shown] for row, shown in enumerate(order)]

    def exhibit_plot(self, plot: Plot) -> list[str]:
        """SVG."""
        walk = self.numbers.walk
        lines = (
            [Line(walk.evaluate(plot.line[0]), walk.evaluate(plot.line[1]))] if plot.line else []
        )
        across, up = (plain_texts(self.problem, t, walk)[0] for t in (plot.x_label, plot.y_label))
        x, y = walk.evaluate(plot.x).T, walk.evaluate(plot.y).T
        return scatterplots(x, y, across, up, kind="Plot", lines=lines)

    def _order(self, part: str) -> Indices:
        return option_order(self.problem, self._parts[part], self.variants)

    @cached_property
    def _options(self) -> dict[str, list[list[str]]]:
        return {part.id: self.options(part) for part in self.problem.parts if part.options}

    @cached_property
    def _exact(self) -> Walk:
        return key_from_rows(self.problem, self.variants)

    @cached_property
    def _printouts(self) -> Printouts:
        assert self.problem.gives.output
        return Printouts(self.problem, self.problem.gives.output, self._exact)

    def _make(self, name: str) -> Sequence[str]:
        match name.split(" ", 2):
            case ["row", row, column]:
                return self.column(column)[int(row) :: self.n]
            case ["data", "x"]:
                return data_texts(self.variants.x, self.problem.recipe.x_decimals)
            case ["data", "y"]:
                return data_texts(self.variants.y, self.problem.recipe.y_decimals)
            case ["fixed", decimals, source]:
                return fixed(np.transpose(self.numbers.values(source)), int(decimals))
            case ["option", part, position]:
                return [options[int(position)] for options in self._options[part]]
            case ["order", part]:
                return [
                    "".join(ascii_lowercase[at] for at in row) for row in self._order(part).tolist()
                ]
            case ["expected", part] if self._parts[part].rubric:
                wordings = model_wordings(self._parts[part], self.numbers.walk)
                filled = {wording: self.prose(wording) for wording in set(wordings)}
                return [filled[wording][row] for row, wording in enumerate(wordings)]
            case ["expected", part] if self._parts[part].line:
                pairs = self.numbers.walk.table(self._parts[part].line).T.tolist()
                return [written_out(*map(format_number, pair)).replace("-", "−") for pair in pairs]
            case ["plain", part]:
                return list(
                    map(escape, model_answers(self.problem, self._parts[part], self.numbers.walk))
                )
            case ["expected", part] if self._parts[part].options:
                return option_letters(
                    self._parts[part], self.numbers.values(part), self._order(part)
                )
            case ["expected", part] if self._parts[part].quantity.p_value:
                # Printed output and tables show no more than this bound.
                pairs = zip(self.column(f"number {part}"), self.numbers.values(part), strict=True)
                return [text + " (or &lt; .001)" * bool(p < 0.001) for text, p in pairs]
            case ["expected", part]:
                return self.column(f"number {part}")
            case ["printed", cell]:
                return self._printouts.column(cell)
            case ["plot"] if "fitted_line" in self.problem.gives.items:
                line = Line(self._exact["intercept"], self._exact["slope"])
                return self.plot("Scatterplot with the least-squares line", [line])
            case ["plot"]:
                return self.plot()
            case ["plot", name]:
                plots = {each.id: each.plot for each in self.problem.exhibits if each.plot}
                return self.exhibit_plot(plots[name])
            case ["csv"]:
                return [b64encode(text.encode()).decode() for text in self.data_csv()]
        return self.numbers.texts(name)


def batches(count: int, variants: Sequence[Variants]) -> Iterator[range]:
    """Runs of students that are long enough to be quick and short enough to take little memory."""
    size = max(1, _BATCH_CELLS // max(20, *(each.x.shape[1] for each in variants)))
    return (range(start, min(start + size, count)) for start in range(0, count, size))


def variable_label(variable: Variable) -> str:
    return f"{variable.name} ({variable.unit})" if variable.unit else variable.name


def story_text(problem: Problem) -> str:
    """Prose: the story, the variables' names and units, and where the data come from."""
    settings = problem.settings
    x, y = (
        f"${name}$"
        + f", {{{{ {name}.name }}}}" * (variable.name != name)
        + f" ({{{{ {name}.unit }}}})" * bool(variable.unit)
        for name, variable in (("x", settings.x), ("y", settings.y))
    )
    simulated = "The data are simulated." * problem.simulated
    return (
        f"{settings.story}\n\nThe explanatory variable is {x}. The response is {y}. "
        f"{simulated} {settings.source}"
    )


def figure_tables(problem: Problem) -> list[tuple[tuple[str, str], ...]]:
    """Prose: each figure's symbol with its number, in tables that fit a phone."""
    figures = [
        (_heading(problem, name), f"{{{{ {shown} }}}}")
        for name, shown in problem.gives.table.items()
        if shown in problem.graph
    ]
    return list(batched(figures, _FIGURES_ACROSS, strict=False))


def _heading(problem: Problem, name: str) -> str:
    quantity = problem.gives.full.quantities.get(name) or problem.graph[name]
    symbol = quantity.symbol(problem.notation)
    # Words such as "lower" do not say which figure this is.
    return quantity.name if symbol.startswith(r"\text") else f"${symbol}$"


def row_blocks(problem: Problem, n: int) -> list[range]:
    """The rows of tables that stand side by side."""
    if n > LONGEST_TABLE or "rows" not in problem.gives.items:
        return []
    size = -(-n // -(-n // 15))
    return [range(start, min(start + size, n)) for start in range(0, n, size)]


@lru_cache(maxsize=256)
def data_skeleton(problem: Problem, n: int, dialect: Dialect = Dialect.HTML) -> Markup:
    pieces = macros("pages/pieces.html")
    write = partial(prose, problem, dialect=dialect)
    rows = pieces.data(problem.settings.x, problem.settings.y, row_blocks(problem, n))
    return Markup("").join([rows, *(pieces.summary(t, write) for t in figure_tables(problem))])
