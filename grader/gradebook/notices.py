"""What a person should look at."""

from enum import StrEnum
from typing import NamedTuple

from grader.assignment.students import Student


class Topic(StrEnum):
    NOT_MARKED = "Not marked"
    REISSUE = "Reissued data"
    TIME = "Time unclear"
    ADJUSTMENT = "Adjustment"
    WITHHELD = "Follow-through withheld"
    CLOSE = "Close calls"
    UNREADABLE = "Unreadable"


class Notice(NamedTuple):
    topic: Topic
    student: Student | None
    text: str
