"""What a student reads after marking."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from markupsafe import Markup

from grader.assignment.model import Assignment, Problem
from grader.assignment.rules import Feedback
from grader.assignment.students import Student
from grader.assignment.written import Ticks
from grader.documents.figures import points_text
from grader.documents.fragments import Fragments, batches
from grader.documents.notes import TEMPLATE, Notes, said
from grader.documents.page import page_skeleton, problem_skeleton, student_column, text, worth
from grader.documents.plots import Line
from grader.documents.skeleton import macros
from grader.documents.working import solution_skeleton
from grader.marking.marks import (
    CORRECT,
    PENDING,
    VERDICTS,
    Marks,
    ProblemMarks,
)
from grader.statistics.arrays import Array, Indices

_LONGEST_ANSWER_SHOWN = 300
_MOST_LINKS = 12


@dataclass(frozen=True)
class Remarks:
    """The instructor's last word on one sheet. Parts go by `box.column`; all text is plain."""

    points: Mapping[str, float] = field(default_factory=dict)
    comments: Mapping[str, str] = field(default_factory=dict)
    total: float | None = None
    """The final score, where it is not the sum of the parts."""
    lines: Sequence[str] = ()
    """Shown under the score: a late penalty, say."""
    ticks: Mapping[str, Ticks] = field(default_factory=dict)
    """For written parts that were marked by their rubrics."""
    is_final: bool = False
    """Whether the total stands, whatever written answers have yet to be marked."""


def feedback_pages(
    assignment: Assignment,
    marks: Marks,
    students: Sequence[Student],
    *,
    remarks: Mapping[int, Remarks] = {},
    show: Feedback | None = None,
    body_only: bool = False,
) -> Iterator[str]:
    """One self-contained page a sheet. `remarks` go by sheet; `show` replaces the config's.

    `body_only` gives the score and the problems, without the title, to go inside another page.
    """
    if not students:
        return
    show = show or assignment.config.feedback
    skeleton = page_skeleton(TEMPLATE, "body" if body_only else "page", assignment)
    writers = [_ProblemFeedback(each, remarks, show) for each in marks.problems]
    totals = np.sum([writer.points.sum(axis=0) for writer in writers], axis=0).tolist()
    verdicts = np.vstack([each.verdicts[_counted(each.problem)] for each in marks.problems])
    numbers = np.array([part.box.number for part in assignment.parts if not part.dropped])
    lost = np.vstack([writer.lost for writer in writers]).T
    waiting = np.sum([writer.waiting.sum(axis=0) for writer in writers], axis=0).tolist()
    tallies = np.array([(verdicts == code).sum(axis=0) for code in range(len(VERDICTS))]).T.tolist()
    for rows in batches(len(students), [each.variants for each in marks.problems]):
        fragments = [Fragments(each.problem, each.variants.take(rows)) for each in marks.problems]
        columns = {
            f"problem {each.problem.id}": writer.sections(each, rows)
            for writer, each in zip(writers, fragments, strict=True)
        }
        columns["student"] = student_column(students[rows.start : rows.stop])
        columns["score"] = [
            _score(
                assignment,
                totals[row],
                tallies[row],
                numbers[lost[row]],
                waiting[row],
                remarks.get(row),
            )
            for row in rows
        ]
        yield from fragments[0].fill(skeleton, columns)


def _counted(problem: Problem) -> list[int]:
    return [at for at, part in enumerate(problem.parts) if not part.dropped]


def _score(
    assignment: Assignment,
    total: float,
    tally: list[int],
    lost: Indices,
    waiting: float,
    remarks: Remarks | None,
) -> str:
    remarks = remarks or Remarks()
    total, waiting = (
        total if remarks.total is None else remarks.total,
        waiting * (not remarks.is_final),
    )
    most = assignment.max_points - waiting
    return said(
        "score",
        points_text(total),
        points_text(most),
        points_text(round(100 * total / most, 1)) if most else "",
        _tally(tuple(tally)),
        tuple(lost.tolist()) if len(lost) <= _MOST_LINKS else (),
        tuple(remarks.lines),
        worth(waiting) if waiting else "",
    )


@lru_cache(maxsize=4096)
def _tally(counts: tuple[int, ...]) -> Markup:
    return Markup(macros(TEMPLATE).tally(dict(zip(VERDICTS, counts, strict=True))))


class _ProblemFeedback:
    def __init__(self, marks: ProblemMarks, remarks: Mapping[int, Remarks], show: Feedback) -> None:
        self.marks, self.problem, self.show = marks, marks.problem, show
        self.points = marks.points.astype(float)
        self.notes = Notes(marks, expected=show.expected)
        self.positions = {part.box: at for at, part in enumerate(self.problem.parts)}
        columns = {box.column: at for box, at in self.positions.items()}
        self.ticks = {sheet: remark.ticks for sheet, remark in remarks.items()}
        for sheet, remark in remarks.items():
            for column in columns.keys() & {*remark.points, *remark.comments}:
                cell = columns[column], sheet
                self.points[cell] = remark.points.get(column, self.points[cell])
                is_set = column in remark.points and not self.problem.parts[cell[0]].rubric
                if is_set or remark.comments.get(column):
                    self.notes.remark(cell, is_set, remark.comments.get(column, ""))
        most = np.array([[part.points] for part in self.problem.parts])
        self.waiting = (marks.verdicts == PENDING) * (most - self.points)
        self.lost = (self.points + self.waiting < most - 1e-9)[_counted(self.problem)]

    def sections(self, fragments: Fragments, rows: range) -> list[str]:
        problem, show, span = self.problem, self.show, slice(rows.start, rows.stop)
        given = {"points": self._earned(self.points[:, span])}
        in_tables = set()
        for exhibit in problem.exhibits:
            if positions := [self.positions[box] for box in exhibit.boxes]:
                in_tables.update(positions)
                given[f"points {exhibit.id}"] = self._earned(self.points[positions, span])
                given[f"table notes {exhibit.id}"] = self.notes.under_table(positions, rows)
        for at in range(len(problem.parts)):
            given |= self._part(at, rows, at in in_tables)
        if show.expected and problem.gives.plot:
            given |= self._plots(fragments, span)
        is_solved = show.expected and show.solutions
        solution = solution_skeleton(problem, fragments.n) if is_solved else ""
        skeleton = problem_skeleton(
            TEMPLATE, "section", problem, fragments.n, expected=show.expected, solution=solution
        )
        return fragments.fill(skeleton, given)

    def _earned(self, points: Array) -> list[str]:
        return list(map(points_text, points.sum(axis=0).tolist()))

    def _part(self, at: int, rows: range, in_table: bool) -> dict[str, list[str]]:
        marks, part, span = self.marks, self.problem.parts[at], slice(rows.start, rows.stop)
        results = zip(
            marks.verdicts[at, span].tolist(), self.points[at, span].tolist(), strict=True
        )
        given = {
            f"mark {part.id}": [_mark(*result, part.points, in_table) for result in results],
            f"answer {part.id}": list(map(_answer, marks.answers.texts[at][span])),
        }
        if part.rubric:
            given[f"answer {part.id}"] = [
                text(typed.strip()) or "—" for typed in marks.answers.texts[at][span]
            ]
            ticks = [self.ticks.get(row, {}).get(part.box.column) for row in rows]
            for item in range(len(part.rubric)):
                given[f"tick {part.id} {item}"] = [
                    said("tick", own[item] if own else None) for own in ticks
                ]
        if not in_table:
            given[f"notes {part.id}"] = self.notes.beside(at, rows)
        return given

    def _plots(self, fragments: Fragments, span: slice) -> dict[str, list[str]]:
        """With the least-squares line, and the student's own where it is another."""
        key, marks, data = fragments.numbers.walk, self.marks.as_numbers, fragments.variants
        lines, legends = [Line(key["intercept"], key["slope"])], [""] * len(data)
        ids = [part.id for part in marks.problem.parts]
        if {"intercept", "slope"} <= set(ids):
            both = [ids.index("intercept"), ids.index("slope")]
            intercept, slope = marks.answers.value[both, span]
            with np.errstate(all="ignore"):
                heights = intercept + slope * data.x.T
            differs = (marks.verdicts[both, span] != CORRECT).any(0) & np.isfinite(heights).all(0)
            is_far = (heights.min(0) > data.y.max(1)) | (heights.max(0) < data.y.min(1))
            lines.append(Line(np.where(differs, intercept, np.nan), slope, dashed=True))
            pairs = zip(differs.tolist(), is_far.tolist(), strict=True)
            legends = [said("own_line", far) if shown else "" for shown, far in pairs]
        kind = "Scatterplot with the least-squares line"
        return {"plot": fragments.plot(kind, lines), "own line": legends}


@lru_cache(maxsize=4096)
def _mark(verdict: int, points: float, most: float, in_table: bool) -> str:
    return said("mark", VERDICTS[verdict], points_text(points), points_text(most), in_table)


def _answer(typed: str) -> str:
    if len(typed) > _LONGEST_ANSWER_SHOWN:
        typed = typed[:_LONGEST_ANSWER_SHOWN] + "…"
    return text(typed) or "—"
