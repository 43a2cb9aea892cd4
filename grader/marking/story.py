"""The winning story of a sheet, as plain data. Its named causes are the sheet's findings."""

from collections.abc import Sequence
from typing import Any, NamedTuple


class Step(NamedTuple):
    """One line of a working."""

    name: str
    formula: str
    inputs: dict[str, float]
    found: float
    used: float
    """What later steps take: the result after rounding, or the student's own answer."""
    rounding: str = ""
    """How `found` became `used`, such as "3 decimals"."""
    inner: tuple[str, ...] = ()
    """The same for the results inside the formula."""
    is_error: bool = False
    """The formula is a mistake's, or the result slipped."""


class Working(NamedTuple):
    steps: list[Step]
    cuts: bool
    """Whether it drops the further digits, in place of rounding."""


class Reading(NamedTuple):
    """The runner-up in a close call."""

    lost: tuple[int, ...]
    """The positions of the parts that would lose their marks."""
    mistakes: tuple[str, ...]
    other_data: bool
    odds: float
    """How many times likelier the winner is."""


class Story(NamedTuple):
    workings: dict[int, Working]
    """By position, for the answers that have their marks by a working, and not by the band."""
    other_data: bool = False
    rival: Reading | None = None

    @staticmethod
    def read(stored: Sequence[Any]) -> Story:
        workings, other_data, rival = stored[:3]
        return Story(
            {
                int(at): Working(
                    [Step._make((*step[:6], tuple(step[6]), step[7])) for step in steps], cuts
                )
                for at, (steps, cuts) in workings.items()
            },
            other_data,
            rival and Reading(tuple(rival[0]), tuple(rival[1]), *rival[2:4]),
        )
