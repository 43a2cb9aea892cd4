"""Puts an assignment before a class that answers on the website."""

from dataclasses import replace

from grader.assignment.model import Assignment
from grader.assignment.students import Student
from grader.jobs.adjusting import enter_table
from grader.jobs.authors import this_user
from grader.jobs.issue import issue_to_class
from grader.jobs.offering import Offering, offer, stored_assignment
from grader.record.database import writing
from grader.record.folder import RecordFolder
from grader.record.members import Member, members_of
from grader.record.models.course import Enrolment, Person


def publish(assignment: Assignment, folder: RecordFolder) -> Offering:
    """Everyone in the class then has data, and the adjustments table has been entered."""
    with writing():
        offering = offer(assignment, folder, stored_assignment(assignment, folder, may_start=True))
        warnings = issue_to_class(assignment, offering.pk, offering.members())
        warnings += [notice.text for notice in enter_table(offering, this_user())]
    return replace(offering, notes=[*offering.notes, *warnings])


def add_student(offering: Offering, student: Student, person: int | None = None) -> Member:
    """Someone who is not on the roster joins the class, with data. `person` is who they are."""
    with writing():
        details = {"ids": [student.id], "name": student.name, "email": student.email}
        person = person or Person.objects.create(**details).pk
        new = {"student_id": student.id, "first_revision": offering.revision.number}
        Enrolment.objects.update_or_create(
            {"is_added": True},
            new | {"is_added": True},
            assignment_id=offering.pk,
            person_id=person,
        )
        (member,) = members_of(offering.register, person)
        issue_to_class(offering.assignment, offering.pk, [member])
    return member


def give_new_data(offering: Offering, member: Member) -> None:
    with writing():
        issue_to_class(offering.assignment, offering.pk, [member], reissue=[member])
