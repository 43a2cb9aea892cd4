"""One student in one assignment at one moment: what they may still do, and what they may see."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from django.utils import timezone

from grader.assignment.model import Assignment, with_problems
from grader.generation.variants import is_pool_code
from grader.gradebook.adjustments import Kind
from grader.gradebook.attempts import Attempt
from grader.gradebook.results import Results
from grader.gradebook.variants import Variant
from grader.gradebook.work import Work
from grader.jobs.adjusting import standing
from grader.jobs.offering import Offering
from grader.record.members import Member
from grader.record.models.work import Finish


@dataclass(eq=False)
class Gate:
    """Whether an assignment is still open to anyone."""

    offering: Offering
    now: datetime = field(default_factory=timezone.now)

    @cached_property
    def is_shut(self) -> bool:
        """By the instructor's own hand."""
        return self.offering.register.is_closed

    @cached_property
    def is_closed_to_all(self) -> bool:
        deadline = self.offering.assignment.config.deadline
        if self.is_shut or not deadline or self.now < deadline.closes():
            return self.is_shut
        extensions = standing(self.offering).filter(kind=Kind.DUE).order_by("pk")
        latest = dict(extensions.values_list("enrolment", "value")).values()
        return all(self.now >= deadline.closes(datetime.fromisoformat(due)) for due in latest)


@dataclass(eq=False)
class Sitting:
    gate: Gate
    member: Member
    work: Work

    @property
    def offering(self) -> Offering:
        return self.gate.offering

    @property
    def assignment(self) -> Assignment:
        return self.offering.assignment

    @property
    def enrolment(self) -> int:
        """After a merge, that of the link which they used, so that it can be undone."""
        own = (pk for pk, person in self.member.enrolments if person == self.member.asked_as)
        return next(own, self.work.id)

    @property
    def history(self) -> list[Attempt]:
        """Oldest first. An attempt's number is its place here, from 1."""
        return self.work.attempts

    @cached_property
    def _left(self) -> dict[str, int]:
        allowed = self.assignment.config.attempts.allowed
        return {p.id: self.work.attempts_left(p.id, allowed) for p in self.assignment.problems}

    @property
    def attempts_left(self) -> int:
        return max(self._left.values())

    @cached_property
    def still_open(self) -> Assignment:
        """The problems at which they have an attempt left, or all if there is none."""
        problems = tuple(each for each in self.assignment.problems if self._left[each.id])
        return with_problems(self.assignment, problems or self.assignment.problems)

    @cached_property
    def attempts(self) -> list[Attempt]:
        """Those at the open problems, on the present data. A reissue gives the others back."""
        problems = {problem.id for problem in self.still_open.problems}
        return [one for one in self.history if problems & self.work.problems_on_present_data(one)]

    @property
    def is_closed(self) -> bool:
        deadline = self.assignment.config.deadline
        is_past = deadline is not None and self.gate.now >= deadline.closes(self.work.ruling.due)
        return is_past or self.gate.is_shut

    @property
    def penalty(self) -> float:
        """The share of the points that handing in now would cost."""
        if not (deadline := self.assignment.config.deadline):
            return 0
        return deadline.penalty(deadline.days_late(self.gate.now, self.work.ruling.due))

    @property
    def has_finished(self) -> bool:
        """They chose to stop, or have been shown the key. A later extension cannot undo that."""
        return any(self.work.finish_of(problem.id) for problem in self.still_open.problems)

    @property
    def may_hand_in(self) -> bool:
        return self.attempts_left > 0 and not self.is_closed

    @property
    def waits_for_class(self) -> bool:
        """Whether their key has to stay hidden until nobody can hand in."""
        named = (each.data for attempt in self.history for each in attempt.problems.values())
        is_shared = self.offering.shares_data or any(map(is_pool_code, named))
        return is_shared or self.assignment.config.website.solutions == "closed"

    @property
    def is_key_due(self) -> bool:
        if not self.history or self.may_hand_in:
            return False
        return not self.waits_for_class or self.gate.is_closed_to_all

    @property
    def is_mark_released(self) -> bool:
        return self.assignment.config.website.hints or self.is_key_due or self.gate.is_closed_to_all

    @cached_property
    def results(self) -> Results:
        """With the work that counts."""
        return self.offering.results([self.work])

    def finish(self, variants: Iterable[tuple[str, Variant]]) -> None:
        """Ends their attempts on these problems' data. It comes before any sight of the key."""
        work = self.work
        present = (pair for pair in variants if [pair[1]] == work.variants.get(pair[0], [])[-1:])
        digests = [variant.digest for problem, variant in present if not work.is_over(problem)]
        if digests and self.history:
            last = max(attempt.ids[0] for attempt in self.history)
            Finish.objects.create(enrolment_id=self.enrolment, attempt_id=last, digests=digests)

    def counts(self, attempt: Attempt) -> bool:
        sheet = self.results.sheet_of(self.work)
        return sheet is not None and attempt in sheet.attempts

    def results_of(self, attempt: Attempt) -> Results:
        if self.counts(attempt):
            return self.results
        alone = self.work.without_final_word()
        return self.offering.results([alone], alone.attempts[self.history.index(attempt)])


def sitting_of(offering: Offering, member: Member, now: datetime | None = None) -> Sitting:
    return Sitting(Gate(offering, now or timezone.now()), member, *offering.works([member]))


def class_sittings(offering: Offering) -> list[Sitting]:
    gate, members = Gate(offering), offering.members()
    return [Sitting(gate, *pair) for pair in zip(members, offering.works(members), strict=True)]
