"""Draws, and redraws, until every holder has a sound variant of their own."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from grader.assignment.model import Problem
from grader.errors import GraderError
from grader.generation.bits import uniforms
from grader.generation.candidates import candidates, faults
from grader.generation.screen import screen_for
from grader.generation.variants import Variants, concatenated

MOST_DRAWS = 400
SCREENED_DRAWS = 40
"""After this many, a sound variant will do even if it hides a mistake."""
_CODE_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
_HOPELESS = 100
"""With this many draws for each one accepted, somebody would run out of draws."""


def draw_variants(
    problem: Problem,
    holders: Sequence[str],
    *,
    taken: Variants | None = None,
    edition: int = 0,
    redraws: Counter[str] | None = None,
) -> Variants:
    """A variant for each holder, in their order, none the same as another or as one of `taken`.

    A later `edition` gives a holder other data. `redraws` is told why draws were rejected.
    """
    seen = set() if taken is None else set(_signatures(taken))
    reasons = Counter[str]() if redraws is None else redraws
    # Sorted, so that the roster's order cannot decide who keeps data that two people drew.
    waiting, accepted = sorted(set(holders)), [candidates(problem, [], [])]
    tried = 0
    for attempt in range(MOST_DRAWS):
        if not waiting or tried > _HOPELESS * (50 + sum(map(len, accepted))):
            break
        tried += len(waiting)
        drawn = candidates(problem, waiting, [f"{edition}/{attempt}/{who}" for who in waiting])
        usable = _sound(problem, drawn, reasons)
        if attempt < SCREENED_DRAWS:
            numbers = problem.as_numbers
            usable = usable.take(np.flatnonzero(~screen_for(numbers).rejects(numbers, usable)))
        if not problem.recipe.same_for_all:
            usable = _new(problem, usable, seen, reasons)
        accepted.append(usable)
        waiting = [who for who in waiting if who not in usable.rows]
    if waiting:
        raise GraderError(
            f"Problem '{problem.id}': no usable data could be drawn for {len(waiting)} of "
            f"{len(holders)} variants. In most draws, {reasons.most_common(1)[0][0]}"
        )
    return concatenated(accepted).of(holders)


def _sound(problem: Problem, drawn: Variants, reasons: Counter[str]) -> Variants:
    rejected = np.zeros(len(drawn), dtype=bool)
    for reason, has_it in faults(problem, drawn).items():
        reasons[reason] += int((has_it & ~rejected).sum())
        rejected |= has_it
    return drawn.take(np.flatnonzero(~rejected))


def _new(problem: Problem, drawn: Variants, seen: set[bytes], reasons: Counter[str]) -> Variants:
    """Those that are not in `seen`, to which they are added."""
    rows = []
    for row, signature in enumerate(_signatures(drawn)):
        if signature not in seen:
            seen.add(signature)
            rows.append(row)
    remedy = (
        "Raise n, or allow a wider range of values."
        if problem.simulated
        else "Set n nearer to half of the rows, or leave n out to give everyone the whole table."
    )
    reasons[f"the data are the same as someone else's. {remedy}"] += len(drawn) - len(rows)
    return drawn.take(rows)


def _signatures(variants: Variants) -> list[bytes]:
    """Equal for the same points in any order."""
    return [points.tobytes() for points in np.sort(variants.x + 1j * variants.y, axis=1)]


def pool_codes(problem: Problem, count: int) -> list[str]:
    """Short codes for a pool's variants. More variants keep the codes of fewer."""
    stream = (problem.recipe.seed, problem.assignment_id, problem.id, "codes")
    draws = uniforms(stream, [str(number) for number in range(count + count // 50 + 5)], 7)
    letters = (draws * len(_CODE_LETTERS)).astype(int).tolist()
    codes = dict.fromkeys("V" + "".join(_CODE_LETTERS[i] for i in row) for row in letters)
    return list(codes)[:count]
