"""Written answers with their numbers recognised, so that those which say the same go together."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from grader.assignment.model import Part
from grader.assignment.wording import read_slot
from grader.assignment.written import Ticks, model_wordings, ticks_on
from grader.generation.variants import key
from grader.gradebook.adjustments import Adjustment, Kind
from grader.gradebook.marker import Piece
from grader.gradebook.results import Results
from grader.marking.marks import ProblemMarks
from grader.statistics.formula import Formula
from grader.statistics.quantity import SLOT
from grader.statistics.walk import Walk

_NUMBER = re.compile(r"((?<![\w.])[-−]?(?:\d{1,15}(?:[.,]\d{1,15})?|\.\d{1,15})(?!\d))")
_WORD = re.compile(r"\w+|[%<>≤≥≠=]")
_NEAR = 0.01
_USUAL = (
    *("slope", "intercept", "r", "r_squared", "s", "p_value", "t", "slope_ci_low", "slope_ci_high"),
    *("prediction", "residual", "x_mean", "y_mean", "predict_at", "min(x)", "max(x)"),
)
_NAMES = {"min(x)": "lowest x", "max(x)": "highest x", "r_squared": "R²", "s": "s"}
_SCALES = {1: "", 100: " as a percentage", 1000: " × 1,000"}


class Figure(NamedTuple):
    """A number that an answer may quote."""

    formula: str
    label: str
    values: Sequence[float]
    """One for each sheet."""


class Span(NamedTuple):
    text: str
    label: str = ""
    """What number it is, if it is one that was recognised."""
    formula: str = ""


class Answer(NamedTuple):
    piece: Piece
    part: Part
    marks: ProblemMarks
    sheet: int
    """Its place in `marks`."""
    spans: Sequence[Span]
    case: tuple[str, bool]
    """Its model answer's wording, and whether its line rises: "it is positive" may be false."""

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)

    @property
    def words(self) -> tuple[str, ...]:
        """With each recognised number's label in its place, and no letter case or punctuation."""
        return tuple(
            word
            for at, (text, label, _) in enumerate(self.spans)
            for word in ([label or text] if at % 2 else _WORD.findall(text.casefold()))
        )

    @property
    def gist(self) -> object:
        """Equal for answers that deserve the same mark."""
        return self.words or self.text, self.case

    @property
    def standing(self) -> object:
        """Equal for answers that also have the same mark and comment, or none."""
        return self.gist, self.points, tuple(self.ticks), self.comment

    @property
    def model_answer(self) -> str:
        return self.marks.expected_texts[self.marks.problem.parts.index(self.part)][self.sheet]

    @property
    def mark(self) -> Adjustment | None:
        return self.piece.ruling.points.get(self.part.box.column)

    @property
    def points(self) -> float | None:
        """None while it waits for a person."""
        return self.mark.points_for(self.part) if self.mark else None

    @property
    def ticks(self) -> Ticks:
        if self.mark and self.mark.kind is Kind.RUBRIC:
            return ticks_on(self.part.rubric, self.mark.value)
        return [None] * len(self.part.rubric)

    @property
    def comment(self) -> str:
        return self.piece.ruling.comments.get(self.part.box.column, "")


def written_answers(results: Results, column: str = "") -> Iterator[Answer]:
    """Those whose marks matter, to that part or else to every one."""
    for group in results.groups:
        for at, marks in enumerate(group.marks.problems):
            for row, part in enumerate(marks.problem.parts):
                if part.needs_a_person and column in ("", part.box.column):
                    yield from _answers([sheet.pieces[at] for sheet in group.sheets], marks, row)


def _answers(pieces: Sequence[Piece], marks: ProblemMarks, row: int) -> Iterator[Answer]:
    part, numbers = marks.problem.parts[row], key(marks.problem, marks.variants)
    figures = list(_figures(marks, part, numbers))
    cases = zip(model_wordings(part, numbers), (numbers["slope"] > 0).tolist(), strict=True)
    for sheet, (piece, case) in enumerate(zip(pieces, cases, strict=True)):
        if not (marks.answers.blank[row, sheet] or piece.work.ruling.is_final):
            spans = [
                recognised(text, figures, sheet) if at % 2 else Span(text)
                for at, text in enumerate(_NUMBER.split(marks.answers.texts[row][sheet]))
            ]
            yield Answer(piece, part, marks, sheet, spans, case)


def _figures(marks: ProblemMarks, part: Part, numbers: Walk) -> Iterator[Figure]:
    """The likeliest first: those of the rubric and the model answer, and last the student's own."""
    problem = marks.problem
    slots = (
        read_slot(problem, slot) for each in part.model_answer for slot in SLOT.findall(each.text)
    )
    formulas = [slot for slot in slots if isinstance(slot, Formula)]
    plain = [
        f.parents[0] if len(f.parents) == 1 and f.parents[0] not in "xy" else f.source
        for f in formulas
    ]
    quoted = (item.quotes for item in part.rubric if item.quotes)
    for source in dict.fromkeys([*quoted, *plain, *_USUAL, *(each.source for each in formulas)]):
        name = _NAMES.get(source) or (
            problem.graph[source].name if source in problem.graph else source
        )
        yield Figure(source, f"their {name}", numbers.evaluate(Formula(source)).tolist())
    for other, values in zip(problem.as_numbers.parts, marks.as_numbers.answers.value, strict=True):
        if other.is_number and not np.isnan(values).all():
            yield Figure(other.id, f"their answer to part {other.box.number}", values.tolist())


def recognised(text: str, figures: Sequence[Figure], sheet: int) -> Span:
    """A figure that rounds to the number comes before one that is only near it."""
    whole, point, decimals = text.replace("−", "-").replace(",", ".").partition(".")
    readings = [(float(whole + point + decimals), 0.5 / 10 ** len(decimals))]
    if "," in text and len(decimals) == 3:
        readings.append((float(whole + decimals), 0.5))
    if len((whole + decimals).lstrip("-0")) < 2:  # One digit fits too much, unless it is exact.
        readings = [(number, 0) for number, _ in readings if number not in (0, 1)]
    for is_loose in (False, True):
        for formula, label, values in figures:
            value = values[sheet]
            for number, reach in readings:
                reach = _NEAR * abs(number) if is_loose and reach else reach * 1.000001
                for scale, words in _SCALES.items():
                    is_possible = scale != 100 or abs(value) <= 1
                    if is_possible and abs(abs(number) - scale * abs(value)) <= reach:
                        sign = (
                            ""
                            if (number < 0) == (value < 0)
                            else ", without its sign"
                            if value < 0
                            else ", negated"
                        )
                        return Span(text, label + words + sign, formula)
    return Span(text)
