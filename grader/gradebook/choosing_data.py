"""Which data an imported attempt was done on, where a student has had more than one set."""

from collections.abc import Sequence

from grader.assignment.deadline import Deadline
from grader.gradebook.adjustments import CURRENT, EARLIER
from grader.gradebook.lateness import moments
from grader.gradebook.marker import Marker, Piece
from grader.marking.marks import CORRECT

_REMEDY = "To change that, write '{}' in the data column of the adjustments."


def choose_data(marker: Marker, cases: Sequence[Sequence[Piece]]) -> list[tuple[Piece, str]]:
    """Of each case's pieces, which differ only in their data, the one to mark, and any doubt."""
    fit: dict[Piece, float] = {}
    for pieces, marks in marker.in_batches(piece for case in cases for piece in case):
        is_right = marks.verdicts == CORRECT
        telling = is_right[[not part.quantity.exact for part in marks.problem.parts]]
        # Choices can be right by luck, so they only break ties.
        rights = telling.sum(axis=0) + is_right.mean(axis=0) / 2
        fit |= zip(pieces, rights.tolist(), strict=True)
    return [_decide(case, fit, marker.assignment.config.deadline) for case in cases]


def _decide(
    case: Sequence[Piece], fit: dict[Piece, float], deadline: Deadline | None
) -> tuple[Piece, str]:
    """By the instructor's word, else by the time of handing in, else by what the work fits."""
    *earlier, present = case
    attempt, work, best = present.attempt, present.work, max(earlier, key=fit.__getitem__)
    if work.ruling.data:
        return best if work.ruling.data == EARLIER else present, ""
    possible = [
        one for one in case if not one.variant.is_reissue or one.variant.issued <= attempt.latest
    ]
    times = moments(attempt, deadline)
    possible = [one for one in possible if any(map(one.variant.was_out_at, times))] or possible
    chosen, is_certain = max(reversed(possible), key=fit.__getitem__), len(possible) == 1
    if not (answered := sum(map(bool, chosen.typed))):
        return chosen, ""
    if chosen is not present:
        why = "it was handed in before the reissue" if is_certain else "it fits them better"
        text = f"was marked against the earlier data, because {why}. {_REMEDY.format(CURRENT)}"
    elif fit[best] > fit[present] or not (is_certain or fit[present] >= answered / 2):
        doubt = (
            "fits the earlier data better" if fit[best] > fit[present] else "may be on the earlier"
        )
        text = f"was marked against the new data, but {doubt}. {_REMEDY.format(EARLIER)}"
    else:
        return chosen, ""
    latest = max(one.variant.issued for one in case)
    is_reissued = any(one.variant.is_reissue for one in case)
    how = (
        f"was given new data on {latest:%Y-%m-%d}"
        if is_reissued
        else "has data from before a merge"
    )
    return chosen, f"{work.student.id} {how}. This work {text}"
