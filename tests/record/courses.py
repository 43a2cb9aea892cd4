"""Small courses of this release, for simulated students."""

from grader.bundle import PROBLEMS
from tests.record.folders import graded, run, table

ROSTER = "student_id,name,email\na1,Simulated Ada,ada@example.edu\nb2,Simulated Bo,bo@example.edu\n"
_CONFIG = """\
# Kept from term to term.
id: {id}
seed: 84120377  # Private.
problems:
  - {{id: cars, scenario: used-cars, ask: [x_mean, y_mean]}}
{more}deadline:
  due: 2025-03-05 17:00  # Before the lecture.
  zone: America/Toronto
"""
_OWN_PROBLEMS = """\
  - {id: real, scenario: used-cars, data: data/points.csv, n: 8, ask: [x_mean]}
  - {id: own, scenario: own, ask: [extra]}
"""


def start(folder, id="hw", more=""):
    """With its data issued."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "roster.csv").write_text(ROSTER, encoding="utf-8")
    (folder / "config.yaml").write_text(_CONFIG.format(id=id, more=more), encoding="utf-8")
    run(folder, "generate")
    return folder


def start_with_own_files(folder):
    points = "".join(f"{1 + n / 4},{26 - 0.4 * n + (n * 7 % 5):.1f}\n" for n in range(36))
    files = {
        "data/points.csv": f"age,price\n{points}",
        "problems/scenarios/own.yaml": (PROBLEMS / "scenarios/used-cars.yaml").read_text("utf-8"),
        "problems/topics/extra.yaml": "title: Two sums\nask: [sxx, sxy]\n",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return start(folder, more=_OWN_PROBLEMS)


def write_answers(folder, student):
    """A file of their right answers."""
    if not any(folder.glob("out/*/instructor/key.csv")):
        run(folder, "generate")
    (key,) = folder.glob("out/*/instructor/key.csv")
    rows = (row for row in table(key) if row["student_id"] == student)
    answers = {f"{row['problem']}.{row['part']}": row["expected"] for row in rows}
    text = f"student_id,{','.join(answers)}\n{student},{','.join(answers.values())}\n"
    (path := folder / f"{student}.csv").write_text(text, encoding="utf-8")
    return path


def hand_in(folder, student="a1"):
    return graded(folder, write_answers(folder, student))
