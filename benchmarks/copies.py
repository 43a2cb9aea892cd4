"""How well copied sheets are told from simulated students' own work, and how the time grows.

python -m benchmarks.copies [--sheets N] [--class-size N] [--seed S]
"""

import argparse
import time
from collections import Counter
from random import Random

import grader
from benchmarks.simulated_students import answer
from benchmarks.student_mistakes import MISTAKES
from benchmarks.student_working import Task
from benchmarks.trial_classes import FITTING_MODELS, LAYOUTS, MODELS, load
from grader.marking.mark import mark_sheets
from grader.review.copies import find_copies

COPIED_SHARE = 0.04
LAYOUT_NAMES = ("all steps", "all steps, shared x", "final results", "final results, shared x")
KINDS = {
    "verbatim": "Found: a classmate's sheet",
    "reworked": "Found: a classmate's data",
}
"""Copied as it was handed in, or worked afresh from the other handout with one's own rounding."""


def own_work(task: Task, asked: tuple[str, ...], rng: Random) -> list[str]:
    """Half are honest, a quarter make a known mistake, and a quarter a slip of arithmetic."""
    kind = rng.randrange(4)
    mistake = rng.choice(MISTAKES) if kind == 0 else None
    return list(answer(task, asked, rng, mistake=mistake, slips=int(kind == 1)).answers.values())


def one_class(model: str, layout: str, size: int, seed: int) -> Counter[str]:
    """`size` students do their own work, and a few more of each kind copy."""
    rng, asked = Random(f"{seed} {model} {layout}"), LAYOUTS[layout][0]
    assignment = load(MODELS[model], layout, seed, rng)
    copiers = [*KINDS] * max(1, round(size * COPIED_SHARE))
    issued = grader.draw(assignment, [f"s{number}" for number in range(size + len(copiers))])
    drawn = issued["p"]
    columns = (drawn.x, drawn.y, drawn.predict_at[:, 0], drawn.observation.astype(int))
    rows = zip(*(column[:size].tolist() for column in columns), strict=True)
    tasks = [Task(*row, MODELS[model].confidence) for row in rows]
    sheets = [own_work(task, asked, rng) for task in tasks]
    sources = dict(enumerate(rng.sample(range(size), len(copiers)), size))
    for kind, source in zip(copiers, sources.values(), strict=True):
        reworked = list(answer(tasks[source], asked, rng).answers.values())
        sheets.append(sheets[source] if kind == "verbatim" else reworked)
    marks = mark_sheets(assignment, issued, sheets)
    start = time.process_time()
    copies = find_copies(marks, issued)
    tally = Counter(copiers) + Counter(own=size, microseconds=1e6 * (time.process_time() - start))
    pairs = {frozenset((copy.sheet, drawn.rows[copy.holder])) for copy in copies}
    for kind, pair in zip(copiers, map(frozenset, sources.items()), strict=True):
        tally[f"{kind} found"] += pair in pairs
    tally["false"] = len(pairs - set(map(frozenset, sources.items())))
    return tally


def run(layout: str, sheets: int, class_size: int, seed: int = 1) -> Counter[str]:
    """Classes take the models in turn."""
    models, total = list(FITTING_MODELS), Counter[str]()
    for number in range(max(1, sheets // class_size)):
        total += one_class(models[number % len(models)], layout, class_size, seed + number)
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sheets", type=int, default=10_000)
    parser.add_argument("--class-size", type=int, default=250)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    print(f"| Parts asked | False pairs | {' | '.join(KINDS.values())} | Search, µs a sheet |")
    print("|---" * 5 + "|")
    for layout in LAYOUT_NAMES:
        tally = run(layout, options.sheets, options.class_size, options.seed)
        found = " | ".join(f"{tally[f'{kind} found']} of {tally[kind]}" for kind in KINDS)
        speed = tally["microseconds"] / tally["own"]
        print(f"| {layout} | {tally['false']} in {tally['own']:,} | {found} | {speed:.0f} |")


if __name__ == "__main__":
    main()
