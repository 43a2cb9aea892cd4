"""The instructor's last word: what is set by hand, whatever marking finds."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

TOTAL = "total"
"""In place of a part: the points are the student's final mark."""
MINIMUM = "minimum"
"""In place of a part: the final mark is at least these points."""
EARLIER, CURRENT = "earlier", "current"


class Adjustment(NamedTuple):
    """One row. Whatever is None or empty is left as it is."""

    student: str
    """An id on the roster."""
    part: str = ""
    """A `box.column`, TOTAL or MINIMUM, for `points`, `answer` and a comment on them."""
    points: float | None = None
    answer: str = ""
    """Marked in place of what the student typed."""
    excused: bool | None = None
    due: datetime | None = None
    """An extension; on the deadline's clock unless it has a zone."""
    data: str = ""
    """After a reissue, whether the work is on the EARLIER data or the CURRENT."""
    comment: str = ""
    """The student sees it."""
    source: str = ""


type Adjustments = Sequence[Adjustment]
"""Where two set the same thing, the later wins."""


@dataclass
class Ruling:
    """All of one student's adjustments. The tables go by `Adjustment.part`."""

    points: dict[str, float] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    excused: bool | None = None
    due: datetime | None = None
    data: str = ""

    @property
    def is_final(self) -> bool:
        """Whether the marks of the parts no longer matter."""
        return bool(self.excused) or TOTAL in self.points

    def add(self, row: Adjustment) -> bool:
        """Returns whether the row overrules an earlier one."""
        pairs = [
            (self.points.get(row.part), row.points),
            (self.answers.get(row.part), row.answer or None),
            (self.excused, row.excused),
            (self.due, row.due),
            (self.data or None, row.data or None),
        ]
        if row.points is not None:
            self.points[row.part] = row.points
        if row.answer:
            self.answers[row.part] = row.answer
        if row.comment:
            earlier = "" if row.part else self.comments.get("", "")
            self.comments[row.part] = f"{earlier} {row.comment}".strip()
        self.excused = self.excused if row.excused is None else row.excused
        self.due, self.data = row.due or self.due, row.data or self.data
        return any(None not in pair and pair[0] != pair[1] for pair in pairs)
