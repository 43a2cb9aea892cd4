import numpy as np
import pytest

import grader
from grader.generation.variants import key
from grader.jobs.check import check
from grader.marking.mark import judge
from grader.marking.marks import INCORRECT
from grader.marking.widths import loosest, widths

SHORTCUT = "sum(y^2) - intercept * sum(y) - slope * sum(x * y)"


def drawn(mark, ask):
    assignment = mark.load(ask, scenario="child-height")
    return assignment.problems[0], grader.draw(assignment, list("abcdefg"))["p"]


def test_the_width_is_about_where_marking_stops_accepting(mark):
    problem, variants = drawn(mark, ["sse"])
    width, exact = widths(problem, variants)["sse"], key(problem, variants)["sse"]

    def refused(shares):
        texts = ([f"{value:.4g}" for value in exact * (1 + share)] for share in shares)
        return np.mean([judge(problem, variants, [one]).verdicts == INCORRECT for one in texts])

    assert refused([-width / 3, width / 3]) < 0.5
    assert refused([-1.3 * width, 1.3 * width]) == 1


def test_asking_for_the_step_that_is_advised_narrows_a_loose_part(mark):
    part, width, step = loosest(*drawn(mark, ["t"]))
    assert part.id == "t"
    assert widths(*drawn(mark, [step, "t"]))["t"] < 0.8 * width


@pytest.mark.parametrize(
    ("ask", "warns"),
    [
        ([{"part": "short", "text": "Find SSE.", "formula": SHORTCUT}], True),
        (["x_mean", "sxx", "sxy", "slope"], False),
    ],
)
def test_check_warns_where_marking_has_little_to_go_on(mark, ask, warns):
    checked = check(mark.load(ask, scenario="child-height"), variants=30)
    assert any("little to go on for part" in warning for warning in checked.warnings) == warns
    assert len(checked.trials[0].widths) == len(ask)
