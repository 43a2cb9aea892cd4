"""What is said about a wrong choice, on Gebotys and Roberts's data: R² = 0.940, p = 3.566e-06."""

import pytest

import grader
from grader.assignment.revision import places_of
from grader.assignment.rules import Feedback
from grader.assignment.students import Student
from grader.documents.feedback import feedback_pages
from grader.errors import GraderError
from grader.generation.variants import option_order
from grader.marking.mark import mark_sheets
from tests.documents.test_feedback import part


def marked(assignment, *answers):
    """A choice is given as its option's number."""
    issued, (problem,) = grader.draw(assignment, ["s1"]), assignment.problems
    sheet = [
        "ABCDE"[option_order(problem, each, issued["p"])[0].tolist().index(answer - 1)]
        if each.options
        else answer
        for each, answer in zip(problem.parts, answers, strict=True)
    ]
    return mark_sheets(assignment, issued, [sheet])


def page(assignment, *answers, **options):
    marks = marked(assignment, *answers)
    return next(feedback_pages(assignment, marks, [Student("s1")], **options))


def test_a_wrong_number_is_not_quoted_as_true(assign):
    said = part(page(assign(ask=["r_squared", "true_statements"]), "0.31", 2), 2)
    assert "here 0.94" in said
    assert "0.31" not in said


@pytest.mark.parametrize("choice", ["decision", "conclusion"])
def test_no_p_value_is_made_up_from_a_bound(assign, choice):
    said = part(page(assign(ask=["p_value", choice]), "p < .05", 2), 2)
    assert float(said.split()[-3]) == pytest.approx(3.566, abs=1e-3)
    assert "0.025" not in said


@pytest.mark.parametrize(
    ("choice", "hint", "answer"),
    [
        ("r_squared_meaning", "read R² as the share of correct predictions", "variation"),
        ("p_meaning", "read the p-value as the probability that H₀ is true", "extreme"),
        ("model_meaning", "took the line to hold for every individual", "mean"),
    ],
)
def test_a_hint_names_the_misconception_and_not_the_right_option(assign, choice, hint, answer):
    assignment = assign(ask=[choice], data=None)
    said = part(page(assignment, 2, show=Feedback(expected=False)), 1)
    _, _, advice = said.partition("This choice suggests that you ")
    assert advice.startswith(hint)
    assert answer not in advice


def test_the_author_rules_on_a_real_table_that_is_a_close_call(assign):
    with pytest.raises(GraderError, match=r"2, A curve.*\{part: residual_pattern, right: 1\}"):
        grader.draw(assign(ask=["residual_pattern"]), ["s1"])
    assignment = assign(ask=[{"part": "residual_pattern", "right": 4}])
    totals = [marked(assignment, option).problems[0].points.sum() for option in (1, 2, 3, 4)]
    assert totals == [0, 0, 0, 1]


@pytest.mark.parametrize(
    ("name", "right", "message"),
    [("slope", 1, "Only a choice"), ("decision", 3, "1 to 2"), ("decision", [1, 2], "one option")],
)
def test_a_ruling_must_name_an_option(assign, name, right, message):
    with pytest.raises(GraderError, match=message):
        assign(ask=[{"part": name, "right": right}])


def test_letters_on_a_handout_from_0_3_0_keep_their_meaning(assign):
    size = r"$\left|{{ slope.symbol }}\right|$"
    each = "for each extra {{ x.one_unit }} of {{ x.name }}"
    then = [
        "Predicted {{ y.name }} is " + size + " {{ y.unit }} higher " + each,
        "Predicted {{ y.name }} is " + size + " {{ y.unit }} lower " + each,
        "Any two {{ individuals.name }} one {{ x.one_unit }} apart in {{ x.name }} differ in "
        "{{ y.name }} by exactly " + size + " {{ y.unit }}",
        "The line accounts for " + size + " percent of the variation in {{ y.name }}",
    ]
    (today,) = assign(ask=["slope_meaning"]).parts
    assert places_of(then, [each.text for each in today.options]) == {0: 0, 1: 1, 2: 2, 3: 3}
