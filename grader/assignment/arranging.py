"""Fills in the exhibits that a problem's parts call for, and says where each stands."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from grader.assignment.asking import Request, too_long
from grader.assignment.authored import read_formula, read_prose
from grader.assignment.catalogue import LONGEST_GRID, Catalogue
from grader.assignment.exhibits import Cell, Exhibit, Plot
from grader.assignment.given_exhibits import given_exhibits
from grader.assignment.model import Part
from grader.assignment.schema import SettingError
from grader.assignment.settings import ExhibitSettings, PlotSettings
from grader.assignment.submission import Box
from grader.errors import GraderError, did_you_mean
from grader.statistics.formula import rename
from grader.statistics.quantity import rename_slots

SPSS_TABLES = {"model_summary", "output_anova", "coefficients"}
"""The exhibits of the topic `output`."""
_GAP = re.compile(r"\[\?(\w+)\]")
_LINE = r"\_" * 8


class Drafts:
    """The exhibits of a problem, checked, with `?id` still in the cells that may be boxes."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._written = {
            name: (topic_name, exhibit)
            for topic_name, topic in catalogue.topics.items()
            for name, exhibit in topic.exhibits.items()
        }
        self._drafts: dict[str, Exhibit] = {}
        self._mentions: dict[str, list[str]] = {}

    def mentions(self, name: str) -> list[str]:
        """The ids that an exhibit's slots and plot use."""
        if name not in self._written:
            raise GraderError(f"There is no exhibit '{name}'.{did_you_mean(name, self._written)}")
        if name not in self._drafts:
            topic, settings = self._written[name]
            if settings.each_row and self._catalogue.rows > LONGEST_GRID:
                raise GraderError(too_long(self._catalogue.rows))
            try:
                self._mentions[name] = []
                self._drafts[name] = self._draft(name, settings)
            except GraderError as error:
                raise SettingError(("exhibits", name), str(error), topic=topic) from None
        return self._mentions[name]

    def lists_rows(self, name: str) -> bool:
        return bool(self._written[name][1].each_row)

    def arranged(self, parts: Sequence[Part], asked: Mapping[str, Request]) -> tuple[Exhibit, ...]:
        topics = self._catalogue.topics
        callers: dict[str, list[Part]] = {}
        for part in parts:
            within = asked[part.id].topics if part.id in asked else ()
            for name in [*(each for topic in within for each in topics[topic].show), *part.show]:
                callers.setdefault(name, []).append(part)
        exhibits = list(given_exhibits(self._catalogue.gives, parts))
        boxed = {box for exhibit in exhibits for box in exhibit.boxes}
        given = {each.id for each in exhibits} | (
            SPSS_TABLES if self._catalogue.gives.output else set()
        )
        exhibits += [
            _with_gaps(_placed(self._drafts[name], callers[name], parts, boxed), parts, boxed)
            for name in callers
            if name not in given
        ]
        return tuple(sorted(exhibits, key=lambda exhibit: exhibit.before))

    def _draft(self, name: str, settings: ExhibitSettings) -> Exhibit:
        catalogue = self._catalogue

        def prose(text: str, names: Mapping[str, str] = catalogue.aliases) -> str:
            text = rename_slots(text, names)
            self._mentions[name] += read_prose(catalogue, text)
            return text

        def cell(text: str, names: Mapping[str, str]) -> str:
            if not _box_of(text):
                return prose(text, names)
            catalogue.require(rename(text[1:], names))
            return rename(text, names)

        numbers = range(1, catalogue.rows + 1) if settings.each_row else ()
        rows = [(settings.each_row, catalogue.row_names(row)) for row in numbers]
        rows += [(cells, catalogue.aliases) for cells in settings.rows]
        if any(len(cells) != len(settings.head) for cells, _ in rows):
            raise GraderError(
                f"Each row needs {len(settings.head)} cells, like `head`. Write '' for none."
            )
        for gap in _GAP.findall(settings.text):
            catalogue.require(gap)
        plot = settings.plot
        return Exhibit(
            name,
            0,
            prose(settings.title),
            prose(settings.text),
            tuple(map(prose, settings.head)),
            tuple(tuple(cell(text, names) for text in cells) for cells, names in rows),
            self._plot(name, plot, prose(plot.x_label), prose(plot.y_label)) if plot else None,
            prose(settings.note),
        )

    def _plot(self, name: str, plot: PlotSettings, x_label: str, y_label: str) -> Plot:
        x, y = (read_formula(self._catalogue, source, column=True) for source in (plot.x, plot.y))
        line = [read_formula(self._catalogue, source) for source in plot.line or ()]
        self._mentions[name] += [each for formula in (x, y, *line) for each in formula.parents]
        return Plot(x, y, x_label, y_label, (line[0], line[1]) if line else None)


def _box_of(cell: Cell) -> str:
    return cell[1:] if isinstance(cell, str) and cell[:1] == "?" else ""


def _placed(draft: Exhibit, callers: list[Part], parts: Sequence[Part], boxed: set[Box]) -> Exhibit:
    """A part has one box: elsewhere its cell points to it. The cell of no part is left empty."""
    by_id = {part.id: part for part in parts}
    first = [part.box.number for part in callers if draft.id in part.show]

    def filled(cell: Cell) -> Cell:
        if not (part := by_id.get(_box_of(cell))):
            return "" if _box_of(cell) else cell
        if part in callers and part.box not in boxed and part.is_number:
            boxed.add(part.box)
            first.append(part.box.number)
            return part.box
        return f"see Q{part.box.number}"

    rows = tuple(tuple(map(filled, row)) for row in draft.rows)
    return replace(draft, rows=rows, before=min(first, default=callers[0].box.number))


def _with_gaps(exhibit: Exhibit, parts: Sequence[Part], boxed: set[Box]) -> Exhibit:
    """A gap takes a number or a single choice. Any other is a line, with its part's number."""
    by_id = {part.id: part for part in parts}

    def line(name: str) -> str:
        return f"**({by_id[name].box.number})** {_LINE}" if name in by_id else _LINE

    def gap(name: str) -> Cell:
        part = by_id.get(name)
        if not part or part.box in boxed or part.several or not (part.is_number or part.options):
            return line(name)
        boxed.add(part.box)
        return part.box

    if not _GAP.search(exhibit.text):
        return exhibit
    pieces = enumerate(_GAP.split(exhibit.text))
    sentence = tuple(gap(piece) if at % 2 else piece for at, piece in pieces)
    text = _GAP.sub(lambda found: line(found[1]), exhibit.text)
    return replace(exhibit, text=text, sentence=sentence)
