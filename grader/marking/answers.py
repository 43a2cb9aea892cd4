"""One problem's answers on many sheets, read into arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from string import ascii_uppercase
from typing import Any

import numpy as np

from grader.assignment.model import Part, Problem, option_value
from grader.assignment.wording import plain_texts
from grader.generation.variants import Variants, key, option_order
from grader.marking.typed import Form, Reading, read_answer, read_plain
from grader.marking.typed_choice import read_choice
from grader.statistics.arrays import Array, Flags, Indices
from grader.statistics.numbers import magnitude, power_of_ten
from grader.statistics.walk import Typed

_VAGUE_BOUND = (
    "This bound says too little. Give the p-value, or a bound that settles the test, "
    "such as p < .001."
)
_ZEROS = "Read as p to three decimals. A p-value is never exactly zero, so write p < .001."


@dataclass(frozen=True, eq=False)
class Answers:
    """Arrays are (parts, sheets)."""

    texts: Sequence[Sequence[str]]
    value: Array
    """NaN where blank or unreadable. For a bound, a p-value that stands for it."""
    step: Array
    """The place value of the last digit typed."""
    reach: Array
    """How far the number that was rounded to this answer may lie."""
    inner_reach: Array
    """The same towards zero, where it can be less: to two figures 1.04 is 1.0, but 0.96 is not."""
    is_bound: Flags
    """Such as p < .001: any number within `reach` of `value` makes it true."""
    blank: Flags
    notes: dict[tuple[int, int], str] = field(default_factory=dict)

    def take(self, sheets: Indices) -> Answers:
        """The arrays of some sheets, without their texts and notes."""
        return Answers((), *(array.take(sheets, axis=1) for array in self.arrays))

    @property
    def arrays(self) -> tuple[Any, ...]:
        return self.value, self.step, self.reach, self.inner_reach, self.is_bound, self.blank

    def only(self, kept: Flags | bool) -> Answers:
        return replace(self, value=np.where(kept, self.value, np.nan))

    def carried(self, problem: Problem) -> dict[str, Typed]:
        """As a walk takes them."""
        ids = (part.id for part in problem.parts)
        return dict(zip(ids, map(Typed, self.value, self.inner_reach), strict=True))


def read_answers(
    problem: Problem, variants: Variants, texts: Sequence[Sequence[str]], expected: Array
) -> Answers:
    """`texts` is (parts, sheets). The key only picks between two readings, as of "1,197"."""
    value, step = read_plain([text for column in texts for text in column])
    value, step = value.reshape(expected.shape), step.reshape(expected.shape)
    is_bound, blank = np.zeros((2, *expected.shape), dtype=bool)
    reach, inner_reach = np.zeros((2, *expected.shape))
    answers = Answers(texts, value, step, reach, inner_reach, is_bound, blank)
    for position, part in enumerate(problem.parts):
        if part.options:
            _read_choices(answers, position, problem, variants)
        elif part.rubric:
            value[position], blank[position] = (
                np.nan,
                [is_blank(text) for text in texts[position]],
            )
        else:
            _read_unusual_numbers(answers, position, problem, expected[position])
    _read_zeros_as_bounds(answers, problem)
    is_exact = np.array([[part.quantity.exact] for part in problem.parts])
    reach[...] = np.where(is_bound, step / 2, _reach(problem, value, step) * ~is_exact)
    inner_reach[...] = _inner_reach(np.abs(value), reach, is_bound)
    for at, sheet in np.argwhere(vague_bounds(answers, problem)).tolist():
        answers.notes[at, sheet] = _VAGUE_BOUND
    return answers


def vague_bounds(answers: Answers, problem: Problem) -> Flags:
    """A bound on a p-value must settle the test, or be as narrow as a t table allows."""
    level = problem.significance
    low, high = answers.value - answers.reach, answers.value + answers.reach
    telling = (high <= level * 1.000001) | (low >= level * 0.999999) | (high <= 2.5 * low)
    vague: Flags = answers.is_bound & ~telling
    return vague


def is_blank(words: str) -> bool:
    """Learning systems export a dash for no answer."""
    return words.strip() in ("", "-")


def read_number(problem: Problem, part: Part, text: str) -> Reading:
    """How marking will read one answer to a numerical part."""
    variables = (problem.settings.x, problem.settings.y)
    return read_answer(
        text,
        proportion=part.quantity.proportion,
        p_value=part.quantity.p_value,
        plus_minus=part.id == "t_critical",
        units=tuple(variable.unit for variable in variables if variable.unit),
    )


def _read_unusual_numbers(answers: Answers, position: int, problem: Problem, exact: Array) -> None:
    readings: dict[str, Reading] = {}
    for sheet in np.flatnonzero(np.isnan(answers.value[position])).tolist():
        text, cell = answers.texts[position][sheet], (position, sheet)
        if text not in readings:
            readings[text] = read_number(problem, problem.parts[position], text)
        reading = readings[text]
        answers.blank[cell] = reading.form is Form.BLANK
        if reading.note:
            answers.notes[cell] = reading.note
        if reading.form is Form.BOUND:
            answers.is_bound[cell] = True
            answers.value[cell] = (reading.low + reading.high) / 2
            answers.step[cell] = reading.high - reading.low
        elif len(reading.numbers) == 1:
            answers.value[cell], answers.step[cell] = reading.numbers[0]
        elif reading.numbers:
            size = np.log(abs(exact[sheet]) + 1e-300)
            nearer = min(reading.numbers, key=lambda n: abs(np.log(abs(n[0]) + 1e-300) - size))
            answers.value[cell], answers.step[cell] = nearer
            answers.notes[cell] = f"Read as {nearer[0]:.15g}."


def _read_zeros_as_bounds(answers: Answers, problem: Problem) -> None:
    """Older SPSS prints .000 for a p-value that is zero to three decimals."""
    is_p = np.array([[part.quantity.p_value] for part in problem.parts])
    for at, sheet in np.argwhere(is_p & (answers.value == 0) & (answers.step <= 0.001)).tolist():
        answers.is_bound[at, sheet] = True
        answers.value[at, sheet], answers.step[at, sheet] = 0.00025, 0.0005
        answers.notes[at, sheet] = _ZEROS


def _reach(problem: Problem, value: Array, step: Array) -> Array:
    """Half of the last place, where an answer counts as having at least two significant figures.

    Spreadsheets drop trailing zeros, so 0.9 is read as 0.90, and 0 as 0.00. The zeros that end a
    whole number may be mere place holders. A p-value may be cut to three decimals, as by software.
    """
    second_figure = np.where(value == 0, 1e-4, power_of_ten(magnitude(value) - 1))
    place = step.copy()
    wider = (place >= 1) & (place < second_figure)
    while wider.any():
        wider[wider] = value[wider] % (10 * place[wider]) == 0
        place[wider] *= 10
        wider &= place < second_figure
    is_p = np.array([[part.quantity.p_value] for part in problem.parts])
    as_software = is_p & (step <= 0.001) & (value > 0)
    coarsest = np.where(as_software, np.maximum(second_figure, 0.001), second_figure)
    reach: Array = np.where(is_p & (value == 0), 0, np.minimum(place, coarsest) / 2)
    return reach


def _inner_reach(size: Array, reach: Array, is_bound: Flags) -> Array:
    # A p-value cut to three decimals, such as .001, keeps its reach.
    is_cut = is_bound | (reach > size / 10)
    is_decade = (size == power_of_ten(magnitude(size))) & ~is_cut
    return np.where(is_decade, np.minimum(reach, size / 200), reach)


def shown_options(problem: Problem, part: Part, variants: Variants) -> list[list[str]]:
    """For each variant, the options as plain text in the order shown."""
    numbers = key(problem, variants)
    texts = [plain_texts(problem, option.text, numbers) for option in part.options]
    order = option_order(problem, part, variants).tolist()
    return [[texts[index][row] for index in shown] for row, shown in enumerate(order)]


def _read_choices(answers: Answers, position: int, problem: Problem, variants: Variants) -> None:
    part = problem.parts[position]
    order = option_order(problem, part, variants).tolist()
    readings: dict[tuple[str, ...], tuple[frozenset[int] | None, str]] = {}
    for sheet, options in enumerate(shown_options(problem, part, variants)):
        case = (answers.texts[position][sheet], *options)
        if case not in readings:
            readings[case] = read_choice(case[0], options, several=part.several)
        chosen, note = readings[case]
        values = [option_value(order[sheet][at], several=part.several) for at in chosen or ()]
        answers.value[position, sheet] = sum(values) if chosen else np.nan
        answers.blank[position, sheet] = chosen == frozenset()
        if note:
            answers.notes[position, sheet] = note
    answers.step[position] = 0


def options_in(part: Part, value: float) -> list[int]:
    """The indices in `part.options` that a choice's value stands for."""
    if part.several:
        return [index for index in range(len(part.options)) if int(value) >> index & 1]
    return [int(value) - 1] if 1 <= value <= len(part.options) else []


def option_letters(part: Part, values: Array, order: Indices) -> list[str]:
    """Each sheet's choice as the letters that it was shown under, such as `A, C`."""
    return [
        ", ".join(sorted(ascii_uppercase[shown.index(index)] for index in options_in(part, value)))
        for value, shown in zip(values.tolist(), order.tolist(), strict=True)
    ]
