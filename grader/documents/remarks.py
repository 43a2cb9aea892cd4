"""Feedback pages, with what adjustments and lateness add to them."""

from collections.abc import Iterator

import numpy as np
from markupsafe import Markup

from grader.assignment.rules import Feedback
from grader.assignment.written import ticks_on
from grader.documents.feedback import Remarks, feedback_pages
from grader.gradebook.adjustments import Kind
from grader.gradebook.results import Group, Results
from grader.review.wording import standing_lines

_LONGEST_QUOTE = 100


def pages_of(
    results: Results, show: Feedback | None = None, *, body_only: bool = False
) -> Iterator[str]:
    """In the order of `results.students`."""
    for group in results.groups:
        remarks = {
            at: _remarks(results, group, at)
            for at, sheet in enumerate(group.sheets)
            if sheet.work.adjustments or sheet.days_late
        }
        yield from feedback_pages(
            group.assignment,
            group.marks,
            group.students,
            remarks=remarks,
            show=show,
            body_only=body_only,
        )


def feedback_body(results: Results, show: Feedback) -> Markup:
    """Of results with one student, to go inside a page. Empty where nothing could be marked."""
    return Markup("".join(pages_of(results, show, body_only=True)))


def _remarks(results: Results, group: Group, at: int) -> Remarks:
    sheet, points, comments = group.sheets[at], {}, {}
    ruling = sheet.ruling
    for box, typed, manual in zip(
        group.assignment.boxes, sheet.typed, group.manual[:, at], strict=True
    ):
        said = [ruling.comments[box.column]] if box.column in ruling.comments else []
        if box.column in ruling.answers:
            was = f"“{typed[:_LONGEST_QUOTE]}”" if typed else "a blank"
            said.insert(0, f"This answer was marked in place of {was}.")
        if said:
            comments[box.column] = " ".join(said)
        if not np.isnan(manual):
            points[box.column] = float(manual)
    ticks = {
        part.box.column: ticks_on(part.rubric, mark.value)
        for part in group.assignment.parts
        if (mark := ruling.points.get(part.box.column)) and mark.kind is Kind.RUBRIC
    }
    grade, total = results.grades[sheet.work].points, float(group.totals[at])
    lines, is_final = (
        standing_lines(results, sheet.work),
        grade is not None or not group.is_waiting[at],
    )
    return Remarks(points, comments, total if grade is None else grade, lines, ticks, is_final)
