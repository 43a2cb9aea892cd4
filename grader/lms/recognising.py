"""Which rows of a roster are people whom the course already knows."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from grader.assignment.students import Student, normalise_id

_SAME_NAME = 0.85


class Known(NamedTuple):
    person: int
    ids: Sequence[str]
    """The last is the latest."""
    name: str
    email: str
    is_classmate: bool
    """Whether they have been in this assignment, or in another with the same roster."""


class Doubt(NamedTuple):
    student: Student
    known: Known
    """Who either had this row's id, or has its name and is gone from the roster."""

    @property
    def is_same_id(self) -> bool:
        return normalise_id(self.known.ids[-1]) == self.student.key


def recognise(
    roster: Sequence[Student], people: Sequence[Known], confirmed: Collection[str] = ()
) -> tuple[dict[Student, Known], list[Doubt]]:
    """Rows in neither are new people. `confirmed` has the keys of rows that are as they seem."""
    pairs = _Pairs(roster, people)
    # Most rows are just as they were.
    unchanged = {(k.ids[-1], k.name, k.email): k for k in people if k.is_classmate}
    for student in roster:
        if known := unchanged.get((student.id, student.name, student.email)):
            pairs.take(student, known)
    pairs.join(lambda ids, name, email: [(id, email) for id in ids if email])
    pairs.join(lambda ids, name, email: [(id, name) for id in ids if name])
    if pairs.rows:
        uses = Counter(normalise_id(student.email) for student in roster)
        pairs.join(lambda ids, name, email: [email] * ("@" in email and uses[email] == 1))
    # A spreadsheet takes the zeros off a whole class.
    pairs.join(lambda ids, name, email: [(id.lstrip("0"), name) for id in ids if name])
    doubts = []
    for student, known in pairs.matches(lambda ids, name, email: ids):
        is_classmates_id = known.is_classmate and Doubt(student, known).is_same_id
        if _could_be(student, known, pairs.names) or (
            is_classmates_id and student.key in confirmed
        ):
            pairs.take(student, known)
        elif is_classmates_id:
            doubts.append(Doubt(student, known))
    gone = {_words(k.name): k for k in pairs.people.values() if k.is_classmate and k.name}
    doubted = {doubt.student for doubt in doubts}
    doubts += [
        Doubt(student, gone[_words(student.name)])
        for student in pairs.rows
        if _words(student.name) in gone and student not in doubted and student.key not in confirmed
    ]
    return pairs.found, doubts


type _Keys = Callable[[list[str], str, str], Iterable[Hashable]]


class _Pairs:
    def __init__(self, roster: Sequence[Student], people: Sequence[Known]) -> None:
        self.rows = dict.fromkeys(roster)
        self.people = {known.person: known for known in people}
        self.names = {known.name for known in people}
        self.found: dict[Student, Known] = {}

    def join(self, keys_of: _Keys) -> None:
        for student, known in self.matches(keys_of):
            self.take(student, known)

    def take(self, student: Student, known: Known) -> None:
        if known.person in self.people:
            self.found[student] = self.people.pop(known.person)
            del self.rows[student]

    def matches(self, keys_of: _Keys) -> list[tuple[Student, Known]]:
        """Of several people with a key, a classmate, and then one whose latest id it is."""
        index: dict[Hashable, list[Known]] = {}
        for known in self.people.values() if self.rows else ():
            ids = list(map(normalise_id, known.ids))
            for key in keys_of(ids, _words(known.name), normalise_id(known.email)):
                index.setdefault(key, []).append(known)
        return [
            (row, max(fits, key=lambda k: (k.is_classmate, k.ids[-1] == row.id, k.person)))
            for row in (self.rows if index else ())
            for key in keys_of([row.key], _words(row.name), normalise_id(row.email))
            if (fits := index.get(key))
        ]


def _words(name: str) -> str:
    """The same for `One, Student` and `student one`."""
    return " ".join(sorted(re.findall(r"\w+", name.casefold())))


def _could_be(student: Student, known: Known, names: Collection[str]) -> bool:
    """With the same id, and no address in common: unless the name is plainly another."""
    new, old = _words(student.name), _words(known.name)
    if not (new and old):
        return True
    is_longer = set(new.split()) >= set(old.split()) or set(old.split()) >= set(new.split())
    is_respelt = SequenceMatcher(None, new, old).ratio() >= _SAME_NAME
    is_new_address = bool(student.email and known.email)
    return (is_longer or (is_respelt and not is_new_address)) and student.name not in names
