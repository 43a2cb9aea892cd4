"""Which items of a rubric an answer is likely to meet, going by those already marked.

A suggestion only fills in the form: a person confirms every mark.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

_NEIGHBOURS = 5
_CLOSENESS = 3
"""The power of a neighbour's similarity that is its vote."""


class Precedents:
    """Marked answers, each as its words and its ticks."""

    def __init__(self) -> None:
        self._terms: list[set[str]] = []
        self._ticks: list[Sequence[bool]] = []
        self._having: defaultdict[str, list[int]] = defaultdict(list)
        self._places: dict[Sequence[str], int] = {}

    def add(self, words: tuple[str, ...], ticks: Sequence[bool]) -> None:
        """Of two with the same words, the later holds."""
        at = self._places.setdefault(words, len(self._ticks))
        self._ticks[at : at + 1] = [ticks]
        if at == len(self._terms):
            self._terms.append(_terms(words))
            for term in self._terms[at]:
                self._having[term].append(at)

    def has(self, words: tuple[str, ...]) -> bool:
        return words in self._places

    def suggest(self, words: tuple[str, ...]) -> Sequence[bool] | None:
        """By the vote of the nearest answers. None if no answer has a word in common with it."""
        if self.has(words):
            return self._ticks[self._places[words]]
        terms, shared = _terms(words), Counter[int]()
        for term in terms:
            shared.update(self._having.get(term, ()))
        similarity = {
            at: n / math.sqrt(len(terms) * len(self._terms[at])) for at, n in shared.items()
        }
        nearest = heapq.nlargest(_NEIGHBOURS, similarity, key=similarity.__getitem__)
        votes = [
            [similarity[at] ** _CLOSENESS * (2 * tick - 1) for tick in self._ticks[at]]
            for at in nearest
        ]
        return [sum(item) > 0 for item in zip(*votes, strict=True)] or None


def _terms(words: Sequence[str]) -> set[str]:
    """Words and pairs of words. Their beginnings are enough, and forgive endings and slips."""
    stems = [word if " " in word else word[:5] for word in words]
    return {*stems, *map(" ".join, pairwise(stems))}
