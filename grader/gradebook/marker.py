"""Marks work from the judgements on record, and judges only what has none."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from grader.assignment.model import Assignment, Problem
from grader.assignment.revision import as_handed_out, judged_by
from grader.gradebook.adjustments import NO_RULING, RESTORED, Kind, Ruling
from grader.gradebook.attempts import Answered, Attempt
from grader.gradebook.variants import Variant, batch_of
from grader.gradebook.work import Work
from grader.marking.equations import as_asked, as_numbers
from grader.marking.judgements import MARKER, as_judged, judgements
from grader.marking.mark import judge, with_follow_through, with_rules
from grader.marking.marks import ProblemMarks
from grader.progress import Progress, silently


@dataclass(slots=True, eq=False)
class Piece:
    """One problem of one attempt, ready to be marked."""

    work: Work
    attempt: Attempt
    problem: Problem
    """As it was handed out."""
    variant: Variant
    typed: Sequence[str]
    """One answer for each of the problem's parts."""
    ruling: Ruling
    """On its parts."""
    days_late: int = 0

    @property
    def answers(self) -> Sequence[str]:
        """With the instructor's corrections."""
        if not self.ruling.answers:
            return self.typed
        columns = (part.box.column for part in self.problem.parts)
        return list(map(self.ruling.answers.get, columns, self.typed))


def piece_of(
    assignment: Assignment, work: Work, attempt: Attempt, answered: Answered, variant: Variant
) -> Piece | None:
    """None if the config no longer asks any part that the student had."""
    if not (problem := as_handed_out(assignment, answered.handed, variant.form)):
        return None
    typed = answered.answers
    if len(typed) != len(problem.parts):
        by_part = answered.typed()
        typed = [by_part.get(part.id, "") for part in problem.parts]
    if not work.adjustments:
        return Piece(work, attempt, problem, variant, typed, NO_RULING)
    parts = {part.box.column: part for part in problem.parts}
    own = (
        one
        for one in work.adjustments
        if (one.part in parts and work.belongs(one, attempt, parts[one.part]))
        or (one.kind is Kind.FOLLOW_THROUGH and not one.is_for_part)
    )
    return Piece(work, attempt, problem, variant, typed, Ruling.of(own))


class Judgement(NamedTuple):
    text: str
    marker: str
    """The version of the marker that gave it."""


class Marker:
    def __init__(
        self,
        assignment: Assignment,
        stored: Mapping[str, Judgement],
        progress: Progress = silently,
    ) -> None:
        self.assignment, self._progress = assignment, progress
        self._on_record, self._known = stored, dict(stored)
        self.new: dict[str, tuple[Piece, Judgement]] = {}
        """By key, what has been judged here and is yet to be stored."""

    def keys(self, pieces: Sequence[Piece]) -> list[str]:
        """Of pieces of one problem: equal wherever the same judgement must follow."""
        basis = judged_by(self.assignment, pieces[0].problem)
        start = hashlib.sha256(f"{pieces[0].problem.id} {basis}".encode()).hexdigest()
        facts = (
            ascii((start, one.variant.digest, one.variant.seeded_as, *one.answers))
            for one in pieces
        )
        return [hashlib.sha256(text.encode()).hexdigest()[:32] for text in facts]

    def afresh(self) -> Marker:
        """One that judges everything again, and counts as new only what then differs."""
        marker = Marker(self.assignment, {}, self._progress)
        marker._on_record = self._on_record
        return marker

    def marks(self, pieces: Sequence[Piece]) -> ProblemMarks:
        """The pieces must be of one problem, as it was handed out."""
        problem, keys = pieces[0].problem, self.keys(pieces)
        holders = [
            one.variant.seeded_as if one.variant.is_pooled else one.work.student.key
            for one in pieces
        ]
        variants = batch_of([one.variant for one in pieces], holders)
        sheets = [one.answers for one in pieces]
        if fresh := [at for at, key in enumerate(keys) if key not in self._known]:
            texts = list(zip(*(sheets[at] for at in fresh), strict=True))
            judged = judge(
                problem.as_numbers, variants.take(fresh), as_numbers(problem, texts), self._progress
            )
            for at, text in zip(fresh, judgements(judged), strict=True):
                self._known[keys[at]] = judgement = Judgement(text, MARKER)
                if judgement != self._on_record.get(keys[at]):
                    self.new[keys[at]] = pieces[at], judgement
        texts = list(zip(*sheets, strict=True))
        if len(fresh) < len(pieces):
            stored = [self._known[key].text for key in keys]
            judged = as_judged(problem.as_numbers, variants, as_numbers(problem, texts), stored)
        ruled = enumerate(one.ruling.follow_through for one in pieces)
        if is_allowed := {at: word == RESTORED for at, word in ruled if word}:
            judged = with_follow_through(judged, is_allowed)
        return as_asked(problem, texts, with_rules(judged, self.assignment.config.marking))

    def in_batches(self, pieces: Iterable[Piece]) -> Iterator[tuple[list[Piece], ProblemMarks]]:
        """Pieces of any problems, with those that can be marked together."""
        batches: dict[Problem, list[Piece]] = {}
        for piece in pieces:
            batches.setdefault(piece.problem, []).append(piece)
        return ((batch, self.marks(batch)) for batch in batches.values())
