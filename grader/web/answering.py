"""Takes answers from a form, keeps them as a draft, and hands them in."""

import hashlib
import json
from collections.abc import Mapping
from datetime import datetime

from django.db import transaction
from django.http import QueryDict

from grader.assignment.model import Assignment
from grader.marking.answers import read_number
from grader.marking.typed import Form
from grader.web.models import Attempt, Enrolment, rows_where
from grader.web.offering import Offering
from grader.web.work import Work, work_of

type Typed = Mapping[str, str]
"""Answers by `box.column`."""
_LONGEST_DRAFT = 1000
"""For one box: five times what can be read."""


def typed_in(form: QueryDict, assignment: Assignment) -> dict[str, str]:
    """An answer for every box. Ticked letters are joined, as a student would write them."""
    return {box.column: ", ".join(form.getlist(box.column)) for box in assignment.boxes}


def unreadable(assignment: Assignment, typed: Typed) -> dict[str, str]:
    """By column, why an entry cannot be read. This knows no key, so it cannot give one away."""
    readings = {
        part.box.column: read_number(problem, part, text)
        for problem in assignment.problems
        for part in problem.parts
        if not part.options and (text := typed.get(part.box.column))
    }
    return {name: each.note for name, each in readings.items() if each.form is Form.UNREADABLE}


def digest(*contents: object) -> str:
    return hashlib.sha256(json.dumps(contents).encode()).hexdigest()[:12].upper()


def draft_of(enrolment: Enrolment) -> dict[str, str]:
    draft: dict[str, str] = json.loads(enrolment.draft)
    return draft


def save_draft(enrolment: Enrolment, changed: Typed) -> None:
    """Boxes that are not named keep their text, so one tab does not wipe out another's."""
    kept = {column: text[:_LONGEST_DRAFT] for column, text in changed.items()}
    with transaction.atomic():
        enrolment.draft = json.dumps(draft_of(_locked(enrolment)) | kept)
        enrolment.save(update_fields=["draft"])


def hand_in(
    offering: Offering, enrolment: Enrolment, typed: Typed, form_id: str, arrived: datetime
) -> int | None:
    """The attempt's number once it is safely on disk, or None if no attempt is allowed.

    The same answers from the same form count once, however often they are sent.
    """
    receipt, answers = digest(enrolment.token, form_id, typed), json.dumps(typed)
    with transaction.atomic():
        work = work_of(offering, _locked(enrolment), arrived)
        for number, attempt in enumerate(work.history, 1):
            if attempt.receipt == receipt:
                return number
        if not work.may_hand_in:
            return None
        Attempt.objects.create(
            enrolment=enrolment,
            receipt=receipt,
            arrived=arrived,
            answers=answers,
            fingerprint=work.fingerprint,
        )
        changes = {"draft": answers}
        # Saves a second write to disk when the receipt goes on to show the key.
        if work.attempts_left == 1 and _sees_key_at_once(work):
            changes["finished_on"] = work.fingerprint
        Enrolment.objects.filter(pk=enrolment.pk).update(**changes)
    return len(work.history) + 1


def _sees_key_at_once(work: Work) -> bool:
    return work.offering.assignment.config.feedback.expected and not work.waits_for_class


def finish(work: Work) -> None:
    """Ends the student's attempts on these data. It comes before any sight of their key."""
    if not work.has_finished:
        work.enrolment.finished_on = work.fingerprint
        work.enrolment.save(update_fields=["finished_on"])


def allow_another_attempt(offering: Offering, enrolment: Enrolment) -> None:
    """Leaves them with at least one, also if they had finished."""
    with transaction.atomic():
        work = work_of(offering, _locked(enrolment))
        needed = len(work.attempts) + 1 - offering.assignment.config.attempts.allowed
        extra = max(work.enrolment.extra_attempts, needed)
        Enrolment.objects.filter(pk=enrolment.pk).update(extra_attempts=extra, finished_on="")


def _locked(enrolment: Enrolment) -> Enrolment:
    """As it now stands. Nobody else can change it, or add an attempt, until the commit."""
    return rows_where(Enrolment, locked=True, id=enrolment.pk)[0]
