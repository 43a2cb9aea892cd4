"""From a class's submissions to its results. No files are read or written here."""

from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace

from grader.assignment.adjustments import MINIMUM, TOTAL, Adjustments, Ruling
from grader.assignment.model import Assignment
from grader.assignment.students import Student, normalise_id
from grader.assignment.submission import Submission
from grader.generation.variants import Issued
from grader.jobs.attempts import Attempt, mark_attempts
from grader.jobs.lateness import Clock, note_lateness
from grader.jobs.reissues import choose_data
from grader.lms.matching import Unmatched, match_students
from grader.plurals import count_of
from grader.progress import Progress, silently
from grader.review.results import NO_RULING, Notice, Results, Retired, Topic


def class_results(
    assignment: Assignment,
    roster: Sequence[Student],
    issued: Issued,
    submissions: Sequence[Submission],
    adjustments: Adjustments = (),
    retired: Sequence[Retired] = (),
    progress: Progress = silently,
) -> Results:
    """Everyone's marks. A student's marks are the same alone as in any class."""
    matches = match_students(submissions, roster)
    rulings, notices = read_rulings(roster, adjustments)
    notices[:0] = map(_not_on_roster, matches.unmatched)
    clock = Clock(submissions, assignment.config.deadline)
    attempts: list[Attempt] = []
    for student in roster:
        ruling, own = rulings.get(key := student.key, NO_RULING), matches.attempts.get(key, ())
        if ruling is not NO_RULING:
            notices += _doubts_about(ruling, student, len(own))
        candidates = [_attempt(student, one, ruling, issued) for one in own]
        attempts += _in_the_running(assignment, candidates, clock)
    variants = choose_data(assignment, issued, retired, _markable(attempts), clock)
    notices += [notice for attempt in attempts for notice in attempt.notices]
    notes = [*matches.notes, *_class_notes(assignment, matches.attempts.values(), attempts)]

    def results_of(attempts: list[Attempt]) -> Results:
        students, work = [one.student for one in attempts], [one.submission for one in attempts]
        marks = mark_attempts(assignment, variants, attempts, progress)
        late = [one.days_late for one in attempts]
        return Results(
            assignment,
            roster,
            issued,
            retired,
            students,
            work,
            marks,
            late,
            rulings,
            notices,
            notes,
        )

    results = results_of(attempts := _markable(attempts))
    if len(results.sheets) == len(attempts):
        return results
    best = {attempts[at].student.key: at for at in results.totals.argsort(kind="stable").tolist()}
    return results_of([attempts[at] for at in sorted(best.values())])


def _attempt(student: Student, submission: Submission, ruling: Ruling, issued: Issued) -> Attempt:
    rows: dict[str, int] = {}
    attempt = Attempt(student, submission, ruling, rows)
    if submission.set_aside:
        attempt.notice(Topic.NOT_MARKED, f"not marked, because {submission.set_aside}")
        return attempt
    for problem, variants in issued.items():
        code = submission.variant_codes.get(problem, "").upper()
        if (row := variants.rows.get(code or student.key)) is None:
            reason = (
                f"no variant of '{problem}' was exported with the code {code}."
                if code
                else f"no data have been issued to {student.id}. Run `grader generate`."
            )
            attempt.notice(Topic.NOT_MARKED, f"not marked, because {reason}")
            break
        rows[problem] = row
    return attempt


def _markable(attempts: list[Attempt]) -> list[Attempt]:
    return [one for one in attempts if not one.notices or one.is_markable]


def _in_the_running(assignment: Assignment, own: list[Attempt], clock: Clock) -> list[Attempt]:
    """Those of one student's attempts, oldest first, that may be the one to count."""
    if deadline := assignment.config.deadline:
        for attempt in own:
            note_lateness(attempt, deadline, clock)
        # An attempt that is too late to earn anything does not displace one that was not.
        own = [one for one in own if deadline.penalty(one.days_late) < 1] or own
    counts = assignment.config.attempts.counts
    return own if counts == "best" else own[:1] if counts == "first" else own[-1:]


def read_rulings(
    roster: Sequence[Student], adjustments: Adjustments
) -> tuple[dict[str, Ruling], list[Notice]]:
    """Each student's adjustments by `Student.key`, and those that need a look."""
    if not adjustments:
        return {}, []
    rows = [Submission((row.student,), ("-",), str(at)) for at, row in enumerate(adjustments)]
    matches = match_students(rows, roster)
    rulings: dict[str, Ruling] = {}
    notices = []
    for stranger in matches.unmatched:
        row = adjustments[int(stranger.submission.source)]
        text = f"{row.source}: not applied, because '{row.student}' is not on the roster."
        notices.append(Notice(Topic.ADJUSTMENT, None, text + _hint(stranger)))
    for student in roster:
        for row in (adjustments[int(one.source)] for one in matches.attempts.get(student.key, ())):
            if rulings.setdefault(student.key, Ruling()).add(row):
                text = f"{row.source}: this overrules an earlier adjustment for {student.id}."
                notices.append(Notice(Topic.ADJUSTMENT, student, text))
    return rulings, notices


def with_minimums(results: Results, minimums: Adjustments) -> Results:
    """As if these had been among the adjustments. Nothing needs marking again for them."""
    rulings = deepcopy(dict(results.rulings))
    for row in minimums:
        rulings.setdefault(normalise_id(row.student), Ruling()).add(row)
    return replace(results, rulings=rulings) if minimums else results


def _doubts_about(ruling: Ruling, student: Student, attempts: int) -> Iterator[Notice]:
    if attempts != 1 and (parts := sorted({*ruling.points, *ruling.answers} - {TOTAL, MINIMUM})):
        why = (
            f"apply to whichever of their {attempts} attempts counts. Check that they still fit"
            if attempts
            else "were not applied, because they have handed in nothing"
        )
        text = f"The adjustments to {', '.join(parts)} for {student.id} {why}."
        yield Notice(Topic.ADJUSTMENT, student, text)


def _class_notes(
    assignment: Assignment, handed_in: Iterable[list[Submission]], attempts: list[Attempt]
) -> Iterator[str]:
    if several := sum(len(own) > 1 for own in handed_in):
        who, counts = count_of(several, "student"), assignment.config.attempts.counts
        yield f"{who} handed in more than once; the {counts} attempt counts."
    if assignment.config.deadline:
        work = (one.submission for one in attempts)
        if untimed := sum(any(one.answers) and not one.submitted for one in work):
            yield f"Taken as on time: {count_of(untimed, 'sheet')} with no time of handing in."
    elif any(one.ruling.due for one in attempts):
        yield "The adjustments extend a deadline, but the config sets none."


def _hint(unmatched: Unmatched) -> str:
    nearest = unmatched.nearest
    return f" The nearest match is {f'{nearest.id} {nearest.name}'.strip()}." if nearest else ""


def _not_on_roster(unmatched: Unmatched) -> Notice:
    submission = unmatched.submission
    who = next(iter(submission.identifiers), submission.name)
    text = f"{submission.source}: not marked, because '{who}' is not on the roster."
    return Notice(Topic.NOT_MARKED, None, text + _hint(unmatched))
