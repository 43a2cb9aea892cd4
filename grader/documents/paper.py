"""Handouts and the key as PDF."""

import html
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from grader.assignment.model import Assignment, Problem
from grader.assignment.students import Student
from grader.documents.fragments import Fragments, figure_tables
from grader.documents.maths import Dialect, typst_string
from grader.documents.page import assignment_context, problem_context, render, student_label
from grader.documents.prose import prose
from grader.documents.skeleton import EDGE, hole
from grader.documents.typesetter import bound, pdfs
from grader.documents.working import steps
from grader.generation.variants import Issued
from grader.threads import THREADS

_TEMPLATE = "paper/pages.typ"
_HOLE = re.compile(f'"{EDGE}([^{EDGE}]*){EDGE}"')
_PAPERS = {"a4": "a4", "letter": "us-letter"}
_HANDOUTS_A_TASK = 25
_KEYS_A_VOLUME = 300
"""With the number of threads, this bounds the memory."""

type Values = tuple[str, ...]


class _Document(NamedTuple):
    source: str
    """The same for every student: it takes their values from a list."""
    students: list[Values]


def pdf_files(
    assignment: Assignment, issued: Issued, students: Sequence[Student]
) -> Iterator[tuple[str, bytes]]:
    """Paths in the output folder, with their contents. `issued` is in the students' order."""
    fragments = [Fragments(problem, issued[problem.id]) for problem in assignment.problems]
    names = [student_label(student) for student in students]
    handouts = _document(assignment, fragments, names, "handouts", "handout")
    key = _document(assignment, fragments, names, "key", "worked")
    # Typst lets go of the interpreter while it works, so threads use every core.
    pool = ThreadPoolExecutor(THREADS)
    try:
        volumes = [
            pool.submit(pdfs, key.source, [run]) for run in _runs(key.students, _KEYS_A_VOLUME)
        ]
        tasks = [
            pool.submit(pdfs, handouts.source, _runs(run, 1))
            for run in _runs(handouts.students, _HANDOUTS_A_TASK)
        ]
        singles = []
        for student, pdf in zip(students, _results(tasks), strict=True):
            singles.append(pdf)
            yield f"students/{student.file_name}/handout.pdf", pdf
        title, paper = assignment.title, _PAPERS[assignment.config.paper]
        yield "instructor/handouts.pdf", bound(singles, title, paper)
        keys = list(_results(volumes))
        yield "instructor/key.pdf", keys[0] if len(keys) == 1 else bound(keys, title, paper)
    finally:
        pool.shutdown(cancel_futures=True)


def _runs(students: list[Values], length: int) -> list[list[Values]]:
    return [students[start : start + length] for start in range(0, len(students), length)]


def _results(tasks: Sequence[Future[list[bytes]]]) -> Iterator[bytes]:
    return (pdf for task in tasks for pdf in task.result())


def _document(
    assignment: Assignment, fragments: list[Fragments], names: list[str], frame: str, section: str
) -> _Document:
    columns: list[Sequence[str]] = [names]

    def bind(skeleton: str, source: Fragments) -> str:
        """Turns each hole into a place in the student's list."""
        places = {"student": 0}
        for name in sorted(set(_HOLE.findall(skeleton)) - {"student"}):
            column = source.column(name)
            places[name] = len(columns)
            columns.append(column if name.startswith("plot") else list(map(html.unescape, column)))
        return _HOLE.sub(lambda found: f"student.at({places[found[1]]})", skeleton)

    context = assignment_context(assignment, Dialect.TYPST)
    context |= {"string": typst_string, "paper": _PAPERS[assignment.config.paper]}
    source = bind(
        render(_TEMPLATE, frame, context | {"formulas": _formulas(assignment)}), fragments[0]
    )
    sections = (bind(_section(each.problem, each.n, section), each) for each in fragments)
    source = source.replace(hole("problems"), "".join(sections))
    return _Document(source, list(zip(*columns, strict=True)))


def _formulas(assignment: Assignment) -> list[tuple[str, str]]:
    """Each once, with its name."""
    named = (
        (step.name, prose(problem, step.symbols, Dialect.TYPST))
        for problem in assignment.problems
        for step in steps(problem)
        if step.symbols
    )
    return list(dict.fromkeys(named))


def _section(problem: Problem, n: int, macro: str) -> str:
    context = problem_context(problem, n, Dialect.TYPST) | {
        "string": typst_string,
        "figure_tables": figure_tables(problem),
        "steps": steps(problem),
    }
    return render(_TEMPLATE, macro, context)
