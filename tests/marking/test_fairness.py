"""Marking against simulated students who share no code with it. Sizes are small, so limits are
looser than the benchmark's targets."""

from random import Random

import pytest

import grader
from benchmarks import fairness
from benchmarks.simulated_students import answer
from benchmarks.student_working import Task
from grader.statistics.standard import standard_graph

LAYOUTS = ["all steps", "all steps, shared x", "final results"]


@pytest.fixture(scope="module")
def results():
    return fairness.run(240, seed=7, layouts=LAYOUTS)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("figure", "low", "high"),
    [
        ("honest", 0, 0.015),
        ("accepted-large", 0, 0.015),
        ("named", 0.93, 1),
        ("lost", 0.9, 1.5),
        ("random", 0, 0.05),
        ("kept", 0.88, 1),
        *((kind, 0, 0.2) for kind in ("copied", "textbook", "zeros", "ones")),
    ],
)
def test_figures(results, layout, figure, low, high):
    assert low <= fairness.mean(results, layout, figure) <= high


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_mistake_is_never_named_at_a_part_that_it_cannot_change(results, layout):
    graph, named = standard_graph(), 0
    for figure in ("lost", "kept", "copied"):
        for _, case in results[layout, figure, fairness.MARKING]:
            for one in case.sheet.marks:
                if one.mistake and (ways := graph.mistakes[one.mistake].ways):
                    steps, named = {one.part, *graph.ancestors[one.part]}, named + 1
                    if one.mistake != "lost_sign":  # This can befall any answer.
                        assert any(steps & way.formulas.keys() for way in ways), one
    assert named > 200


def test_a_classmate_s_signs_do_not_change_a_diagnosis(mark):
    assignment = mark.load(["slope", "intercept", "prediction"])
    rest = {"p.intercept": "-5.79", "p.prediction": "-54.05"}
    typed = {"a": {"p.slope": "-1.197"} | rest, "b": {"p.slope": "1.197"} | rest}
    issued = grader.draw(assignment, list(typed))
    alone = grader.mark(assignment, issued, {"a": typed["a"]})
    assert grader.mark(assignment, issued, typed)["a"] == alone["a"]


def test_a_sheet_gets_the_same_marks_alone_as_in_a_class(mark):
    assignment = mark.load(fairness.FINAL_RESULTS, n=10)
    ids, rng = [f"s{number}" for number in range(120)], Random(3)
    issued, typed = grader.draw(assignment, ids), {}
    for row, student in enumerate(ids):
        data = issued["p"]
        task = Task(data.x[row].tolist(), data.y[row].tolist(), data.predict_at[row, 0], 1)
        mistake = rng.choice([None, *fairness.MISTAKES])
        attempt = answer(task, fairness.FINAL_RESULTS, rng, mistake=mistake)
        typed[student] = {f"p.{part}": text for part, text in attempt.answers.items()}
    together = grader.mark(assignment, issued, typed)
    assert any(sheet.points < sheet.max_points for sheet in together.values())
    for student in ids:
        assert grader.mark(assignment, issued, {student: typed[student]}) == {
            student: together[student]
        }
