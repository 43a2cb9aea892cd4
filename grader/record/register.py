"""An assignment's small tables, which every reading of its work needs and which seldom change."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from grader.assignment.revision import DataForm, HandedOut, Revision
from grader.record.models import course
from grader.record.prepared import rows_with


class Draw(NamedTuple):
    problem: str
    recipe: Mapping[str, Any]
    form: DataForm
    when: datetime


@dataclass(frozen=True, eq=False)
class Register:
    id: int
    """The assignment's."""
    is_closed: bool
    revisions: Mapping[int, Revision]
    """By their ids, oldest first, as are the draws."""
    draws: Mapping[int, Draw]
    merges: Mapping[int, int]
    """By person, whom they were merged into."""

    def root_of(self, person: int) -> int:
        while person in self.merges:
            person = self.merges[person]
        return person

    def with_merged(self, person: int) -> list[int]:
        root = self.root_of(person)
        return [root, *(other for other in self.merges if self.root_of(other) == root)]

    def recipe_of(self, problem: str) -> Mapping[str, Any] | None:
        """The one by which its data were last issued."""
        draws = (draw for draw in reversed(list(self.draws.values())) if draw.problem == problem)
        return next((draw.recipe for draw in draws), None)

    def id_of(self, revision: Revision) -> int:
        return next(pk for pk, each in self.revisions.items() if each.number == revision.number)

    def revisions_from(self, number: int) -> Sequence[Revision]:
        return [each for each in self.revisions.values() if each.number >= number]


def register_of(assignment: int) -> Register:
    """As it now stands."""
    return _read(assignment, rows_with(_states, "pk", assignment)[0][0])


def _states(which: Q) -> QuerySet[Any, Any]:
    return course.Assignment.objects.filter(which).values_list("state")


@lru_cache(maxsize=64)
def _read(assignment: int, state: str) -> Register:
    revisions = course.Revision.objects.filter(assignment=assignment).order_by("pk")
    draws = course.Draw.objects.filter(assignment=assignment).order_by("pk")
    merged = course.Person.objects.filter(merged_into__isnull=False)
    return Register(
        assignment,
        course.Assignment.objects.get(pk=assignment).is_closed,
        {row.pk: Revision.read(row.number, row.contents, row.when.date()) for row in revisions},
        {d.pk: Draw(d.problem, d.recipe, DataForm.of(d.recipe), d.when) for d in draws},
        dict(merged.values_list("pk", "merged_into")),
    )


def touch(assignment: int | None = None, **changes: Any) -> None:
    """After a change to what a Register holds. With no assignment, to every one's."""
    rows = course.Assignment.objects.filter(**({"pk": assignment} if assignment else {}))
    rows.update(state=course.new_token(), **changes)


def hand_out(assignment_id: int, problems: Mapping[str, HandedOut]) -> Revision:
    """The latest revision, which is a new one unless it has just these problems."""
    latest = next(reversed(list(register_of(assignment_id).revisions.values())), None)
    if latest and latest.problems == problems:
        return latest
    revision = Revision(latest.number + 1 if latest else 1, problems)
    course.Revision.objects.create(
        assignment_id=assignment_id, number=revision.number, contents=revision.text()
    )
    touch(assignment_id)
    return revision
