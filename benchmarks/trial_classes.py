"""The models and layouts on which marking is measured, and simulated classes who answer them."""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import yaml

import grader
from benchmarks.simulated_students import Attempt, answer, copied_line
from benchmarks.student_data import misentered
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


FITTING_MODELS = {
    "textbook": Model(-5.8, 1.2, 5.5, 10, (18, 80), 0, 0),
    "small-slope": Model(1.1, 0.02, 0.25, 15, (40, 100), 0, 2),
    "large-slope": Model(30000, 2000, 35000, 20, (60, 240), 0, 0),
    "negative": Model(48, -0.65, 4, 8, (5, 45), 1, 1, 0.9),
    "weak": Model(60, 0.3, 12, 30, (10, 60), 0, 0),
    "strong": Model(4.5, 3.1, 2, 12, (1, 20), 1, 1, 0.99),
    "far-from-zero": Model(-760, 0.4, 3, 25, (1990, 2025), 0, 1),
    "large-sample": Model(210, -14, 30, 50, (1, 9), 1, 0),
}
HELD_OUT_MODELS = {
    "marks": Model(42, 2.3, 7, 12, (2, 20), 0, 0),
    "frost": Model(9, -0.0062, 1.8, 14, (200, 2800), 0, 1),
    "prices": Model(21000, -1450, 2100, 9, (1, 11), 1, 0, 0.9),
    "growth": Model(78, 6.2, 4.5, 16, (2, 12), 1, 1),
    "doses": Model(0.35, 0.085, 0.12, 11, (1, 10), 1, 2, 0.99),
    "survey": Model(15, 0.55, 14, 40, (20, 90), 0, 0),
    "heights": Model(-95, 0.96, 7, 22, (150, 195), 0, 1),
    "gas": Model(620, -27, 65, 18, (-5, 18), 0, 0),
}
MODELS = FITTING_MODELS | HELD_OUT_MODELS

ALL_STEPS = (
    *("x_mean", "y_mean", "sxx", "syy", "sxy", "slope", "intercept", "prediction", "residual"),
    *("sse", "ssm", "df_error", "mse", "s", "r", "r_squared", "se_slope", "t", "p_value"),
    *("t_critical", "slope_ci_low", "slope_ci_high", "f"),
)
FINAL_RESULTS = (
    *("slope", "intercept", "prediction", "s", "r", "r_squared", "t", "p_value"),
    *("slope_ci_low", "slope_ci_high", "pi_low", "pi_high"),
)
OTHER_STEPS = (
    *("x_mean", "y_mean", "sxx", "syy", "sxy", "sx", "sy", "slope", "intercept", "prediction"),
    *("sse", "mse", "s", "r", "r_squared", "se_slope", "se_intercept", "t", "t_critical"),
    *("slope_ci_low", "slope_ci_high", "mean_ci_low", "mean_ci_high"),
)
OTHER_RESULTS = (
    *("slope", "intercept", "prediction", "residual", "s", "r_squared", "se_slope", "t", "f"),
    *("mean_ci_low", "mean_ci_high"),
)
LAYOUTS = {  # the parts asked, and whether the whole class has the same x values
    "all steps": (ALL_STEPS, False),
    "final results": (FINAL_RESULTS, False),
    "all steps, shared x": (ALL_STEPS, True),
    "final results, shared x": (FINAL_RESULTS, True),
    "five results": (("slope", "intercept", "r", "s", "t"), False),
    "t alone": (("t",), False),
    "every quantity": (QUANTITIES, False),
    "other steps": (OTHER_STEPS, False),
    "other results": (OTHER_RESULTS, False),
}
FITTING_LAYOUTS, HELD_OUT_LAYOUTS = ("all steps", "final results"), ("other steps", "other results")
TEXTBOOK = Task(
    (20, 25, 26, 25, 30, 34, 40, 40, 40, 80), (21, 28, 27, 26, 33, 36, 31, 35, 41, 95), 50, 7
)
KINDS = (
    *("honest", "mistake", "misentry", "slip", "two slips", "random"),
    *("copied", "copied line", "textbook", "zeros", "ones"),
)


class Work(NamedTuple):
    attempt: Attempt
    mistake: Mistake | None = None
    row: int = 0
    """Of a mistake in entering the data."""


class TrialClass:
    def __init__(self, model: str, layout: str, size: int, seed: int) -> None:
        self.model, self.asked, self._name = (
            MODELS[model],
            LAYOUTS[layout][0],
            f"{seed} {model} {layout}",
        )
        self.assignment = load(self.model, layout, seed, Random(self._name))
        self.ids = [f"s{number}" for number in range(size)]
        self.issued = grader.draw(self.assignment, self.ids)
        drawn = self.issued["p"]
        columns = (drawn.x, drawn.y, drawn.predict_at[:, 0], drawn.observation.astype(int))
        rows = zip(*(column.tolist() for column in columns), strict=True)
        self.tasks = [Task(*row, self.model.confidence) for row in rows]

    def work(self, kind: str) -> list[Work]:
        """Everyone's sheet, if all of them are students of one of the `KINDS`."""
        rng, others = Random(f"{self._name} {kind}"), self.tasks[1:] + self.tasks[:1]
        return [self._work(kind, *pair, rng) for pair in zip(self.tasks, others, strict=True)]

    def marked(self, kind: str) -> Iterator[tuple[Task, Work, Any]]:
        work = self.work(kind)
        typed = {
            id: {f"p.{part}": text for part, text in one.attempt.answers.items()}
            for id, one in zip(self.ids, work, strict=True)
        }
        sheets = grader.mark(self.assignment, self.issued, typed)
        return zip(self.tasks, work, map(sheets.get, self.ids), strict=True)

    def _work(self, kind: str, task: Task, other: Task, rng: Random) -> Work:
        asked = self.asked
        match kind:
            case "mistake" | "misentry" | "slip" | "two slips":
                # An error is real if it changes a typed answer.
                while not (work := self._erring(kind, task, rng)).attempt.changed:
                    pass
                return work
            case "copied line":
                return Work(copied_line(task, other, asked, rng))
            case "random":
                return Work(_with_random_number(answer(task, asked, rng), rng))
            case "zeros" | "ones":
                same = dict.fromkeys(asked, "0" if kind == "zeros" else "1")
                return Work(replace(answer(task, asked, rng), answers=same))
        return Work(
            answer({"honest": task, "copied": other, "textbook": TEXTBOOK}[kind], asked, rng)
        )

    def _erring(self, kind: str, task: Task, rng: Random) -> Work:
        if kind == "mistake":
            number = rng.choice(list(dict.fromkeys(mistake.number for mistake in MISTAKES)))
            mistake, row = rng.choice([each for each in MISTAKES if each.number == number]), 0
        elif kind == "misentry":
            mistake, row = misentered(task, (self.model.x_decimals, self.model.y_decimals), rng)
        else:
            return Work(answer(task, self.asked, rng, slips=1 + (kind == "two slips")))
        return Work(answer(task, self.asked, rng, mistake=mistake), mistake, row)


def load(model: Model, layout: str, seed: int, rng: Random) -> Any:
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


def _with_random_number(attempt: Attempt, rng: Random) -> Attempt:
    """One answer replaced by a plausible number: from 1.1 to 3 times too large or too small."""
    part = rng.choice([part for part in attempt.answers if not part.startswith("df_")])
    factor = math.exp(rng.choice((-1, 1)) * rng.uniform(math.log(1.1), math.log(3)))
    text = attempt.working.student.type_number(part, attempt.working.result(part) * factor)
    return replace(attempt, answers=attempt.answers | {part: text}, changed=(part,), cause=part)
