"""How far from the key an answer can lie and still pass, for `grader check`."""

from dataclasses import replace

import numpy as np

from grader.assignment.model import Part, Problem
from grader.generation.variants import Variants, givens, key
from grader.marking import spread
from grader.marking.answers import read_answers
from grader.marking.batch import Batch
from grader.marking.habits import borne_out
from grader.marking.marks import key_texts
from grader.marking.priors import FAR
from grader.marking.retrace import Retrace
from grader.statistics.arrays import Array

_VARIANTS, _PATHS = 7, 512
WIDE = 0.05
"""A part is marked loosely if answers pass this far off, and a tenth of its spread too."""


def widths(problem: Problem, variants: Variants) -> dict[str, float]:
    """By numerical part, as a share of the key, where the other answers show four figures.

    It is the furthest that any of many workings goes, on the middle one of a few variants.
    """
    shares = np.median(_reaches(problem, variants)[0], axis=1).tolist()
    return {p.id: share for p, share in zip(problem.parts, shares, strict=True) if _is_measured(p)}


def loosest(problem: Problem, variants: Variants) -> tuple[Part, float, str] | None:
    """Of the parts that are marked loosely, the worst, with its width and a step that helps."""
    share, in_spreads = np.median(_reaches(problem, variants), axis=2)
    loose = [
        at
        for at, part in enumerate(problem.parts)
        if _is_measured(part) and not part.quantity.p_value and part.is_replayed
        if share[at] > WIDE and in_spreads[at] > 0.1
    ]
    if not loose:
        return None
    at, asked = max(loose, key=share.__getitem__), {part.id for part in problem.parts}
    part, best = problem.parts[at], (0.8 * share[at], "")
    for name in problem.graph.steps([part.id]):
        if name not in asked and not problem.graph[name].exact:
            added = replace(part, box=replace(part.box, part=name), quantity=problem.graph[name])
            longer = replace(problem, parts=(*problem.parts, added))
            best = min(best, (np.median(_reaches(longer, variants)[0, at]), name))
    return part, float(share[at]), best[1]


def _is_measured(part: Part) -> bool:
    return not (part.options or part.quantity.exact or part.dropped)


@np.errstate(all="ignore")
def _reaches(problem: Problem, variants: Variants) -> Array:
    """(2, parts, variants): as a share of the key, and in spreads between students."""
    variants = variants.take(range(min(len(variants), _VARIANTS)))
    expected = key(problem, variants).table([part.id for part in problem.parts])
    texts = key_texts(problem, variants, expected, "%#.4g".__mod__)
    answers, moved = (
        read_answers(problem, variants, texts, expected),
        spread.moves(problem, variants),
    )
    band = spread.band(problem, moved, expected)
    batch = Batch(problem, givens(problem, variants), expected, answers, band)
    run, shares = Retrace(batch, _PATHS), np.nan_to_num(band)
    for at, part in enumerate(problem.parts):
        if _is_measured(part) and part.is_replayed and (trace := run.traces.get(part.id)):
            off = np.nan_to_num(np.abs(trace.found / expected[at] - 1), posinf=0)
            is_believed = (off <= FAR) | np.take_along_axis(borne_out(batch, at), trace.style, 0)
            shares[at] = np.fmax(shares[at], (off * is_believed).max(axis=0))
    return np.array([shares, shares * np.abs(expected) / np.linalg.norm(moved, axis=0)])
