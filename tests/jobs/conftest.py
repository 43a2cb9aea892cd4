import csv
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
import yaml
from click.testing import CliRunner
from scipy import stats

from grader.cli import cli

PARTS = ("x_mean", "y_mean", "sxx", "slope", "intercept", "sse", "s", "r", "se_slope", "t")


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


class Course:
    """An assignment of ten one-point parts on disk, whose right answers come from scipy."""

    def __init__(self, folder: Path, size=6, problem=None, **settings):
        self.folder, self.out = folder, folder / "out" / "hw"
        self.ids = [f"s{number}" for number in range(1, size + 1)]
        self.problem = {
            "id": "p",
            "model": {"alpha": -5.8, "beta": 1.2, "sigma": 5.5},
            "n": 10,
            "x": {"name": "age", "range": [18, 80], "decimals": 0},
            "y": {"name": "score", "decimals": 0},
            "ask": list(PARTS),
        } | (problem or {})
        self.config = {"id": "hw", "seed": 11, "problems": [self.problem]}
        self.configure(**settings)
        self.enrol(self.ids)
        self.generate()

    def configure(self, **settings):
        self.config |= settings
        (self.folder / "config.yaml").write_text(yaml.safe_dump(self.config), encoding="utf-8")

    def enrol(self, ids):
        self.table("roster.csv", [{"student_id": id, "name": f"Pupil {id.upper()}"} for id in ids])

    def table(self, name, rows):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list({key: None for row in rows for key in row}))
            writer.writeheader()
            writer.writerows(rows)
        return path

    def adjust(self, *rows):
        self.table("hw.adjustments.csv", rows)

    def run(self, *arguments, refused=False, config="config.yaml"):
        arguments = [*map(str, arguments), "--config", str(self.folder / config)]
        result = CliRunner().invoke(cli, arguments, catch_exceptions=False)
        assert bool(result.exit_code) == refused, result.output
        return result.output

    def generate(self, *options, refused=False, **changes):
        """With these changes to the problem."""
        if changes:
            self.ask(**changes)
        return self.run("generate", "--format", "none", *options, refused=refused)

    def ask(self, **changes):
        self.problem |= changes
        self.configure()

    def grade(self, rows, *options, name="answers.csv", refused=False):
        return self.run("grade", self.table(name, rows), *options, refused=refused)

    def solved(self, student):
        data = [r for r in self.rows("data") if (r["student_id"], r["problem"]) == (student, "p")]
        x, y = (np.array([float(row[axis]) for row in data]) for axis in "xy")
        fit = stats.linregress(x, y)
        sse = ((y - fit.intercept - fit.slope * x) ** 2).sum()
        sums = (x.mean(), y.mean(), x.var() * len(x), fit.slope, fit.intercept, sse)
        rest = (np.sqrt(sse / (len(x) - 2)), fit.rvalue, fit.stderr, fit.slope / fit.stderr)
        return dict(zip(PARTS, (*sums, *rest), strict=True))

    def sheet(self, student, *, blank=0, on=None, **cells):
        """Right but for the last `blank` parts, on the student's data or those of `on`."""
        answers = {part: f"{value:.5f}" for part, value in self.solved(on or student).items()}
        blanks = dict.fromkeys(PARTS[len(PARTS) - blank :], "")
        return {"User ID": student, **answers, **blanks, **cells}

    def everyone(self, **cells):
        return [self.sheet(student, **cells) for student in self.ids]

    def rows(self, table):
        return read_rows(self.out / "instructor" / f"{table}.csv")

    def row(self, student):
        return next(row for row in self.rows("gradebook") if row["student_id"] == student)

    def mark(self, student, part):
        return next(
            r for r in self.rows("marks") if (r["student_id"], r["part"]) == (student, part)
        )

    @property
    def totals(self):
        return {r["student_id"]: float(r["points"]) for r in self.rows("gradebook") if r["points"]}

    def page(self, student):
        return (self.out / "feedback" / f"{student}.html").read_text(encoding="utf-8")

    @property
    def report(self):
        return (self.out / "instructor" / "report.html").read_text(encoding="utf-8")

    @property
    def data(self):
        points = {}
        for row in self.rows("data"):
            points.setdefault(row["student_id"], []).append((row["x"], row["y"]))
        return points

    def record(self):
        """Every row of the record, as SQL."""
        with closing(sqlite3.connect(self.folder / "course-record/record.sqlite3")) as database:
            return list(database.iterdump())

    def files(self):
        """All that a command might change, but for the day's backup, which holds its own time."""
        paths = (p for p in self.folder.rglob("*") if p.is_file() and p.suffix != ".sqlite3")
        paths = (path for path in paths if not path.name.startswith("daily-"))
        return {path: path.read_bytes() for path in paths} | {"record": self.record()}


@pytest.fixture
def make_course(tmp_path):
    return lambda **settings: Course(tmp_path, **settings)


@pytest.fixture
def course(make_course):
    return make_course()
