"""What feedback says about one answer, beyond its verdict."""

import math
from collections.abc import Container
from functools import cached_property, lru_cache, partial

from markupsafe import Markup

from grader.assignment.model import Problem
from grader.assignment.rules import TELLING_MISTAKES
from grader.documents.fragments import Numbers
from grader.documents.prose import prose
from grader.documents.skeleton import macros
from grader.documents.working import step
from grader.generation.variants import key
from grader.marking.answers import options_in
from grader.marking.causes import SLIP
from grader.marking.marks import BLANK, CORRECT, INCORRECT, VERDICTS, Finding, ProblemMarks
from grader.statistics.quantity import Mistake

TEMPLATE = "pages/feedback.html"
_MOST_FORMULAS_A_TABLE = 3


@lru_cache(maxsize=4096, typed=True)
def said(macro: str, *arguments: object) -> str:
    return str(getattr(macros(TEMPLATE), macro)(*arguments))


class Notes:
    """Parts go by position. Unless `expected`, no note holds a number that was worked out."""

    def __init__(self, marks: ProblemMarks, *, expected: bool) -> None:
        self._marks, self._problem = marks.as_numbers, marks.problem.as_numbers
        self._expected, self._intercepts = expected, marks.problem.intercept_places
        self._own = Numbers(self._problem, marks.own_numbers)
        self._readings = {cell: said("reading", note) for cell, note in marks.answers.notes.items()}
        self._remarks: dict[tuple[int, int], str] = {}

    @cached_property
    def _key(self) -> Numbers:
        """A wrong choice is set against the key, so its feedback quotes the key's numbers."""
        return Numbers(self._problem, key(self._problem, self._marks.variants))

    def remark(self, cell: tuple[int, int], adjusted: bool, comment: str) -> None:
        self._remarks[cell] = said("remark", adjusted, comment)

    def beside(self, at: int, sheets: range) -> list[str]:
        notes = self._faults(at, sheets)
        if at in self._intercepts:
            halves = zip(sheets, notes, self._faults(self._intercepts[at], sheets), strict=True)
            verdicts = self._marks.verdicts[[at, self._intercepts[at]]].T.tolist()
            notes = [self._halves(verdicts[sheet], both) for sheet, *both in halves]
        return [
            self._readings.get((at, sheet), "") + note + self._remarks.get((at, sheet), "")
            for sheet, note in zip(sheets, notes, strict=True)
        ]

    def _faults(self, at: int, sheets: range) -> list[str]:
        verdicts = self._marks.verdicts[at, sheets.start : sheets.stop].tolist()
        return [
            "" if verdict == CORRECT else self._why(at, sheet) or self._lesser(at, sheet)
            for sheet, verdict in zip(sheets, verdicts, strict=True)
        ]

    def _halves(self, verdicts: list[int], notes: list[str]) -> str:
        """Of an equation: its slope, and then its intercept."""
        if set(verdicts) <= {CORRECT, BLANK}:
            return ""
        halves = zip(("slope", "intercept"), verdicts, notes, strict=True)
        return "".join(
            said("half", name, VERDICTS[verdict]) + note for name, verdict, note in halves
        )

    def under_table(self, positions: list[int], sheets: range) -> list[str]:
        """A table may have a hundred boxes, so it gets causes and only the first few formulas."""
        verdicts = self._marks.verdicts[positions, sheets.start : sheets.stop].T.tolist()
        return [
            self._table(sheet, dict(zip(positions, row, strict=True)))
            for sheet, row in zip(sheets, verdicts, strict=True)
        ]

    def _table(self, sheet: int, verdicts: dict[int, int]) -> str:
        notes, formulas = [], 0
        for at, verdict in verdicts.items():
            why = "" if verdict == CORRECT else self._why(at, sheet)
            if verdict == INCORRECT and not why and formulas < _MOST_FORMULAS_A_TABLE:
                why, formulas = self._lesser(at, sheet), formulas + 1
            cell = at, sheet
            if note := self._readings.get(cell, "") + why + self._remarks.get(cell, ""):
                number = self._problem.parts[at].box.number
                notes.append(macros(TEMPLATE).table_note(number, Markup(note)))
        return "".join(notes)

    def _why(self, at: int, sheet: int) -> str:
        """A root cause that starts here, or why the value cannot be."""
        marks, limits = self._marks, self._problem.parts[at].quantity.limits
        found = [
            each
            for each in marks.findings.get(sheet, ())
            if each.parts[0] == at and self._may_name(each.mistake)
        ]
        numbers = self._key if self._problem.parts[at].options else self._own
        note = "".join(numbers.fill_one(self._finding(each, sheet), sheet) for each in found)
        if note and self._problem.parts[at].several:
            note += self._wrong_options(at, sheet, told=[each.explanation for each in found])
        if marks.impossible[at, sheet]:
            is_outside = not limits.low <= marks.answers.value[at, sheet] <= limits.high
            reason = said("impossible", limits.reason if is_outside else "")
            return reason + (note or self._lesser(at, sheet))
        return note

    def _may_name(self, mistake: Mistake) -> bool:
        return self._expected or mistake.id not in TELLING_MISTAKES

    def _lesser(self, at: int, sheet: int) -> str:
        marks, part = self._marks, self._problem.parts[at]
        if (found := marks.finding_at(sheet, at)) and found.parts[0] != at:
            number = self._problem.parts[found.parts[0]].box.number
            return said("cause", number) if number != part.box.number else ""
        if marks.withheld[at, sheet]:
            return said("withheld")
        if marks.verdicts[at, sheet] != INCORRECT or part.rubric:
            return ""
        if part.options:
            return self._wrong_options(at, sheet)
        with_numbers = self._expected and math.isfinite(self._own_result(at, sheet))
        formula = _formula(self._problem, at, with_numbers)
        method = said("method", formula, with_numbers, _builds_on_answers(self._problem, at))
        return formula and self._own.fill_one(method, sheet)

    def _own_result(self, at: int, sheet: int) -> float:
        """What the taught formula makes of the student's earlier answers."""
        routes = self._problem.parts[at].quantity.routes
        return float(self._own.values(routes[0].source)[sheet]) if routes else math.nan

    def _wrong_options(self, at: int, sheet: int, told: Container[str] = ()) -> str:
        """Those that were wrongly chosen and, where several are right, those that were missed."""
        part, write = self._problem.parts[at], partial(prose, self._problem)
        right = set(options_in(part, self._marks.expected[at, sheet]))
        chosen = set(options_in(part, self._marks.answers.value[at, sheet]))
        notes = (
            said("option", write(option.text), index in right, write(option.feedback))
            if part.several
            else said("finding", write(option.feedback))
            for index in sorted(chosen ^ right if part.several else chosen - right)
            if (option := part.options[index]).feedback and option.feedback not in told
        )
        return self._key.fill_one("".join(notes), sheet) if self._expected else ""

    def _finding(self, found: Finding, sheet: int) -> str:
        problem = self._problem
        if problem.parts[found.parts[0]].options and not self._expected:
            return said("misconception", found.mistake.title)  # Its lesson is the right option.
        explanation = found.explanation if self._expected or found.row else found.mistake.lesson
        needs_numbers = self._expected and "{{" not in explanation and len(found.seen_at) == 1
        if needs_numbers and found.mistake.id in TELLING_MISTAKES:
            # The student may have gone round an earlier slip, which the formula would bring in.
            typed = self._marks.answers.value[found.parts[0], sheet]
            needs_numbers = _same_digits(typed, self._own_result(found.parts[0], sheet))
        other, numbers = found.alternative, [problem.parts[at].box.number for at in found.parts]
        return said(
            "finding",
            prose(problem, explanation),
            tuple(sorted(set(numbers[1:]) - {numbers[0]})),
            prose(problem, other.lesson) if other and self._may_name(other) else "",
            _formula(problem, found.parts[0], True) if needs_numbers else "",
            found.hedged and found.mistake.id != SLIP,
        )


def _same_digits(one: float, other: float) -> bool:
    shift = math.log10(abs(one)) - math.log10(abs(other)) if one and other else math.nan
    return math.isfinite(shift) and abs(shift - round(shift)) < 0.01


@lru_cache(maxsize=4096)
def _builds_on_answers(problem: Problem, at: int) -> bool:
    needed = problem.graph.steps([problem.parts[at].id])
    return sum(part.id in needed for part in problem.parts) > 1


@lru_cache(maxsize=4096)
def _formula(problem: Problem, at: int, with_numbers: bool) -> str:
    part = problem.parts[at]
    if part.options or not part.quantity.routes:
        return ""
    worked = step(problem, part.id, own=True)
    return prose(problem, worked.whole if with_numbers else worked.symbols)
