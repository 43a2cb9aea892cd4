"""The ways of entering a table of data wrongly, and what each does to the sums."""

from typing import NamedTuple

import numpy as np

from grader.statistics.arrays import Array, Indices
from grader.statistics.walk import Given

MISSED, TWICE = "row_missed", "row_twice"
MISTYPED = "value_mistyped"
KINDS = ("wrong digit", "dropped digit", "doubled digit", "exchanged digits", "sign", "point")
_MOST_DIGITS = 6
"""A slip further to the right changes no answer that anyone types."""


class Misentry(NamedTuple):
    mistake: str
    row: int
    """Counted from 1."""
    column: str = ""
    value: float = 0
    """What was entered for a mistyped value."""


def mistypings(column: Array, decimals: int) -> tuple[Array, Indices]:
    """(slips, *column.shape): each value after each slip, or NaN. Then each slip's kind."""
    whole = np.rint(np.abs(column) * 10.0**decimals)
    length = np.fmax(np.floor(np.log10(whole + 0.5)) + 1, decimals + 1)
    slips: list[tuple[int, Array]] = [(4, np.where(column < 0, -whole, np.nan))]
    slips += [(5, whole * (shift if decimals else np.nan)) for shift in {10.0**decimals, 10, 0.1}]
    for from_left in range(int(min(length.max(initial=0), _MOST_DIGITS))):
        place = np.where(from_left < length, 10.0 ** (length - 1 - from_left), np.nan)
        head, digit, tail = whole // (10 * place), whole // place % 10, whole % place
        # After the point, a digit more or less leaves the size of the number alone.
        scale = np.where(place < 10**decimals, 10, 1)
        following = np.where(place > 1, tail // (place / 10), np.nan)
        slips += [(0, whole + ((digit + step) % 10 - digit) * place) for step in range(1, 10)]
        slips += [(1, (head * place + tail) * scale)]
        slips += [(2, ((head * 100 + digit * 11) * place + tail) / scale)]
        slips += [(3, whole + (following - digit) * 0.9 * place)]
    values = np.array([value for _, value in slips]).round(3)
    values = np.where(values == whole, np.nan, values) * np.where(column < 0, -1, 1)
    return values / 10.0**decimals, np.array([kind for kind, _ in slips])


def sums_after(x: Array, y: Array, removed: int, new_x: Array, new_y: Array, added: int) -> Given:
    """The sums when each row in turn is `removed` (0 or 1), and a new one `added` (0 or 1).

    Columns are (rows, sheets) and the new values (..., rows, sheets). Results are (cases, sheets).
    """
    x_mean, y_mean, n = x.mean(axis=0), y.mean(axis=0), len(x) - removed + added
    dx, dy = x - x_mean, y - y_mean
    new_dx, new_dy = np.broadcast_arrays(new_x - x_mean, new_y - y_mean)
    total_x, total_y = added * new_dx - removed * dx, added * new_dy - removed * dy
    sxx = (dx * dx).sum(axis=0) - removed * dx * dx + added * new_dx**2 - total_x**2 / n
    syy = (dy * dy).sum(axis=0) - removed * dy * dy + added * new_dy**2 - total_y**2 / n
    sxy = (dx * dy).sum(axis=0) - removed * dx * dy + added * new_dx * new_dy
    sxy -= total_x * total_y / n
    sums = {"x_mean": x_mean + total_x / n, "y_mean": y_mean + total_y / n}
    sums |= {"sxx": sxx, "syy": syy, "sxy": sxy, "sse": syy - sxy**2 / sxx}
    cases = {name: values.reshape(-1, x.shape[-1]) for name, values in sums.items()}
    return cases | {"n": np.full((1, 1), float(n))}


def rows_added(misentry: Misentry | None) -> int:
    return {MISSED: -1, TWICE: 1}.get(misentry.mistake, 0) if misentry else 0


def as_entered(given: Given, misentries: list[Misentry | None]) -> Given:
    """Each sheet's givens with its misentry. All must leave the same number of rows."""
    x, y = given["x"].copy(), np.broadcast_to(given["y"], given["x"].shape).copy()
    if not (added := rows_added(misentries[0])):
        for sheet, one in enumerate(misentries):
            if one:
                (x if one.column == "x" else y)[one.row - 1, 0, sheet] = one.value
        return {**given, "x": x, "y": y}
    row = np.array([one.row - 1 for one in misentries if one])
    place = np.arange(len(x) + added)[:, None, None]
    source = place + (place >= row) if added < 0 else np.where(place < len(x), place, row)
    return {
        **given,
        "x": np.take_along_axis(x, source, axis=0),
        "y": np.take_along_axis(y, source, axis=0),
        "n": given["n"] + added,
        "observation": given["observation"] - (added < 0) * (given["observation"] > row + 1),
    }
