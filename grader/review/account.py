"""One student's marks, part by part, in enough detail to settle a dispute."""

from collections.abc import Iterator

import numpy as np

from grader.gradebook.results import Results
from grader.gradebook.work import Work
from grader.marking.marks import VERDICTS
from grader.plurals import count_of
from grader.review.close_calls import close_calls
from grader.review.explain import reasons
from grader.review.overview import shortened
from grader.review.wording import adjustment_text, standing_lines


def account_of(results: Results, work: Work) -> Iterator[str]:
    """Lines of plain text, for a student who has a sheet."""
    (group, column), student = results.places[work], work.student
    sheet = group.sheets[column]
    ruling, typed = sheet.ruling, sheet.typed
    yield f"{student.id} {student.name}".strip()
    for attempt in sheet.attempts:
        yield f"From {attempt.source}" + f", handed in {attempt.submitted}" * bool(
            attempt.submitted
        )
    yield from (notice.text for notice in results.notices if notice.student == student)
    yield from (notice.text for notice in close_calls(group) if notice.student == student)
    cells = ((marks, at) for marks in group.marks.problems for at in range(len(marks.verdicts)))
    for row, (marks, at) in enumerate(cells):
        part, verdict = marks.problem.parts[at], VERDICTS[marks.verdicts[at, column]]
        points = f"{group.points[row, column]:g} of {count_of(part.points, 'point')}"
        yield ""
        yield f"{part.box.number}. {part.box.column}: {verdict.replace('_', '-')}, {points}"
        lines = list(reasons(marks, at, column))
        if part.box.column in ruling.answers:
            lines.insert(0, f"You corrected the answer, from “{shortened(typed[row])}”.")
        if part.rubric and (mark := ruling.points.get(part.box.column)):
            lines.append(f"By {mark.author}: {adjustment_text(mark)}.")
        elif not np.isnan(group.manual[row, column]):
            lines.append(f"You set the points. Marking gave {group.automatic[row, column]:g}.")
        if part.box.column in ruling.comments:
            lines.append(f"Your comment: {ruling.comments[part.box.column]}")
        yield from (f"    {line}" for line in lines)
    yield ""
    yield from (f"Their page says: {line}" for line in standing_lines(results, work))
    _, total, most = results.grades[work]
    yield (
        "No mark is recorded."
        if total is None
        else f"Total: {total:g} of {count_of(most, 'point')}."
    )
