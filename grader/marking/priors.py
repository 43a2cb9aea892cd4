"""Every prior, rate and threshold of the model of a student."""

from dataclasses import dataclass


@dataclass
class Priors:
    """`benchmarks/fit_priors.py` fits these to a class."""

    slip: float = 0.0085
    """The chance of a slip of arithmetic, at each answer."""
    hidden_slip: float = 0.004
    """The same at each step that was not answered."""
    known_mistake: float = 0.0043
    """The chance of each known mistake, at each step where it can be made. Twice if common."""
    miswriting: float = 0.001
    """At each answer: a wrong sign, a slipped point, a single digit, or another answer's box."""
    value_mistyped: float = 0.032
    """The chance that some value of the data was mistyped, shared among values and slips."""
    row_missed: float = 0.028
    """The chance that some row was left out, shared among the rows."""
    row_twice: float = 0.0046
    """The chance that some row was entered twice."""

    by_machine: float = 0.57
    """The share of students who round nothing that they do not write down."""
    changing: float = 0.21
    """Of the others, the share whose number of digits changes from step to step."""
    one_decimal: float = 0.06
    """Of the same others, the share who carry one decimal."""
    cutting: float = 0.08
    """The share of students who cut digits off, in place of rounding."""
    as_shown: float = 0.85
    """The share who carry as many digits as their answers show."""


PRIORS = Priors()

# These allow for work that no path imitates. They were chosen on the fairness benchmark.
AFRESH = 0.03
"""The chance that an answer is worked anew, or read off a machine, whatever came before."""
NEW_STYLE = 0.12
"""The chance that a student's habits change after any one answer."""
NEAR, NEAR_BY = 0.3, 0.15
"""The chance of a small choice that a path does not make, and its share of all the rounding."""

# These are policy.
BAND = 0.005
"""An answer within this share of the right result is right."""
BAND_IN_SPREADS = 0.15
"""The band is no wider than this share of a result's standard deviation between students."""
FAR, TO_THE_DIGIT = 0.1, 5e-4
"""Further off than FAR, a working must round as the other answers show, and come this close."""
MOST_CAUSES = 3
"""On one sheet, besides slips at its answers."""
OTHER_DATA = 2.5
"""Someone else's data is as unlikely as this many slips, so two keep their follow-through."""
STATED, OFFERED = 0.95, 0.5
"""The probability from which a cause is stated, and from which it is offered with "may have"."""
CLOSE = 5
"""A call is close when a reading with other marks is less than this many times less likely."""
