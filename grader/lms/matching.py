"""Whose submission is whose. A doubtful one is set aside, never given to the likeliest student."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property

from grader.assignment.students import Student, normalise_id
from grader.assignment.submission import Submission
from grader.errors import GraderError
from grader.files.tables import heading_key, quoted
from grader.files.times import read_times

_PADDED = "Matched apart from leading zeros"
type _Index = dict[str, set[Student]]


@dataclass(frozen=True, slots=True)
class Unmatched:
    submission: Submission
    nearest: Student | None
    """A suggestion for the instructor."""


@dataclass(frozen=True)
class Matches:
    attempts: dict[str, list[Submission]]
    """By `Student.key`, oldest first. Students who handed in nothing are left out."""
    unmatched: list[Unmatched]
    notes: list[str]
    """Matches that deserve a look. The unmatched are not repeated here."""


def match_students(submissions: Iterable[Submission], students: Sequence[Student]) -> Matches:
    directory = _Directory(students)
    attempts: dict[str, list[Submission]] = {}
    unmatched = []
    for submission in submissions:
        if student := directory.find(submission):
            attempts.setdefault(student.key, []).append(submission)
        else:
            unmatched.append(Unmatched(submission, directory.nearest(submission)))
    notes = [_listed(how, list(cases)) for how, cases in directory.remarks.items()]
    repeated = {key: several for key, several in attempts.items() if len(several) > 1}
    readings = read_times(one.submitted for several in repeated.values() for one in several)
    emptied = []
    for key, several in repeated.items():
        filled = [one for one in several if any(one.answers)] or several
        emptied += [one.source for one in several if one not in filled and not one.set_aside]
        attempts[key] = _oldest_first(filled, readings)
    if emptied:
        notes.append(f"Empty attempts were left out, as others have answers: {quoted(emptied)}.")
    return Matches(attempts, unmatched, notes)


def _listed(how: str, cases: list[str]) -> str:
    # A spreadsheet takes the zeros off a whole class, and a few examples say as much as all.
    return f"{how}: {quoted(cases, limit=3 if how == _PADDED else 12)}."


def _oldest_first(
    attempts: list[Submission], readings: Sequence[dict[str, datetime]]
) -> list[Submission]:
    """By time where all have one, and otherwise as they came."""
    if any(one.submitted not in times for one in attempts for times in readings):
        return attempts

    def in_order(times: dict[str, datetime]) -> list[Submission]:
        moments = {one.submitted: times[one.submitted] for one in attempts}
        aware = {text: time.replace(tzinfo=time.tzinfo or UTC) for text, time in moments.items()}
        return sorted(attempts, key=lambda one: aware[one.submitted])

    first, *others = map(in_order, readings)
    if any(other != first for other in others):
        raise GraderError(
            f"{attempts[-1].source}: which attempt came last depends on whether the day or the "
            f"month comes first in {quoted(one.submitted for one in attempts)}. "
            "Format the dates like 2027-03-05."
        )
    return first


def _identifiers(student: Student) -> set[str]:
    return {normalise_id(text) for text in (student.id, student.email, *student.aliases) if text}


def _name_keys(student: Student) -> set[str]:
    """The name as `heading_key` spells it, whichever word comes first."""
    words = re.split(r"[\s,]+", student.name)
    return {heading_key("".join(words[i:] + words[:i])) for i in range(len(words))}


def _without_zeros(identifier: str) -> str:
    digits = re.fullmatch(r"0*(\d+)(?:\.0)?", identifier)
    return digits[1] if digits else ""


def _slips(identifier: str) -> set[str]:
    """Two ids that are one typing slip apart share one of these."""
    stem = identifier.partition("@")[0][:40]
    return {stem, *(stem[:i] + stem[i + 1 :] for i in range(len(stem)))}


class _Directory:
    def __init__(self, students: Sequence[Student]) -> None:
        self._students = students
        self._exact = self._index(_identifiers)
        self.remarks: dict[str, dict[str, None]] = defaultdict(dict)

    def _index(self, keys_of: Callable[[Student], Iterable[str]]) -> _Index:
        index: _Index = {}
        for student in self._students:
            for key in filter(None, keys_of(student)):
                index.setdefault(key, set()).add(student)
        return index

    @cached_property
    def _numbers(self) -> _Index:
        return self._index(lambda student: map(_without_zeros, _identifiers(student)))

    @cached_property
    def _names(self) -> _Index:
        return self._index(_name_keys)

    @cached_property
    def _near(self) -> _Index:
        return self._index(lambda student: _slips(student.key))

    def find(self, submission: Submission) -> Student | None:
        """The one student whom all the identifiers that the roster knows agree on."""
        keys = [normalise_id(identifier) for identifier in submission.identifiers]
        exact = [self._exact[key] for key in keys if key in self._exact]
        unknown = [key for key in keys if key not in self._exact]
        named = [found for key in unknown if (found := self._names.get(heading_key(key)))]
        padded = [
            found
            for key in ([] if exact else unknown)
            if (found := self._numbers.get(_without_zeros(key)))
        ]
        if not (hits := exact + named + padded):
            return None
        fitting = set.intersection(*hits)
        if len(fitting) > 1 and exact:
            # One student's id can be another's number in the learning system.
            namesakes = fitting & self._names.get(heading_key(submission.name), set())
            fitting = namesakes or {student for student in fitting if student.key == keys[0]}
        if len(fitting) != 1 or self._named_otherwise(submission, next(iter(fitting)), keys[0]):
            case = f"{' / '.join((*submission.identifiers, submission.name)).strip(' /')}"
            self.remarks["Set aside because the ids and names do not point to one student"][
                case
            ] = None
            return None
        (student,) = fitting
        if not exact:
            how = _PADDED if padded else "Matched by name alone"
            self.remarks[how][f"{submission.identifiers[0]} as {student.id}"] = None
        return student

    def _named_otherwise(self, submission: Submission, student: Student, first_key: str) -> bool:
        """Whether the name shows that an id was mistyped, or is this student's only by chance."""
        name = heading_key(submission.name) if submission.name != student.name else ""
        if not (name and student.name) or name in _name_keys(student):
            return False
        by_chance = first_key not in self._exact and submission.identifiers[-1] == student.id
        words = (set(re.findall(r"\w+", n.casefold())) for n in (submission.name, student.name))
        return name in self._names or (
            by_chance and student.id.isdecimal() and not set.intersection(*words)
        )

    def nearest(self, submission: Submission) -> Student | None:
        close = {
            student
            for identifier in submission.identifiers
            for slip in _slips(normalise_id(identifier))
            for student in self._near.get(slip, ())
        }
        namesakes = self._names.get(heading_key(submission.name), set())
        candidates = (close & namesakes) or (namesakes if len(namesakes) == 1 else close)
        typed = sorted(normalise_id("".join(submission.identifiers[:1])))
        # Swapped characters are the commonest slip.
        return min(candidates, key=lambda s: (sorted(s.key) != typed, s.key), default=None)
