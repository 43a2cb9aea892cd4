"""The data that people were given for one problem."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from grader.assignment.catalogue import CHANCE
from grader.assignment.model import Part, Problem
from grader.generation.bits import uniforms
from grader.statistics.arrays import Array, Indices, as_number
from grader.statistics.solver import given_data
from grader.statistics.walk import Given, Walk

ARRAYS = ("x", "y", "model", "predict_at", "observation")


@dataclass(frozen=True, eq=False)
class Variants:
    seed: str
    holders: tuple[str, ...]
    """A student's key, or a pool's variant code. A code has capitals, which no key has."""
    x: Array
    """(holders, n)"""
    y: Array
    model: Array
    """(holders, 3): α, β and σ; NaN for real data."""
    predict_at: Array
    """(holders, values)"""
    observation: Array
    """(holders,), counted from 1."""
    seeded_as: tuple[str, ...] = field(default=(), kw_only=True)
    """What each holder was called when the variant was drawn, if any has been renamed since."""

    @property
    def seed_keys(self) -> tuple[str, ...]:
        return self.seeded_as or self.holders

    def __len__(self) -> int:
        return len(self.holders)

    @cached_property
    def rows(self) -> dict[str, int]:
        return {holder: row for row, holder in enumerate(self.holders)}

    def take(self, rows: Sequence[int] | Indices) -> Variants:
        index = np.asarray(rows, dtype=np.intp)
        holders, seeded_as = (
            tuple(map(names.__getitem__, index.tolist())) if names else ()
            for names in (self.holders, self.seeded_as)
        )
        arrays = {name: getattr(self, name)[index] for name in ARRAYS}
        return Variants(self.seed, holders, **arrays, seeded_as=seeded_as)

    def of(self, holders: Sequence[str]) -> Variants:
        return self.take([self.rows[holder] for holder in holders])

    def __add__(self, other: Variants) -> Variants:
        return concatenated([self, other])


def concatenated(several: Sequence[Variants]) -> Variants:
    holders = tuple(holder for variants in several for holder in variants.holders)
    keys = tuple(key for variants in several for key in variants.seed_keys)
    arrays = {name: np.concatenate([getattr(each, name) for each in several]) for name in ARRAYS}
    return Variants(several[0].seed, holders, **arrays, seeded_as=keys)


type Issued = Mapping[str, Variants]
"""By problem id."""


def is_pool_code(holder: str) -> bool:
    return holder != holder.casefold()


def givens(problem: Problem, variants: Variants) -> Given:
    """What the handout states, as the graph takes it."""
    alpha, beta, sigma = variants.model.T
    given = given_data(
        variants.x,
        variants.y,
        variants.predict_at,
        variants.observation,
        confidence=problem.settings.confidence,
        significance=problem.significance,
        null_slope=problem.settings.null_slope,
        alpha=alpha,
        beta=beta,
        sigma=sigma,
    )
    if problem.gives.shown:
        given |= {name: as_number(shown) for name, shown in problem.gives.numbers(given).items()}
    if CHANCE in problem.graph:
        stream = (variants.seed, problem.assignment_id, problem.id, CHANCE)
        given[CHANCE] = as_number(uniforms(stream, variants.seed_keys, 1))
    exact = Walk(problem.graph, given)
    for name, formula in problem.stated.items():
        given[name] = as_number(exact.evaluate(formula))
    return given


def key(problem: Problem, variants: Variants) -> Walk:
    """Index it by quantity id for each holder's exact value."""
    return Walk(problem.graph, givens(problem, variants))


def key_from_rows(problem: Problem, variants: Variants) -> Walk:
    """The standard quantities before any rounding. Output can round a small SSE to nothing."""
    return Walk(problem.gives.full, givens(problem, variants))


def option_order(problem: Problem, part: Part, variants: Variants) -> Indices:
    """(holders, options): the index in `part.options` of the option shown as A, B, ..."""
    stream = (variants.seed, problem.assignment_id, problem.id, "options", part.id)
    shuffled = np.argsort(uniforms(stream, variants.seed_keys, len(part.offered)), axis=1)
    return np.array(part.offered, dtype=np.intp)[shuffled]
