"""The whole job, on the bundled assignment and a simulated class."""

import shutil
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from pathlib import Path

import numpy as np

from grader.assignment.model import Assignment, Problem
from grader.assignment.students import Student
from grader.bundle import BUNDLE, PROBLEMS
from grader.documents.handout import handout_pages
from grader.errors import GraderError
from grader.files.adjustments import adjustments_path, adjustments_text
from grader.files.config import load
from grader.files.output import write_durably
from grader.files.tables import csv_text
from grader.generation.variants import Variants, givens
from grader.jobs.generate import Generated, generate
from grader.jobs.grade import Graded, grade
from grader.jobs.memory import draw
from grader.jobs.upgrade import stores
from grader.record.folder import RecordFolder
from grader.statistics import paths
from grader.statistics.numbers import magnitude
from grader.statistics.walk import Walk

SUBMISSIONS, EXAM = "submissions.csv", "exam.html"
_NOTICE = (
    "# Written by `grader demo`, which replaces it on every run. The students are simulated.\n"
)
_DEADLINE = """
deadline:
  due: {due:%Y-%m-%d %H:%M}
  zone: America/Toronto
  grace_minutes: 10
  penalty_per_day: 10%
"""
# Who makes which mistake, by place on the roster.
_MISTAKES = {
    "crime": {
        **dict.fromkeys((2, 9, 14, 21), "n_minus_1"),
        **dict.fromkeys((5, 17), "z_for_t"),
        **dict.fromkeys((7, 23), "residual_reversed"),
        11: "swapped_variables",
        19: "intercept_added",
    },
    "oxygen": dict.fromkeys((9, 20, 25), "wrong_interval"),
}
_PATHS = 32


def run_demo(folder: Path) -> Graded:
    """Marks the class, then marks it again after the instructor's adjustments."""
    config = folder / "config.yaml"
    is_demo = config.exists() and config.read_bytes().startswith(_NOTICE.encode())
    inputs = ["config.yaml", "roster.csv", SUBMISSIONS, RecordFolder.NAME]
    if not is_demo and any((folder / name).exists() for name in inputs):
        raise GraderError(f"{folder} holds an assignment of yours. Give the demo another --out.")
    due = datetime.combine(date.today() - timedelta(days=3), time(23, 59))
    folder.mkdir(parents=True, exist_ok=True)
    settings = (BUNDLE / "config.yaml").read_text(encoding="utf-8")
    write_durably(config, _NOTICE + settings + _DEADLINE.format(due=due))
    write_durably(folder / "roster.csv", (BUNDLE / "roster.csv").read_bytes())
    assignment = load(config)
    for path in (folder / RecordFolder.NAME, folder / stores.OLD_SITE, folder / stores.OLD_MARKED):
        shutil.rmtree(path, ignore_errors=True)
    for path in (adjustments_path(assignment), *stores.old_files(assignment)):
        path.unlink(missing_ok=True)
    generated = generate(assignment, folder, formats=())
    sheets = _simulated_sheets(assignment, generated)
    write_durably(folder / SUBMISSIONS, _table(generated.students, sheets, due))
    generate(assignment, folder, reissue_students=["s021"])
    grade(assignment, [folder / SUBMISSIONS], folder, feedback=False)
    comment = "Your working on paper shows the right method."
    adjustments = [
        {"student_id": "s009", "part": "crime.f", "points": "0.5", "comment": comment},
        {
            "student_id": "s014",
            "part": "crime.x_mean",
            "answer": sheets[13]["crime.x_mean"].split()[0],
        },
        {"student_id": "s019", "due": f"{due + timedelta(days=1):%Y-%m-%d %H:%M}"},
        {"student_id": "s030", "excused": "yes"},
    ]
    write_durably(adjustments_path(assignment), adjustments_text(adjustments))
    write_durably(folder / EXAM, _exam_handout(generated.students[0]))
    return grade(assignment, (), folder)


def _exam_handout(student: Student) -> str:
    exam = load(PROBLEMS / "assignments" / "exam.yaml")
    return next(handout_pages(exam, draw(exam, [student.id]), [student]))


def _simulated_sheets(assignment: Assignment, generated: Generated) -> list[dict[str, str]]:
    sheets: list[dict[str, str]] = [{} for _ in generated.students]
    for problem in assignment.problems:
        for sheet, answers in zip(
            sheets, _work(problem, generated.issued[problem.id]), strict=True
        ):
            sheet |= answers
    sheets[3]["crime.r_squared"] = f"{100 * float(sheets[3]['crime.r_squared']):.1f}%"
    sheets[4]["crime.slope"] = f"b = {sheets[4]['crime.slope'].replace('.', ',')}"
    sheets[6]["crime.p_value"] = "p < .001"
    sheets[8]["crime.f"] = f"{1.2 * float(sheets[8]['crime.f']):.2f}"
    sheets[12]["crime.residual"] = "1.3 or 2.1"
    sheets[13]["crime.x_mean"] += " (or 50 without the outlier)"
    sheets[15] |= {"oxygen.pi_low": "", "oxygen.pi_high": ""}
    for row in (10, 16, 22):  # A mistake that the grader does not know.
        sheets[row]["crime.ssm"] = f"{float(sheets[row]['crime.ssm']) / 2:.2f}"
    sheets[26] = sheets[1]
    return sheets


def _table(students: Sequence[Student], sheets: list[dict[str, str]], due: datetime) -> str:
    """Two students are late, two hand in nothing, and one mistypes their id."""
    times = [due - timedelta(minutes=97 * row + 5) for row in range(len(students) - 2)]
    times[18], times[24] = due + timedelta(hours=9), due + timedelta(hours=14)
    rows = [
        [student.id, student.name, f"{handed_in:%Y-%m-%d %H:%M}", *sheet.values()]
        for student, handed_in, sheet in zip(students, times, sheets, strict=False)
    ]
    rows[-1][0] = "s082"
    return csv_text(["User ID", "Name", "Submitted", *sheets[0]], rows)


def _work(problem: Problem, variants: Variants) -> list[dict[str, str]]:
    """Each student follows an honest path of their own, or the taught one with a mistake."""
    given, made = givens(problem, variants), _MISTAKES[problem.id]
    ways = [
        (problem.graph.mistakes[name].ways[0], slice(row, row + 1)) for row, name in made.items()
    ]
    walk, shape = Walk(problem.graph, given, _PATHS, mistakes=ways), (_PATHS, len(variants))
    results = np.array([np.broadcast_to(walk.result(part.id), shape) for part in problem.parts])
    # Some paths round too coarsely for a student who was told to keep three figures.
    is_careful = np.isclose(results, results[:, :1], rtol=0.02, atol=0.02).all(axis=0)
    sheets = []
    for row in range(len(variants)):
        choices = np.flatnonzero(is_careful[:, row])
        path, sheet = 0 if row in made else choices[row % len(choices)], {}
        for part, result in zip(problem.parts, results[:, path, row], strict=True):
            habit = (*paths.HABITS, paths.HABITS[-1])[walk.paths.habits(part.id)[path, 0]]
            decimals = int(habit.places(magnitude(result)))
            sheet[part.box.column] = f"{round(result, decimals):.{max(decimals, 0)}f}"
        sheets.append(sheet)
    return sheets
