"""What is asked of a student and what comes back, whatever carries it."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Box:
    """The place for one part's answer."""

    problem: str
    part: str
    number: int
    """Its number on the handout, from 1, running on across problems."""
    is_written: bool = field(default=False, compare=False)
    """Whether its answer is prose or an equation, which a reader must leave just as it is."""

    @property
    def column(self) -> str:
        return f"{self.problem}.{self.part}"


@dataclass(frozen=True, slots=True)
class Submission:
    """One attempt, as typed."""

    identifiers: tuple[str, ...]
    """Whatever the file offers to tell the student by, the most trusted first."""
    answers: tuple[str, ...]
    """One for each box, in handout order; empty where nothing was typed."""
    source: str
    """Where to find it again, such as `answers.csv, row 7`."""
    name: str = ""
    submitted: str = ""
    """The time of handing in as the file spells it, or empty."""
    variant_codes: Mapping[str, str] = field(default_factory=dict)
    """By problem, the pool variant that was answered. Absent means the student's own."""
    set_aside: str = ""
    """Why the file does not let this attempt be marked. It then has no answers."""
    unasked: tuple[int, ...] = ()
    """The positions of the boxes for which the file has no place."""
    is_partly_read: bool = False
    """Whether it also has answers under headings that match no part."""
