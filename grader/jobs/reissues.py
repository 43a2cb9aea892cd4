"""After a reissue, work is marked against the data on which it was done."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

import numpy as np

from grader.assignment.adjustments import CURRENT, EARLIER
from grader.assignment.model import Assignment
from grader.files.issued import read_record
from grader.generation.variants import ARRAYS, Issued, Variants
from grader.jobs.attempts import Attempt, mark_attempts
from grader.jobs.issue import read_issued
from grader.jobs.lateness import Clock
from grader.marking.marks import BLANK, CORRECT
from grader.review.results import Retired, Topic

type _Doubt = tuple[Topic, str]


class _Edition(NamedTuple):
    retired: datetime
    row: int | None
    """None where the problem has changed so much that it can no longer be marked."""


def read_editions(assignment: Assignment) -> tuple[Issued, list[Retired], list[str]]:
    """The variants that are out, those that were replaced (oldest first), and any warnings."""
    record = read_record(assignment)
    issued, warnings = read_issued(assignment, record)
    retired = []
    for (problem, when, _), group in groupby(
        record.retired,
        key=lambda line: (line["problem"], line["retired"], np.shape(line["x"])),
    ):
        lines = list(group)
        if problem in issued:
            arrays = (np.array([line[name] for line in lines], dtype=float) for name in ARRAYS)
            holders = tuple(line["holder"] for line in lines)
            retired.append(Retired(problem, when, Variants(issued[problem].seed, holders, *arrays)))
    return issued, retired, warnings


def choose_data(
    assignment: Assignment,
    issued: Issued,
    retired: Sequence[Retired],
    attempts: Sequence[Attempt],
    clock: Clock,
) -> Issued:
    """Points each attempt at its data, among the variants returned, and notes any doubt."""
    variants = dict(issued)
    doubts: dict[tuple[int, _Doubt], tuple[Attempt, list[str]]] = {}
    for position, problem in enumerate(assignment.problems):
        editions: dict[str, list[_Edition]] = {}
        for old in (one for one in retired if one.problem == problem.id):
            fits, start = old.matches(issued[problem.id]), len(variants[problem.id])
            when = datetime.fromisoformat(old.when)
            for row, holder in enumerate(old.variants.holders, start):
                editions.setdefault(holder, []).append(_Edition(when, row if fits else None))
            if fits:
                variants[problem.id] += old.variants
        holders = issued[problem.id].holders
        cases = [
            (one, earlier)
            for one in (attempts if editions else ())
            if (earlier := editions.get(holders[one.rows[problem.id]]))
        ]
        for attempt, doubt in (
            _settle(assignment, position, variants, cases, clock) if cases else ()
        ):
            doubts.setdefault((id(attempt), doubt), (attempt, []))[1].append(problem.id)
    for (_, (topic, text)), (attempt, problems) in doubts.items():
        attempt.notice(topic, text, problems)
    return variants


def _settle(
    assignment: Assignment,
    position: int,
    variants: Issued,
    cases: list[tuple[Attempt, list[_Edition]]],
    clock: Clock,
) -> Iterator[tuple[Attempt, _Doubt]]:
    problem = assignment.problems[position]
    trials = [
        replace(attempt, rows={**attempt.rows, problem.id: row})
        for attempt, editions in cases
        for row in (attempt.rows[problem.id], *(one.row for one in editions))
        if row is not None
    ]
    verdicts = mark_attempts(assignment, variants, trials).problems[position].verdicts
    telling = verdicts[[not part.quantity.exact for part in problem.parts]]
    # Choices can be right by luck, so they only break ties.
    rights = (telling == CORRECT).sum(axis=0) + (verdicts == CORRECT).mean(axis=0) / 2
    outcomes = zip(rights.tolist(), (verdicts != BLANK).sum(axis=0).tolist(), strict=True)
    for attempt, editions in cases:
        right_now, answered = next(outcomes)
        fit = {one: -1 if one.row is None else next(outcomes)[0] for one in editions}
        is_convincing = right_now >= answered / 2
        if answered and (
            doubt := _decide(attempt, problem.id, fit, right_now, is_convincing, clock)
        ):
            yield attempt, doubt


def _decide(
    attempt: Attempt,
    problem: str,
    fit: dict[_Edition, float],
    fit_now: float,
    is_convincing: bool,
    clock: Clock,
) -> _Doubt | None:
    """By the instructor's word, else by the time of handing in, else by what the work fits."""
    best, ruled = max(fit, key=fit.__getitem__), attempt.ruling.data
    by_time = {
        next((one for one in fit if moment < one.retired), None)
        for moment in clock.moments(attempt.submission)
    }
    if ruled:
        chosen, why = best if ruled == EARLIER else None, "your adjustment says so"
    elif len(by_time) == 1:
        (chosen,) = by_time
        why = f"it was handed in {'before' if chosen else 'after'} the reissue"
    else:
        chosen, why = best if fit[best] > fit_now else None, "it fits them better"
    reissued = f"{attempt.student.id} was given new data on {best.retired:%Y-%m-%d}"
    remedy = "To change that, write '{}' in the data column of the adjustments."
    if chosen and chosen.row is None:
        return Topic.NOT_MARKED, (
            f"not marked, because {reissued} in another form, and this work is on the earlier "
            f"data. Set their total in the adjustments, or write '{CURRENT}' in the data column."
        )
    if chosen and chosen.row is not None:
        attempt.rows = {**attempt.rows, problem: chosen.row}
        text = f"was marked against the earlier data, because {why}. {remedy.format(CURRENT)}"
    elif fit[best] > fit_now or not (is_convincing or len(by_time) == 1):
        doubt = "fits the earlier data better" if fit[best] > fit_now else "may be on the earlier"
        text = f"was marked against the new data, but {doubt}. {remedy.format(EARLIER)}"
    else:
        return None
    return None if ruled else (Topic.REISSUE, f"{reissued}. This work {text}")
