"""The software output that a problem gives: its blocks, and which cells can be read."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grader.assignment.schema import SettingError
from grader.assignment.settings import ProblemSettings, Software
from grader.assignment.software import PROGRAMS
from grader.assignment.software.program import ANOVA, COEFFICIENTS, Block, Printed, Program
from grader.statistics.declared.figures import T_ZERO
from grader.statistics.declared.inference import Alternative
from grader.statistics.graph import Graph
from grader.statistics.walk import Walk

_SAME_NUMBER = ({"p_value", "f_p_value"}, {"r", "multiple_r"}, {"t", T_ZERO.id})
"""Blanking one of a pair blanks the other, which would give it away."""


@dataclass(frozen=True, eq=False)
class Output:
    program: Program
    blocks: tuple[Block, ...]
    meanings: Mapping[str, str]
    """The cells that do not hold the quantity of their name: programs test only a zero slope."""
    blank: frozenset[str]

    def quantity(self, cell: str) -> str:
        name = cell.partition("@")[0]
        return self.meanings.get(name, name)

    @cached_property
    def cells(self) -> list[str]:
        return list(dict.fromkeys(cell for block in self.blocks for cell in block.cells))

    @cached_property
    def figures(self) -> dict[str, str]:
        """Each quantity that can be read, with its first cell."""
        readable = (cell for cell in reversed(self.cells) if not cell.endswith("@stars"))
        return {q: cell for cell in readable if (q := self.quantity(cell)) not in self.blank}

    def printed(self, exact: Walk) -> dict[str, Printed]:
        with np.errstate(all="ignore"):
            return self.program.cells(lambda name: exact[self.quantity(name)])


def output_of(settings: ProblemSettings, items: tuple[str, ...], full: Graph) -> Output | None:
    program = PROGRAMS[settings.software]
    blocks = list(program.output * ("output" in items))
    for name in (name for name in (COEFFICIENTS, ANOVA) if name in items):
        found = [each for each in program.output + program.on_request if each.id == name]
        if not found:
            message = f"A {program.name} prints no such table. Give `output`, or other `software`."
            raise SettingError(("gives", items.index(name)), message)
        if not set(found[0].cells) <= {cell for block in blocks for cell in block.cells}:
            blocks += found
    if not blocks:
        if settings.blank:
            raise SettingError(("blank",), "There is no output to blank. Add `output` to `gives`.")
        return None
    meanings = {"t": T_ZERO.id, "p_value": "f_p_value"} if settings.null_slope else {}
    if settings.alternative is not Alternative.TWO_SIDED and not program.any_side:
        meanings["p_value"] = "f_p_value"
    if settings.software is Software.EXCEL and settings.confidence == 0.95:
        ends = [(term, end) for term in ("intercept", "slope") for end in ("low", "high")]
        meanings |= {f"{term}_95_{end}": f"{term}_ci_{end}" for term, end in ends}
    whole = Output(program, tuple(blocks), meanings, frozenset())
    cells, blank = sorted(name for name in whole.figures if name in full), set[str]()
    for position, name in enumerate(settings.blank):
        blank |= (same := next((pair for pair in _SAME_NUMBER if name in pair), {name}))
        if same.isdisjoint(cells):
            message = f"This output has no cell for '{name}'. It has: {', '.join(cells)}."
            raise SettingError(("blank", position), message)
    return Output(program, tuple(blocks), meanings, frozenset(blank))
