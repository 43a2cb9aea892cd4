"""The settings that say how answers are marked and what feedback shows."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from grader.assignment.schema import Section, Share, SmallShare


class Tolerance(Section):
    """Plain limits about the key, inclusive. An answer within either is right."""

    absolute: Annotated[float, Field(ge=0)] = 0
    """The largest distance from the key that is right."""
    relative: SmallShare = 0
    """The same as a share of the key, such as 0.01 or 1%."""
    replay: bool = True
    """False puts the limits in place of the replay of honest rounding."""

    @model_validator(mode="after")
    def _has_a_rule(self) -> Self:
        if not (self.replay or self.absolute or self.relative):
            raise ValueError("with replay off, give an absolute or a relative limit")
        return self


class MistakeRule(Section):
    credit: Share = 0
    """The share of the part's points that this mistake still earns."""
    wording: str = ""
    """Your own explanation, in place of the built-in one."""


class Marking(Section):
    follow_through: Share = 1
    """The share of a part's points for right work on an earlier wrong answer."""
    tolerance: Tolerance = Field(default_factory=Tolerance)
    """Plain limits for every numerical part that has none of its own."""
    mistakes: dict[str, MistakeRule] = Field(default_factory=dict)
    """Partial credit or your own wording, by the mistake's id."""


TELLING_MISTAKES = ("lost_sign", "decimal_slip", "boxes_exchanged")
"""To name one of these is to say what the answer is."""


class Feedback(Section):
    solutions: bool = True
    """False withholds the worked solutions."""
    expected: bool = True
    """False withholds the solutions too, because they end in the expected values."""


class Attempts(Section):
    counts: Literal["last", "best", "first"] = "last"
    """Which of a student's attempts is marked."""
    allowed: Annotated[int, Field(ge=1, le=1000)] = 1
    """On the website. A learning system enforces its own limit."""
