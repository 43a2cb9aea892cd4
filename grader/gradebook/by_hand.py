"""The points that people have given, over those that marking gives."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from grader.gradebook.marker import Piece
from grader.marking.marks import CORRECT, INCORRECT, PARTIAL, PENDING, ProblemMarks
from grader.statistics.arrays import Array


def points_by_hand(pieces: Sequence[Piece]) -> Array:
    """(parts, pieces) for pieces of one problem, with NaN where the instructor has set none."""
    parts = pieces[0].problem.parts
    points = np.full((len(parts), len(pieces)), np.nan)
    for at, piece in enumerate(pieces):
        for row, part in enumerate(parts) if piece.ruling.points else ():
            if (adjustment := piece.ruling.points.get(part.box.column)) and not part.dropped:
                points[row, at] = adjustment.points_for(part)
    return points


def with_written_verdicts(marks: ProblemMarks, pieces: Sequence[Piece]) -> ProblemMarks:
    """A written answer's verdict follows from the points that a person gave it."""
    parts = marks.problem.parts
    if not any(part.rubric for part in parts):
        return marks
    points, most = points_by_hand(pieces), np.array([[part.points] for part in parts])
    is_marked = ~np.isnan(points) & [[bool(part.rubric)] for part in parts]
    verdicts = np.select([points >= most, points > 0], [CORRECT, PARTIAL], INCORRECT)
    return replace(marks, verdicts=np.where(is_marked, verdicts, marks.verdicts).astype(np.int8))


def best_possible(marks: ProblemMarks, pieces: Sequence[Piece]) -> Array:
    """(parts, pieces): the points, if every written answer that waits were to earn full marks.

    So the attempt that may yet be a student's best is the one that comes up for marking.
    """
    by_hand, most = points_by_hand(pieces), [[part.points] for part in marks.problem.parts]
    automatic = np.where(marks.verdicts == PENDING, most, marks.points)
    return np.where(np.isnan(by_hand), automatic, by_hand)
