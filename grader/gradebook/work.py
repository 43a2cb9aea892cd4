"""All that the record holds on one student in one assignment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from grader.assignment.model import Assignment, Part
from grader.assignment.revision import Revision
from grader.assignment.students import Student
from grader.generation.variants import Issued
from grader.gradebook.adjustments import NO_RULING, Adjustment, Kind, Ruling
from grader.gradebook.attempts import Attempt, attempts_from, however_saved
from grader.gradebook.variants import Variant, batch_of


class Finish(NamedTuple):
    """The student chose to stop, or was shown the key."""

    when: datetime
    digests: Sequence[str]
    """Of the variants that they then had."""
    attempt: int
    """The id of their last attempt then. If that is withdrawn, so is this."""


@dataclass(eq=False)
class Work:
    id: int
    """Of the enrolment to which new entries go."""
    enrolments: Sequence[int]
    """Those whose entries it has. There are several only after a merge."""
    student: Student
    revisions: Sequence[Revision]
    """Those that they may have been handed, oldest first."""
    variants: Mapping[str, Sequence[Variant]]
    """By problem. The last is the one that they have now."""
    pool: Mapping[tuple[str, str], Sequence[Variant]]
    """By problem and code, or digest: others' variants that an attempt may name."""
    entries: Sequence[Attempt] = ()
    """As they came, without those of withdrawn imports."""
    adjustments: Sequence[Adjustment] = ()
    finishes: Sequence[Finish] = ()
    attempts: list[Attempt] = field(init=False)
    ruling: Ruling = field(init=False)
    """On the assignment as a whole."""

    def __post_init__(self) -> None:
        self.add_entries(())
        whole = [one for one in self.adjustments if not one.is_for_part]
        self.ruling = Ruling.of(whole) if whole else NO_RULING

    def add_entries(self, more: Sequence[Attempt]) -> None:
        self.entries = [*self.entries, *more]
        reissues = {
            problem: [one.issued for one in own if one.is_reissue]
            for problem, own in (self.variants.items() if self.entries[1:] else ())
        }
        self.attempts = attempts_from(self.entries, reissues)

    def belongs(self, adjustment: Adjustment, attempt: Attempt, part: Part) -> bool:
        """Whether an adjustment to a part is for this attempt, with the answer that it has now.

        One to a written answer also holds for the same words on the same data in another attempt.
        """
        problem = adjustment.part.partition(".")[0]
        if adjustment.attempt is None:
            # Made before any work came in, it waits for the first.
            return attempt is next((a for a in self.attempts if problem in a.problems), attempt)
        # What stands in for a withdrawn import is the same attempt, if it has the same answer.
        is_same = adjustment.attempt in attempt.ids or (
            bool(attempt.import_number) and adjustment.attempt not in self._standing
        )
        typed = attempt.typed_for(adjustment.part)
        if part.rubric and typed:
            is_same = is_same or self._has_same_data(adjustment.attempt, attempt, problem)
            return is_same and typed.split() == adjustment.typed.split()
        return is_same and however_saved(typed) == however_saved(adjustment.typed)

    def _has_same_data(self, entry: int, attempt: Attempt, problem: str) -> bool:
        return any(
            [*self.candidates(other, problem)] == [*self.candidates(attempt, problem)]
            for other in self.attempts
            if entry in other.ids and problem in other.problems
        )

    @cached_property
    def _standing(self) -> set[int]:
        return {entry.ids[0] for entry in self.entries}

    def candidates(self, attempt: Attempt, problem: str) -> Sequence[Variant]:
        """The variants on which this attempt may have been done, the present one last."""
        own = self.variants.get(problem, ())
        if not (data := attempt.problems[problem].data):
            return own
        return [v for v in own if v.digest == data][-1:] or self.pool.get((problem, data), ())

    def is_on_present_data(self, attempt: Attempt, problem: str) -> bool:
        """A reissue gives back the attempts that were made before it."""
        if problem not in attempt.problems:
            return False
        is_named = bool(attempt.problems[problem].data)
        return any(
            one.replaced is None and (is_named or one.was_out_at(attempt.arrived))
            for one in self.candidates(attempt, problem)
        )

    def problems_on_present_data(self, attempt: Attempt) -> set[str]:
        return {name for name in attempt.problems if self.is_on_present_data(attempt, name)}

    def finish_of(self, problem: str) -> Finish | None:
        present = {one.digest for one in self.variants.get(problem, ()) if one.replaced is None}
        standing = (one for one in reversed(self.finishes) if one.attempt in self._standing)
        return next((one for one in standing if present.intersection(one.digests)), None)

    def attempts_left(self, problem: str, allowed: int) -> int:
        """Each attempt uses one, finishing uses all, and each grant gives one more."""
        events = [(a.arrived, -1) for a in self.attempts if self.is_on_present_data(a, problem)]
        events += [(a.when, 1) for a in self.adjustments if a.kind is Kind.ATTEMPT and a.when]
        if finish := self.finish_of(problem):
            events.append((finish.when, -len(events) - allowed))
        for _, change in sorted(events):
            allowed = max(0, allowed + change)
        return allowed

    def is_over(self, problem: str) -> bool:
        """Whether they have finished it, so that raising the limit gives them no attempt."""
        return not self.attempts_left(problem, len(self.attempts) + 1)

    def without_final_word(self) -> Work:
        """For looking at an attempt that does not count, to which no total or excusal applies."""
        kept = (a for a in self.adjustments if a.is_for_part or a.kind in (Kind.DUE, Kind.DATA))
        return replace(self, adjustments=list(kept))

    def is_unused(self, grant: Adjustment) -> bool:
        return all(grant.when and attempt.arrived < grant.when for attempt in self.attempts)


def present_data(assignment: Assignment, works: Sequence[Work]) -> Issued:
    """By problem, the variants that these students have now, in their order."""
    keys = [work.student.key for work in works]
    return {
        problem.id: batch_of([work.variants[problem.id][-1] for work in works], keys)
        for problem in assignment.problems
    }
