"""The shapes that the graph works in.

A quantity is an array of (paths, students); a column of data is (rows, paths, students).
Either of the last two axes has length 1 where nothing varies along it. With students last,
a number broadcasts against a column, and a formula reads as it does in a textbook.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[np.float64]
type Flags = NDArray[np.bool_]
type Indices = NDArray[np.intp]


def as_column(table: Array) -> Array:
    """From (students, rows) to the graph's shape for a column of data."""
    return np.ascontiguousarray(table.T)[:, None, :]


def as_number(values: Any) -> Array:
    """From one value, or one a student, to the graph's shape for a quantity."""
    return np.asarray(values, dtype=np.float64).reshape(1, -1)


def of_students(values: Array, students: Indices | slice) -> Array:
    if values.shape[-1] == 1:
        return values
    # Indexing with an array would lay a column out by student, which slows every later step.
    return values[..., students] if isinstance(students, slice) else values.take(students, axis=-1)


def of_paths(values: Array, paths: Indices) -> Array:
    return values if values.shape[-2] == 1 else values.take(paths, axis=-2)


def of_cells(values: Array, cells: Indices) -> Array:
    """`cells` is (paths, students), and counts through those two axes of `values` as one."""
    if values.shape[-2] == 1:
        return values
    rows = values.shape[:-2]
    return np.broadcast_to(values, (*rows, *cells.shape)).reshape(*rows, -1).take(cells, axis=-1)
