"""Whose submission is whose. A doubtful one is set aside, never given to the likeliest student."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from grader.assignment.students import Student, normalise_id
from grader.files.tables import heading_key, quoted

_PADDED = "Matched apart from leading zeros"
type _Index = dict[str, set[Student]]


def _identifiers(student: Student) -> set[str]:
    return {normalise_id(text) for text in (student.id, student.email, *student.aliases) if text}


def _name_keys(student: Student) -> set[str]:
    """The name as `heading_key` spells it, whichever word comes first."""
    words = re.split(r"[\s,]+", student.name)
    return {heading_key("".join(words[i:] + words[:i])) for i in range(len(words))}


def _without_zeros(identifier: str) -> str:
    digits = identifier.removesuffix(".0")
    return digits.lstrip("0") or "0" if digits.isdecimal() else ""


def _slips(identifier: str) -> set[str]:
    """Two ids that are one typing slip apart share one of these."""
    stem = identifier.partition("@")[0][:40]
    return {stem, *(stem[:i] + stem[i + 1 :] for i in range(len(stem)))}


class Directory:
    def __init__(self, students: Sequence[Student]) -> None:
        self._students = students
        self._exact = self._index(_identifiers)
        self._remarks: dict[str, dict[str, None]] = defaultdict(dict)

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

    @property
    def notes(self) -> list[str]:
        """On the matches so far that deserve a look."""
        # A spreadsheet takes the zeros off a whole class, and a few examples say as much as all.
        return [
            f"{how}: {quoted(cases, limit=3 if how == _PADDED else 12)}."
            for how, cases in self._remarks.items()
        ]

    def find(self, identifiers: Sequence[str], name: str = "") -> Student | None:
        """The one student whom all the identifiers that the roster knows agree on."""
        keys = [normalise_id(identifier) for identifier in identifiers]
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
            namesakes = fitting & self._names.get(heading_key(name), set())
            fitting = namesakes or {student for student in fitting if student.key == keys[0]}
        if len(fitting) != 1 or self._named_otherwise(identifiers, name, next(iter(fitting))):
            case = f"{' / '.join((*identifiers, name)).strip(' /')}"
            self._remarks["Set aside because the ids and names do not point to one student"][
                case
            ] = None
            return None
        (student,) = fitting
        if not exact:
            how = _PADDED if padded else "Matched by name alone"
            self._remarks[how][f"{identifiers[0]} as {student.id}"] = None
        return student

    def _named_otherwise(self, identifiers: Sequence[str], given: str, student: Student) -> bool:
        """Whether the name shows that an id was mistyped, or is this student's only by chance."""
        name = heading_key(given) if given != student.name else ""
        if not (name and student.name) or name in _name_keys(student):
            return False
        by_chance = (
            normalise_id(identifiers[0]) not in self._exact and identifiers[-1] == student.id
        )
        words = (set(re.findall(r"\w+", n.casefold())) for n in (given, student.name))
        return name in self._names or (
            by_chance and student.id.isdecimal() and not set.intersection(*words)
        )

    def nearest(self, identifiers: Sequence[str], name: str = "") -> Student | None:
        close = {
            student
            for identifier in identifiers
            for slip in _slips(normalise_id(identifier))
            for student in self._near.get(slip, ())
        }
        namesakes = self._names.get(heading_key(name), set())
        candidates = (close & namesakes) or (namesakes if len(namesakes) == 1 else close)
        typed = sorted(normalise_id("".join(identifiers[:1])))
        # Swapped characters are the commonest slip.
        return min(candidates, key=lambda s: (sorted(s.key) != typed, s.key), default=None)

    def hint(self, identifiers: Sequence[str], name: str = "") -> str:
        """A sentence to append to a message, or nothing."""
        nearest = self.nearest(identifiers, name)
        return f" The nearest match is {f'{nearest.id} {nearest.name}'.strip()}." if nearest else ""
