"""Which student an account is, going by the identifiers that its first launch carries.

People can edit some of these in their own profiles, so any doubt goes to the instructor.
"""

from functools import lru_cache
from typing import NamedTuple

from grader.assignment.students import Student, normalise_id
from grader.documents.page import student_label
from grader.jobs.offering import Offering
from grader.lms.matching import Directory
from grader.record.models.lti import Seat

IDENTIFIERS = ("number", "username", "email")


class Match(NamedTuple):
    student: Student | None = None
    doubt: str = ""
    is_corroborated: bool = False
    """By an e-mail address and an id together."""


def match(seat: Seat, offering: Offering, *, may_edit_number: bool) -> Match:
    """Without a student or a doubt, the roster knows none of the account's identifiers."""
    hits = {kind: found for kind in IDENTIFIERS if (found := _holders(seat, kind, offering))}
    if not hits:
        return Match()
    if len(fitting := set.intersection(*hits.values())) != 1:
        ids = ", ".join(sorted(student.id for student in set.union(*hits.values()))[:5])
        return Match(doubt=f"Its identifiers fit more than one student: {ids}.")
    (student,) = fitting
    who = student_label(student)
    if seat.email and student.email and "email" not in hits:
        return Match(doubt=f"Its id is that of {who}, whose address is {student.email}.")
    if may_edit_number and hits.keys() == {"number"}:
        return Match(doubt=f"Only its ID number fits {who}, and in Moodle anyone can change that.")
    distinct = {normalise_id(getattr(seat, kind)) for kind in hits}
    return Match(student, is_corroborated="email" in hits and len(distinct) > 1)


def _holders(seat: Seat, kind: str, offering: Offering) -> set[Student]:
    wanted = normalise_id(getattr(seat, kind))
    # Otherwise an address could be typed into the ID number, where nobody confirms it.
    if not wanted or (kind != "username" and ("@" in wanted) != (kind == "email")):
        return set()
    return directory(offering).get(wanted, set())


@lru_cache(maxsize=64)
def directory(offering: Offering) -> dict[str, set[Student]]:
    """The roster, by each identifier that it has."""
    students: dict[str, set[Student]] = {}
    for student in offering.roster.students:
        for identifier in (student.id, student.email, *student.aliases):
            students.setdefault(normalise_id(identifier), set()).add(student)
    return students


def lookalike(seat: Seat, unseated: list[Student]) -> Match:
    """A namesake, or an id that differs by leading zeros, may be the same person."""
    names = tuple(filter(None, (seat.number, seat.username, seat.name)))
    found = (unmatched := Directory(unseated)).find(names)
    if not (found or unmatched.notes):
        return Match()
    who = student_label(found) if found else "several"
    return Match(doubt=f"No identifier fits the roster, but its name or number is like {who}.")
