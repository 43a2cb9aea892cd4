"""Mistakes in writing an answer down, which can befall any quantity."""

from grader.statistics.quantity import Declaration, mistake

DECLARATIONS: list[Declaration] = [
    mistake(
        "decimal_slip",
        "slipped a decimal point",
        "The digits are right, but the decimal point is in the wrong place. Estimate the size of "
        "an answer before you write it down.",
    ),
    mistake(
        "boxes_exchanged",
        "put two answers in each other's boxes",
        "These two answers are in each other's boxes.",
    ),
    mistake(
        "slip_in_working",
        "made one slip that reached several answers",
        "Write down each step and check it before going on: one slip reaches every later result.",
    ),
    mistake(
        "too_few_digits",
        "rounded an answer to one digit",
        "This is rounded too far to show the result. Give at least three significant figures.",
    ),
]
