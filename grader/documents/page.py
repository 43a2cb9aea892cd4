"""What handouts, feedback and solutions share: rendering a template's macro into a skeleton."""

import html
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from string import ascii_uppercase
from typing import Any

from grader.assignment.exhibits import Exhibit
from grader.assignment.model import Assignment, Part, Problem
from grader.assignment.students import Student
from grader.documents.figures import points_text
from grader.documents.fragments import data_skeleton, row_blocks, story_text
from grader.documents.maths import Dialect
from grader.documents.prose import prose
from grader.documents.skeleton import EDGE, environment
from grader.documents.tables import t_table

ROUNDING_RULE = (
    "Keep at least three significant figures, in your working and in your answers. "
    "Honest rounding costs nothing."
)


def text(words: str) -> str:
    """Anybody's text, to go into a hole."""
    return html.escape(words).replace(EDGE, "")


def student_label(student: Student) -> str:
    # The isolates keep a right-to-left name from carrying the id with it.
    name = student.name if student.name.isascii() else f"\u2068{student.name}\u2069"
    return f"{name} ({student.id})" if student.name else student.id


def student_column(students: Sequence[Student]) -> list[str]:
    return [text(student_label(student)) for student in students]


def worth(points: float) -> str:
    return f"{points_text(points)} point{'s' * (points != 1)}"


def layout(problem: Problem) -> Iterator[tuple[list[Exhibit], list[Part]]]:
    """Exhibits, then the parts that follow them and are not answered in a table, and so on."""
    in_tables = {box for exhibit in problem.exhibits for box in exhibit.boxes}
    exhibits: list[Exhibit] = []
    parts: list[Part] = []
    for part in problem.parts:
        before = [each for each in problem.exhibits if each.before == part.box.number]
        if before and parts:
            yield exhibits, parts
            exhibits, parts = [], []
        exhibits += before
        parts += [part] * (part.box not in in_tables)
    yield exhibits, parts


def _table_worth(problem: Problem, exhibit: Exhibit) -> str:
    parts = [part for part in problem.parts if part.box in exhibit.boxes + exhibit.gaps]
    total = worth(sum(part.points for part in parts))
    sentences = [
        f"Each numbered box is a part. Together they are worth {total}."
        if len(parts) > 1 or not exhibit.given
        else f"The numbered box is a part, worth {total}.",
        *(
            f"Part {part.box.number} was dropped and does not count."
            for part in parts
            if part.dropped
        ),
    ]
    return " ".join(sentences)


def problem_context(problem: Problem, n: int, dialect: Dialect = Dialect.HTML) -> dict[str, Any]:
    rows = row_blocks(problem, n)
    return {
        "problem": problem,
        "layout": list(layout(problem)),
        "part_at": {part.box: part for part in problem.parts},
        "letters": ascii_uppercase,
        "worth": worth,
        "table_worth": partial(_table_worth, problem),
        "prose": partial(prose, problem, dialect=dialect),
        "story": prose(problem, story_text(problem), dialect, paragraphs=True),
        "blocks": rows,
        "csv_note": "These data are also in" if rows else f"Your {n} rows of data are in",
    }


def assignment_context(assignment: Assignment, dialect: Dialect = Dialect.HTML) -> dict[str, Any]:
    """Slots in the instructions take the first problem's numbers."""
    first, config = assignment.problems[0], assignment.config
    has_choices = any(part.options for part in assignment.parts)
    return {
        "assignment": assignment,
        "instructions": prose(first, config.instructions, dialect, paragraphs=True),
        "rounding_rule": ROUNDING_RULE,
        "choice_rule": "Answer a choice with its letter." * has_choices,
        "t_table": t_table(assignment) if config.t_table else None,
        "worth": worth,
    }


def render(template: str, macro: str, context: dict[str, Any], **options: Any) -> str:
    module = environment().get_template(template).make_module(context)
    return str(getattr(module, macro)(**options))


@lru_cache(maxsize=512)
def problem_skeleton(template: str, macro: str, problem: Problem, n: int, **options: Any) -> str:
    context = problem_context(problem, n) | {"data": data_skeleton(problem, n)}
    return render(template, macro, context, **options)


@lru_cache(maxsize=128)
def page_skeleton(template: str, macro: str, assignment: Assignment) -> str:
    return render(template, macro, assignment_context(assignment))
