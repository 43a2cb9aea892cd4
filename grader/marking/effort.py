"""How hard to look behind doubtful answers. Asked steps leave little hidden, and so need less."""

import math
from typing import NamedTuple

from grader.assignment.model import Problem
from grader.marking.support import BEYOND_DOUBT


class Effort(NamedTuple):
    sure: float
    """Honest support from which no mistake is looked for."""
    close: float
    """As a share: how near a mistake must come to an answer that is accounted for already."""
    unusual: float
    """Honest support below which the mistakes of less common routes are always tried."""
    possible: float
    """The least support on its own that an honest answer may have."""
    lead: float
    """The log odds with which a mistake has a sheet retraced."""
    rivals: int
    """The most mistakes retraced on a sheet that may be wholly honest."""
    paths: tuple[int, int, int]
    """How many in each round of retracing."""
    thorough: bool
    """Whether to look behind short answers, and to retrace sheets that surely hold an error."""


_WITH_STEPS = Effort(
    sure=BEYOND_DOUBT,
    close=0.015,
    unusual=0,
    possible=0.003,
    lead=math.log(2),
    rivals=3,
    paths=(64, 256, 1024),
    thorough=False,
)
_WITHOUT_STEPS = Effort(
    sure=math.inf,
    close=0.06,
    unusual=12,
    possible=0.0001,
    lead=math.log(1.35),
    rivals=8,
    paths=(256, 1024, 4096),
    thorough=True,
)


def effort_for(problem: Problem) -> Effort:
    steps = problem.graph.steps(part.id for part in problem.parts)
    return _WITH_STEPS if len(problem.parts) >= 2 / 3 * len(steps) else _WITHOUT_STEPS
