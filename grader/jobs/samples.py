"""The students and the seed that ship with the product, neither of which is for a real class."""

import re
from collections.abc import Iterable

from grader.assignment.model import Assignment
from grader.assignment.students import Student
from grader.errors import GraderError

SAMPLE_ROSTER = "student_id,name,email\n" + "".join(
    f"s00{number},Sample Student {number},s00{number}@example.edu\n" for number in (1, 2, 3)
)
_SHIPPED_SEED = "2027"


def is_sample(student_id: str, name: str) -> bool:
    number = re.fullmatch(r"(?:Sample|Simulated) Student (\d{1,3})", name)
    return number is not None and student_id == f"s{int(number[1]):03}"


def is_real_class(students: Iterable[Student]) -> bool:
    return not all(is_sample(student.id, student.name) for student in students)


def seed_warnings(assignment: Assignment, *, is_in_use: bool) -> list[str]:
    """For a real class. Raises unless students already have data from this seed."""
    if assignment.config.seed != _SHIPPED_SEED:
        return []
    fault = (
        f"{assignment.path}: the seed {_SHIPPED_SEED} is published with regression-grader, so "
        "anyone can work out every student's answers."
    )
    if is_in_use:
        return [f"{fault} Use a private seed for the next assignment."]
    raise GraderError(
        f"{fault} Put a long number of your own in its place. `grader init` makes one for you."
    )
