"""What fills the holes in software output."""

import html
from collections.abc import Sequence
from functools import cached_property

from grader.assignment.model import Problem
from grader.assignment.output import Output
from grader.assignment.software.program import Printed
from grader.statistics.walk import Walk

_SIDES = {"two-sided": "≠", "greater": ">", "less": "<"}


class Printouts:
    """One problem's output for many variants."""

    def __init__(self, problem: Problem, output: Output, exact: Walk) -> None:
        self._output, self._exact = output, exact
        self._asked = {part.id: f"[Q{part.box.number}]" for part in problem.parts}
        settings = problem.settings
        self._words = {
            "x": " ".join(filter(str.isprintable, settings.x.name.split())),
            "y": " ".join(filter(str.isprintable, settings.y.name.split())),
            "level": f"{100 * settings.confidence:.1f}",
            "side": "≠" if "p_value" in output.meanings else _SIDES[settings.alternative],
        }

    def column(self, name: str) -> list[str]:
        """HTML for a cell, or for a whole block of text."""
        for block in self._output.blocks:
            if block.id == name and block.write:
                columns = map(self._texts, block.written)
                return [
                    html.escape(
                        block.write(dict(zip(block.written, row, strict=True)) | self._words),
                        quote=False,
                    )
                    for row in zip(*columns, strict=True)
                ]
        return list(map(html.escape, self._texts(name)))

    @cached_property
    def _cells(self) -> dict[str, Printed]:
        return self._output.printed(self._exact)

    def _texts(self, cell: str) -> Sequence[str]:
        if cell in self._words:
            return [self._words[cell]] * self._exact.students
        if (quantity := self._output.quantity(cell)) in self._output.blank:
            marker = "" if cell.endswith("@stars") else self._asked.get(quantity, "?")
            return [marker] * self._exact.students
        return self._cells[cell].texts()
