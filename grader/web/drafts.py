"""A student's draft, which several of their devices may be changing."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.db import connection

from grader.assignment.written import LONGEST_ANSWER
from grader.record.members import Member
from grader.record.models.course import Enrolment, Person

type Typed = Mapping[str, str]
"""Answers by `box.column`."""
type Seen = Mapping[str, Sequence[str]]
"""For each box, the saved text that a page last knew of, and then any that it has sent since."""
_LONGEST = 5 * LONGEST_ANSWER
"""For one box, so that an answer that is too long can still be shortened."""


class Merged(NamedTuple):
    newer: dict[str, str]
    """The saved text of boxes that only another device has changed."""
    rivals: dict[str, str]
    """The saved text of boxes that both have changed. It stays until the student chooses."""


def draft_of(member: Member) -> dict[str, str]:
    draft: dict[str, str] = Enrolment.objects.values_list("draft").get(pk=member.enrolment)[0]
    return draft


def lock(member: Member) -> None:
    """Until the commit, nobody else changes this student's draft or adds an attempt."""
    if connection.features.has_select_for_update:  # SQLite has one writer at a time anyway.
        list(Person.objects.select_for_update().filter(pk=member.person).values_list("pk"))


def save_draft(member: Member, typed: Typed, seen: Seen) -> Merged:
    """Call it with the student locked. A box that `seen` lacks was empty on the page."""
    saved, merged, changed = draft_of(member), Merged({}, {}), {}
    for column, text in typed.items():
        mine, theirs = text[:_LONGEST], saved.get(column, "")
        known = [each[:_LONGEST] for each in seen.get(column, [""])]
        if theirs in (mine, *known):
            changed[column] = mine
        else:
            (merged.newer if known == [mine] else merged.rivals)[column] = theirs
    if saved | changed != saved:
        Enrolment.objects.filter(pk=member.enrolment).update(draft=saved | changed)
    return merged
