"""The queue of marks for a course's gradebook.

Handing in writes nothing here. Marks are worked out from the stored attempts and compared with
what was queued before, so no change is missed, whatever made it and whenever the server stopped.
"""

from collections import defaultdict
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from grader.jobs.offering import Offering
from grader.jobs.sitting import class_sittings
from grader.record.models.lti import Connection, Score, Seat
from grader.web.lti.claims import Claims
from grader.web.lti.gradebook import Gradebook, NotSent, Unavailable

_FIRST_WAIT_SECONDS, _LONGEST_WAIT_SECONDS = 5, 3600
_BATCH = 200


class Standing(NamedTuple):
    points: float | None
    """None where nothing was handed in, or the student is excused."""
    max_points: float
    is_released: bool
    """Whether the policy lets the student know it yet."""


def standings(offering: Offering) -> dict[int, Standing]:
    """Everyone's current mark, by each of their enrolments."""
    sittings = class_sittings(offering)
    grades = offering.results([each.work for each in sittings]).grades
    return {
        enrolment: Standing(grade.points, grade.max_points, each.is_mark_released)
        for each in sittings
        for grade in [grades[each.work]]
        for enrolment in each.work.enrolments
    }


def note_link(connection: Connection, claims: Claims, seat: Seat | None) -> None:
    """Records where a launch wants marks sent. An instructor's launch has no seat."""
    of_link = Score.objects.filter(connection__course=connection.course_id, link=claims.link)
    line_item = claims.line_item if claims.takes_marks else ""
    if (outdated := of_link.exclude(connection=connection)).exists():
        outdated.delete()  # The activity now opens another assignment.
    if not line_item:
        return
    if (moved := of_link.exclude(line_item=line_item)).exists():
        with transaction.atomic():
            moved.exclude(points=None).update(is_sent=False, next_try=timezone.now(), failures=0)
            moved.update(line_item=line_item)
    if seat:
        place = {"connection": connection, "line_item": line_item}
        Score.objects.get_or_create(place, seat=seat, link=claims.link)


def queue_changes(offering: Offering) -> None:
    scores = list(Score.objects.filter(connection=offering.key).select_related("seat"))
    marks = standings(offering) if scores else {}
    nothing = Standing(None, offering.assignment.max_points, True)
    changes, now = defaultdict(list), timezone.now()
    for score in scores:
        # Someone who was taken off the roster keeps the mark that they had.
        standing = marks.get(score.seat.enrolment_id) if score.seat.enrolment_id else nothing
        if standing and (change := _change(score, standing, now)):
            changes[tuple(change.items())].append(score.pk)
    # Equal marks share a write, as each write can keep a submission waiting.
    for fields, rows in changes.items():
        Score.objects.filter(pk__in=rows).update(**dict(fields))


def _change(score: Score, standing: Standing, now: datetime) -> dict[str, object]:
    points, most, is_released = standing
    is_withheld = points is not None and not is_released
    change: dict[str, object] = {"is_withheld": is_withheld}
    if is_withheld or (points == score.points and (points is None or most == score.max_points)):
        return {} if is_withheld == score.is_withheld else change
    return change | {
        "points": points,
        "max_points": most,
        # A cell that this site never wrote to is not for it to empty.
        "is_sent": points is None and score.tried is None,
        "next_try": now,
        "failures": 0,
    }


def unsent(assignment: str) -> QuerySet[Score]:
    return Score.objects.filter(connection=assignment, is_sent=False, is_withheld=False)


def due(assignment: str) -> QuerySet[Score]:
    now = timezone.now()
    # Moodle refuses a second score within the same second.
    return (
        unsent(assignment).filter(next_try__lte=now).exclude(tried__gt=now - timedelta(seconds=1))
    )


def send_due(connection: Connection) -> None:
    # In random order, so that one mark which always fails cannot stand in the others' way.
    waiting = list(due(connection.pk).select_related("seat").order_by("?")[:_BATCH])
    if not waiting:
        return
    gradebook, taken = Gradebook(connection.course.platform), defaultdict(list)
    with gradebook.session:
        for score in waiting:
            try:
                gradebook.post(score, timezone.now())
                taken[score.line_item].append(score.pk)
            except NotSent as error:
                row, is_general = Score.objects.filter(pk=score.pk), isinstance(error, Unavailable)
                _put_off(due(connection.pk) if is_general else row, score.failures, str(error))
                row.update(tried=timezone.now())  # It may have arrived all the same.
                if is_general:
                    break
    # One write for the batch. After a crash before it, sending the same marks again does no harm.
    for line_item, rows in taken.items():
        sent = Score.objects.filter(pk__in=rows, line_item=line_item)
        sent.update(is_sent=True, tried=timezone.now(), failures=0, fault="")


def _put_off(scores: QuerySet[Score], failures: int, fault: str) -> None:
    wait = timedelta(seconds=min(_FIRST_WAIT_SECONDS * 2**failures, _LONGEST_WAIT_SECONDS))
    scores.update(next_try=timezone.now() + wait, failures=failures + 1, fault=fault)


def try_again(assignment: str) -> None:
    unsent(assignment).update(next_try=timezone.now(), failures=0)
