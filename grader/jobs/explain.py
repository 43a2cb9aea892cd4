"""Explains one student's marks."""

from pathlib import Path

from grader.assignment.model import Assignment
from grader.errors import GraderError
from grader.jobs.adjusting import enter_table
from grader.jobs.authors import this_user
from grader.jobs.offering import offered
from grader.record.storing import last_standings
from grader.review.account import account_of
from grader.review.changes import LEFT


def explain_student(assignment: Assignment, who: str, out: Path | None = None) -> list[str]:
    """Lines of plain text. The marks are those that `grade` would give now."""
    with offered(assignment, out, keep=False) as offering:
        enter_table(offering, this_user())
        (work,) = offering.works([offering.member(who)])
        results, written = offering.results([work]), last_standings(offering.pk)[0]
    if work not in results.places:
        reasons = [notice.text for notice in results.notices]
        raise GraderError(" ".join([f"No work of {work.student.id} has been marked.", *reasons]))
    lines, points = list(account_of(results, work)), written.get(work.id, LEFT).points
    if written and points != results.grades[work].points:
        was = "no mark" if points is None else f"{points:g}"
        lines.append(f"The last run gave {was}. Run `grader grade` to bring the output up to date.")
    return lines
