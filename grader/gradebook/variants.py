"""Variants as the record holds them, one at a time."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np

from grader.assignment.revision import DataForm
from grader.generation.variants import ARRAYS, Variants, is_pool_code

_COLUMNS = ("x", "y")
type Table = Mapping[str, Mapping[str, Any]]
"""`columns`: the rows of data, by column name. `givens`: its other figures, by name."""


@dataclass(slots=True, eq=False)
class Variant:
    seeded_as: str
    """The student's key when it was drawn, or a pool's code."""
    digest: str
    table: Table
    form: DataForm
    issued: datetime
    is_reissue: bool = False
    """Whether it took the place of another."""
    replaced: datetime | None = None

    @property
    def is_pooled(self) -> bool:
        return is_pool_code(self.seeded_as)

    def was_out_at(self, moment: datetime) -> bool:
        has_begun = not self.is_reissue or self.issued <= moment
        return has_begun and (self.replaced is None or moment < self.replaced)


def tables_of(variants: Variants) -> Iterator[Table]:
    lists = {name: getattr(variants, name).tolist() for name in ARRAYS}
    if np.isnan(variants.model).any():
        lists["model"] = [[None] * 3] * len(variants)
    for values in zip(*lists.values(), strict=True):
        givens = dict(zip(lists, values, strict=True))
        yield {"columns": {name: givens.pop(name) for name in _COLUMNS}, "givens": givens}


def digests_of(variants: Variants) -> list[str]:
    """Equal for the same numbers. Stored attempts name their data by these: never change them."""
    shown = (variants.x, variants.y, variants.predict_at, variants.observation[:, None])
    return [hashlib.sha256(row).hexdigest()[:12] for row in np.hstack(shown, dtype="<f8").copy()]


def batch_of(variants: Sequence[Variant], holders: Sequence[str]) -> Variants:
    """They must have one form."""
    arrays = {
        name: np.array(
            [one.table["columns" if name in _COLUMNS else "givens"][name] for one in variants],
            dtype=float,
        )
        for name in ARRAYS
    }
    seeded_as = tuple(one.seeded_as for one in variants)
    return Variants(variants[0].form.seed, tuple(holders), **arrays, seeded_as=seeded_as)
