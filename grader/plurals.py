"""Counts and lists in words, for messages and pages."""

from collections.abc import Sequence


def count_of(number: float, noun: str) -> str:
    return f"{round(number, 2):,g} {noun}{'' if number == 1 else 's'}"


def some_of(names: Sequence[str], most: int = 12) -> str:
    """Such as `a, b and 3 more`."""
    return ", ".join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)
