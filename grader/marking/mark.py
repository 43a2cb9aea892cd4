"""Marks sheets: replay, then diagnosis, then whether follow-through is earned, then points."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from grader.assignment.model import Assignment, Problem
from grader.assignment.rules import Marking
from grader.generation.variants import Issued, Variants, givens
from grader.marking.anchoring import unanchored
from grader.marking.answers import options_in, read_answers
from grader.marking.batch import Batch, builds_on
from grader.marking.diagnosis import cells_of
from grader.marking.marks import (
    BLANK,
    CORRECT,
    FOLLOW_THROUGH,
    INCORRECT,
    UNREADABLE,
    Finding,
    Marks,
    ProblemMarks,
)
from grader.marking.replay import Replay, replay
from grader.marking.support import FAIR
from grader.progress import Progress, silently
from grader.statistics.arrays import Array, Flags
from grader.statistics.walk import Walk

_HIDDEN = " Your ${{ ID.symbol }}$ was near enough to keep its mark, but the mistake shows here."
_VAGUE_BOUND = (
    "This bound says too little. Give the p-value, or a bound that settles the test, "
    "such as p < .001."
)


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
    return Marks(
        [
            with_rules(
                judge(
                    problem, variants[problem.id], [next(columns) for _ in problem.parts], progress
                ),
                assignment.config.marking,
            )
            for problem in assignment.problems
        ]
    )


def judge(
    problem: Problem,
    variants: Variants,
    texts: Sequence[Sequence[str]],
    progress: Progress = silently,
) -> ProblemMarks:
    """Verdicts and causes, with no points yet. `texts` is (parts, sheets)."""
    given = givens(problem, variants)
    expected = Walk(problem.graph, given).table([part.id for part in problem.parts])
    answers = read_answers(problem, variants, texts, expected)
    batch = Batch(problem, given, expected, answers)
    result = replay(batch, progress)
    impossible = _impossible(batch, result)
    wrong, follows, adrift, withheld = _judge(
        batch, variants, result, impossible | _vague_bounds(batch)
    )
    verdicts = np.full(expected.shape, CORRECT, dtype=np.int8)
    verdicts[follows] = FOLLOW_THROUGH
    verdicts[wrong | withheld] = INCORRECT
    verdicts[np.isnan(answers.value)] = UNREADABLE
    verdicts[answers.blank] = BLANK

    # On a sheet from other data, a match with a known mistake is luck.
    findings = {sheet: found for sheet, found in result.findings.items() if not adrift[sheet]}
    for sheet, found in _misconceptions(batch, wrong):
        findings.setdefault(sheet, []).append(found)
    points = np.zeros(expected.shape)
    return ProblemMarks(
        problem, variants, answers, expected, verdicts, points, impossible, withheld, findings
    )


def with_rules(judged: ProblemMarks, rules: Marking) -> ProblemMarks:
    """With the instructor's points and wording, which can change without a new judgement."""
    problem, verdicts = judged.problem, judged.verdicts
    findings = {
        sheet: [_completed(one, problem, verdicts[:, sheet], rules) for one in several]
        for sheet, several in judged.findings.items()
    }
    return replace(judged, findings=findings, points=_points(problem, verdicts, findings, rules))


def _judge(
    batch: Batch, variants: Variants, result: Replay, barred: Flags
) -> tuple[Flags, Flags, Flags, Flags]:
    """The wrong cells, those that follow through, the unanchored sheets, and the cells withheld."""
    causes, consequences = cells_of(result.findings, barred.shape)
    credited = ((result.support > 0) | consequences) & ~causes & ~barred
    wrong = ~credited & ~np.isnan(batch.answers.value)
    is_number = np.array([[not part.options] for part in batch.problem.parts])
    # An answer that only freak rounding would give is let through, but is no sign of own work.
    doubts = is_number & (wrong | credited) & ~consequences & (causes | (result.support < FAIR))
    adrift = unanchored(batch, variants, doubts, credited, result.findings)
    is_earned = credited & ~result.on_key
    wrong |= doubts & adrift
    withheld = is_earned & adrift & ~wrong & (consequences | batch.downstream_of(wrong))
    if adrift.any():
        # Where a whole chain is from other data, a link that matches the key does so by luck.
        in_chain = batch.rounds_to_answer(result.plain) & batch.downstream_of(withheld)
        is_moved = np.abs(result.plain - batch.expected) > 1e-6 * np.abs(batch.expected)
        withheld |= credited & in_chain & (is_moved | ~is_number) & (withheld.sum(axis=0) >= 3)
    follows = is_earned & ~adrift & (consequences | batch.downstream_of(wrong))
    if follows.any():
        follows &= consequences | ~_right_regardless(batch, result.plain, wrong | follows)
    return wrong, follows, adrift, withheld


def _within_limits(batch: Batch) -> Flags:
    low, high = np.array([part.quantity.limits[:2] for part in batch.problem.parts]).T[:, :, None]
    within: Flags = ~((batch.answers.value < low) | (batch.answers.value > high))
    return within


def _impossible(batch: Batch, result: Replay) -> Flags:
    value, impossible = batch.answers.value, ~_within_limits(batch)
    for lower, upper in _interval_ends(batch.problem):
        # Where just one end is wrong, it alone has put them out of order.
        is_supported = result.support[[lower, upper]] > 0
        is_right = result.on_key[[lower, upper]] | (is_supported & ~is_supported[::-1])
        impossible[[lower, upper]] |= (value[lower] > value[upper]) & ~is_right
    return impossible


def _interval_ends(problem: Problem) -> Iterator[tuple[int, int]]:
    """The positions of the lower and the upper end, where both are asked."""
    position = {part.id: at for at, part in enumerate(problem.parts)}
    for upper, part in enumerate(problem.parts):
        if part.quantity.upper_end_of in position:
            yield position[part.quantity.upper_end_of], upper


def _vague_bounds(batch: Batch) -> Flags:
    """A bound on a p-value must settle the test, or be as narrow as a t table allows."""
    answers, level = batch.answers, batch.problem.significance
    low, high = answers.value - answers.reach, answers.value + answers.reach
    telling = (high <= level * 1.000001) | (low >= level * 0.999999) | (high <= 2.5 * low)
    vague: Flags = answers.is_bound & ~telling
    for position, sheet in np.argwhere(vague).tolist():
        answers.notes[position, sheet] = _VAGUE_BOUND
    return vague


def _right_regardless(batch: Batch, plain: Array, in_error: Flags) -> Flags:
    """Whether each answer is what working gives without the errors before it."""
    value, clean = batch.answers.value, batch.plainly_from(~in_error)
    with np.errstate(invalid="ignore"):
        miss = np.abs(clean - value)
        is_nearer = (miss <= 0.03 * np.abs(value)) & ~(miss > np.abs(plain - value))
    return batch.rounds_to_answer(clean) | (is_nearer & ~batch.is_coarse)


def _misconceptions(batch: Batch, wrong: Flags) -> Iterator[tuple[int, Finding]]:
    mistakes = batch.problem.graph.mistakes
    for position, part in enumerate(batch.problem.parts):
        for sheet in np.flatnonzero(wrong[position]).tolist() if part.options else ():
            right = options_in(part, batch.expected[position, sheet])
            for index in options_in(part, batch.answers.value[position, sheet]):
                option = part.options[index]
                if index not in right and option.mistake in mistakes:
                    mistake, at = mistakes[option.mistake], (position,)
                    yield sheet, Finding(mistake, option.feedback or mistake.lesson, at, at)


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
    if problem.parts[found.parts[0]].id not in found.made_in and "x" not in found.made_in:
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
