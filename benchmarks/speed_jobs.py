"""What the speed benchmark times, apart from the website."""

import json
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import grader
from benchmarks.simulated_class import LAYOUTS, SimulatedClass
from grader.jobs.export import MOST_VARIANTS

GRADER = ("-m", "grader")
RECORD = "course-record"
OUT = ("--out", "timed")
_FORMATS = ("moodle", "canvas", "blackboard", "d2l", "webct", "qti21")


class Timing(NamedTuple):
    wall: float
    cpu: float | None = None
    peak_bytes: float | None = None


class Job(NamedTuple):
    prepare: Callable[[SimulatedClass], tuple[Path, Sequence[str]]]
    """Readies one run, untimed. It gives the folder to run in, and Python's arguments."""
    most_students: int = 100_000
    """30 for a job that does not depend on the class."""
    most_rows: int = 10_000_000
    """Students × n. Pages for more would take gigabytes."""


def run(folder: Path, arguments: Sequence[str]) -> Timing:
    """One whole process. Raises CalledProcessError if it fails."""
    stopwatch = [sys.executable, Path(__file__).with_name("stopwatch.py")]
    command = [*stopwatch, sys.executable, *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, check=True, encoding="utf-8")
    return Timing(*map(float, done.stdout.split()))


def _cleared(folder: Path) -> Path:
    shutil.rmtree(folder / "timed", ignore_errors=True)
    return folder


def _unissued(group: SimulatedClass) -> Path:
    """A copy of the assignment with nothing issued, so that drawing the data is timed too."""
    (folder := group.folder / "unissued").mkdir(exist_ok=True)
    for name in ("config.yaml", "roster.csv"):
        shutil.copy(group.folder / name, folder)
    shutil.rmtree(folder / RECORD, ignore_errors=True)
    return _cleared(folder)


def unmarked(group: SimulatedClass) -> Path:
    """Puts the record back as it was once the data had been issued."""
    group.answers()
    record, saved = group.folder / RECORD, group.folder / "issued"
    if not saved.exists():
        shutil.copytree(record, saved)
    for folder in (record, group.folder / "graded"):
        shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(saved, record)
    return _cleared(group.folder)


def _setting(*words: str, **limits: int) -> Job:
    def prepare(group: SimulatedClass) -> tuple[Path, Sequence[str]]:
        sized = [word.format(size=len(group.ids)) for word in words]
        return _unissued(group), [*GRADER, *sized]

    return Job(prepare, **limits)


def _grading(layout: str, *options: str) -> Job:
    def prepare(group: SimulatedClass) -> tuple[Path, Sequence[str]]:
        return unmarked(group), [*GRADER, "grade", group.answers(layout), *options, *OUT]

    return Job(prepare)


def _after_grading(*words: str, **limits: int) -> Job:
    def prepare(group: SimulatedClass) -> tuple[Path, Sequence[str]]:
        if not (out := group.folder / "graded").exists():
            grader.grade(group.assignment, [unmarked(group) / group.answers()], out, feedback=False)
            group.worksheet()
        return _cleared(group.folder), [*GRADER, *words]

    return Job(prepare, **limits)


def _solving(*options: str) -> Job:
    def prepare(group: SimulatedClass) -> tuple[Path, Sequence[str]]:
        """Of the whole class's data as one table."""
        table = grader.generate(group.assignment, formats=()).out / "instructor/data.csv"
        return group.folder, [*GRADER, "solve", str(table), "--x", "x", "--y", "y", *options]

    return Job(prepare, most_rows=1_000_000)


def _python(code: str, **limits: int) -> Job:
    def prepare(group: SimulatedClass) -> tuple[Path, Sequence[str]]:
        group.write("sheets.json", json.dumps(group.sheets))
        start = "import grader, json; a = grader.load('config.yaml')"
        sheets = "sheets = json.load(open('sheets.json'))\n" * ("sheets" in code)
        return unmarked(group), ["-c", f"{start}\n{sheets}{code}"]

    return Job(prepare, **limits)


_PAGES = {"most_rows": 1_000_000}
JOBS = {
    "generate html": _setting("generate", *OUT, **_PAGES),
    "generate pdf": _setting(
        "generate", "--format=pdf", *OUT, most_students=2000, most_rows=150_000
    ),
    "generate none": _setting("generate", "--format=none", *OUT),
    **{
        f"export {name}": _setting(
            "export", name, "--variants={size}", *OUT, most_students=MOST_VARIANTS
        )
        for name in _FORMATS
        if name != "d2l"  # It takes no pool.
    },
    **{
        f"export {name} sheet": _setting("export", name, "--answer-sheet", *OUT, most_students=30)
        for name in _FORMATS
    },
    "grade marks": _grading("table", "--no-feedback"),
    "grade feedback": _grading("table")._replace(**_PAGES),
    **{f"read {layout}": _grading(layout, "--no-feedback") for layout in LAYOUTS},
    "grade again": _after_grading("grade", "--no-feedback", *OUT),
    "explain": _after_grading("explain", "s3"),
    "history": _after_grading("history", "s3"),
    "imports": _after_grading("imports"),
    "students": _after_grading("students"),
    "withdraw": _after_grading("withdraw", "1", "--dry-run"),
    "copy-course": _after_grading("copy-course", "timed"),
    "deliver links": _after_grading(
        "deliver", "feedback", "--base-url=https://example.edu", *OUT, **_PAGES
    ),
    "deliver moodle": _after_grading(
        "deliver", "feedback", "--moodle=worksheet.csv", *OUT, **_PAGES
    ),
    "solve": _solving(),
    "solve html": _solving("--html=solved.html"),
    "check": _setting("check", most_students=30),
    "preview": _setting("preview", *OUT, most_students=30),
    "list": _setting("list", most_students=30),
    "schema": _setting("schema", most_students=30),
    "init": _setting("init", "timed", most_students=30, most_rows=300),
    "demo": _setting("demo", *OUT, most_students=30, most_rows=300),
    "python draw": _python("grader.draw(a, list(sheets))"),
    "python draw and mark": _python("grader.mark(a, grader.draw(a, list(sheets)), sheets)"),
    "python generate": _python("grader.generate(a, 'timed')", **_PAGES),
    "python grade": _python("grader.grade(a, ['table.csv'], 'timed', feedback=False)"),
}
