"""Sentences with gaps, filled in from statsmodels on Gebotys and Roberts's data."""

import numpy as np
import pytest
import statsmodels.api as sm

import grader
from grader.errors import GraderError
from grader.marking.mark import mark_sheets
from tests.authoring import write_config

REAL = "scenario: crime-seriousness, data: published, observation: 7"


def points(folder, ask, answers):
    """`answers` takes statsmodels's fit. A choice is answered by its words."""
    assignment = grader.load(write_config(folder, f"{REAL}, ask: {ask}"))
    issued = grader.draw(assignment, ["s1"])
    (data,) = issued.values()
    fit = sm.OLS(data.y[0], sm.add_constant(data.x[0])).fit()
    sheet = [each if isinstance(each, str) else f"{each:.3g}" for each in answers(fit)]
    return mark_sheets(assignment, issued, [sheet]).problems[0].points[:, 0].tolist()


@pytest.mark.parametrize(
    ("topic", "answers"),
    [
        ("slope", lambda fit: ["predicted", "rises", fit.params[1]]),
        ("intercept", lambda fit: ["zero", "predicted", fit.params[0]]),
        ("r-squared", lambda fit: [f"{fit.rsquared:.0%}", "variation in", "seriousness"]),
        ("residual", lambda fit: [-fit.resid[6], "below", "value that the line predicts"]),
        ("interval", lambda fit: ["the population", *np.array(fit.conf_int())[1]]),
        ("conclusion", lambda fit: ["below", "reject", "enough evidence"]),
    ],
)
def test_a_right_sentence_earns_one_point(tmp_path, topic, answers):
    assert sum(points(tmp_path, f"{topic}-sentence", answers)) == 1


def test_a_wrong_slope_is_charged_once(tmp_path):
    sheet = ["2622", "3138", "1.45", "predicted", "rises", "1.45"]
    earned = points(tmp_path, "[sxx, sxy, slope, slope-sentence]", lambda _: sheet)
    assert earned == [1, 1, 0, 0.25, 0.25, 0.5]


def test_a_wrong_comparison_is_charged_once(tmp_path):
    sheet = ["above", "do not reject", "not enough evidence"]
    assert points(tmp_path, "conclusion-sentence", lambda _: sheet) == [0, 0.25, 0.25]


def test_a_gap_must_name_a_part(tmp_path):
    topic = "title: Mine\nshow: say\nexhibits: {say: {text: 'It is [?slop].'}}\nask: [slope]\n"
    (tmp_path / "problems" / "topics").mkdir(parents=True)
    (tmp_path / "problems" / "topics" / "mine.yaml").write_text(topic, encoding="utf-8")
    with pytest.raises(GraderError, match="'slop' is not a quantity"):
        grader.load(write_config(tmp_path, f"{REAL}, ask: mine"))
