"""The equation, output and residual plot that a problem gives, as exhibits before its parts."""

from collections.abc import Iterator, Sequence

from grader.assignment.exhibits import Cell, Exhibit, Plot
from grader.assignment.gives import Gives
from grader.assignment.model import Part
from grader.assignment.output import Output
from grader.assignment.software.program import CELL
from grader.assignment.submission import Box
from grader.statistics.formula import Formula

_EQUATION = (
    "The least-squares line is "
    r"$\hat{y} = {{ _equation_intercept }} {{ signed(_equation_slope) }}\,x$."
)
_RESIDUALS = Plot(
    Formula("x"), Formula("residuals(x, y)"), "{{ x.name }}", "residual", (Formula("0"),) * 2
)


def given_exhibits(gives: Gives, parts: Sequence[Part]) -> Iterator[Exhibit]:
    first = parts[0].box.number if parts else 0
    if "equation" in gives.items:
        yield Exhibit("the equation", first, text=_EQUATION, given=True)
    if gives.output:
        yield from _output(gives.output, parts, first)
    if "residual_plot" in gives.items:
        # It takes the place of the bank's own, which has this id.
        title = "Residuals against {{ x.name }}"
        yield Exhibit("residuals_by_x", first, title, plot=_RESIDUALS, given=True)


def _output(output: Output, parts: Sequence[Part], first: int) -> Iterator[Exhibit]:
    boxes: dict[str, Box] = {p.id: p.box for p in parts if p.id in output.blank}

    def filled(text: str) -> Cell:
        """The first blank cell of a part is its answer box."""
        cell = CELL.fullmatch(text)
        return boxes.pop(output.quantity(cell[1]), text) if cell else text

    for block in output.blocks:
        yield Exhibit(
            f"output-{block.id}",
            first,
            block.title,
            f"{{{block.id}}}" if block.write else "",
            block.head,
            tuple(tuple(map(filled, row)) for row in block.rows),
            note=block.note,
            given=True,
            printed=True,
            fixed_width=output.program.fixed_width,
        )
