"""The students of an assignment, with people who have been merged taken as one."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from grader.assignment.students import Student
from grader.lms.matching import Directory
from grader.record.models.course import Enrolment
from grader.record.prepared import rows_with
from grader.record.register import Register

_COLUMNS = (
    *("pk", "person", "is_listed", "is_added", "first_revision", "student_id"),
    *("person__name", "person__email", "aliases", "person__ids", "assignment"),
)


class Member(NamedTuple):
    enrolment: int
    """The one that they go by."""
    person: int
    student: Student
    is_active: bool
    """False once they have left the roster. Their work stays on record."""
    first_revision: int
    enrolments: Sequence[tuple[int, int]]
    """Each of theirs with its person, oldest first. There are several only after a merge."""
    asked_as: int | None = None
    """Which of those people they were looked up as."""


def members_of(register: Register, person: int | None = None) -> list[Member]:
    """Everyone who has ever been in the assignment, or just that person."""
    if person is None:
        rows = list(_rows(Q(assignment=register.id)))
    else:
        own = (row for pk in register.with_merged(person) for row in rows_with(_rows, "person", pk))
        rows = sorted(row for row in own if row[-1] == register.id)
    merged: dict[int, list[Member]] = {}
    for member in _apart(rows):
        merged.setdefault(register.root_of(member.person), []).append(member)
    return [
        own[0] if len(own) == 1 else _as_one(root, own)._replace(asked_as=person)
        for root, own in merged.items()
    ]


def owner_among(enrolments: Sequence[int], identifiers: Sequence[str]) -> int | None:
    """Which of merged people a row names, so that it is theirs if the merge is undone."""
    if len(enrolments) == 1:
        return enrolments[0]
    apart = {m.student: m.enrolment for m in _apart(_rows(Q(pk__in=enrolments)))}
    student = Directory(list(apart)).find(identifiers)
    return apart[student] if student else None


def _rows(which: Q) -> QuerySet[Any, Any]:
    return Enrolment.objects.filter(which).order_by("pk").values_list(*_COLUMNS)


def _apart(rows: Iterable[Any]) -> Iterator[Member]:
    for pk, who, is_listed, is_added, first, id, name, email, aliases, ids, _ in rows:
        others = (*aliases, *(each for each in ids if each != id))
        yield Member(
            pk, who, Student(id, name, email, others), is_listed or is_added, first, [(pk, who)]
        )


def _as_one(root: int, members: Collection[Member]) -> Member:
    chief = max(members, key=lambda member: (member.is_active, member.person == root))
    labels = [label for _, _, s, *_ in members for label in (s.id, s.email, *s.aliases)]
    student = chief.student
    aliases = tuple(label for label in dict.fromkeys(labels) if label not in ("", student.id))
    return chief._replace(
        student=Student(student.id, student.name, student.email, aliases),
        first_revision=min(member.first_revision for member in members),
        enrolments=[pair for member in members for pair in member.enrolments],
    )
