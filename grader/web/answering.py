"""Takes answers from a form, and hands them in once the student knows what that means."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from django.db import transaction
from django.http import QueryDict
from pydantic import TypeAdapter, ValidationError

from grader.assignment.model import Assignment
from grader.assignment.submission import Box
from grader.assignment.written import LONGEST_ANSWER
from grader.gradebook.variants import Variant
from grader.jobs.offering import Offering
from grader.jobs.sitting import Sitting, sitting_of
from grader.marking.answers import read_number
from grader.marking.equations import read_in
from grader.marking.typed import Form
from grader.marking.typed_equation import Equation
from grader.record.members import Member
from grader.record.models.work import Attempt
from grader.web.drafts import Seen, Typed, lock, save_draft

_SEEN = TypeAdapter(dict[str, list[str]])


def typed_in(form: QueryDict, assignment: Assignment) -> dict[str, str]:
    """An answer for every box. Ticked letters are joined, as a student would write them."""
    # A form's lines end in CRLF, and a script's in LF.
    return {
        box.column: ", ".join(form.getlist(box.column)).replace("\r\n", "\n")
        for box in assignment.boxes
    }


def seen_in(form: QueryDict) -> Seen:
    try:
        return _SEEN.validate_json(form.get("seen", ""))
    except ValidationError:
        return {}


def unreadable(assignment: Assignment, typed: Typed) -> dict[str, str]:
    """By column, why an entry cannot be read. This knows no key, so it cannot give one away."""
    readings = {
        part.box.column: read_number(problem, part, text)
        for problem in assignment.problems
        for part in problem.parts
        if part.is_number and (text := typed.get(part.box.column))
    }
    notes = {name: each.note for name, each in readings.items() if each.form is Form.UNREADABLE}
    notes |= {
        name: each.note
        for name, each in equations_in(assignment, typed).items()
        if each.is_unreadable
    }
    return notes | too_long(assignment, typed)


def equations_in(assignment: Assignment, typed: Typed) -> dict[str, Equation]:
    return {
        part.box.column: read_in(problem, typed[part.box.column])
        for problem in assignment.problems
        for part in problem.parts
        if part.line and part.box.column in typed
    }


def too_long(assignment: Assignment, typed: Typed) -> dict[str, str]:
    return {
        box.column: f"This has {length:,} characters. Shorten it to {LONGEST_ANSWER:,}."
        for box in assignment.boxes
        if box.is_written and (length := len(typed.get(box.column, ""))) > LONGEST_ANSWER
    }


def digest(*contents: object) -> str:
    return hashlib.sha256(json.dumps(contents).encode()).hexdigest()[:12].upper()


class Shown(NamedTuple):
    """How things stood when a form was made. It carries these in hidden fields."""

    sheet: str
    """Whose it was, and on which data."""
    parts: str
    after: str
    """The student's latest attempt."""
    penalty: str

    @classmethod
    def of(cls, sitting: Sitting) -> Shown:
        handed = sitting.offering.revision.problems
        parts = [
            (h.parts, h.options, h.stated)
            for p in sitting.still_open.problems
            for h in [handed[p.id]]
        ]
        data = [variant.digest for variant in present_variants(sitting).values()]
        latest = max((entry.ids[0] for entry in sitting.work.entries), default=0)
        return cls(
            digest(sitting.work.id, data), digest(parts), str(latest), f"{sitting.penalty:g}"
        )


def present_variants(sitting: Sitting) -> dict[str, Variant]:
    return {p.id: sitting.work.variants[p.id][-1] for p in sitting.assignment.problems}


@dataclass(frozen=True)
class Doubts:
    """What a student has to be told before an attempt is spent."""

    moved: frozenset[str] = frozenset()
    """The fields of `Shown` that are no longer as they were."""
    newer: Mapping[str, str] = field(default_factory=dict)
    rivals: Mapping[str, str] = field(default_factory=dict)
    unreadable: Mapping[str, str] = field(default_factory=dict)
    too_long: Mapping[str, str] = field(default_factory=dict)
    blank: tuple[Box, ...] = ()
    warning: str = ""
    """Stands for what is unreadable or blank. A form that sends it back is handed in anyway."""


class NotTaken(Exception):
    """Its text is for the student."""


def receive(
    offering: Offering, member: Member, form: QueryDict, arrived: datetime, *, hand_in: bool
) -> int | Doubts:
    """The attempt's number once it is safely on disk. Otherwise the answers are kept as a draft.

    The same answers from the same form count once, however often they are sent.
    """
    sent, typed = (
        Shown._make(form.get(name, "") for name in Shown._fields),
        typed_in(form, offering.assignment),
    )
    receipt = digest(sent, typed)
    with transaction.atomic():
        lock(member)
        sitting = sitting_of(offering, member, arrived)
        if sent.sheet != (now := Shown.of(sitting)).sheet:
            raise NotTaken(
                "That page was for other data, or another student has signed in on this browser "
                "since it was opened. Open your own link again."
            )
        for number, attempt in enumerate(sitting.history if hand_in else (), 1):
            if attempt.receipt == receipt:
                return number
        typed = {box.column: typed[box.column] for box in sitting.still_open.boxes}
        newer, rivals = save_draft(member, typed, seen_in(form))
        if not hand_in:
            return Doubts(newer=newer, rivals=rivals)
        if sitting.may_hand_in:
            moved = frozenset(
                n for n, *pair in zip(Shown._fields, sent, now, strict=True) if len(set(pair)) > 1
            )
            doubts = _doubts(sitting.still_open, typed | newer, moved, newer, rivals)
            if (
                moved
                or newer
                or rivals
                or doubts.too_long
                or doubts.warning not in ("", form.get("warned"))
            ):
                return doubts
            _store(sitting, typed, receipt)
            return len(sitting.history) + 1
    why = "This assignment has closed." if sitting.is_closed else "You have no attempts left."
    raise NotTaken(f"{why} Any earlier attempt still stands.")


def _doubts(
    asked: Assignment, typed: Typed, moved: frozenset[str], newer: Typed, rivals: Typed
) -> Doubts:
    errors = unreadable(asked, typed)
    blank = tuple(box for box in asked.boxes if not typed[box.column].strip())
    lost = {column: typed[column] for column in (*errors, *(box.column for box in blank))}
    long = too_long(asked, typed)
    return Doubts(
        moved, newer, rivals, errors, long, blank, digest(lost) if lost and not long else ""
    )


def _store(sitting: Sitting, typed: Typed, receipt: str) -> None:
    offering, problems, variants = (
        sitting.offering,
        sitting.still_open.problems,
        present_variants(sitting),
    )
    Attempt.objects.create(
        enrolment_id=sitting.enrolment,
        revision_id=offering.revision_id,
        answers={p.id: [typed[part.box.column] for part in p.parts] for p in problems},
        details={"receipt": receipt, "data": {p.id: variants[p.id].digest for p in problems}},
        arrived=sitting.gate.now,
    )
