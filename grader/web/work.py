"""One student's work on one assignment: what they may still do, and what they may see."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from django.utils import timezone

from grader.assignment.adjustments import Adjustment
from grader.assignment.students import Student
from grader.assignment.submission import Submission
from grader.generation.variants import Issued
from grader.review.results import Retired
from grader.web.adjusting import site_adjustments
from grader.web.enrolment import (
    enrolments,
    fingerprint,
    retired_variants,
    same_data,
    student_of,
    variants_of,
)
from grader.web.models import Attempt, Closure, Enrolment, Upload, rows_where
from grader.web.offering import Offering


@dataclass(eq=False)
class Gate:
    """Whether an assignment is still open to anyone, at one moment."""

    offering: Offering
    now: datetime = field(default_factory=timezone.now)

    @cached_property
    def is_shut(self) -> bool:
        """By the instructor's own hand."""
        return bool(rows_where(Closure, assignment=self.offering.id))

    @cached_property
    def is_closed_to_all(self) -> bool:
        deadline = self.offering.assignment.config.deadline
        if self.is_shut or not deadline or self.now < deadline.closes():
            return self.is_shut
        adjusted = Enrolment.objects.filter(assignment=self.offering.id).exclude(adjustments="{}")
        rows = [*self.offering.adjustments, *(r for e in adjusted for r in site_adjustments(e))]
        return all(self.now >= deadline.closes(row.due) for row in rows if row.due)


@dataclass(eq=False)
class Work:
    gate: Gate
    enrolment: Enrolment
    history: list[Attempt]
    """Oldest first. An attempt's number is its place here, from 1."""

    @property
    def offering(self) -> Offering:
        return self.gate.offering

    @cached_property
    def student(self) -> Student:
        return student_of(self.offering, self.enrolment)

    @cached_property
    def variants(self) -> Issued:
        return variants_of(self.offering, self.enrolment)

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.variants)

    @cached_property
    def attempts(self) -> list[Attempt]:
        """Those on the student's present data. A reissue gives the others back."""
        return [one for one in self.history if same_data(one.fingerprint, self.fingerprint)]

    @cached_property
    def adjustments(self) -> list[Adjustment]:
        in_table = self.offering.adjustments_by_key.get(self.enrolment.key, [])
        return [*in_table, *site_adjustments(self.enrolment)]

    @property
    def extension(self) -> datetime | None:
        return next((row.due for row in reversed(self.adjustments) if row.due), None)

    @property
    def is_closed(self) -> bool:
        deadline = self.offering.assignment.config.deadline
        is_past = deadline is not None and self.gate.now >= deadline.closes(self.extension)
        return is_past or self.gate.is_shut

    @property
    def has_finished(self) -> bool:
        """They chose to stop, or have been shown the key. A later extension cannot undo that."""
        finished_on = self.enrolment.finished_on
        return bool(finished_on) and same_data(finished_on, self.fingerprint)

    @property
    def attempts_left(self) -> int:
        allowed = self.offering.assignment.config.attempts.allowed + self.enrolment.extra_attempts
        return 0 if self.has_finished else max(0, allowed - len(self.attempts))

    @property
    def may_hand_in(self) -> bool:
        return self.attempts_left > 0 and not self.is_closed

    @property
    def waits_for_class(self) -> bool:
        """Whether their key has to stay hidden until nobody can hand in."""
        return (
            self.offering.assignment.config.website.solutions == "closed"
            or self.offering.shares_data
            or any(one.upload_id and self.submission(one).variant_codes for one in self.history)
        )

    @property
    def is_key_due(self) -> bool:
        if not self.history or self.may_hand_in:
            return False
        return not self.waits_for_class or self.gate.is_closed_to_all

    @property
    def is_mark_released(self) -> bool:
        hints = self.offering.assignment.config.website.hints
        return hints or self.is_key_due or self.gate.is_closed_to_all

    def submission(self, attempt: Attempt) -> Submission:
        typed = json.loads(attempt.answers)
        origin = {
            "source": f"the website, receipt {attempt.receipt}",
            "submitted": attempt.arrived.isoformat(),
        }
        return Submission(
            (self.student.id,),
            tuple(typed.get(box.column, "") for box in self.offering.assignment.boxes),
            **origin | json.loads(attempt.origin),
        )

    @cached_property
    def retired(self) -> list[Retired]:
        """This student's variants that a reissue replaced."""
        key = self.enrolment.key
        return [
            old._replace(variants=old.variants.of([key]))
            for old in (*self.offering.retired, *retired_variants(self.enrolment))
            if key in old.variants.rows
        ]

    def has_its_data(self, attempt: Attempt) -> bool:
        """False if the file of issued data was replaced by one that has other numbers."""
        earlier = (fingerprint({old.problem: old.variants}) for old in self.retired)
        on_record = {*self.fingerprint.split(), *earlier}
        asked = [one for one in attempt.fingerprint.split() if one.split(":")[0] in self.variants]
        return bool(asked) and on_record.issuperset(asked)

    @cached_property
    def submissions(self) -> list[Submission]:
        """What is marked. Work on replaced data stands until there is some on the new."""
        return list(map(self.submission, self.attempts or filter(self.has_its_data, self.history)))


def work_of(offering: Offering, enrolment: Enrolment, now: datetime | None = None) -> Work:
    history = _standing(rows_where(Attempt, enrolment_id=enrolment.pk))
    return Work(Gate(offering, now or timezone.now()), enrolment, history)


def class_work(offering: Offering) -> list[Work]:
    """Everyone's, in the order of `enrolments`."""
    histories = defaultdict(list)
    for attempt in _standing(Attempt.objects.filter(enrolment__assignment=offering.id)):
        histories[attempt.enrolment_id].append(attempt)
    gate = Gate(offering)
    return [Work(gate, row, histories[row.pk]) for row in enrolments(offering)]


def _standing(attempts: Iterable[Attempt]) -> list[Attempt]:
    """Oldest first, without those from files that the instructor has withdrawn."""
    found = sorted(attempts, key=lambda attempt: attempt.pk)
    if not (uploads := {attempt.upload_id for attempt in found if attempt.upload_id}):
        return found
    withdrawn = set(Upload.objects.filter(pk__in=uploads, withdrawn=True).values_list("pk"))
    standing = [attempt for attempt in found if (attempt.upload_id,) not in withdrawn]
    # A learning system's later download repeats the attempts of the earlier one.
    latest = {_identity(attempt): attempt.pk for attempt in standing}
    return [attempt for attempt in standing if latest[_identity(attempt)] == attempt.pk]


def _identity(attempt: Attempt) -> object:
    if not attempt.upload_id:
        return attempt.pk
    return attempt.enrolment_id, attempt.answers, json.loads(attempt.origin)["submitted"]
