"""Prose goes out to each system as a question, and comes back as it was written."""

import csv

import pytest

import grader
from grader.errors import GraderError
from grader.jobs.export import export
from tests.lms.simulated_systems import SYSTEMS

PROBLEMS = [
    {"id": "crime", "scenario": "crime-seriousness", "n": 8, "ask": ["interpret_slope", "slope"]}
]
PROSE = "(A) slope = 1.2, so p < 0.05: it's “up” & away"


def answers_in(assignment, path):
    out = grader.grade(assignment, [path], feedback=False).out
    with (out / "instructor/marks.csv").open(encoding="utf-8-sig", newline="") as file:
        return [(row["answer"], row["verdict"]) for row in csv.DictReader(file)]


@pytest.mark.parametrize("options", [{"answer_sheet": True}, {"variants": 1}])
@pytest.mark.parametrize("system", SYSTEMS)
def test_a_round_trip(make, system, options):
    assignment = make(problems=PROBLEMS)
    grader.generate(assignment, formats=())
    if "variants" in options and system in ("moodle", "d2l"):
        with pytest.raises(GraderError, match="--answer-sheet"):
            export(assignment, system, **options)
        return
    importer, download = SYSTEMS[system]
    (quiz,) = importer(*export(assignment, system, **options).files)
    path = assignment.path.with_name("download.xls" if system == "blackboard" else "r.csv")
    path.write_bytes(download({"s1": list(zip(quiz, [PROSE, "99"], strict=True))}))
    assert answers_in(assignment, path) == [(PROSE, "pending"), ("99", "incorrect")]


@pytest.mark.parametrize(
    "text",
    [
        "Q1 crime.interpret_slope: Row #3 is odd.\nslope: it is 1.2\n\nslope = up\nQ2 crime.slope: "
        "99\n",
        "interpret_slope: |\n  Row #3 is odd.\n  slope: it is 1.2\n\n  slope = up\nslope: 99\n",
        "Q2: 99\nQ1:\nRow #3 is odd.\nslope: it is 1.2\n\nslope = up\n",
    ],
)
def test_prose_in_a_students_own_file_may_run_over_lines_that_look_like_answers(make, text):
    assignment = make(problems=PROBLEMS)
    grader.generate(assignment, formats=())
    (path := assignment.path.with_name("s1.txt")).write_text(text, encoding="utf-8")
    prose = "Row #3 is odd.\nslope: it is 1.2\n\nslope = up"
    assert answers_in(assignment, path) == [(prose, "pending"), ("99", "incorrect")]
