"""Simulated students, who answer in text as people do. They share no code with the grader.

An honest student rounds to 2-4 decimals or 3-4 significant figures, takes any textbook route, and
works by hand, by calculator or with software. A few carry one decimal, or cut digits off. One who
meets a negative sum of squares tries another route, and one whose rounding alone gives an
impossible r starts again at full precision. A part that a mistake has made impossible to compute
is left blank.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from benchmarks.student_habits import Student
from benchmarks.student_mistakes import Mistake
from benchmarks.student_working import COPIES, UNROUNDED, Task, Working

SMALLEST_SLIP = 0.03
_FROM_THE_TABLE = (
    *("sum_x", "sum_y", "sum_xx", "sum_yy", "sum_xy", "x_mean", "y_mean", "sxx", "syy", "sxy"),
    *("sx", "sy", "slope", "intercept", "r", "sse", "ssm"),
)


@dataclass(frozen=True)
class Attempt:
    answers: dict[str, str]
    honest: dict[str, str]  # the same student's answers without the mistake or slip
    changed: tuple[str, ...]  # the parts that differ between the two, in the order worked
    cause: str
    working: Working

    @property
    def first(self) -> str | None:
        return self.changed[0] if self.changed else None


def answer(
    task: Task,
    asked: Sequence[str],
    rng: Random,
    *,
    mistake: Mistake | None = None,
    slips: int = 0,
    student: Student | None = None,
) -> Attempt:
    """A new student's sheet: honest, or with one mistake, or with slips of arithmetic."""
    student = student or Student(rng)
    for _ in range(3):
        attempt = _attempt(task, asked, rng, student, mistake, slips)
        if attempt.working.routes.items() <= student.routes.items():
            break
        # The error forced a change of route. Compare with honest work that takes the new one too.
        student.routes |= attempt.working.routes
    return attempt


def _attempt(
    task: Task,
    asked: Sequence[str],
    rng: Random,
    student: Student,
    mistake: Mistake | None,
    slips: int,
) -> Attempt:
    honest, right = _work_honestly(task, asked, student)
    if slips:
        working, cause = _with_slips(honest, asked, slips, rng)
    elif mistake and (not mistake.needs or mistake.needs in asked):
        seen = mistake.data(task) if mistake.data else task
        working, cause = Working(seen, student, mistake.steps, honest), mistake.form
    else:
        return Attempt(right, right, (), "", honest)
    answers = {part: _type(working, part) for part in asked}
    if mistake and mistake.only_typed:
        answers = right | {part: answers[part] for part in mistake.steps if part in asked}
    order = dict.fromkeys([*working.results, *asked])
    changed = tuple(part for part in order if answers.get(part) != right.get(part))
    return Attempt(answers, right, changed, cause, working)


def _work_honestly(
    task: Task, asked: Sequence[str], student: Student
) -> tuple[Working, dict[str, str]]:
    working = Working(task, student)
    answers = {part: _type(working, part) for part in asked}
    r, r_squared = working.results.get("r", 0), working.results.get("r_squared", 0)
    if student.carry and not (all(answers.values()) and abs(r) <= 1 and 0 <= r_squared <= 1):
        student.carry = 0
        return _work_honestly(task, asked, student)
    return working, answers


def _type(working: Working, part: str) -> str:
    try:
        value = working.result(part)
    except ValueError, ZeroDivisionError:
        return ""
    if part != "p_value":
        return working.student.type_number(COPIES.get(part, part), value)
    if value == 0 and part in working.wrong:
        return "0"
    return working.student.type_p_value(value)


def copied_line(task: Task, other: Task, asked: Sequence[str], rng: Random) -> Attempt:
    """Takes whatever needs the table from a classmate, and works the rest for their own handout."""
    theirs, student = Working(other, Student(rng)), Student(rng, "hand")
    taken = {step: lambda w, step=step: theirs.by_the_book(step) for step in _FROM_THE_TABLE}
    working = Working(task, student, taken)
    answers = {part: _type(working, part) for part in asked}
    return Attempt(answers, answers, (), "copied line", working)


def _with_slips(
    honest: Working, asked: Sequence[str], count: int, rng: Random
) -> tuple[Working, str]:
    """Each slip changes the digits of what its step gives after the slips before it."""
    working, wrong = honest, {}
    while len(wrong) < count:
        step, value = _slip(working, rng)
        order = list(working.results)
        if all(order.index(step) > order.index(earlier) for earlier in wrong if earlier in order):
            wrong[step] = value
        else:
            working, wrong = honest, {}
            continue
        formulas = {name: lambda w, value=value: value for name, value in wrong.items()}
        working = Working(honest.task, honest.student, formulas, honest)
        for part in asked:
            _type(working, part)
    return working, "slip in " + ", ".join(f"{step}: {value:g}" for step, value in wrong.items())


def _slip(working: Working, rng: Random) -> tuple[str, float]:
    """Two neighbouring digits exchanged, or one digit wrong, in any step that was worked."""
    steps = [step for step, value in working.results.items() if value and step not in UNROUNDED]
    step = rng.choice(steps)
    right = working.student.habit(step).round(working.result(step))
    mantissa, exponent = f"{abs(right):.8e}".split("e")
    while True:
        digits = list(mantissa.replace(".", ""))
        place = rng.randrange(3)
        if rng.random() < 0.5:
            digits[place], digits[place + 1] = digits[place + 1], digits[place]
        else:
            digits[place] = str(rng.randrange(10))
        wrong = float(f"{'-' * (right < 0)}{''.join(digits)}e{int(exponent) - 8}")
        if digits[0] != "0" and abs(wrong / right - 1) >= SMALLEST_SLIP:
            return step, wrong
