"""Moodle XML: a cloze question for each variant, or an essay question for each part."""

import base64
import html
import math
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache

from grader.assignment.model import Assignment
from grader.errors import GraderError
from grader.lms.exports.questions import Blank, Files, Format, Pool, Question
from grader.lms.exports.writing import render, streamed

# A wrong answer that no one types. Moodle sizes a box by its longest answer, which is a hint.
_PADDING = "%0%9.87654321e+99:0"
_GAP_START = re.compile(r"\{(?=#\d|\d*:)")
_GAP_SYNTAX = {ord(sign): f"&#{ord(sign)};" for sign in "{}~#\\"}


def _answer_sheet(assignment: Assignment, questions: Sequence[Question]) -> Files:
    sheet = render("moodle-answer-sheet.xml", assignment=assignment, questions=questions)
    return {"moodle-answer-sheet.xml": sheet}


def _pool(assignment: Assignment, pool: Pool) -> Files:
    for box in (box for box in assignment.boxes if box.is_written):
        raise GraderError(
            f"A Moodle pool cannot carry words or an equation, such as {box.column}. Export with "
            "--answer-sheet, and give out handouts."
        )

    def questions() -> Iterator[tuple[Question, str, dict[str, str]]]:
        for variants in pool:
            scale = _whole_scale([blank.points for blank in variants[0].blanks])
            for question in variants:
                files = {
                    n: base64.b64encode(t.encode()).decode() for n, t in question.files.items()
                }
                yield question, _cloze(question, scale), files

    return {"moodle-pool.xml": streamed("moodle-pool.xml", assignment=assignment, pool=questions())}


def _whole_scale(points: list[float]) -> int:
    """A weight that is not whole makes Moodle print the gap, key and all, to the student."""
    return math.lcm(*(Fraction(value).limit_denominator(100).denominator for value in points))


def _cloze(question: Question, scale: int) -> str:
    pieces = [_inert(question.intro)]
    for blank in question.blanks:
        gap = _choices(blank) if blank.choices else _numbers(blank)
        weight = round(blank.points * scale)
        pieces.append(f"{_inert(blank.exhibits)}{_inert(blank.prompt)}<p>{{{weight}:{gap}}}</p>")
    return "\n".join(pieces)


@lru_cache(maxsize=4096)
def _inert(markup: str) -> str:
    return _GAP_START.sub("&#123;", _spaced(markup))


def _numbers(blank: Blank) -> str:
    # The first answer that fits is used, and the first right one is shown as the key.
    honest = blank.bands[0]
    nearer_end = max(0, min(blank.key - honest.low, honest.high - blank.key))
    answers = [f"={blank.key:.9g}:{nearer_end:.9g}"]
    for low, high, credit, feedback in blank.bands:
        before, after = _around(credit, feedback)
        answers.append(f"{before}{(low + high) / 2:.9g}:{(high - low) / 2:.9g}{after}")
    return f"NUMERICAL:{'~'.join(answers)}~{_PADDING}"


@lru_cache(maxsize=4096)
def _around(credit: float, feedback: str) -> tuple[str, str]:
    return "=" if credit == 1 else f"%{100 * credit:g}%", _feedback(feedback)


def _choices(blank: Blank) -> str:
    wrong = "%-100%" if blank.several else "%0%"
    answers = (
        f"{'=' if choice.right else wrong}{_in_gap(_spaced(choice.text))}"
        + _feedback(choice.feedback)
        for choice in blank.choices
    )
    return f"{'MULTIRESPONSE' if blank.several else 'MULTICHOICE_V'}:{'~'.join(answers)}"


def _feedback(text: str) -> str:
    return f"#{_in_gap(text)}" if text else ""


def _in_gap(markup: str) -> str:
    """Moodle decodes entities once, after it has cut the gap up."""
    return html.escape(str(markup), quote=False).translate(_GAP_SYNTAX)


def _spaced(markup: str) -> str:
    """The Responses report would take `<.001` for a tag, and drop the rest of the text."""
    return re.sub("&lt;(?! )", "&lt; ", str(markup))


FORMAT = Format(
    _answer_sheet,
    _pool,
    "Add one random question from each problem's category to the quiz, and set its maximum mark "
    "to the problem's points. Moodle's own marking has no follow-through and misreads decimal "
    "commas, fractions and percentages; `grader grade` on the Responses report repairs that.",
    file_root="@@PLUGINFILE@@/",
    table_style='class="table table-sm table-bordered w-auto text-right"',
    tex=True,
    multi_blank=True,
)
