"""How simulated students get the data wrong as they key it in."""

from dataclasses import replace
from random import Random

from benchmarks.student_mistakes import Mistake
from benchmarks.student_working import Task


def misentered(task: Task, decimals: tuple[int, int], rng: Random) -> tuple[Mistake, int]:
    """A mistake in one row, and that row's number. Six in ten are mistyped values."""
    row, x, y = rng.randrange(len(task.x)), list(task.x), list(task.y)
    name = rng.choices(("value_mistyped", "row_missed", "row_twice"), (6, 3, 1))[0]
    if name == "row_missed":
        del x[row], y[row]
    elif name == "row_twice":
        x.insert(row, x[row])
        y.insert(row, y[row])
    else:
        which = rng.randrange(2)
        column = (x, y)[which]
        column[row] = mistyped(f"{column[row]:.{decimals[which]}f}", rng)
    form = f"{name}: row {row + 1}, {x[row : row + 1]} {y[row : row + 1]}"
    return Mistake(0, name, form, data=lambda t: replace(t, x=x, y=y, observation=1)), row + 1


def mistyped(text: str, rng: Random) -> float:
    """With a wrong, dropped, doubled or exchanged digit, or without its sign or its point."""
    while True:
        keys = list(text)
        at = rng.randrange(len(keys))
        slip = rng.choice(("wrong", "dropped", "doubled", "exchanged"))
        if slip == "dropped":
            del keys[at]
        elif not keys[at].isdigit():
            continue
        elif slip == "wrong":
            keys[at] = str(rng.randrange(10))
        elif slip == "doubled":
            keys.insert(at, keys[at])
        elif "".join(keys[at + 1 : at + 2]).isdigit():
            keys[at], keys[at + 1] = keys[at + 1], keys[at]
        if any(map(str.isdigit, keys)) and (value := float("".join(keys))) != float(text):
            return value
