"""One assignment's people and work, from the rows of 0.3.0's website."""

import base64
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from django.utils import timezone

from grader.assignment.revision import Revision
from grader.assignment.students import Student
from grader.assignment.submission import Submission
from grader.files.adjustments import Written
from grader.gradebook.adjustments import Adjustment, Kind
from grader.jobs.imports import add_import, withdraw
from grader.jobs.offering import Offering
from grader.jobs.reading import Row
from grader.jobs.upgrade.site import Rows
from grader.record.members import members_of
from grader.record.models import course, work
from grader.record.register import touch
from grader.record.storing import add_adjustment

AUTHOR = "release 0.3.0"
type RevisionWith = Callable[[Sequence[str]], Revision]


def students_in(rows: Rows) -> list[Student]:
    return [Student(row["student_id"], row["name"], row["email"]) for row in rows["web.enrolment"]]


def take_over_places(rows: Rows, enrolments: Mapping[int, int]) -> None:
    """Links, drafts, and who was in the class without being on the roster."""
    for row in rows["web.enrolment"]:
        enrolment = course.Enrolment.objects.get(pk=enrolments[row["pk"]])
        enrolment.draft, enrolment.is_added = json.loads(row["draft"]), bool(row["variants"])
        enrolment.is_listed = not enrolment.is_added
        enrolment.save()
        if row["token"]:
            course.Link.objects.get_or_create(
                {"person_id": enrolment.person_id}, token=row["token"]
            )


def take_over_attempts(
    offering: Offering, rows: Rows, enrolments: Mapping[int, int], revision_with: RevisionWith
) -> None:
    uploads = {row["pk"]: row for row in rows["web.upload"]}
    by_upload: dict[int, list[dict[str, Any]]] = {}
    for row in rows["web.attempt"]:
        by_upload.setdefault(row["upload"], []).append(row)
    # In their old order, which decides between attempts that have no times.
    for row in rows["web.attempt"]:
        if row["upload"] is None:
            _add_attempt(offering, row, enrolments[row["enrolment"]], revision_with)
        elif upload := uploads.pop(row["upload"], None):
            _add_upload(offering, upload, by_upload[row["upload"]], enrolments, revision_with)
    for row in rows["web.enrolment"]:
        _add_state(row, enrolments[row["pk"]])
    touch(offering.pk, is_closed=bool(rows["web.closure"]))


def _digests(fingerprint: str) -> dict[str, str]:
    return dict(pair.split(":") for pair in fingerprint.split())


def _add_attempt(
    offering: Offering, row: Mapping[str, Any], enrolment: int, revision_with: RevisionWith
) -> None:
    typed = json.loads(row["answers"])
    revision = revision_with(list(typed))
    work.Attempt.objects.create(
        enrolment_id=enrolment,
        revision_id=offering.register.id_of(revision),
        answers=revision.by_problem(list(typed.values())),
        details={"receipt": row["receipt"], "data": _digests(row["fingerprint"])},
        arrived=row["arrived"],
    )


def _add_upload(
    offering: Offering,
    upload: Mapping[str, Any],
    attempts: Iterable[Mapping[str, Any]],
    enrolments: Mapping[int, int],
    revision_with: RevisionWith,
) -> None:
    everyone = offering.works(members_of(offering.register))
    works, rows = {pk: one for one in everyone for pk in one.enrolments}, []
    for attempt in attempts:
        typed, own = json.loads(attempt["answers"]), works[enrolments[attempt["enrolment"]]]
        submission = Submission(
            (own.student.id,), tuple(typed.values()), **json.loads(attempt["origin"])
        )
        rows.append(Row(own, revision_with(list(typed)), submission))
    content, when = base64.b64decode(upload["content"]), datetime.fromisoformat(upload["arrived"])
    stored = add_import(
        offering, upload["name"], content, rows, AUTHOR, json.loads(upload["notes"])[1:], when
    )
    if upload["withdrawn"]:
        withdraw(offering, stored.number, AUTHOR)


def _add_state(row: Mapping[str, Any], enrolment: int) -> None:
    """Extra attempts are dated before all attempts, and a finish after them."""
    attempts = work.Attempt.objects.filter(enrolment=enrolment).exclude(source__withdrawn=True)
    first, last = attempts.order_by("arrived").first(), attempts.order_by("pk").last()
    before = (first.arrived if first else timezone.now()) - timedelta(seconds=1)
    for _ in range(row["extra_attempts"]):
        add_adjustment(enrolment, Adjustment(Kind.ATTEMPT, 1, author=AUTHOR, when=before))
    if row["finished_on"] and last:
        digests = list(_digests(row["finished_on"]).values())
        work.Finish.objects.create(enrolment_id=enrolment, attempt=last, digests=digests)


def adjustments_in(rows: Rows) -> list[Written]:
    found = []
    for enrolment in rows["web.enrolment"]:
        for row in json.loads(enrolment["adjustments"]).values():
            due = row["due"] and datetime.fromisoformat(row["due"]).isoformat()
            for kind, value in ((kind, (row | {"due": due}).get(kind)) for kind in Kind):
                part = row["part"] if kind in (Kind.POINTS, Kind.ANSWER, Kind.COMMENT) else ""
                if value not in (None, ""):
                    adjustment = Adjustment(kind, value, part, author=row["source"] or AUTHOR)
                    found.append(Written(enrolment["key"], adjustment))
    return found
