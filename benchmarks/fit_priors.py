"""Fits the table in `grader/marking/priors.py` to a class's answers, and prints it.

python -m benchmarks.fit_priors [--sheets N] [--seed S]
python -m benchmarks.fit_priors CONFIG ANSWERS.csv

The table of answers has the students' ids first, and then a column for each part, as `p.slope`.
"""

import argparse
import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import product
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

import grader
from benchmarks.trial_classes import FITTING_LAYOUTS, FITTING_MODELS, TrialClass
from grader.assignment.model import Problem
from grader.generation.variants import Variants, givens
from grader.marking import causes
from grader.marking.batch import Batch
from grader.marking.mark import judge
from grader.marking.marks import INCORRECT, ProblemMarks
from grader.marking.priors import BAND, PRIORS
from grader.marking.retrace import Retrace
from grader.statistics.walk import Walk

MIX = {"honest": 30, "mistake": 50, "slip": 14, "misentry": 6}
"""The simulated class, in per cent. This is an assumption, and the rates of error follow it."""
HABITS = ("by_machine", "changing", "one_decimal", "cutting", "as_shown")
_MISWRITINGS = ("decimal_slip", "too_few_digits", "boxes_exchanged")
_PATHS, _STEP = 128, 1.6
_FEWEST = 10
"""A cause that was met less often keeps today's rate."""


class Group(NamedTuple):
    problem: Problem
    variants: Variants
    texts: Sequence[Sequence[str]]
    """(parts, sheets)"""


def simulated(sheets: int, seed: int) -> Iterator[Group]:
    for layout, model in product(FITTING_LAYOUTS, FITTING_MODELS):
        size = sheets // len(FITTING_LAYOUTS) // len(FITTING_MODELS)
        group, rng = TrialClass(model, layout, size, seed), Random(f"{seed} {layout} {model}")
        work = {kind: group.work(kind) for kind in MIX}
        kinds = rng.choices(list(MIX), list(MIX.values()), k=size)
        answers = [work[kind][row].attempt.answers for row, kind in enumerate(kinds)]
        texts = [[sheet[part] for sheet in answers] for part in group.asked]
        yield Group(group.assignment.problems[0], group.issued["p"], texts)


def from_files(config: Path, table: Path) -> Iterator[Group]:
    with table.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assignment = grader.load(config)
    issued = grader.draw(assignment, [next(iter(row.values())) for row in rows])
    for problem in assignment.problems:
        texts = [[row.get(part.box.column) or "" for row in rows] for part in problem.parts]
        yield Group(problem, issued[problem.id], texts)


def rates_of_error(judged: Sequence[ProblemMarks]) -> dict[str, float]:
    """How often each cause is in the winning story, out of the chances to make it."""
    made, chances = Counter[str](), Counter[str]()
    for marks in judged:
        problem, own = marks.problem, np.flatnonzero(~marks.withheld.any(axis=0))
        numerical = [not part.options for part in problem.parts]
        answered = int(np.isfinite(marks.answers.value[numerical][:, own]).sum())
        steps = problem.graph.steps(part.id for part in problem.parts if not part.options)
        chances.update(slip=answered, miswriting=3 * answered)
        chances["hidden_slip"] += len(steps) * len(own) - answered
        chances.update(dict.fromkeys(("value_mistyped", "row_missed", "row_twice"), len(own)))
        chances["known_mistake"] += _chances_of_mistakes(problem, marks.variants.take(own))
        for sheet in own.tolist():
            found = [one for one in marks.findings.get(sheet, ()) if numerical[one.parts[0]]]
            made["slip"] += int((marks.verdicts[numerical, sheet] == INCORRECT).sum()) - len(found)
            for mistake in (one.mistake for one in found):
                if mistake.id == causes.SLIP:
                    made["hidden_slip"] += 1
                elif mistake.id in _MISWRITINGS:
                    made["miswriting"] += 1
                else:
                    made["known_mistake" if mistake.ways else mistake.id] += 1
    return {name: made[name] / count for name, count in chances.items() if made[name] >= _FEWEST}


@np.errstate(all="ignore")
def _chances_of_mistakes(problem: Problem, variants: Variants) -> int:
    """Each mistake counts at each step where it would move an answer out of the band."""
    right, names = Walk(problem.graph, givens(problem, variants), 1), [p.id for p in problem.parts]
    chances = Counter[tuple[str, str]]()
    for mistake, way in problem.graph.ways:
        moves = ~np.isclose(right.making(way).table(names), right.table(names), BAND, 0)
        place = mistake.id, min(way.formulas)
        chances[place] = max(chances[place], (1 + mistake.common) * int(moves.any(axis=0).sum()))
    return chances.total()


def fit_habits(judged: Sequence[ProblemMarks]) -> None:
    """Moves each in turn, up or down, while the sheets without errors grow likelier."""
    batches = []
    for marks in judged:
        given, band = givens(marks.problem, marks.variants), np.zeros(marks.expected.shape)
        batch = Batch(marks.problem, given, marks.expected, marks.answers, band)
        sheets = np.flatnonzero((marks.verdicts != INCORRECT).all(axis=0)).tolist()
        batches += [batch.take(np.array(piece)) for piece in batch.pieces(sheets, _PATHS)]

    @np.errstate(all="ignore")
    def log_likelihood() -> float:
        each = (np.log(Retrace(one, _PATHS).likelihood + PRIORS.slip) for one in batches)
        return sum(logs.sum(where=one.is_number) for logs, one in zip(each, batches, strict=True))

    best = log_likelihood()
    for name, step in product(HABITS, (_STEP, 1 / _STEP)):
        while True:
            share = getattr(PRIORS, name)
            setattr(PRIORS, name, share * step / (1 - share + share * step))
            # A gain of under two is within chance.
            if not (tried := log_likelihood()) > best + 2:
                setattr(PRIORS, name, share)
                break
            best = tried


def fit(groups: Sequence[Group]) -> dict[str, float]:
    """One round of marking and fitting. Put the result in the table, and repeat until it rests."""
    before, judged = asdict(PRIORS), [judge(*group) for group in groups]
    try:
        fit_habits(judged)
        return asdict(PRIORS) | rates_of_error(judged)
    finally:
        vars(PRIORS).update(before)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", type=Path, help="a config, and a table of answers")
    parser.add_argument("--sheets", type=int, default=3200, help="in the simulated class")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if len(options.files) not in (0, 2):
        parser.error("give both a config and a table of answers, or neither")
    groups = (
        from_files(*options.files) if options.files else simulated(options.sheets, options.seed)
    )
    print(f"{'':16}{'today':>10}{'fitted':>10}")
    for name, value in fit(list(groups)).items():
        print(f"{name:16}{getattr(PRIORS, name):10.2g}{value:10.2g}")


if __name__ == "__main__":
    main()
