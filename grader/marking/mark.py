"""Marks sheets: the band, then the best story for what lies outside it, then points."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from grader.assignment.model import Assignment, Problem
from grader.assignment.rules import Marking
from grader.generation.variants import Issued, Variants, givens
from grader.marking.answers import read_answers
from grader.marking.batch import Batch, builds_on
from grader.marking.equations import as_asked, as_numbers
from grader.marking.marks import (
    BLANK,
    CORRECT,
    FOLLOW_THROUGH,
    INCORRECT,
    PENDING,
    UNREADABLE,
    Finding,
    Marks,
    ProblemMarks,
)
from grader.marking.verdicts import Judged, judge_closely, needs_judging
from grader.progress import Progress, silently
from grader.statistics.arrays import Array
from grader.statistics.walk import Walk
from grader.threads import on_all_cores

_SHEETS_AT_ONCE = 1000
_HIDDEN = " Your ${{ ID.symbol }}$ was near enough to keep its mark, but the mistake shows here."


def mark_sheets(
    assignment: Assignment,
    variants: Issued,
    sheets: Sequence[Sequence[str]],
    progress: Progress = silently,
) -> Marks:
    """Each sheet has one text for each part; `variants` has one row for each sheet.

    A sheet's marks depend on nothing but its answers, its data and the config.
    """
    columns = iter(zip(*sheets, strict=True) if sheets else [()] * len(assignment.parts))
    marks = []
    for problem in assignment.problems:
        texts = [next(columns) for _ in problem.parts]
        judged = judge(
            problem.as_numbers, variants[problem.id], as_numbers(problem, texts), progress
        )
        marks.append(as_asked(problem, texts, with_rules(judged, assignment.config.marking)))
    return Marks(marks)


def judge(
    problem: Problem,
    variants: Variants,
    texts: Sequence[Sequence[str]],
    progress: Progress = silently,
) -> ProblemMarks:
    """Verdicts and causes, with no points yet. `texts` is (parts, sheets).

    An equation must have been taken apart: see `equations`.
    """
    given = givens(problem, variants)
    expected = Walk(problem.graph, given).table([part.id for part in problem.parts])
    answers = read_answers(problem, variants, texts, expected)
    verdicts = np.full(expected.shape, CORRECT, dtype=np.int8)
    impossible, withheld = np.zeros((2, *expected.shape), dtype=bool)
    points = np.zeros(expected.shape)
    marks = ProblemMarks(
        problem, variants, answers, expected, verdicts, points, impossible, withheld
    )
    batch = Batch(problem, given, expected, answers, band=np.zeros(expected.shape))
    unplain = needs_judging(batch)
    pieces = np.split(unplain, range(_SHEETS_AT_ONCE, len(unplain), _SHEETS_AT_ONCE))

    def judging() -> Iterator[int]:
        done = on_all_cores(lambda at: judge_closely(batch.take(at), variants.take(at)), pieces)
        for sheets, judged in zip(pieces, done, strict=True):
            _enter(marks, sheets.tolist(), judged)
            yield from sheets.tolist()

    if len(unplain):
        list(progress(judging(), len(unplain), f"Marking {problem.id}"))
    verdicts[np.isnan(answers.value)] = UNREADABLE
    verdicts[[bool(part.rubric) for part in problem.parts]] = PENDING
    verdicts[answers.blank] = BLANK
    return marks


def _enter(marks: ProblemMarks, sheets: list[int], judged: Judged) -> None:
    marks.verdicts[:, sheets] = judged.verdicts
    marks.impossible[:, sheets], marks.withheld[:, sheets] = judged.impossible, judged.withheld
    marks.findings.update({sheets[at]: found for at, found in judged.findings.items()})
    marks.stories.update({sheets[at]: story for at, story in judged.stories.items()})


def with_follow_through(judged: ProblemMarks, is_allowed: Mapping[int, bool]) -> ProblemMarks:
    """With the instructor's word, by sheet, on whether the work is on the student's own data."""
    verdicts, withheld, findings = (
        judged.verdicts.copy(),
        judged.withheld.copy(),
        {**judged.findings},
    )
    for sheet, allowed in is_allowed.items():
        follows = withheld[:, sheet] | (verdicts[:, sheet] == FOLLOW_THROUGH)
        verdicts[follows, sheet] = FOLLOW_THROUGH if allowed else INCORRECT
        withheld[follows, sheet] = not allowed
        if not allowed:
            findings.pop(sheet, None)
    return replace(judged, verdicts=verdicts, withheld=withheld, findings=findings)


def with_rules(judged: ProblemMarks, rules: Marking) -> ProblemMarks:
    """With the instructor's points and wording, which can change without a new judgement."""
    problem, verdicts = judged.problem, judged.verdicts
    findings = {
        sheet: [_completed(one, problem, verdicts[:, sheet], rules) for one in several]
        for sheet, several in judged.findings.items()
    }
    return replace(judged, findings=findings, points=_points(problem, verdicts, findings, rules))


def _completed(
    found: Finding, problem: Problem, verdicts: NDArray[np.int8], rules: Marking
) -> Finding:
    """With the later parts that it reached, and in the instructor's words if there are any."""
    follows = verdicts == FOLLOW_THROUGH
    reached = (follows & builds_on(problem)[:, found.parts].any(axis=1)).nonzero()[0].tolist()
    rule = rules.mistakes.get(found.mistake.id)
    wording = (rule and rule.wording) or found.explanation
    return found._replace(
        parts=tuple(dict.fromkeys([*found.parts, *reached])),
        explanation=wording + _where_hidden(found, problem, verdicts),
    )


def _where_hidden(found: Finding, problem: Problem, verdicts: NDArray[np.int8]) -> str:
    """A student who is told of a mistake in s will wonder why their s has its mark."""
    if problem.parts[found.parts[0]].id not in found.made_in:
        for part, verdict in zip(problem.parts, verdicts.tolist(), strict=True):
            if verdict == CORRECT and part.id in found.made_in:
                return _HIDDEN.replace("ID", part.id)
    return ""


def _points(
    problem: Problem, verdicts: NDArray[np.int8], findings: dict[int, list[Finding]], rules: Marking
) -> Array:
    share = 1.0 * (verdicts == CORRECT) + rules.follow_through * (verdicts == FOLLOW_THROUGH)
    for sheet, several in findings.items() if rules.mistakes else ():
        for found in several:
            if rule := rules.mistakes.get(found.mistake.id):
                share[found.parts[0], sheet] = rule.credit
    share[[part.credit_everyone for part in problem.parts]] = 1
    points: Array = np.round(share * [[part.points] for part in problem.parts], 9)
    return points
