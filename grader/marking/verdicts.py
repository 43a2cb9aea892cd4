"""From the band and the winning stories to verdicts. The promises to students are kept here."""

import math
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from grader.generation.variants import Variants
from grader.marking import spread
from grader.marking.answers import vague_bounds
from grader.marking.batch import Batch
from grader.marking.causes import SLIP
from grader.marking.choices import misconceptions, supported_choices
from grader.marking.marks import CORRECT, FOLLOW_THROUGH, INCORRECT, Finding
from grader.marking.priors import CLOSE
from grader.marking.search import Search
from grader.marking.story import Reading, Story
from grader.marking.telling import Telling
from grader.statistics.arrays import Array, Flags, Indices


@dataclass(eq=False)
class Judged:
    """As in `ProblemMarks`, before blank and unreadable answers are set apart."""

    verdicts: NDArray[np.int8]
    impossible: Flags
    withheld: Flags
    findings: dict[int, list[Finding]] = field(default_factory=dict)
    stories: dict[int, Story] = field(default_factory=dict)


@np.errstate(all="ignore")
def needs_judging(batch: Batch) -> Indices:
    """The sheets with an answer that is no rounding of the key or of their own plain working."""
    is_right = _gives(batch, batch.expected) | _gives(batch, batch.plain)
    is_right &= ~_barred(batch) & ~_reversed(batch)
    return np.flatnonzero((~is_right & ~np.isnan(batch.answers.value)).any(axis=0))


@np.errstate(all="ignore")
def judge_closely(batch: Batch, variants: Variants) -> Judged:
    moved = spread.moves(batch.problem, variants)
    batch = replace(batch, band=spread.band(batch.problem, moved, batch.expected))
    on_key, answered = _gives(batch, batch.expected), ~np.isnan(batch.answers.value)
    is_open = answered & ~on_key & ~_gives(batch, batch.plain)
    judged = Judged(
        np.full(on_key.shape, CORRECT, np.int8), batch.outside_limits.copy(), on_key & False
    )
    wrong, shows = _tell_stories(batch, is_open & batch.is_number, moved, judged)
    wrong |= is_open & ~shows & ~_is_replayed(batch)
    choices = is_open & ~batch.is_number
    wrong |= _barred(batch) | (choices & ~supported_choices(batch, choices))
    # Where just one end is wrong, it alone has put them out of order.
    out_of_order = _reversed(batch) & ~on_key & (wrong | shows | ~_other_end(batch, wrong))
    judged.impossible |= out_of_order
    wrong |= out_of_order
    follows = answered & ~wrong & ~on_key & (shows | batch.downstream_of(wrong))
    is_other = np.zeros(len(batch), dtype=bool)
    is_other[[sheet for sheet, story in judged.stories.items() if story.other_data]] = True
    judged.withheld = follows & is_other
    follows &= shows | ~_right_regardless(batch, wrong | follows)
    judged.verdicts[follows] = FOLLOW_THROUGH
    judged.verdicts[wrong | judged.withheld] = INCORRECT
    for sheet, found in misconceptions(batch, wrong):
        judged.findings.setdefault(sheet, []).append(found)
    return judged


def _tell_stories(
    batch: Batch, is_open: Flags, moved: Array, judged: Judged
) -> tuple[Flags, Flags]:
    """Enters findings and stories. Gives the numbers that are wrong, and that show a cause."""
    wrong, shows = np.zeros((2, *is_open.shape), dtype=bool)
    sheets = np.flatnonzero(is_open.any(axis=0))
    if not len(sheets):
        return wrong, shows
    piece = batch.take(sheets)
    left = spread.spread_left(piece, moved[:, :, sheets])
    search, is_constant = Search(piece, is_open[:, sheets], left > 0), _is_constant(piece)
    for at, (sheet, best) in enumerate(zip(sheets.tolist(), search.best(), strict=True)):
        telling = Telling(search, best, left[:, at])
        findings, rival, own = telling.findings(), telling.rival(), telling.log_odds_of_own_data()
        is_other = bool(own < 0 or is_constant[at])
        wrong[:, sheet] = best.fit.slips
        for found in findings:
            wrong[found.parts[0], sheet], shows[found.parts, sheet] = True, True
        # A slip that reaches no other answer needs no name, and on other data any name is luck.
        findings = [one for one in findings if one.parts[1:] or one.mistake.id != SLIP]
        if is_other:
            rival = None
        elif findings:
            judged.findings[sheet] = findings
        if abs(own) < math.log(CLOSE) and wrong[:, sheet].any():
            lost = tuple(np.flatnonzero(wrong[:, sheet]).tolist())
            rival = Reading(lost, (), not is_other, math.exp(abs(own)))
        rival = rival and rival._replace(odds=round(rival.odds, 1))
        kept = np.flatnonzero(is_open[:, sheet] & ~best.fit.slips).tolist()
        if kept or rival or is_other:
            judged.stories[sheet] = Story({p: best.working(p) for p in kept}, is_other, rival)
    return wrong, shows


def _gives(batch: Batch, values: Array) -> Flags:
    """Whether the answers are in the band about these values, or the instructor's tolerance."""
    gives = batch.in_band(values) & _is_replayed(batch)
    for at, part in enumerate(batch.problem.parts):
        gives[at] |= (
            part.tolerates(batch.answers.value[at], values[at]) & ~batch.answers.is_bound[at]
        )
    return gives


def _is_replayed(batch: Batch) -> Flags:
    """A bound is replayed whatever its part's tolerance."""
    replayed: Flags = batch.answers.is_bound | [[part.is_replayed] for part in batch.problem.parts]
    return replayed


def _barred(batch: Batch) -> Flags:
    """What no working makes right. A correlation rounded to 1 does not make p zero."""
    is_p_zero = batch.trait("p_value") & (batch.answers.value == 0)
    return batch.outside_limits | vague_bounds(batch.answers, batch.problem) | is_p_zero


def _ends(batch: Batch) -> list[tuple[int, int]]:
    """The positions of each interval's lower and upper end, where both are asked."""
    position = {part.id: at for at, part in enumerate(batch.problem.parts)}
    lower = (position.get(part.quantity.upper_end_of) for part in batch.problem.parts)
    return [(low, high) for high, low in enumerate(lower) if low is not None]


def _reversed(batch: Batch) -> Flags:
    value, is_reversed = batch.answers.value, np.zeros(batch.expected.shape, dtype=bool)
    for low, high in _ends(batch):
        is_reversed[[low, high]] = value[low] > value[high]
    return is_reversed


def _other_end(batch: Batch, cells: Flags) -> Flags:
    other = np.zeros(cells.shape, dtype=bool)
    for low, high in _ends(batch):
        other[[low, high]] = cells[[high, low]]
    return other


def _is_constant(batch: Batch) -> Flags:
    """One number typed in every box is work on no data."""
    numbers = np.where(batch.trait("exact"), np.nan, batch.answers.value)
    is_one = np.fmax.reduce(numbers) == np.fmin.reduce(numbers)
    constant: Flags = is_one & (np.isfinite(numbers).sum(axis=0) > 1)
    return constant


def _right_regardless(batch: Batch, in_error: Flags) -> Flags:
    """Whether each answer is nearer to working that goes round the errors than through them."""
    value, clean = batch.answers.value, batch.table(batch.walk(1, kept=~in_error))
    miss = np.abs(clean - value)
    is_nearer = (miss <= 0.03 * np.abs(value)) & ~(miss > np.abs(batch.plain - value))
    return batch.in_band(clean) | (is_nearer & batch.is_measure)
