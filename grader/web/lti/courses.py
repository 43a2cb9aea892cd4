"""Which course has which assignment.

Anyone may be an instructor somewhere on a platform, if only in a sandbox. So a course opens
nothing until the site's owner connects it, and an assignment belongs to one course at a time.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import transaction

from grader.errors import GraderError
from grader.record.models.lti import Connection, Course, Platform
from grader.web.access import sign_out_instructors
from grader.web.lti.claims import Claims
from grader.web.site import Site


def course_of(platform: Platform, claims: Claims) -> Course | None:
    """An instructor's launch puts it on record."""
    key: dict[str, Any] = {
        "platform": platform,
        "deployment": claims.deployment,
        "context": claims.context,
    }
    if not claims.is_instructor:
        return Course.objects.filter(**key).first()
    details = {
        "title": claims.course_title or claims.context,
        "instructor": instructor_name(claims),
    }
    return Course.objects.update_or_create(details, **key)[0]


def instructor_name(claims: Claims) -> str:
    return claims.name or claims.email or f"Instructor {claims.sub}"


def assignments_of(course: Course | None) -> list[str]:
    """The keys of those that are being served."""
    rows = Connection.objects.filter(course=course).order_by("pk")
    return [row.assignment for row in rows if Site.current.key_of(row.assignment)]


def connect(number: str, assignments: Iterable[str]) -> Course:
    courses = {str(course.pk): course for course in Course.objects.all()}
    if not (course := courses.get(number.strip())):
        raise GraderError(
            f"There is no course number '{number}'. Open this tool from the course, as one of "
            "its instructors, and the page gives the number."
        )
    with transaction.atomic():
        for assignment in assignments:
            row, _ = Connection.objects.get_or_create({"course": course}, assignment=assignment)
            if row.course != course:
                raise GraderError(
                    f"'{assignment}' belongs to course {row.course_id} ({row.course.title}), whose "
                    "instructors see all its work. Give the other course a copy of the config "
                    "with another id, or disconnect this one first."
                )
    return course


def disconnect(assignments: Sequence[str]) -> None:
    """Launches and marks stop. Work is kept, and so is which account is which student."""
    Connection.objects.filter(assignment__in=assignments).delete()
    sign_out_instructors(assignments)


def remove_platform(issuer: str, client_id: str) -> None:
    if not (platform := Platform.objects.filter(issuer=issuer, client_id=client_id).first()):
        raise GraderError("There is no such registration. `grader lti status` lists them.")
    disconnect([row.assignment for row in Connection.objects.filter(course__platform=platform)])
    platform.delete()
