"""How R writes a column of numbers. Each function takes (numbers, students)."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from grader.assignment.software.program import Printed, rounded
from grader.statistics.arrays import Array, Flags
from grader.statistics.numbers import magnitude, power_of_ten

_EPSILON = float(np.finfo(float).eps)


def column(values: Array, digits: int, among: Flags | bool = True) -> list[Printed]:
    """With the fewest decimals that show each number `among` them to that many figures.

    Powers of ten are used where that is narrower.
    """
    short = _as_printf(values, digits - 1 - magnitude(values))
    leading, negative = magnitude(short), values < 0
    whole = np.rint(np.abs(short) * power_of_ten(digits - 1 - leading))
    figures = digits - sum(whole % 10**zeros == 0 for zeros in range(1, digits))

    def most(counts: ArrayLike) -> Array:
        return np.asarray(np.where(among, np.maximum(counts, 0), 0).max(axis=0))

    decimals, mantissa = most(figures - leading - 1), most(figures - 1)
    plain_width = most(negative + np.maximum(leading, 0) + 1) + decimals + (decimals > 0)
    is_plain = plain_width <= most(negative) + mantissa + (mantissa > 0) + 5
    shown = _as_printf(values, np.where(is_plain, decimals, mantissa - leading))

    def texts(row: Array) -> list[str]:
        places = np.where(is_plain, decimals, mantissa).astype(int).tolist()
        styles = zip(row.tolist(), places, is_plain.tolist(), strict=True)
        return [f"{v:.{d}f}" if plain else f"{v:.{d}e}" for v, d, plain in styles]

    return [Printed(row, partial(texts, row)) for row in shown]


def _as_printf(values: Array, decimals: Array) -> Array:
    """R rounds twice, so halves are common, and the last binary digit settles them."""
    result = rounded(values, decimals)
    is_half = np.abs(np.abs(values - result) * power_of_ten(decimals) - 0.5) < 1e-6
    places = np.broadcast_to(decimals, values.shape)[is_half].astype(int).tolist()
    result[is_half] = list(map(round, values[is_half].tolist(), places))
    return result


def without_dust(values: Array, digits: int) -> Array:
    """Rounded where the largest has about that many figures, as by `zapsmall`."""
    largest = np.abs(values).max(axis=0)
    return rounded(values, np.floor(np.fmax(digits - np.log10(largest), 0) + 0.5))


def p_values(values: Array, digits: int) -> list[Printed]:
    """The larger and the smaller are written apart, and the tiniest as a bound."""
    is_bound, is_large = values < _EPSILON, values >= 1e-4
    large, small = column(values, digits, is_large), column(values, digits, ~is_large & ~is_bound)

    def texts(at: int) -> list[str]:
        rows = [
            np.where(is_bound[row], "", np.where(is_large[row], a.texts(), b.texts()))
            for row, (a, b) in enumerate(zip(large, small, strict=True))
        ]
        widths = np.strings.str_len(np.array(rows)).max(axis=0).tolist()
        pairs = zip(rows[at].tolist(), widths, strict=True)
        return [text or _bound(digits, width) for text, width in pairs]

    shown = np.where(is_large, [p.value for p in large], [p.value for p in small])
    shown = np.where(is_bound, values, shown)
    return [Printed(row, partial(texts, at)) for at, row in enumerate(shown)]


def _bound(digits: int, widest_other: int) -> str:
    if digits > 3:
        return "< 2.2e-16"
    return "< 2e-16" if widest_other > 6 else "<2e-16"
