"""Enters people's marks for written answers, so that no marker overwrites another."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from grader.errors import GraderError
from grader.gradebook.adjustments import Adjustment, Kind
from grader.jobs.offering import Offering
from grader.plurals import count_of
from grader.record.database import writing
from grader.record.models.course import Enrolment
from grader.record.storing import add_adjustment
from grader.review.written import Answer, written_answers

_FEW = 200


class Ticket(NamedTuple):
    """What a marker was shown. It names no student."""

    enrolment: int
    mark: int
    """The id of the mark that the answer then had, or 0."""
    digest: str
    """Of the answer, its data and the rubric."""

    @classmethod
    def of(cls, answer: Answer) -> Ticket:
        facts = (
            answer.text,
            answer.piece.variant.digest,
            [item.text for item in answer.part.rubric],
        )
        digest = hashlib.sha256(ascii(facts).encode()).hexdigest()[:10]
        return cls(answer.piece.work.id, answer.mark.id if answer.mark else 0, digest)

    @classmethod
    def read(cls, text: str) -> Ticket:
        match text.strip().casefold().split("-"):
            case ["w", enrolment, mark, digest] if (
                (enrolment + mark).isdecimal() and enrolment and mark and len(text) < 40
            ):
                return cls(int(enrolment), int(mark), digest)
        raise GraderError("the code has been changed. Copy it from a new export")

    def __str__(self) -> str:
        return f"w-{self.enrolment}-{self.mark}-{self.digest}"


class HandMark(NamedTuple):
    ticket: Ticket
    column: str
    items: Collection[int]
    """The positions of the rubric's items that are met."""
    comment: str = ""
    points: float | None = None
    """In place of `items`."""
    place: str = ""
    """In its file, if it came from one."""


class Entered(NamedTuple):
    saved: list[Answer]
    refusals: list[str]


def answers_of(
    offering: Offering, column: str = "", enrolments: Collection[int] | None = None
) -> list[Answer]:
    """To that written part or to all; of these students or of the class."""
    if enrolments is None or len(enrolments) > _FEW:
        members = offering.members()
    else:
        rows = Enrolment.objects.filter(assignment=offering.pk, pk__in=enrolments).order_by("pk")
        found = (offering.member_who_is(person) for (person,) in rows.values_list("person"))
        members = list({member.enrolment: member for member in found if member}.values())
    answers = written_answers(offering.results(offering.works(members)), column)
    return [one for one in answers if enrolments is None or one.piece.work.id in enrolments]


def enter_marks(offering: Offering, marks: Sequence[HandMark], author: str) -> Entered:
    """A mark is left out if its answer has changed, or been marked, since the marker saw it."""
    saved, refusals = [], dict[str, list[str]]()
    with writing():
        answers = answers_of(offering, enrolments={mark.ticket.enrolment for mark in marks})
        by_place = {(one.piece.work.id, one.part.box.column): one for one in answers}
        for mark in marks:
            answer = by_place.get((mark.ticket.enrolment, mark.column))
            if not answer or Ticket.of(answer).digest != mark.ticket.digest:
                why = "the answer or the rubric has changed since it was shown"
            elif not (new := _changes(answer, mark)):
                continue
            elif (
                (held := answer.mark)
                and held.id != mark.ticket.mark
                and not (mark.place and held.author == author)
            ):
                why = f"{held.author} has given another mark meanwhile, which stands"
            else:
                attempt = answer.piece.attempt
                for one in new:
                    typed = attempt.typed_for(mark.column)
                    add_adjustment(
                        answer.piece.work.id,
                        replace(one, attempt=(*attempt.ids, None)[0], typed=typed, author=author),
                    )
                saved.append(answer)
                continue
            refusals.setdefault(why, []).append(mark.place)
    return Entered(saved, [_refusal(why, places) for why, places in refusals.items()])


def _changes(answer: Answer, mark: HandMark) -> list[Adjustment]:
    part, changes = answer.part, []
    if mark.points is None:
        ticks = {item.text: at in mark.items for at, item in enumerate(part.rubric)}
        if list(ticks.values()) != answer.ticks:
            changes.append(Adjustment(Kind.RUBRIC, ticks, mark.column))
    elif mark.points != answer.points:
        changes.append(Adjustment(Kind.POINTS, mark.points, mark.column, part.points))
    if mark.comment != answer.comment:
        changes.append(Adjustment(Kind.COMMENT, mark.comment, mark.column))
    return changes


def _refusal(why: str, places: Sequence[str]) -> str:
    first = f" The first is {places[0]}." * bool(places[0])
    return f"Not saved for {count_of(len(places), 'answer')}, because {why}.{first}"
