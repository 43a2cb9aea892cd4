"""How fairly simulated students are marked, beside three plain tolerances.

python -m benchmarks.fairness [--sheets N] [--seed S] [--show FIGURE]
"""

import argparse
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import yaml

import grader
from benchmarks.simulated_students import Attempt, answer
from benchmarks.student_mistakes import MISTAKES, Mistake
from benchmarks.student_working import QUANTITIES, Task


class Model(NamedTuple):
    alpha: float
    beta: float
    sigma: float
    n: int
    x_range: tuple[float, float]
    x_decimals: int
    y_decimals: int
    confidence: float = 0.95


MODELS = {
    "textbook": Model(-5.8, 1.2, 5.5, 10, (18, 80), 0, 0),
    "small-slope": Model(1.1, 0.02, 0.25, 15, (40, 100), 0, 2),
    "large-slope": Model(30000, 2000, 35000, 20, (60, 240), 0, 0),
    "negative": Model(48, -0.65, 4, 8, (5, 45), 1, 1, 0.9),
    "weak": Model(60, 0.3, 12, 30, (10, 60), 0, 0),
    "strong": Model(4.5, 3.1, 2, 12, (1, 20), 1, 1, 0.99),
    "far-from-zero": Model(-760, 0.4, 3, 25, (1990, 2025), 0, 1),
    "large-sample": Model(210, -14, 30, 50, (1, 9), 1, 0),
}
ALL_STEPS = (
    *("x_mean", "y_mean", "sxx", "syy", "sxy", "slope", "intercept", "prediction", "residual"),
    *("sse", "ssm", "df_error", "mse", "s", "r", "r_squared", "se_slope", "t", "p_value"),
    *("t_critical", "slope_ci_low", "slope_ci_high", "f"),
)
FINAL_RESULTS = (
    *("slope", "intercept", "prediction", "s", "r", "r_squared", "t", "p_value"),
    *("slope_ci_low", "slope_ci_high", "pi_low", "pi_high"),
)
LAYOUTS = {  # the parts asked, and whether the whole class has the same x values
    "all steps": (ALL_STEPS, False),
    "final results": (FINAL_RESULTS, False),
    "all steps, shared x": (ALL_STEPS, True),
    "final results, shared x": (FINAL_RESULTS, True),
    "five results": (("slope", "intercept", "r", "s", "t"), False),
    "t alone": (("t",), False),
    "every quantity": (QUANTITIES, False),
}
TEXTBOOK = Task(
    (20, 25, 26, 25, 30, 34, 40, 40, 40, 80), (21, 28, 27, 26, 33, 36, 31, 35, 41, 95), 50, 7
)

MARKING = "marking"
TOLERANCES = {"±0.01": (0.01, 0), "±1 %": (0, 0.01), "±5 %": (0, 0.05)}  # absolute, relative


class Figure(NamedTuple):
    title: str
    limit: float  # a sheet on the wrong side of this is one that --show prints
    target: str = ""
    higher_is_better: bool = False


FIGURES = {
    "honest": Figure("Honest sheets that lose any mark", 0, "≤ 0.5 %"),
    "accepted": Figure("Real mistakes accepted", 0, "≤ 0.5 %"),
    "accepted-large": Figure("  of those that move an answer over 1 %", 0),
    "named": Figure("Mistakes named rightly", 1, "≥ 95 %", True),
    "named-first": Figure("  as the first choice", 1, "", True),
    "named-large": Figure("  of those that move an answer over 1 %", 1, "", True),
    "lost": Figure("Parts lost for one mistake", 2, "≤ 1.5"),
    "random": Figure("Random wrong numbers given a name", 0, "≤ 5 %"),
    "slips": Figure("Slips accepted", 0),
    "kept": Figure("Share kept after one slip", 0.88, "≥ 88 %", True),
    "copied": Figure("Score of a copied sheet", 0.2, "≤ 20 %"),
    "textbook": Figure("Score of the textbook's answers", 0.2, "≤ 20 %"),
    "zeros": Figure("Score of all zeros", 0.2, "≤ 20 %"),
    "ones": Figure("Score of all ones", 0.2, "≤ 20 %"),
}


class Case(NamedTuple):
    """One marked sheet."""

    model: str
    task: Task
    attempt: Attempt
    mistake: Mistake | None
    sheet: Any


Results = dict[tuple[str, str, str], list[tuple[float, Case]]]
"""What each sheet adds to a figure, by layout, figure and rule."""


def run(
    sheets: int, seed: int = 1, layouts: Sequence[str] = (*LAYOUTS,), models: Sequence[str] = ()
) -> Results:
    """Mark about `sheets` sheets of each kind in each layout, spread evenly over the models."""
    results: Results = defaultdict(list)
    models = models or list(MODELS)
    ids = [f"s{number}" for number in range(max(2, sheets // len(models)))]
    for layout in layouts:
        for model in models:
            for kind, case in _mark_class(model, layout, ids, seed):
                for figure, rule, value in _measure(kind, case):
                    results[layout, figure, rule].append((value, case))
    return results


def mean(results: Results, layout: str, figure: str, rule: str = MARKING) -> float:
    return fmean(value for value, _ in results[layout, figure, rule])


def _load(model: Model, layout: str, seed: int, rng: Random) -> Any:
    asked, shared_x = LAYOUTS[layout]
    x = {"range": list(model.x_range), "decimals": model.x_decimals}
    if shared_x:
        values = [round(rng.uniform(*model.x_range), model.x_decimals) for _ in range(model.n)]
        x = {"values": values}
    problem = {
        "id": "p",
        "model": {"alpha": model.alpha, "beta": model.beta, "sigma": model.sigma},
        "n": model.n,
        "x": {"name": "x", **x},
        "y": {"name": "y", "decimals": model.y_decimals},
        "confidence": model.confidence,
        "ask": list(asked),
    }
    config = {"id": "fairness", "title": "Fairness", "seed": seed, "roster": "roster.csv"}
    with TemporaryDirectory() as folder:
        Path(folder, "roster.csv").write_text("student_id\ns0\n", encoding="utf-8")
        path = Path(folder, "config.yaml")
        path.write_text(yaml.safe_dump(config | {"problems": [problem]}), encoding="utf-8")
        return grader.load(path)


def _mark_class(model: str, layout: str, ids: list[str], seed: int) -> Iterator[tuple[str, Case]]:
    rng = Random(f"{seed} {model} {layout}")
    assignment = _load(MODELS[model], layout, seed, rng)
    issued = grader.draw(assignment, ids)
    drawn = issued["p"]
    columns = (drawn.x, drawn.y, drawn.predict_at[:, 0], drawn.observation.astype(int))
    rows = zip(*(column.tolist() for column in columns), strict=True)
    tasks = [Task(*row, MODELS[model].confidence) for row in rows]
    for kind, attempts in _attempts(tasks, LAYOUTS[layout][0], rng).items():
        submissions = {
            id: {f"p.{part}": text for part, text in attempt.answers.items()}
            for id, (attempt, _) in zip(ids, attempts, strict=True)
        }
        sheets = grader.mark(assignment, issued, submissions)
        for id, task, (attempt, mistake) in zip(ids, tasks, attempts, strict=True):
            yield kind, Case(model, task, attempt, mistake, sheets[id])


def _attempts(
    tasks: list[Task], asked: Sequence[str], rng: Random
) -> dict[str, list[tuple[Attempt, Mistake | None]]]:
    honest = [answer(task, asked, rng) for task in tasks]
    kinds = {
        "honest": honest,
        "slip": [_with_slip(task, asked, rng) for task in tasks],
        "random": [_with_random_number(attempt, rng) for attempt in honest],
        "copied": honest[1:] + honest[:1],
        "textbook": [answer(TEXTBOOK, asked, rng) for _ in tasks],
        "zeros": [replace(each, answers=dict.fromkeys(asked, "0")) for each in honest],
        "ones": [replace(each, answers=dict.fromkeys(asked, "1")) for each in honest],
    }
    unnamed = {kind: [(each, None) for each in attempts] for kind, attempts in kinds.items()}
    return unnamed | {"mistake": [_with_mistake(task, asked, rng) for task in tasks]}


def _with_mistake(task: Task, asked: Sequence[str], rng: Random) -> tuple[Attempt, Mistake]:
    """A real mistake: one that changes a typed answer. Each is tried equally often."""
    while True:
        number = rng.choice(list(dict.fromkeys(mistake.number for mistake in MISTAKES)))
        mistake = rng.choice([mistake for mistake in MISTAKES if mistake.number == number])
        if (attempt := answer(task, asked, rng, mistake=mistake)).changed:
            return attempt, mistake


def _with_slip(task: Task, asked: Sequence[str], rng: Random) -> Attempt:
    while not (attempt := answer(task, asked, rng, slip=True)).changed:
        pass
    return attempt


def _with_random_number(attempt: Attempt, rng: Random) -> Attempt:
    """One answer replaced by a plausible number: from 1.1 to 3 times too large or too small."""
    part = rng.choice([part for part in attempt.answers if not part.startswith("df_")])
    factor = math.exp(rng.choice((-1, 1)) * rng.uniform(math.log(1.1), math.log(3)))
    text = attempt.working.student.type_number(part, attempt.working.result(part) * factor)
    return replace(attempt, answers=attempt.answers | {part: text}, changed=(part,), cause=part)


def _within(text: str, key: float, absolute: float, relative: float) -> bool:
    """A plain tolerance, which is let off lightly: it accepts any true bound on a p-value."""
    if "p" in text:
        low, high = text.replace(" ", "").split("p")
        if high.startswith(">"):
            return key > float(high[1:])
        return float(low[:-1] or 0) <= key < float(high[1:])
    return bool(text) and abs(float(text) - key) <= absolute + relative * abs(key)


def _is_large(case: Case) -> bool:
    """Whether a number is over 1 %, and over a last digit, from the key and from honest work."""
    for part in case.attempt.changed:
        typed, honest = case.attempt.answers[part], case.attempt.honest[part]
        if typed and "p" not in typed:
            number, key = Decimal(typed), case.task.exact.result(part)
            digit = 10.0 ** min(number.as_tuple().exponent, number.adjusted() - 1) * bool(number)
            gaps = (
                (abs(float(number) - to), to)
                for to in (key, key if "p" in honest else float(honest))
            )
            if all(gap > max(0.01 * abs(to), 1.0001 * digit) for gap, to in gaps):
                return True
    return False


def _measure(kind: str, case: Case) -> Iterator[tuple[str, str, float]]:
    attempt, marks = case.attempt, case.sheet.marks
    if kind == "random":
        named = any(mark.mistake for mark in marks if mark.part == attempt.first)
        yield "random", MARKING, named
        return
    large = kind == "mistake" and _is_large(case)
    losses = {MARKING: case.sheet.max_points - case.sheet.points}
    for rule, tolerance in TOLERANCES.items():
        losses[rule] = sum(
            not _within(text, case.task.exact.result(part), *tolerance)
            for part, text in attempt.answers.items()
        )
    for rule, lost in losses.items():
        score = 1 - lost / len(attempt.answers)
        figures = {
            "honest": {"honest": lost > 0},
            "mistake": {"accepted": lost == 0, "lost": lost},
            "slip": {"slips": lost == 0, "kept": score},
        }.get(kind, {kind: score}) | ({"accepted-large": lost == 0} if large else {})
        yield from ((figure, rule, value) for figure, value in figures.items())
    if case.mistake:
        names = next(((mark.mistake, mark.alternative) for mark in marks if mark.mistake), ())
        yield "named", MARKING, case.mistake.id in names
        yield "named-first", MARKING, case.mistake.id in names[:1]
        if large:
            yield "named-large", MARKING, case.mistake.id in names


def report(results: Results) -> Iterator[str]:
    rules = (MARKING, *TOLERANCES)
    for layout in dict.fromkeys(layout for layout, _, _ in results):
        count = len(results[layout, "honest", MARKING])
        yield f"\n{layout}: {len(LAYOUTS[layout][0])} parts, {count} sheets of each kind"
        yield f"{'':58}" + "".join(f"{title:>10}" for title in ("target", *rules))
        for name, figure in FIGURES.items():
            style = ".2f" if name == "lost" else ".2%"
            cells = [
                format(mean(results, *key), style) if key in results else ""
                for key in ((layout, name, rule) for rule in rules)
            ]
            # The limit on parts lost, and the share kept, are set for sheets that ask every step.
            hidden = name in ("lost", "kept") and len(LAYOUTS[layout][0]) < len(ALL_STEPS)
            row = "".join(f"{cell:>10}" for cell in ("" if hidden else figure.target, *cells))
            yield f"{name:16}{figure.title:42}{row}".rstrip()


def failures(results: Results, name: str, shown: int = 3) -> Iterator[str]:
    """For each layout, where a figure's bad sheets come from, and a few of them in full."""
    sign = -1 if FIGURES[name].higher_is_better else 1
    for layout in dict.fromkeys(layout for layout, _, _ in results):
        cases = results.get((layout, name, MARKING), [])
        bad = [case for value, case in cases if sign * value > sign * FIGURES[name].limit]
        yield f"\n=== {layout}: {len(bad)} of {len(cases)}"
        causes = (case.attempt.cause.split(":")[0] or case.attempt.working.student for case in bad)
        for counts in (Counter(case.model for case in bad), Counter(map(str, causes))):
            yield "; ".join(f"{what} × {count}" for what, count in counts.most_common(25))
        for case in Random(0).sample(bad, min(shown, len(bad))):
            yield from _describe(case)


def _describe(case: Case) -> Iterator[str]:
    attempt, student = case.attempt, case.attempt.working.student
    yield f"\n{case.model}; {student}; {attempt.cause}; withheld: {case.sheet.withheld}"
    yield str(case.task)
    yield "worked (step/route): " + ", ".join(
        f"{step}/{attempt.working.routes.get(step, '-')} {value:.6g}"
        for step, value in attempt.working.results.items()
    )
    yield f"{'part':14}{'typed':>20}{'if honest':>20}{'key':>14}"
    for mark in case.sheet.marks:
        honest = attempt.honest[mark.part] if mark.part in attempt.changed else ""
        yield (
            f"{mark.part:14}{mark.answer:>20}{honest:>20}{case.task.exact.result(mark.part):14.6g}"
            f"  {mark.verdict} {mark.mistake} {mark.alternative}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sheets", type=int, default=2000, help="of each kind, in each layout")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--layout", action="append", choices=LAYOUTS, help="only this layout")
    parser.add_argument("--model", action="append", choices=MODELS, help="only this model")
    parser.add_argument("--show", choices=FIGURES, help="print sheets that count against a figure")
    parser.add_argument("--cases", type=int, default=3, help="how many to print for each layout")
    options = parser.parse_args()
    results = run(options.sheets, options.seed, options.layout or (*LAYOUTS,), options.model or ())
    print(*report(results), sep="\n")
    if options.show:
        print(*failures(results, options.show, options.cases), sep="\n")


if __name__ == "__main__":
    main()
