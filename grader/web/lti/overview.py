"""The instructor's page: who is who, and which marks have not reached the gradebook."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods

from grader.assignment.students import Student
from grader.errors import GraderError
from grader.jobs.offering import Offering
from grader.plurals import count_of
from grader.record.models.lti import Connection, Course, Platform, Score, Seat
from grader.web.access import for_instructor, is_owner
from grader.web.lti import courses, scores, seats
from grader.web.lti.scores import Standing, standings
from grader.web.pages import render, when


class Row(NamedTuple):
    student: Student
    is_listed: bool
    seat: Seat | None
    points: float | None
    unsent: str
    """Why the gradebook does not have this mark. Empty if it does, or there is none."""


def class_rows(offering: Offering) -> list[Row]:
    seated = {seat.enrolment_id: seat for seat in Seat.objects.filter(assignment=offering.key)}
    queued = defaultdict(list)
    for score in Score.objects.filter(connection=offering.key):
        queued[score.seat_id].append(score)
    members, marks, rows = offering.members(), standings(offering), []
    for member in members:
        mark, is_listed = marks[member.enrolment], member.enrolment in offering.listed
        seats_taken: list[Seat | None] = [seated[pk] for pk, _ in member.enrolments if pk in seated]
        for seat in seats_taken or [None]:
            why = _why_unsent(offering, mark, queued[seat.pk] if seat else None)
            rows.append(Row(member.student, is_listed, seat, mark.points, why))
    return rows


def _why_unsent(offering: Offering, mark: Standing, cells: list[Score] | None) -> str:
    if mark.points is not None:
        if cells is None:
            return "They have not opened the assignment from the course."
        if not cells:
            return "The activity took no grades when they last opened it."
        if not mark.is_released:
            return "The assignment's policy has not released it yet."
    for score in cells or ():
        if not score.is_sent and score.fault:
            return f"{score.fault} Next try: {when(score.next_try, offering.assignment)}."
        is_rescaled = mark.points is not None and score.max_points != mark.max_points
        if not score.is_sent or score.points != mark.points or is_rescaled:
            return "It is about to be sent."
    return ""


def _waiting(offering: Offering) -> QuerySet[Seat]:
    return Seat.objects.filter(assignment=offering.key, enrolment=None).order_by("pk")


def status_lines(offerings: Iterable[Offering]) -> Iterator[str]:
    if not (platforms := Platform.objects.order_by("pk")):
        yield "No learning system is registered. Start with `grader lti settings`."
    for platform in platforms:
        deployments = ", ".join(platform.deployments.splitlines())
        yield f"{platform.issuer}, client id {platform.client_id}, deployment {deployments}"
        for course in Course.objects.filter(platform=platform).order_by("pk"):
            connected = Connection.objects.filter(course=course).values_list("pk", flat=True)
            opens = ", ".join(sorted(connected)) or "nothing"
            yield f"  Course {course.pk}, {course.title} ({course.instructor}), opens {opens}"
    for offering in offerings:
        if Connection.objects.filter(pk=offering.key).exists():
            unsent = [row for row in class_rows(offering) if row.unsent]
            yield (
                f"{offering.id}: {count_of(len(unsent), 'mark')} not in the gradebook, "
                f"{count_of(_waiting(offering).count(), 'account')} to confirm on the website"
            )
            yield from (f"  {row.student.id}: {row.unsent}" for row in unsent)


@require_http_methods(["GET", "HEAD", "POST"])
@for_instructor
def page(request: HttpRequest, offering: Offering) -> HttpResponse:
    error = ""
    if request.method == "POST":
        try:
            _act(request, offering)
            return redirect("lti-class", offering.id)
        except GraderError as refusal:
            error = str(refusal)
    connection = Connection.objects.filter(pk=offering.key).first()
    return render(
        request,
        "lti/class.html",
        400 if error else 200,
        offering=offering,
        error=error,
        course=connection and connection.course,
        # Other courses are no business of one course's instructors.
        courses=Course.objects.order_by("pk") if is_owner(request) else None,
        rows=class_rows(offering) if connection else [],
        uncleared=Score.objects.filter(connection=offering.key, seat__enrolment=None).exclude(
            points=None, is_sent=True
        ),
        waiting=_waiting(offering),
    )


def _act(request: HttpRequest, offering: Offering) -> None:
    form, action = request.POST, request.POST.get("action", "")
    if action in ("connect", "disconnect") and not is_owner(request):
        raise PermissionDenied("Only those who sign in with a password can do that.")
    if action == "connect":
        courses.connect(form.get("course", ""), [offering.key])
    elif action == "disconnect":
        courses.disconnect([offering.key])
    elif action == "retry":
        scores.try_again(offering.key)
    elif (
        action in ("confirm", "new", "release") and (seat := form.get("seat", "")[:18]).isdecimal()
    ):
        seats.decide(offering, int(seat), action, form.get("student", ""))
    else:
        raise GraderError("The form was incomplete, and nothing was changed.")
