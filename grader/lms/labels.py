"""How a question says which part it is, and how a heading or question text is read back."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from grader.assignment.submission import Box
from grader.errors import GraderError
from grader.files.tables import heading_key

IGNORE = "ignore"
"""What the config's `columns` maps a heading to when it holds no answers."""
STUDENT_ID = "student_id"
"""Likewise for a heading under which students typed their ids."""

_STAMP = re.compile(r"\[Assignment\s++([^\[\],]++)(?:,\s+variant\s+([\w-]+))?\]", re.IGNORECASE)
_OPTION = re.compile(r"(?:^|[;,]\s*)\(([A-Z])\)\s")
_COLUMN = r"(?<![\w-])(?![-\d.]{1,200}\])[\w-]++\.[\w-]+"
_NUMBERED = re.compile(r"(?:q|question)[\s._#]*0*(\d{1,4})(?![\w]|\.\d)|(\d{1,4})$", re.IGNORECASE)


def stamp(assignment_id: str, variant_code: str = "") -> str:
    """Goes into the text of each exported question, the one thing that every system returns."""
    variant = f", variant {variant_code}" if variant_code else ""
    return f"[Assignment {assignment_id}{variant}]"


def tag(box: Box) -> str:
    return f"[{box.column}]"


def option_label(letter: str) -> str:
    """Leads an exported option, whose formulas come back from a system in any state."""
    return f"({letter}) "


def chosen_letters(response: str) -> str:
    """`(A) first; (C) third` as `A, C`. Anything else is left as it is."""
    letters = _OPTION.findall(response) if response.startswith("(") else []
    return ", ".join(letters) or response


@dataclass(frozen=True, slots=True)
class Question:
    positions: tuple[int | None, ...]
    """For each of its blanks, which box it fills; None for one that is to be ignored."""
    variant_code: str = ""


class OtherAssignmentError(GraderError):
    """Its message lacks the file's name, which whoever opened the file adds."""


class Labels:
    """Finds the parts that a heading or a question's text stands for."""

    def __init__(
        self,
        assignment_ids: Sequence[str],
        boxes: Sequence[Box],
        columns: Mapping[str, str],
        *,
        has_pool: bool,
    ):
        self.has_pool = has_pool
        self._assignment_keys = set(map(heading_key, assignment_ids))
        self.assignment_id = assignment_ids[-1]
        self.boxes = boxes
        self._columns = {box.column.casefold(): index for index, box in enumerate(boxes)}
        self._problems = {box.problem.casefold() for box in boxes}
        self._numbers = {box.number: index for index, box in enumerate(boxes)}
        spellings = [
            (key, index)
            for index, box in enumerate(boxes)
            for key in {heading_key(box.column), heading_key(box.part)}
        ]
        uses = Counter(key for key, _ in spellings)
        self._keys = {key: index for key, index in spellings if uses[key] == 1}
        self._mapped = {
            heading_key(heading): self._target(heading, part) for heading, part in columns.items()
        }
        self.id_keys = {heading_key(h) for h, part in columns.items() if part == STUDENT_ID}
        self._seen: dict[str, Question | None] = {}

    @cached_property
    def keys(self) -> set[str]:
        """The heading keys that name a part outright."""
        return {*self._keys, *self._mapped, *(f"q{number}" for number in self._numbers)}

    def mapped(self, label: str) -> bool:
        return heading_key(label) in self._mapped

    def question(self, label: str) -> Question | None:
        if label not in self._seen:
            self._seen[label] = self._read(label)
        return self._seen[label]

    def is_written(self, label: str) -> bool:
        question = self.question(label)
        return any(
            at is not None and self.boxes[at].is_written
            for at in (question.positions if question else ())
        )

    def of_blank(self, question: Question, position: int) -> str:
        """A label for one blank of a question that has several."""
        return stamp(self.assignment_id, question.variant_code) + tag(self.boxes[position])

    def check_assignment(self, name: str) -> None:
        if heading_key(name) not in self._assignment_keys:
            raise OtherAssignmentError(
                f"it belongs to the assignment {name!r}, not {self.assignment_id!r}."
            )

    def _target(self, heading: str, part: str) -> Question:
        position = self._position(part)
        if position is None and part not in (IGNORE, STUDENT_ID):
            raise GraderError(
                f"The config's columns send {heading!r} to {part!r}, which is not one part. "
                f"Use {IGNORE}, {STUDENT_ID} or one of {', '.join(self._columns)}."
            )
        return Question((position,))

    def _position(self, label: str) -> int | None:
        position = self._columns.get(label.casefold(), self._keys.get(heading_key(label)))
        if position is None and (match := _NUMBERED.match(label)):
            if match[1] and int(match[1]) > len(self.boxes) and match.end() == len(label):
                raise OtherAssignmentError(
                    f"it has a {label}, but {self.assignment_id!r} has only {len(self.boxes)} "
                    f"parts. It may be from another assignment; if not, map {label} to {IGNORE} "
                    "under the config's columns."
                )
            return self._numbers.get(int(match[1] or match[2]))
        return position

    def _read(self, label: str) -> Question | None:
        if mapped := self._mapped.get(heading_key(label)):
            return mapped
        if stamped := _STAMP.search(label):
            self.check_assignment(stamped[1])
            tags = re.findall(rf"\[({_COLUMN})\]", label.casefold())
            # A part that is no longer asked keeps its place; other words in brackets get none.
            own = [
                self._columns.get(tag) for tag in tags if tag.partition(".")[0] in self._problems
            ]
            return Question(tuple(own), stamped[2] or "") if own else None
        mentioned = [c for c in re.findall(_COLUMN, label.casefold()) if c in self._columns]
        if mentioned:
            return Question(tuple(self._columns[column] for column in dict.fromkeys(mentioned)))
        position = self._position(label)
        return None if position is None else Question((position,))
