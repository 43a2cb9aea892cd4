"""The instructor's last word: what is set by hand, whatever marking finds."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any

from grader.assignment.model import Part
from grader.assignment.written import points_for, ticks_on

TOTAL = "total"
"""In place of a part: the points are the student's final mark."""
MINIMUM = "minimum"
"""In place of a part: the final mark is at least these points."""
WHOLE = ("", TOTAL, MINIMUM)
EARLIER, CURRENT = "earlier", "current"
WITHHELD, RESTORED = "withheld", "restored"


class Kind(StrEnum):
    POINTS = "points"
    RUBRIC = "rubric"
    """For a written answer: by the text of each item, whether it is met."""
    ANSWER = "answer"
    """Marked in place of what the student typed."""
    COMMENT = "comment"
    """The student sees it."""
    EXCUSED = "excused"
    DUE = "due"
    """An extension, in ISO 8601 on the deadline's clock."""
    DATA = "data"
    """After a reissue, whether imported work is on the EARLIER data or the CURRENT."""
    FOLLOW_THROUGH = "follow_through"
    """WITHHELD or RESTORED, in the problem of the part that it names, or else in all."""
    ATTEMPT = "attempt"
    """One more, on the website."""


@dataclass(frozen=True, slots=True)
class Adjustment:
    """It sets one thing. Of two that set the same thing, the later holds."""

    kind: Kind
    value: Any
    part: str = ""
    """A `box.column`, or one of WHOLE."""
    out_of: float | None = None
    """What the part, or the assignment, was worth when points were set."""
    attempt: int | None = None
    """The id of the attempt that counted when it was made."""
    typed: Any = ""
    """What that attempt had for the part."""
    author: str = ""
    when: datetime | None = None
    source: str = ""
    """Its place in the adjustments table, if it came from there."""
    id: int = 0

    @property
    def is_for_part(self) -> bool:
        return self.part not in WHOLE

    def points_for(self, part: Part) -> float | None:
        """None if the rubric has since gained an item."""
        if self.kind is Kind.RUBRIC:
            return points_for(part, ticks_on(part.rubric, self.value)) if part.rubric else None
        return self.points_out_of(part.points)

    def points_out_of(self, most: float) -> float:
        """The same share of what the part is now worth. A minimum is never raised."""
        scale = most / self.out_of if self.out_of else 1
        return round(min(most, self.value * (min(1, scale) if self.part == MINIMUM else scale)), 9)


@dataclass(slots=True)
class Ruling:
    """The adjustments that hold. The tables go by `Adjustment.part`."""

    points: dict[str, Adjustment] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    excused: bool = False
    due: datetime | None = None
    data: str = ""
    follow_through: str = ""

    @classmethod
    def of(cls, adjustments: Iterable[Adjustment]) -> Ruling:
        ruling = cls()
        for one in adjustments:
            match one.kind:
                case Kind.POINTS | Kind.RUBRIC:
                    ruling.points[one.part] = one
                case Kind.ANSWER:
                    ruling.answers[one.part] = one.value
                case Kind.COMMENT:
                    earlier = "" if one.part else ruling.comments.get("", "")
                    ruling.comments[one.part] = f"{earlier} {one.value}".strip()
                case Kind.EXCUSED:
                    ruling.excused = one.value
                case Kind.DUE:
                    ruling.due = datetime.fromisoformat(one.value)
                case Kind.DATA:
                    ruling.data = one.value
                case Kind.FOLLOW_THROUGH:
                    ruling.follow_through = one.value
        return ruling

    @property
    def is_final(self) -> bool:
        """Whether the marks of the parts no longer matter."""
        return self.excused or TOTAL in self.points


NO_RULING = Ruling()
