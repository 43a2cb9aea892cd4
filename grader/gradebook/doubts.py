"""What the instructor should know about marks that have been worked out."""

from collections.abc import Iterator
from datetime import timedelta

from grader.assignment.revision import changed_statements
from grader.gradebook.adjustments import MINIMUM, TOTAL, Adjustment, Kind
from grader.gradebook.attempts import in_order
from grader.gradebook.notices import Notice, Topic
from grader.gradebook.results import Group, Results
from grader.gradebook.work import Work
from grader.plurals import count_of, some_of

_A_TERM = timedelta(days=200)


def doubts_about(results: Results) -> Iterator[Notice]:
    for work in results.works:
        for text in _about_adjustments(results, work) if work.adjustments else ():
            yield Notice(Topic.ADJUSTMENT, work.student, text)
        if len(work.attempts) > 1 and in_order(work.attempts, -1) != work.attempts:
            times = ", ".join(repr(attempt.submitted) for attempt in work.attempts)
            text = (
                f"The order of {work.student.id}'s attempts ({times}) depends on whether the day "
                "or the month comes first. Withdraw that import, and write its dates like "
                "2027-03-05."
            )
            yield Notice(Topic.TIME, work.student, text)


def _about_adjustments(results: Results, work: Work) -> Iterator[str]:
    sheet, who = results.sheet_of(work), work.student.id
    parts = {
        p.box.column: (piece, p)
        for piece in (sheet.pieces if sheet else ())
        for p in piece.problem.parts
    }
    holding: dict[tuple[Kind, str], Adjustment] = {}
    for one in work.adjustments:
        piece, part = parts.get(one.part, (None, None))
        if one.kind is Kind.RUBRIC or (part and part.rubric and not one.source):
            continue  # A changed answer simply comes up for marking again.
        if one.is_for_part and not (piece and part and work.belongs(one, piece.attempt, part)):
            why = f"it was made for another answer than the one that counts. {_to_renew(one)}"
            if one.kind is not Kind.COMMENT:
                why = why if piece else "that part is not being marked for them."
                yield f"The adjustment to {one.part} for {who} does not apply: {why}"
        elif one.kind not in (Kind.COMMENT, Kind.ATTEMPT):
            earlier = holding.get((one.kind, one.part), one)
            if earlier.value != one.value and (earlier.source or one.source):
                place = one.source or f"{one.author}, on the website"
                yield f"{place}: this overrules an earlier adjustment for {who}."
            holding[one.kind, one.part] = one
    for (kind, name), one in holding.items():
        most = parts[name][1].points if one.is_for_part else results.grades[work].max_points
        if kind is Kind.POINTS and name != MINIMUM and most and one.out_of not in (None, most):
            yield (
                f"{who} was given {one.value:g} of {one.out_of:g} for {name}, which is now worth "
                f"{most:g}. That counts as {one.points_out_of(most):.4g}. {_to_renew(one)}"
            )
    total = work.ruling.points.get(TOTAL)
    if total and total.when and any(attempt.latest > total.when for attempt in work.attempts):
        yield f"More work from {who} has come in since you set their total, which still holds."


def _to_renew(adjustment: Adjustment) -> str:
    if adjustment.source:
        return "To set it afresh, take its row out, run `grader grade`, and put the row back."
    return "You can set it afresh on the student's page."


def notes_on_class(results: Results) -> Iterator[str]:
    assignment = results.assignment
    if several := sum(map(_has_repeated, results.works)):
        who, counts = count_of(several, "student"), assignment.config.attempts.counts
        yield f"{who} handed in more than once; the {counts} attempt counts."
    yield from _on_times(results)
    for group in results.groups:
        who = some_of([student.id for student in group.students])
        seen = {box.column for box in group.assignment.boxes}
        if unseen := [box.column for box in assignment.boxes if box.column not in seen]:
            yield (
                f"Marked out of {group.assignment.max_points:g}, because their handout did not "
                f"have {some_of(unseen)} as now asked: {who}.{_if_they_had_it(group)}"
            )
        for piece in group.sheets[0].pieces:
            handed = (piece.attempt.problems.get(piece.problem.id) or [None])[0]
            today = assignment.problem(piece.problem.id)
            if changes := handed and changed_statements(today, handed):
                yield f"Marked as their handout stated '{today.id}' ({'; '.join(changes)}): {who}."


def _has_repeated(work: Work) -> bool:
    """Attempts at different problems do not compete."""
    problems = [name for attempt in work.attempts for name in attempt.problems]
    return len(problems) > len(set(problems))


def _if_they_had_it(group: Group) -> str:
    """A file does not say which handout it answers, so that was judged from its columns."""
    attempt, latest = group.sheets[0].attempts[-1], group.sheets[0].work.revisions[-1].number
    if not attempt.import_number or attempt.revision.number >= latest:
        return ""
    return (
        f" If it did, run `grader withdraw {attempt.import_number}`, and grade that file again "
        f"with `--revision {latest}`."
    )


def _on_times(results: Results) -> Iterator[str]:
    if not (deadline := results.assignment.config.deadline):
        if any(work.ruling.due for work in results.works):
            yield "The adjustments extend a deadline, but the config sets none."
        return
    counted = [(s, s.pieces[0].attempt) for group in results.groups for s in group.sheets]
    if untimed := sum(bool(one.ids) and not one.submitted for _, one in counted):
        yield f"Taken as on time: {count_of(untimed, 'sheet')} with no time of handing in."
    long_before = (deadline.due - _A_TERM).date()
    old = [s.student.id for s, one in counted if one.times and max(one.times).date() < long_before]
    if old:
        yield (
            f"The work of {some_of(old)} is from over six months before the deadline. If it is "
            "from an earlier term, start this one with `grader copy-course`."
        )
