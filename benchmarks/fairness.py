"""How fairly simulated students are marked, beside three plain tolerances.

python -m benchmarks.fairness [--held-out] [--sheets N] [--seed S] [--show FIGURE]
"""

import argparse
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import product
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from benchmarks.simulated_students import Attempt
from benchmarks.student_mistakes import Mistake
from benchmarks.student_working import Task, Working
from benchmarks.trial_classes import (
    FITTING_LAYOUTS,
    FITTING_MODELS,
    HELD_OUT_LAYOUTS,
    HELD_OUT_MODELS,
    KINDS,
    LAYOUTS,
    MODELS,
    TrialClass,
)

MARKING = "marking"
TOLERANCES = {"±0.01": (0.01, 0), "±1 %": (0, 0.01), "±5 %": (0, 0.05)}  # absolute, relative


class Figure(NamedTuple):
    title: str
    limit: float  # a sheet on the wrong side of this is one that --show prints
    higher_is_better: bool = False


FIGURES = {
    "honest": Figure("Honest sheets that lose any mark", 0),
    "accepted": Figure("Mistakes accepted, if outside the band", 0),
    "accepted-large": Figure("Large mistakes accepted", 0),
    "accepted-any": Figure("Mistakes accepted, however slight", 0),
    "named": Figure("Mistakes named rightly", 1, True),
    "named-first": Figure("  as the first choice", 1, True),
    "stated": Figure("  and without a hedge", 1, True),
    "false": Figure("A name stated without a hedge is false", 0),
    "lost": Figure("Parts lost for one mistake", 2),
    "misentry": Figure("Misentry: one part at most, row named", 1, True),
    "misentry-half": Figure("Misentry: under half marks", 0),
    "two-slips-half": Figure("Two slips: under half marks", 0),
    "slips": Figure("Slips accepted", 0),
    "kept": Figure("Share kept after one slip", 0.8, True),
    "random": Figure("Random wrong numbers given any name", 0),
    "copied": Figure("Score of a copied sheet", 0.3),
    "copied line": Figure("Score of a copied line, worked onward", 0.3),
    "textbook": Figure("Score of the textbook's answers", 0.2),
    "zeros": Figure("Score of all zeros", 0.2),
    "ones": Figure("Score of all ones", 0.2),
}


class Case(NamedTuple):
    """One marked sheet."""

    model: str
    task: Task
    attempt: Attempt
    mistake: Mistake | None
    row: int
    sheet: Any


Results = dict[tuple[str, str, str], list[tuple[float, Case]]]
"""What each sheet adds to a figure, by layout, figure and rule."""


def run(
    sheets: int,
    seed: int = 1,
    layouts: Sequence[str] = FITTING_LAYOUTS,
    models: Sequence[str] = (*FITTING_MODELS,),
    kinds: Sequence[str] = KINDS,
) -> Results:
    """Mark about `sheets` sheets of each kind in each layout, spread evenly over the models."""
    results: Results = defaultdict(list)
    for layout, model in product(layouts, models):
        group = TrialClass(model, layout, max(2, sheets // len(models)), seed)
        for kind in kinds:
            for task, work, sheet in group.marked(kind):
                case = Case(model, task, *work, sheet)
                for figure, rule, value in _measure(kind, case):
                    results[layout, figure, rule].append((value, case))
    return results


def mean(results: Results, layout: str, figure: str, rule: str = MARKING) -> float:
    return fmean(value for value, _ in results[layout, figure, rule])


def _within(text: str, key: float, absolute: float, relative: float) -> bool:
    """A plain tolerance, which is let off lightly: it accepts any true bound on a p-value."""
    if "p" in (text := "p < .0005" if text == ".000" else text):
        low, high = text.replace(" ", "").split("p")
        if high.startswith(">"):
            return key > float(high[1:])
        return float(low[:-1] or 0) <= key < float(high[1:])
    return bool(text) and abs(float(text) - key) <= absolute + relative * abs(key)


def _followed(case: Case, part: str) -> float:
    """The right result from the student's other answers, or NaN if they give none."""
    typed = {
        step: lambda w, text=text: float(text)
        for step, text in case.attempt.answers.items()
        if step != part and text and "p" not in text
    }
    try:
        return Working(case.task, case.task.exact.student, typed).result(part)
    except ValueError, ZeroDivisionError:
        return math.nan


def _moves(case: Case, share: float, last_digits: float, *, or_followed: bool = False) -> bool:
    """Whether a number is over both limits from the key and from the same student's honest work."""
    for part in case.attempt.changed:
        typed, honest = case.attempt.answers[part], case.attempt.honest[part]
        key = case.task.exact.result(part)
        if typed and "p" not in typed and typed != ".000":
            number = Decimal(typed)
            digit = 10.0 ** min(number.as_tuple().exponent, number.adjusted() - 1) * bool(number)
            rights = [key, key if "p" in honest else float(honest)]
            rights += [_followed(case, part)] * or_followed
            room = 1.0001 * last_digits * digit
            if not any(abs(float(number) - to) <= max(share * abs(to), room) for to in rights):
                return True
    return False


def _leaves_band(case: Case) -> bool:
    """A false bound on the p-value leaves it too."""
    typed = case.attempt.answers.get("p_value", "") if "p_value" in case.attempt.changed else ""
    is_false = "p" in typed and not _within(typed, case.task.exact.result("p_value"), 0, 0)
    return is_false or _moves(case, 0.005, 0.5, or_followed=True)


def _measure(kind: str, case: Case) -> Iterator[tuple[str, str, float]]:
    losses = {MARKING: case.sheet.max_points - case.sheet.points}
    for rule, tolerance in TOLERANCES.items():
        losses[rule] = sum(
            not _within(text, case.task.exact.result(part), *tolerance)
            for part, text in case.attempt.answers.items()
        )
    counts = {
        "accepted-any": True,
        "accepted": _leaves_band(case),
        "accepted-large": _moves(case, 0.01, 1),
    }
    for rule, lost in losses.items():
        score = 1 - lost / len(case.attempt.answers)
        figures = {
            "honest": {"honest": lost > 0},
            "mistake": {name: lost == 0 for name in counts if counts[name]} | {"lost": lost},
            "misentry": {"misentry-half": score < 0.5},
            "slip": {"kept": score} | ({"slips": lost == 0} if counts["accepted"] else {}),
            "two slips": {"two-slips-half": score < 0.5},
            "random": {},
        }.get(kind, {kind: score})
        yield from ((figure, rule, value) for figure, value in figures.items())
    yield from ((figure, MARKING, value) for figure, value in _names(kind, case, losses[MARKING]))


def _names(kind: str, case: Case, lost: float) -> Iterator[tuple[str, bool]]:
    named = list({mark.mistake: mark for mark in case.sheet.marks if mark.mistake}.values())
    truth = case.mistake.id if case.mistake else "slip_in_working" * ("slip" in kind)
    right = [mark for mark in named if mark.mistake == truth and _is_the_row(case, mark.row)]
    yield from (("false", mark not in right) for mark in named if not mark.hedged)
    if kind == "mistake" and _leaves_band(case):
        yield "named", bool(right) or any(mark.alternative == truth for mark in named)
        yield "named-first", bool(right)
        yield "stated", any(not mark.hedged for mark in right)
    elif kind == "misentry":
        yield "misentry", lost == 0 or (lost == 1 and bool(right))
    elif kind == "random":
        yield "random", bool(named)


def _is_the_row(case: Case, row: int) -> bool:
    """Two rows with the same values cannot be told apart."""
    rows = list(zip(case.task.x, case.task.y, strict=True))
    return not case.row or rows[row - 1] == rows[case.row - 1]


def report(results: Results) -> Iterator[str]:
    rules = (MARKING, *TOLERANCES)
    for layout in dict.fromkeys(layout for layout, _, _ in results):
        yield f"\n{layout}: {len(LAYOUTS[layout][0])} parts"
        yield f"{'':58}" + "".join(f"{title:>10}" for title in ("cases", *rules))
        for name, figure in FIGURES.items():
            style = ".2f" if name == "lost" else ".2%"
            cells = [
                format(mean(results, *key), style) if key in results else ""
                for key in ((layout, name, rule) for rule in rules)
            ]
            if cases := len(results.get((layout, name, MARKING), ())):
                row = "".join(f"{cell:>10}" for cell in (cases, *cells))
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
            f"  {mark.verdict} {mark.mistake}{'?' * mark.hedged} {mark.alternative} "
            f"{mark.row or ''}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sheets", type=int, default=2000, help="of each kind, in each layout")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--layout", action="append", choices=LAYOUTS, help="only this layout")
    parser.add_argument("--model", action="append", choices=MODELS, help="only this model")
    parser.add_argument("--kind", action="append", choices=KINDS, help="only these students")
    parser.add_argument("--held-out", action="store_true", help="not those used in fitting")
    parser.add_argument("--show", choices=FIGURES, help="print sheets that count against a figure")
    parser.add_argument("--cases", type=int, default=3, help="how many to print for each layout")
    options = parser.parse_args()
    layouts = options.layout or (HELD_OUT_LAYOUTS if options.held_out else FITTING_LAYOUTS)
    models = options.model or list(HELD_OUT_MODELS if options.held_out else FITTING_MODELS)
    results = run(options.sheets, options.seed, layouts, models, options.kind or KINDS)
    print(*report(results), sep="\n")
    if options.show:
        print(*failures(results, options.show, options.cases), sep="\n")


if __name__ == "__main__":
    main()
