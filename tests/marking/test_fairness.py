"""Marking against simulated students who share no code with it. Sizes are small, so limits are
looser than the benchmark's targets."""

from random import Random

import pytest

import grader
from benchmarks import fairness
from benchmarks.simulated_students import answer
from benchmarks.student_mistakes import MISTAKES
from benchmarks.student_working import Task
from benchmarks.trial_classes import FINAL_RESULTS
from grader.statistics.standard import standard_graph

LAYOUTS = ["other steps", "other results"]
MODELS = ["marks", "doses"]


@pytest.fixture(scope="module")
def results():
    many = fairness.run(160, 7, LAYOUTS, MODELS, ["honest", "mistake", "misentry"])
    return fairness.run(24, 7, LAYOUTS, MODELS, ["slip", "copied line", "textbook", "zeros"]) | many


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("figure", "low", "high"),
    [
        ("honest", 0, 0.02),
        ("accepted-large", 0, 0.025),
        ("named", 0.92, 1),
        ("false", 0, 0.03),
        ("lost", 0.9, 1.3),
        ("misentry", 0.9, 1),
        ("misentry-half", 0, 0.02),
        ("kept", 0.85, 1),
        *((kind, 0, 0.3) for kind in ("copied line", "textbook", "zeros")),
    ],
)
def test_figures(results, layout, figure, low, high):
    assert low <= fairness.mean(results, layout, figure) <= high


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_mistake_is_never_named_at_a_part_that_it_cannot_change(results, layout):
    graph, named = standard_graph(), 0
    for figure in ("lost", "kept"):
        for _, case in results[layout, figure, fairness.MARKING]:
            for one in case.sheet.marks:
                if one.mistake and (ways := graph.mistakes[one.mistake].ways):
                    steps, named = {one.part, *graph.ancestors[one.part]}, named + 1
                    if one.mistake != "lost_sign":  # This can befall any answer.
                        assert any(steps & way.formulas.keys() for way in ways), one
    assert named > 100


def test_a_classmate_s_signs_do_not_change_a_diagnosis(mark):
    assignment = mark.load(["slope", "intercept", "prediction"])
    rest = {"p.intercept": "-5.79", "p.prediction": "-54.05"}
    typed = {"a": {"p.slope": "-1.197"} | rest, "b": {"p.slope": "1.197"} | rest}
    issued = grader.draw(assignment, list(typed))
    alone = grader.mark(assignment, issued, {"a": typed["a"]})
    assert grader.mark(assignment, issued, typed)["a"] == alone["a"]


def test_a_sheet_gets_the_same_marks_alone_as_in_a_class(mark):
    assignment = mark.load(FINAL_RESULTS, n=10)
    ids, rng = [f"s{number}" for number in range(30)], Random(3)
    issued, typed = grader.draw(assignment, ids), {}
    for row, student in enumerate(ids):
        data = issued["p"]
        task = Task(data.x[row].tolist(), data.y[row].tolist(), data.predict_at[row, 0], 1)
        mistake = rng.choice([None, *MISTAKES])
        attempt = answer(task, FINAL_RESULTS, rng, mistake=mistake)
        typed[student] = {f"p.{part}": text for part, text in attempt.answers.items()}
    together = grader.mark(assignment, issued, typed)
    assert any(sheet.points < sheet.max_points for sheet in together.values())
    for student in ids:
        assert grader.mark(assignment, issued, {student: typed[student]}) == {
            student: together[student]
        }
