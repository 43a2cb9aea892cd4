"""A class's results: what marking found, and what the instructor and the deadline made of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from grader.assignment.model import Assignment
from grader.assignment.students import Student
from grader.gradebook.adjustments import MINIMUM, TOTAL, Ruling
from grader.gradebook.attempts import Attempt
from grader.gradebook.by_hand import points_by_hand
from grader.gradebook.marker import Piece
from grader.gradebook.notices import Notice, Topic
from grader.gradebook.variants import Variant
from grader.gradebook.work import Work
from grader.marking.marks import PENDING, Marks
from grader.marking.marks import Sheet as MarkedSheet
from grader.statistics.arrays import Array, Flags


class Sheet(NamedTuple):
    """The work that counts for one student."""

    work: Work
    pieces: Sequence[Piece]
    """One for each problem that they were handed. Usually all are from one attempt."""

    @property
    def student(self) -> Student:
        return self.work.student

    @property
    def attempts(self) -> list[Attempt]:
        """Oldest first."""
        return sorted({piece.attempt for piece in self.pieces}, key=lambda one: one.ids)

    @property
    def variants(self) -> list[tuple[str, Variant]]:
        return [(piece.problem.id, piece.variant) for piece in self.pieces]

    @property
    def days_late(self) -> int:
        return max(piece.days_late for piece in self.pieces)

    @property
    def typed(self) -> list[str]:
        return [answer for piece in self.pieces for answer in piece.typed]

    @property
    def ruling(self) -> Ruling:
        """On its parts."""
        ruling = Ruling()
        for piece in self.pieces:
            ruling.points |= piece.ruling.points
            ruling.answers |= piece.ruling.answers
            ruling.comments |= piece.ruling.comments
        return ruling


@dataclass(frozen=True, eq=False)
class Group:
    """The sheets of students who had the same handout. Usually that is the whole class."""

    assignment: Assignment
    """As it was handed out to them."""
    sheets: Sequence[Sheet]
    marks: Marks
    """Automatic marks, of the answers as the instructor corrected them."""

    @cached_property
    def students(self) -> list[Student]:
        return [sheet.student for sheet in self.sheets]

    @cached_property
    def automatic(self) -> Array:
        """(parts, sheets), like the next four."""
        return np.vstack([marks.points for marks in self.marks.problems])

    @cached_property
    def verdicts(self) -> Array:
        return np.vstack([marks.verdicts for marks in self.marks.problems])

    @cached_property
    def withheld(self) -> Flags:
        return np.vstack([marks.withheld for marks in self.marks.problems])

    @cached_property
    def manual(self) -> Array:
        columns = zip(*(sheet.pieces for sheet in self.sheets), strict=True)
        return np.vstack([points_by_hand(pieces) for pieces in columns])

    @cached_property
    def points(self) -> Array:
        return np.where(np.isnan(self.manual), self.automatic, self.manual)

    @cached_property
    def is_waiting(self) -> Flags:
        """For each sheet, whether a person has yet to mark some of it."""
        matters = [[part.needs_a_person] for part in self.assignment.parts]
        waiting: Flags = ((self.verdicts == PENDING) & matters).any(axis=0)
        return waiting

    @cached_property
    def penalties(self) -> Array:
        """For each sheet, the points that lateness costs: a share of what was handed in late."""
        penalties, deadline = np.zeros(len(self.sheets)), self.assignment.config.deadline
        worth = np.array([part.points for part in self.assignment.parts])
        for at, sheet in enumerate(self.sheets):
            if deadline and sheet.days_late:
                days = np.array([p.days_late for p in sheet.pieces for _ in p.problem.parts])
                for late in set(days.tolist()) - {0}:
                    due = deadline.penalty(late) * worth[days == late].sum()
                    penalties[at] += min(due, self.points[days == late, at].sum())
        return penalties.round(9)

    @cached_property
    def totals(self) -> Array:
        """For each sheet, its parts' points less the penalty."""
        totals: Array = (self.points.sum(axis=0) - self.penalties).round(9) + 0.0
        return totals


class Status(StrEnum):
    MARKED = "marked"
    PENDING = "pending"
    MISSING = "missing"
    EXCUSED = "excused"
    NOT_MARKED = "not marked"


class Grade(NamedTuple):
    status: Status
    points: float | None
    max_points: float
    """Of the parts that this student was handed."""

    def out_of(self, most: float) -> float | None:
        """The same share of another maximum."""
        if self.points is None or most == self.max_points:
            return self.points
        return self.points * most / (self.max_points or 1)


@dataclass(frozen=True)
class AllMarks:
    """Every group's automatic marks, in the order of `Results.students`."""

    groups: Sequence[Group]

    @property
    def totals(self) -> Array:
        return np.concatenate([[], *(group.marks.totals for group in self.groups)])

    def __len__(self) -> int:
        return sum(len(group.sheets) for group in self.groups)

    def __getitem__(self, sheet: int) -> MarkedSheet:
        for group in self.groups:
            if sheet < len(group.sheets):
                return group.marks[sheet]
            sheet -= len(group.sheets)
        raise IndexError(sheet)


@dataclass(eq=False)
class Results:
    assignment: Assignment
    works: Sequence[Work]
    """Everyone's, in the roster's order."""
    groups: Sequence[Group]
    notices: list[Notice]
    notes: list[str] = field(default_factory=list)
    """What is worth saying about the class as a whole."""

    @property
    def students(self) -> list[Student]:
        """Those with a sheet."""
        return [student for group in self.groups for student in group.students]

    @property
    def marks(self) -> AllMarks:
        return AllMarks(self.groups)

    @cached_property
    def places(self) -> dict[Work, tuple[Group, int]]:
        """Where each student's sheet is."""
        return {s.work: (group, at) for group in self.groups for at, s in enumerate(group.sheets)}

    def sheet_of(self, work: Work) -> Sheet | None:
        place = self.places.get(work)
        return place[0].sheets[place[1]] if place else None

    @cached_property
    def grades(self) -> dict[Work, Grade]:
        """Everyone's final mark."""
        held = {notice.student for notice in self.notices if notice.topic is Topic.NOT_MARKED}
        totals = {
            sheet.work: (total, group.assignment.max_points, is_waiting)
            for group in self.groups
            for sheet, total, is_waiting in zip(
                group.sheets, group.totals.tolist(), group.is_waiting.tolist(), strict=True
            )
        }
        nothing = (None, self.assignment.max_points, False)
        return {
            work: _grade(work.ruling, *totals.get(work, nothing), is_held=work.student in held)
            for work in self.works
        }

    def having(self, status: Status) -> list[Student]:
        return [work.student for work, grade in self.grades.items() if grade.status == status]

    @property
    def scores(self) -> list[float]:
        """The marks of those who have one, out of what the assignment is now worth."""
        scaled = (grade.out_of(self.assignment.max_points) for grade in self.grades.values())
        return [points for points in scaled if points is not None]


def _grade(
    ruling: Ruling, points: float | None, most: float, is_waiting: bool, *, is_held: bool
) -> Grade:
    if ruling.excused:
        return Grade(Status.EXCUSED, None, most)
    if TOTAL in ruling.points:
        points = ruling.points[TOTAL].points_out_of(most)
    elif is_waiting:
        return Grade(Status.PENDING, None, most)
    elif MINIMUM in ruling.points:
        points = max(points or 0, ruling.points[MINIMUM].points_out_of(most))
    if points is None:
        return Grade(Status.NOT_MARKED if is_held else Status.MISSING, None, most)
    return Grade(Status.MARKED, points, most)
