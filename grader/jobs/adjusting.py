"""Enters adjustments, from the instructor's table or the website, and takes them back."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace

from django.db.models import QuerySet

from grader.assignment.model import Part
from grader.assignment.students import normalise_id
from grader.assignment.submission import Box
from grader.errors import GraderError, did_you_mean
from grader.files.adjustments import Written, adjustments_path, read_adjustments
from grader.files.tables import quoted
from grader.gradebook.adjustments import MINIMUM, Adjustment, Kind
from grader.gradebook.notices import Notice, Topic
from grader.gradebook.results import Results
from grader.gradebook.work import Work
from grader.jobs.offering import Offering
from grader.lms.matching import Directory
from grader.plurals import count_of
from grader.record import loading, storing
from grader.record.members import Member, members_of, owner_among
from grader.record.models import course
from grader.record.models import work as tables
from grader.review.wording import adjustment_text

type _Key = tuple[int, str]
"""An enrolment, and a row's `Written.key`."""


def adjust(
    results: Results,
    work: Work,
    adjustment: Adjustment,
    row: Written | None = None,
    *,
    may_exceed: bool = False,
) -> None:
    """For the attempt that `results` has marked. Its part may be named in any of the usual ways."""
    most, is_capped = results.grades[work].max_points, adjustment.part == MINIMUM
    if adjustment.is_for_part:
        part = _part(results, work, adjustment.part)
        # A dropped part's points, like a minimum, may rightly be from before the change.
        most, is_capped, column = part.points, part.dropped, part.box.column
        adjustment = replace(adjustment, part=column)
        sheet = results.sheet_of(work)
        for piece in sheet.pieces if sheet else ():
            if piece.problem.id == part.box.problem and piece.attempt.ids:
                typed = piece.attempt.typed_for(column)
                adjustment = replace(adjustment, attempt=piece.attempt.ids[0], typed=typed)
    if adjustment.kind is Kind.POINTS:
        if adjustment.value > most and not (is_capped or may_exceed):
            raise GraderError(
                f"points is '{adjustment.value:g}'. Write a number from 0 to {most:g}."
            )
        adjustment = replace(adjustment, out_of=max(most, adjustment.value))
    owner = owner_among(work.enrolments, [row.student]) if row else None
    storing.add_adjustment(owner or work.id, adjustment, _as_written(row) if row else "")


def _part(results: Results, work: Work, name: str) -> Part:
    """A number is the one on the student's own handout."""
    assignment, place = results.assignment, results.places.get(work)
    handed = place[0].assignment.boxes if place else work.revisions[-1].boxes
    parts = {part.box.column: part for part in (place[0].assignment if place else assignment).parts}

    def fits(box: Box, *, by_number: bool) -> bool:
        numbers = (str(box.number), f"q{box.number}")
        return name.casefold() in (numbers if by_number else (box.column.casefold(), box.part))

    fitting = [box.column for box in handed if fits(box, by_number=True)] or [
        box.column for box in assignment.boxes if fits(box, by_number=False)
    ]
    if len(fitting) > 1:
        raise GraderError(f"the part could be any of {quoted(fitting)}. Write one of those.")
    if not fitting:
        raise GraderError(f"there is no part {quoted([name])}.{did_you_mean(name, parts)}")
    if fitting[0] not in parts:
        raise GraderError(f"{fitting[0]} is not among the parts marked for {work.student.id}.")
    return parts[fitting[0]]


def enter_table(offering: Offering, author: str) -> list[Notice]:
    """New rows are entered, and rows that have been taken out are withdrawn."""
    path, notes = adjustments_path(offering.assignment), list[str]()
    rows, entered = read_adjustments(path, notes), list(standing(offering).exclude(as_written=""))
    if rows or entered:
        members = members_of(offering.register)
        chief = {pk: member for member in members for pk, _ in member.enrolments}
        held = {
            (chief[row.enrolment_id].enrolment, json.loads(row.as_written)[1]): row
            for row in entered
        }
        written_for = {row.as_written: chief[row.enrolment_id] for row in entered}
        wanted = _wanted(rows, members, written_for, notes)
        gone = [row for key, row in held.items() if chief[key[0]].is_active and key not in wanted]
        for entry in gone:
            _set_withdrawn(entry, author, True)
        if gone and not path.exists():
            notes.append(
                f"{path} is gone, which withdraws {count_of(len(gone), 'adjustment')}. "
                "`grader history` still shows what it had for each student."
            )
        _enter(offering, [pair for key, pair in wanted.items() if key not in held], author)
    return [Notice(Topic.ADJUSTMENT, None, text) for text in dict.fromkeys(notes)]


def _wanted(
    rows: Sequence[Written],
    members: Sequence[Member],
    written_for: Mapping[str, Member],
    notes: list[str],
) -> dict[_Key, tuple[Member, Written]]:
    """Of rows that set the same thing, only the lowest. A row stays with its first person."""
    active = {member.student: member for member in members if member.is_active}
    present = Directory(list(active))
    latest: dict[tuple[int, str], tuple[Member, Written]] = {}
    for row in rows:
        place, student = row.adjustment.source, present.find([row.student])
        if not student:
            text = f"not applied, because '{row.student}' is not on the roster."
            notes.append(f"{place}: {text}{present.hint([row.student])}")
            continue
        member = written_for.get(_as_written(row), active[student])
        if member != active[student]:
            notes.append(
                f"{place}: not applied to {student.id}, because it was written for "
                f"{member.student.id}, who had the id {row.student} before. Correct the id, or "
                "take the row out."
            )
        _, above = latest.pop((member.enrolment, row.setting), (member, row))
        if above.key != row.key:
            notes.append(f"{place}: this overrules {above.adjustment.source}.")
        latest[member.enrolment, row.setting] = member, row
    return {(member.enrolment, row.key): (member, row) for member, row in latest.values()}


def _as_written(row: Written) -> str:
    return json.dumps([normalise_id(row.student), row.key])


def _enter(offering: Offering, rows: Sequence[tuple[Member, Written]], author: str) -> None:
    members = {member.enrolment: member for member, _ in rows}
    works = {work.id: work for work in offering.works(list(members.values()))}
    results = offering.results(list(works.values()))
    for member, row in rows:
        try:
            adjust(
                results,
                works[member.enrolment],
                replace(row.adjustment, author=author),
                row,
            )
        except GraderError as error:
            raise GraderError(f"{row.adjustment.source}: {error}") from None


def standing(offering: Offering) -> QuerySet[tables.Adjustment]:
    return tables.Adjustment.objects.filter(enrolment__assignment=offering.pk, withdrawn=False)


def withdraw_adjustment(offering: Offering, number: int, author: str, *, undo: bool = False) -> str:
    """Or puts it back. Says what was done."""
    rows = tables.Adjustment.objects.filter(enrolment__assignment=offering.pk)
    if not (row := rows.filter(pk=min(number, 10**15), withdrawn=undo).first()):
        kind = "withdrawn adjustment" if undo else "adjustment in force"
        raise GraderError(f"There is no {kind} with the number {number}. See `grader history`.")
    if row.as_written:
        raise GraderError(f"Adjustment {number} came from {row.source}. Change it in that table.")
    return _set_withdrawn(row, author, not undo)


def _set_withdrawn(row: tables.Adjustment, author: str, withdrawn: bool) -> str:
    tables.Adjustment.objects.filter(pk=row.pk).update(withdrawn=withdrawn)
    what, done = (
        adjustment_text(loading.adjustment_of(row)),
        "withdrawn" if withdrawn else "put back",
    )
    text = f"Adjustment {row.pk} ({what}) was {done}."
    course.Event.objects.create(
        person_id=row.enrolment.person_id,
        assignment_id=row.enrolment.assignment_id,
        text=text,
        author=author,
    )
    return text
