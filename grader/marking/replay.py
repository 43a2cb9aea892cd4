"""Which answers an honest calculation gives, continuing from the student's earlier answers.

Wider sets of paths are walked only for answers that the narrower ones leave open.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from grader.marking.batch import FEW_PATHS, Batch, by_part
from grader.marking.contest import closer_look
from grader.marking.diagnosis import cells_of, diagnose
from grader.marking.effort import effort_for
from grader.marking.marks import Finding
from grader.marking.miswritings import miswritings
from grader.marking.slips import hidden_slips
from grader.marking.support import (
    ENOUGH,
    ENOUGH_IF_COARSE,
    FAIR,
    MOST_STRAY,
    misses,
    support,
    usual_stray,
)
from grader.marking.suspects import wrong_formulas
from grader.marking.trials import Case
from grader.progress import Progress
from grader.statistics.arrays import Array, Flags, Indices
from grader.statistics.paths import by_the_book
from grader.threads import on_all_cores

_FAR, _MOST_FOR_FAR = 0.04, 3
"""An answer further off than this share needs more support in proportion, up to so many times."""
_SHARE_TO_SETTLE = 0.1
"""No mistake is looked for behind an answer that so many of the honest paths give."""
_HUGE_CLASS = 60_000
_LONG_SHEET = 8
_ENOUGH_IF_ALONE, _ENOUGH_IF_ALONE_ON_LONG = 0.2, 1
"""Someone whose other answers are all exact seldom rounds in a freak way."""
_WIDEST_TELLING_BOUND = 0.25
"""As a reach. A bound such as p > .05 fits so many errors that it speaks for none of them."""


class Replay(NamedTuple):
    """Arrays are (parts, sheets)."""

    on_key: Flags
    plain: Array
    """What the taught working gives from the sheet's earlier answers."""
    support: Array
    """From honest paths; infinite where the answer is beyond doubt, and 0 where too weak."""
    findings: dict[int, list[Finding]]


def replay(batch: Batch, progress: Progress) -> Replay:
    plain = batch.first_path(batch.walk(1))
    on_key = _gives_answer(batch, batch.expected)
    settled = on_key | _gives_answer(batch, plain)
    is_open = ~settled & ~np.isnan(batch.answers.value)
    if (is_open & batch.downstream_of(is_open)).any():
        # An answer that was only copied down badly leaves the later ones right.
        settled |= _gives_answer(batch, batch.plainly_from(settled))
        is_open &= ~settled
    found = np.where(settled, np.inf, 0)
    findings: dict[int, list[Finding]] = {}
    open_sheets = np.flatnonzero(is_open.any(axis=0))

    def weighing() -> Iterator[int]:
        # Threads keep the memory that they have used, which a huge class cannot spare.
        pieces = list(batch.pieces(open_sheets, FEW_PATHS * (1 + len(batch) // _HUGE_CLASS)))
        done = on_all_cores(lambda at: _weigh(batch.take(at), is_open[:, at], plain[:, at]), pieces)
        for sheets, (weighed, named) in zip(pieces, done, strict=True):
            found[:, sheets] += weighed
            findings.update({int(sheets[at]): several for at, several in named.items()})
            yield from sheets.tolist()

    list(progress(weighing(), len(open_sheets), f"Marking {batch.problem.id}"))
    return Replay(on_key, plain, np.where(is_open & ~_is_replayed(batch), 0, found), findings)


def _weigh(batch: Batch, is_open: Flags, plain: Array) -> tuple[Array, dict[int, list[Finding]]]:
    """The honest support for the open answers, and the mistakes that explain them better."""
    walk, honest = batch.walk(FEW_PATHS), np.zeros(is_open.shape)
    is_near, stray = np.zeros(is_open.shape, dtype=bool), np.zeros(is_open.shape)
    for position, sheets, results in batch.results(walk, is_open):
        target = batch.target(position, sheets)
        honest[position, sheets] = support(target, results)
        with np.errstate(invalid="ignore"):
            stray[position, sheets] = np.fmax(usual_stray(results), 0)
            spread = np.fmax.reduce(results) - np.fmin.reduce(results)
            # Few paths can all miss a route's coarsest rounding, and so show no spread at all.
            room = 10 * spread + target.reach + MOST_STRAY * np.abs(target.value)
            is_near[position, sheets] = np.abs(results[0] - target.value) <= room
    with np.errstate(all="ignore"):
        if_all_agree = np.abs(batch.answers.value) / (2 * batch.fine_reach)
    effort = effort_for(batch.problem)
    settled = honest >= np.clip(_SHARE_TO_SETTLE * if_all_agree, ENOUGH_IF_COARSE, effort.sure)
    settled |= _is_by_the_book(batch, is_open & ~settled & ~batch.is_coarse)
    is_choice = np.array([[bool(part.options)] for part in batch.problem.parts])
    is_wide = batch.answers.is_bound & (batch.answers.reach > _WIDEST_TELLING_BOUND)
    enough = _enough(batch, is_open, plain)
    findings: dict[int, list[Finding]] = {}
    if (doubtful := is_open & ~settled & ~is_choice & ~is_wide).any():
        case = Case(batch, effort, doubtful, honest, plain, walk, stray, is_near, enough)
        honest, findings = _resolve(case)
    return np.where(settled, np.inf, honest * (honest >= enough)), findings


def _is_by_the_book(batch: Batch, wanted: Flags) -> Flags:
    """Whether the taught working gives each answer, with the unasked steps rounded by one habit."""
    walk, gives = batch.walk(len(by_the_book())), np.zeros(wanted.shape, dtype=bool)
    walk.paths = by_the_book()
    for position, sheets in by_part(wanted):
        target = batch.target(position, sheets)
        for results in walk.by_plain_routes(batch.problem.parts[position].id, sheets):
            gives[position, sheets] |= (misses(target, results) == 0).any(axis=0)
    return gives


def _resolve(case: Case) -> tuple[Array, dict[int, list[Finding]]]:
    batch, doubtful, others = case.batch, case.doubtful, miswritings(case)
    honest, formulas = closer_look(case, wrong_formulas(case), others)
    tried, plausible = [formulas, *others], honest >= case.enough
    findings = diagnose(batch, tried, honest, plausible)
    is_several = _errors(doubtful & (honest < FAIR), findings) > 1
    if (unexplained := doubtful & is_several & (doubtful & ~plausible).any(axis=0)).any():
        slips = list(hidden_slips(batch, unexplained, honest))
        findings = diagnose(batch, tried + slips, honest, plausible) if slips else findings
    return honest, findings


def _enough(batch: Batch, is_open: Flags, plain: Array) -> Array:
    """The support that each answer needs to pass as honest."""
    answered = np.isfinite(batch.answers.value).sum(axis=0)
    if_alone = np.where(answered >= _LONG_SHEET, _ENOUGH_IF_ALONE_ON_LONG, _ENOUGH_IF_ALONE)
    fine = np.where(is_open.sum(axis=0) == 1, if_alone, ENOUGH)
    with np.errstate(all="ignore"):
        off = np.abs(batch.answers.value / [plain, batch.expected] - 1).min(axis=0)
    fine = np.fmax(fine, ENOUGH * np.fmin(off / _FAR, _MOST_FOR_FAR))
    # A path that rounds r to 1 gets an infinite t, but that makes no p-value zero.
    is_p_zero = batch.is_p_value & (batch.answers.value == 0)
    return np.select([is_p_zero, batch.is_coarse], [np.inf, ENOUGH_IF_COARSE], fine)


def _errors(weak: Flags, findings: dict[int, list[Finding]]) -> Indices:
    """By sheet, how many separate things seem to have gone wrong."""
    causes, consequences = cells_of(findings, weak.shape)
    count: Indices = ((weak | causes) & ~consequences).sum(axis=0)
    return count


def _is_replayed(batch: Batch) -> Flags:
    """A bound is replayed whatever its part's tolerance."""
    is_replayed = np.array([[part.is_replayed] for part in batch.problem.parts])
    replayed: Flags = is_replayed | batch.answers.is_bound
    return replayed


def _gives_answer(batch: Batch, values: Array) -> Flags:
    """Whether the answers are these values, rounded or within the instructor's tolerance."""
    gives = batch.rounds_to_answer(values) & _is_replayed(batch)
    for position, part in enumerate(batch.problem.parts):
        within = part.tolerates(batch.answers.value[position], values[position])
        gives[position] |= within & ~batch.answers.is_bound[position]
    return gives
