"""Opens the record for a command about people, which must work even while the roster is unclear."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from grader.assignment.model import Assignment
from grader.assignment.students import normalise_id
from grader.errors import GraderError
from grader.jobs.adjusting import enter_table
from grader.jobs.authors import this_user
from grader.jobs.offering import offer, stored_assignment
from grader.jobs.opening import opened
from grader.jobs.students import find_person
from grader.lms.roster import read_roster
from grader.record.database import writing
from grader.record.folder import RecordFolder
from grader.record.models import course
from grader.record.register import touch


class People(NamedTuple):
    assignment: Assignment
    folder: RecordFolder
    stored: course.Assignment
    warnings: list[str]

    def find(self, who: str) -> course.Person:
        return find_person(who, self.stored.pk)


@contextmanager
def people_of(assignment: Assignment, *, reads_roster: bool) -> Iterator[People]:
    """All that is done inside is one change."""
    with opened([assignment]) as folder, writing():
        people = People(assignment, folder, stored_assignment(assignment, folder), [])
        try:
            with writing():
                if reads_roster:
                    offering = offer(assignment, folder, people.stored)
                    enter_table(offering, this_user())
                    people.warnings.extend(offering.notes)
        except GraderError as error:
            people.warnings.append(str(error))
        yield people


def confirm_roster(people: People, ids: Collection[str]) -> Sequence[str]:
    """With no ids, all of it. Returns warnings."""
    keys = {student.key for student in read_roster(people.assignment.roster_path).students}
    for id in (id for id in ids if normalise_id(id) not in keys):
        raise GraderError(f"'{id}' is not an id in {people.assignment.roster_path}.")
    confirmed = set(map(normalise_id, ids)) or keys
    touch(people.stored.pk)
    return offer(people.assignment, people.folder, people.stored, confirmed).notes
