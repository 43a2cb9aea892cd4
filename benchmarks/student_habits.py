"""How simulated students round, write and look things up."""

import math
from collections.abc import Callable, Sequence
from random import Random
from typing import Any, NamedTuple


class Habit(NamedTuple):
    """Half-up rounding to decimals or significant figures, never to fewer than two figures."""

    digits: int
    significant: bool = False
    cuts: bool = False  # drops the further digits

    def places(self, value: float) -> int:
        magnitude = math.floor(math.log10(abs(value))) if value else 0
        return max(self.digits - 1 - magnitude if self.significant else self.digits, 1 - magnitude)

    def round(self, value: float) -> float:
        if self.cuts:
            scale = 10.0 ** self.places(value)
            return round(math.trunc(value * scale * (1 + 1e-13)) / scale, self.places(value))
        # The nudge sends a tie upwards even where binary holds it a shade low.
        return round(value * (1 + 1e-13), self.places(value))

    def write(self, value: float) -> str:
        value = self.round(value)
        if 0 < abs(value) < 1e-6:
            return f"{value:.{self.digits - 1 if self.significant else 1}e}"
        return f"{value:.{max(self.places(value), 0)}f}"

    def __str__(self) -> str:
        return f"{self.digits} {'s.f.' if self.significant else 'd.p.'}{' cut' * self.cuts}"


HAND_HABITS = (Habit(2), Habit(3), Habit(4), Habit(3, True), Habit(4, True))
SOFTWARE_HABITS = {"Excel": Habit(9, True), "SPSS": Habit(3), "R": Habit(4, True)}
KINDS = {"hand": 55, "calculator": 15, "spreadsheet": 9, "Excel": 7, "SPSS": 7, "R": 7}

TABLE_ROWS = (
    (*range(1, 31), 40, 60, 120),
    (*range(1, 31), 40, 50, 60, 80, 100, 1000),
    (*range(1, 41), 45, 50, 60, 70, 80, 90, 100),
)
TABLE_COLUMNS = (
    (0.001, 0.01, 0.02, 0.05, 0.1, 0.2),
    (0.002, 0.01, 0.02, 0.05, 0.1, 0.2),
    (0.001, 0.002, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5),
)


class Student:
    """One person's ways. Each choice is made once, so the same person can work a sheet twice."""

    def __init__(self, rng: Random, kind: str | None = None) -> None:
        self._rng = rng
        self._choices: dict[tuple[str, str], Any] = {}
        self.routes: dict[str, int] = {}
        self.kind = kind or rng.choices(list(KINDS), list(KINDS.values()))[0]
        self.software = self.kind in SOFTWARE_HABITS
        self.usual_habit = SOFTWARE_HABITS.get(self.kind) or rng.choice(HAND_HABITS)
        self.mixes_habits = not self.software and rng.random() < 0.4
        self.cuts = not self.software and self.kind != "spreadsheet" and rng.random() < 0.1
        if self.kind == "hand" and rng.random() < 0.06:
            self.usual_habit, self.mixes_habits = Habit(1), False
        self.usual_habit = self.usual_habit._replace(cuts=self.cuts)
        # The chance of going on from a result as written, not from the calculator's memory.
        self.carry = rng.choice(
            (1, 1, 1, 0.5) if self.kind == "hand" else (0, 1) if self.software else (0,)
        )
        self.rounds_scratch_work = rng.random() < 0.5
        self.uses_table = rng.random() < {"hand": 0.8, "calculator": 0.4}.get(self.kind, 0)
        self.brackets_p = self.uses_table and rng.random() < 0.4
        self.smallest_p = 0.001 if self.kind == "SPSS" else rng.choice((0, 0, 0.001, 0.0001))
        self.has_older_spss = self.kind == "SPSS" and rng.random() < 0.3
        self._rows, self._columns = rng.choice(TABLE_ROWS), rng.choice(TABLE_COLUMNS)
        self._takes_nearest_row = rng.random() < 0.5

    def choose(self, topic: str, step: str, draw: Callable[[Random], Any]) -> Any:
        if (topic, step) not in self._choices:
            self._choices[topic, step] = draw(self._rng)
        return self._choices[topic, step]

    def habit(self, step: str) -> Habit:
        if not self.mixes_habits:
            return self.usual_habit
        return self.choose("habit", step, lambda rng: rng.choice(HAND_HABITS))._replace(
            cuts=self.cuts
        )

    def carries_written(self, step: str) -> bool:
        if self.carry in (0, 1):
            return bool(self.carry)
        return self.choose("carry", step, lambda rng: rng.random() < self.carry)

    def route_order(self, step: str, count: int) -> Sequence[int]:
        """The route taken before, or else a favourite, and then the others to fall back on."""
        if step in self.routes or count == 1:
            return (self.routes.get(step, 0), *range(count))
        return (0 if self._rng.random() < 0.3 else self._rng.randrange(count), *range(count))

    def table_row(self, df: float) -> float:
        if self._takes_nearest_row:
            return min(self._rows, key=lambda row: abs(row - df))
        return max(row for row in self._rows if row <= df)

    def type_number(self, step: str, value: float) -> str:
        if step.startswith("df_"):
            return f"{value:.0f}"
        text = self.habit(step).write(value)
        if self.kind in ("spreadsheet", "Excel") and "." in text and "e" not in text:
            return text.rstrip("0").rstrip(".")
        if self.kind == "SPSS" and abs(float(text)) < 1:
            return text.replace("0.", ".", 1)
        return text

    def type_p_value(self, p: float) -> str:
        if self.brackets_p:
            below = [f"{column:g}" for column in self._columns if column <= p]
            above = [f"{column:g}" for column in self._columns if column > p]
            return " < ".join([*below[-1:], "p", *above[:1]]) if above else f"p > {below[-1]}"
        if p < 0.0005 and self.has_older_spss:
            return ".000"
        if p < self.smallest_p:
            return f"p < {self.smallest_p:g}".replace("0.", ".")
        return self.type_number("p_value", p)

    def __str__(self) -> str:
        habit = "mixed habits" + " cut" * self.cuts if self.mixes_habits else self.usual_habit
        return f"{self.kind}, {habit}, carry {self.carry}, {'table' * self.uses_table or 'exact'} t"
