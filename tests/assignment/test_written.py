import re

import pytest
from scipy import stats

import grader
from grader.errors import GraderError
from grader.jobs.check import check
from grader.marking.marks import key_texts
from grader.review.written import Figure, recognised
from tests.authoring import Class, write_config

FIGURES = [
    Figure("slope", "slope", [-1.197]),
    Figure("r_squared", "R²", [0.874]),
    Figure("n", "n", [5]),
]


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("−1.2", "slope"),
        ("-1,20", "slope"),
        ("1.19", "slope, without its sign"),
        ("1,197", "slope, without its sign"),
        ("1200", "slope × 1,000, without its sign"),
        ("87", "R² as a percentage"),
        ("-.87", "R², negated"),
        ("5", "n"),
        ("1", ""),
        ("1.3", ""),
    ],
)
def test_a_number_is_recognised_however_it_is_rounded_or_scaled(text, label):
    assert recognised(text, FIGURES, 0).label == label


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        ("{part: slope, rubric: [{text: A}]}", "standard quantity"),
        ("{part: own, text: Why, formula: slope, rubric: [{text: A}]}", "takes no formula"),
        ("{part: slope, answer: Up}", "Add a `rubric`"),
        ("{part: own, text: Why, rubric: [{text: A}, {text: A}]}", "same text"),
        (
            "{part: own, text: Why, answer: '{{ slop }}', rubric: [{text: A}]}",
            "Did you mean 'slope'",
        ),
    ],
)
def test_an_authors_error_is_named(tmp_path, entry, reason):
    with pytest.raises(GraderError, match=reason):
        grader.load(write_config(tmp_path, f"scenario: used-cars, ask: [{entry}]"))


@pytest.mark.parametrize(
    ("gives", "part", "is_allowed"),
    [
        ("output", "interpret_intercept", True),
        ("equation", "interpret_slope", True),
        ("scatterplot", "describe_scatterplot", True),
        ("scatterplot", "interpret_slope", False),
        ("output", "describe_scatterplot", False),
        ("equation", "interpret_r_squared", False),
    ],
)
def test_a_written_part_needs_what_its_answer_rests_on(tmp_path, gives, part, is_allowed):
    config = write_config(tmp_path, f"scenario: used-cars, gives: [{gives}], ask: [{part}]")
    if is_allowed:
        assert check(grader.load(config), 5).errors == []
    else:
        with pytest.raises(GraderError, match="cannot be answered from what is given"):
            grader.load(config)


def test_model_answers_are_true_of_each_students_data(tmp_path):
    group = Class(tmp_path, "scenario: screen-sleep, ask: [interpret_slope, state_conclusion]", 40)
    slopes, conclusions = key_texts(group.problem, group.variants, [[], []])
    fits = list(map(stats.linregress, group.variants.x, group.variants.y))
    assert len({fit.pvalue < 0.05 for fit in fits}) == 2
    for fit, slope, conclusion in zip(fits, slopes, conclusions, strict=True):
        size, way = re.search(r"is ([\d.]+) .* (higher|lower)", slope).groups()
        assert float(size) * (1 if way == "higher" else -1) == pytest.approx(fit.slope, rel=1e-3)
        assert ("not enough" in conclusion) == (fit.pvalue > 0.05)
