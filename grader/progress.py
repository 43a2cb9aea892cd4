"""How a long job tells its caller how far it has come."""

from collections.abc import Iterable
from typing import Protocol


class Progress(Protocol):
    def __call__[T](self, items: Iterable[T], total: int, doing: str) -> Iterable[T]: ...


def silently[T](items: Iterable[T], total: int, doing: str) -> Iterable[T]:
    return items
