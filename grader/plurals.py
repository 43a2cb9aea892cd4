"""Counts in words, for messages and pages."""


def count_of(number: float, noun: str) -> str:
    return f"{round(number, 2):,g} {noun}{'' if number == 1 else 's'}"
