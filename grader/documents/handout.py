"""What a student is asked: story, data and parts, and never a key."""

from collections.abc import Iterator, Mapping, Sequence
from string import ascii_uppercase

from markupsafe import Markup

from grader.assignment.model import Assignment, Part, Problem
from grader.assignment.students import Student
from grader.documents.fragments import Fragments, batches
from grader.documents.page import page_skeleton, problem_skeleton, student_column, text
from grader.documents.skeleton import macros
from grader.documents.working import solution_skeleton
from grader.generation.variants import Issued, Variants
from grader.marking.equations import read_in

_TEMPLATE = "pages/handout.html"


def handout_pages(
    assignment: Assignment, issued: Issued, students: Sequence[Student]
) -> Iterator[str]:
    """One self-contained page a student. `issued` has their variants in the same order."""
    for rows in batches(len(students), list(issued.values())):
        fragments = [Fragments(each, issued[each.id].take(rows)) for each in assignment.problems]
        sections = [each.fill(_section(each.problem, each.n)) for each in fragments]
        names = student_column(students[rows.start : rows.stop])
        yield from _pages("page", assignment, fragments[0], sections, names)


def solution_page(assignment: Assignment, issued: Issued) -> str:
    """For the instructor: the first variant's handout with its answers and worked solution."""
    fragments = [Fragments(each, issued[each.id].take([0])) for each in assignment.problems]
    sections = [each.fill(_section(each.problem, each.n, solved=True)) for each in fragments]
    return _pages("key", assignment, fragments[0], sections, [""])[0]


def _section(problem: Problem, n: int, *, form: bool = False, solved: bool = False) -> str:
    solution = solution_skeleton(problem, n) if solved else None
    return problem_skeleton(_TEMPLATE, "section", problem, n, form=form, solution=solution)


def _pages(
    macro: str,
    assignment: Assignment,
    first: Fragments,
    sections: Sequence[Sequence[str]],
    names: Sequence[str] = (),
) -> list[str]:
    columns = {f"problem {p.id}": s for p, s in zip(assignment.problems, sections, strict=True)}
    return first.fill(page_skeleton(_TEMPLATE, macro, assignment), columns | {"student": names})


def data_csv(problem: Problem, variants: Variants) -> list[str]:
    return Fragments(problem, variants).data_csv()


def handout_form(
    assignment: Assignment,
    issued: Issued,
    answers: Sequence[str] = (),
    errors: Mapping[str, str] = {},
) -> Markup:
    """The instructions and problems of one student's variants, to go inside a <form>.

    Inputs are named by `box.column`, as are the keys of `errors`. `answers` has the text of each
    box; that of a choice is its letters, such as `A, C`.
    """
    typed = dict(zip(assignment.boxes, answers, strict=False))
    fragments = [Fragments(each, issued[each.id]) for each in assignment.problems]
    sections = []
    for each in fragments:
        given: dict[str, list[str]] = {}
        for part in each.problem.parts:
            given |= _entry(part, typed.get(part.box, ""), errors.get(part.box.column))
            if part.line:
                equation = read_in(each.problem, typed.get(part.box, ""))
                given[f"reading {part.id}"] = [text(equation.note) if equation.slope else ""]
        sections.append(each.fill(_section(each.problem, each.n, form=True), given))
    return Markup(_pages("body", assignment, fragments[0], sections)[0])


def _entry(part: Part, answer: str, error: str | None) -> dict[str, list[str]]:
    pieces, chosen = macros(_TEMPLATE), answer.replace(",", " ").split()
    return {
        f"value {part.id}": [text(answer)],
        f"invalid {part.id}": [pieces.invalid(part) if error else ""],
        f"error {part.id}": [pieces.error(part, error) if error else ""],
        **{
            f"{state} {part.id} {letter}": [f" {state}" * (letter in chosen)]
            for state in ("checked", "selected")
            for letter in ascii_uppercase[: len(part.options)]
        },
    }
