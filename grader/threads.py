"""Shares out work that lets go of the interpreter, as NumPy and Typst do."""

import os
from collections.abc import Callable, Iterator, Sequence
lazy from concurrent.futures import ThreadPoolExecutor

THREADS = min(os.cpu_count() or 1, 4)
"""More would mostly wait for the interpreter, and each holds a task's memory."""


def on_all_cores[T, R](work: Callable[[T], R], tasks: Sequence[T]) -> Iterator[R]:
    """Like `map`. Tasks that have not begun are dropped when the caller stops."""
    if len(tasks) < 2:
        yield from map(work, tasks)
        return
    with ThreadPoolExecutor(THREADS) as pool:
        yield from pool.map(work, tasks)
