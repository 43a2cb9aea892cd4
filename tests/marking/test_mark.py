"""The marking rules, on chapter 10's data. Wrong values were worked out by hand from its table."""

import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import grader
from grader.bundle import BUNDLE
from grader.statistics.standard import standard_graph

PRINTED = {
    "slope": "1.197",
    "intercept": "–5.792",
    "sse": "238.62",
    "mse": "29.83",
    "s": "5.46",
    "se_slope": ".11",
    "t": "10.88",
    "t_critical": "2.306",
    "slope_ci_low": ".943",
    "slope_ci_high": "1.451",
    "ssm": "3755.48",
    "f": "125.90",
    "r_squared": ".94",
}
SUMS = {"x_mean": "36", "y_mean": "37.3", "sxx": "2622", "syy": "3994.1", "sxy": "3138"}


def verdicts(marks):
    return [str(mark.verdict) for mark in marks.values()]


def test_the_chapter_s_printed_answers_are_all_correct(mark):
    assert set(verdicts(mark(SUMS | PRINTED))) == {"correct"}
    assert set(verdicts(mark(PRINTED))) == {"correct"}


@pytest.mark.parametrize("part", PRINTED)
def test_each_printed_answer_is_correct_with_no_step_asked(mark, part):
    assert mark({part: PRINTED[part]})[part].verdict == "correct"


@pytest.mark.parametrize("with_steps", [False, True])
@pytest.mark.parametrize(
    ("part", "text", "mistake"),
    [
        ("r_squared", ".9697", "r_for_r_squared"),
        ("s", "5.148", "n_minus_1"),
        ("s", "5.15", "n_minus_1"),
        ("t_critical", "2.262", "wrong_df"),
        ("t_critical", "1.96", "z_for_t"),
        ("r_squared", "94.03", "percent_for_proportion"),
        ("slope", "0.8356", "run_over_rise"),
        ("slope", "11.97", "decimal_slip"),
        ("intercept", "5.785", "lost_sign"),
        ("residual", "11.087", "residual_reversed"),
        ("prediction", "59.84", "intercept_left_out"),
        ("p_value", "0", "p_zero"),
        ("f", "15.743", "f_ratio"),
        ("sse", "0", "residuals_not_squared"),
    ],
)
def test_a_mistake_is_named_and_costs_once(mark, with_steps, part, text, mistake):
    marks = mark((SUMS | PRINTED if with_steps else {}) | {part: text})
    assert (marks[part].verdict, marks[part].mistake) == ("incorrect", mistake)
    assert mark.sheet.points == mark.sheet.max_points - 1


@pytest.mark.parametrize(
    ("part", "text"),
    [("slope", "1.2"), ("slope", "1.196796338672769"), ("sst", "3990"), ("r", "0.97")],
)
def test_two_figures_or_many_are_enough(mark, part, text):
    assert mark({part: text})[part].verdict == "correct"


@pytest.mark.parametrize(
    ("part", "text"),
    [
        ("slope", "1"),
        ("r", "1"),
        ("x_mean", "36.2"),
        ("sxx", "2660"),
        ("df_error", "8.1"),
        ("slope", "1.2/99"),
    ],
)
def test_near_is_not_right_where_rounding_cannot_reach(mark, part, text):
    assert mark({part: text})[part].verdict == "incorrect"


@pytest.mark.parametrize("share", [-6, -5, -4, 4, 5, 6])
def test_freak_rounding_among_exact_answers_is_wrong_or_a_close_call(mark, share):
    exact = SUMS | {"slope": "1.1968", "intercept": "-5.7847", "r": "0.96968"}
    verdict = mark(exact | {"sse": f"{238.55 * (1 + share / 100):.2f}"})["sse"].verdict
    assert verdict == "incorrect" or mark.judged.story(0).rival.lost == (len(exact),)


@pytest.mark.parametrize(("part", "text"), [("sxx", "2631.69"), ("t", "11.2")])
def test_other_routes_and_coarse_rounding_are_honest(mark, part, text):
    """2631.69 is 9 × 17.1², from a calculator's standard deviation to three figures."""
    assert mark(SUMS | PRINTED | {part: text})[part].verdict == "correct"


@pytest.mark.parametrize(
    ("n", "text", "verdict"),
    [
        (40, "2.0240", "correct"),  # A table's 2.024, for 2.0244.
        (50, "2.021", "correct"),  # The rows for 40, 45 and 50 stand in for 48.
        (50, "2.014", "correct"),
        (50, "2.009", "correct"),
        (57, "2.021", "correct"),  # In a short table, the row before 55 is 40.
        (50, "2.042", "incorrect"),  # The row for 30 is no neighbour.
        (20, "2.086", "incorrect"),  # Every table has a row for 18.
    ],
)
def test_a_neighbouring_row_serves_where_a_printed_table_lacks_one(mark, n, text, verdict):
    assert mark({"t_critical": text}, n=n)["t_critical"].verdict == verdict


def test_a_number_may_be_rounded_twice(mark):
    """ȳ is 2.4449, which is 2.445 and then 2.45."""
    (mark.path.parent / "d.csv").write_text("age,seriousness\n1,1\n2,2\n3,4.3347\n")
    assert mark({"y_mean": "2.45"}, data="d.csv")["y_mean"].verdict == "correct"
    assert mark({"y_mean": "2.46"}, data="d.csv")["y_mean"].verdict == "incorrect"


def test_one_digit_is_too_few(mark):
    assert mark(SUMS | PRINTED | {"s": "5"})["s"].mistake == "too_few_digits"


def test_later_parts_follow_a_slip(mark):
    answers = {"slope": "1.297", "intercept": "-9.392", "prediction": "55.458"}
    assert verdicts(mark(answers)) == ["incorrect", "follow_through", "follow_through"]
    assert mark.sheet.points == 2
    mark(answers, marking={"follow_through": 0.5})
    assert mark.sheet.points == 1


def test_a_mistake_at_a_step_that_was_not_asked_is_charged_once(mark):
    marks = mark({"slope": "1.1968", "slope_ci_low": "0.9878", "slope_ci_high": "1.4058"})
    assert verdicts(marks) == ["correct", "incorrect", "follow_through"]
    assert marks["slope_ci_low"].mistake == "z_for_t"


def test_a_slip_at_a_step_that_was_not_asked_is_charged_once(mark):
    # A mean age of 39 in place of 36 makes Sxx 2712.
    marks = mark({"slope": "1.1571", "intercept": "-7.826", "prediction": "50.03"})
    assert verdicts(marks) == ["incorrect", "follow_through", "follow_through"]
    assert marks["slope"].mistake == "slip_in_working"
    marks = mark({"slope": "1.1571", "intercept": "-9.826", "prediction": "48.03"})
    assert marks["intercept"].verdict == "incorrect"


def test_three_known_mistakes_cost_three_parts(mark):
    marks = mark({"slope": "0.8356", "intercept": "67.38", "prediction": "109.16", "r": ".9403"})
    assert verdicts(marks) == ["incorrect", "incorrect", "follow_through", "incorrect"]
    assert marks["intercept"].mistake == "intercept_added"


@pytest.mark.parametrize(
    "answers",
    [
        {"slope": "0.7", "s": "5.343", "se_slope": "0.104", "t": "11.5385"},
        {"slope": "0.7", "s": "5.461", "se_slope": "0.11", "t": "10.9091"},
        {"slope": "0.7", "s": "5.4617", "se_slope": "0.11", "t": "10.8182"},
        {"t_critical": "1.86", "se_slope": "0.106", "slope_ci_low": "0.953"},
        {"slope_ci_high": "0.5", "slope_ci_low": "0.943", "se_slope": "0.11"},
    ],
)
def test_an_answer_that_was_only_copied_down_badly_costs_no_other_mark(mark, answers):
    """The first is wrong. The others were worked, with rounding, from the right value."""
    first, *others = mark(answers).values()
    assert (first.points, {other.points for other in others}) == (0, {1})


def test_one_error_does_not_excuse_the_next(mark):
    marks = mark({"slope": "1.1968", "intercept": "5.785", "r": "0.9697", "s": "4.7"})
    assert verdicts(marks) == ["correct", "incorrect", "correct", "incorrect"]


def test_a_table_s_critical_value_may_be_rounded_again(mark):
    # Tables print 1.895 for 1.8946, with 7 degrees of freedom.
    assert verdicts(mark({"t_critical": "1.90"}, n=9, confidence=0.9)) == ["correct"]


def test_swapped_variables_are_one_mistake(mark):
    swapped = {"x_mean": "37.3", "y_mean": "36", "sxx": "3994.1", "syy": "2622", "sxy": "3138"}
    marks = mark(swapped | {"slope": "0.7857", "intercept": "6.695", "r": "0.9697"})
    assert {each.mistake for each in marks.values()} == {"swapped_variables", ""}
    assert mark.sheet.points == 7


@pytest.mark.parametrize(
    ("intercept", "mistake"), [("6.695", "swapped_variables"), ("9.016", "deviations_inverted")]
)
def test_the_intercept_tells_two_causes_of_one_slope_apart(mark, intercept, mistake):
    assert mark({"slope": "0.7857", "intercept": intercept})["slope"].mistake == mistake


@pytest.mark.parametrize(("text", "mistake"), [("p > .5", "wrong_side"), ("p > .05", "")])
def test_only_a_narrow_bound_names_a_mistake(mark, text, mistake):
    found = mark({"t": "11.22", "p_value": text})["p_value"]
    assert (found.verdict, found.mistake) == ("incorrect", mistake)


def test_answers_in_each_other_s_boxes(mark):
    marks = mark(PRINTED | {"ssm": "125.90", "f": "3755.48"})
    assert marks["ssm"].mistake == "boxes_exchanged"
    assert mark.sheet.points == len(PRINTED) - 1


def test_both_causes_are_offered_where_the_number_fits_both(mark):
    found = mark({"slope": "0.78566"})["slope"]
    assert {found.mistake, found.alternative} == {"swapped_variables", "deviations_inverted"}


def test_an_impossible_value_earns_nothing_but_a_possible_one_after_it_does(mark):
    assert verdicts(mark({"r": "1.8", "r_squared": "3.24"})) == ["incorrect", "incorrect"]
    assert verdicts(mark({"sse": "-100", "ssm": "4094.1"})) == ["incorrect", "follow_through"]
    mark({"slope_ci_low": "1.443", "slope_ci_high": "0.951"})
    assert mark.sheet.points == 0


@pytest.mark.parametrize("constant", ["0", "1"])
def test_constants_earn_nothing(mark, constant):
    mark(dict.fromkeys([*SUMS, *PRINTED], constant))
    assert mark.sheet.points == 0
    mark({"r": constant, "r_squared": constant})
    assert mark.sheet.points == 0
    mark({"r": constant, "r_squared": constant, "df_error": "8"})
    assert mark.sheet.points == 1


def test_the_textbook_s_answers_get_no_follow_through_on_other_data(mark):
    marks = mark(SUMS | PRINTED, n=10)
    assert mark.sheet.withheld
    assert "follow_through" not in verdicts(marks)
    assert mark.sheet.points <= 2


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("p < .001", "correct"),
        ("3.6e-6", "correct"),
        ("p < 1", "incorrect"),
        ("p > .05", "incorrect"),
        ("", "blank"),
        ("small", "unreadable"),
    ],
)
def test_p_values(mark, text, verdict):
    assert mark({"p_value": text})["p_value"].verdict == verdict


def test_either_reading_of_a_comma_is_right(mark):
    assert verdicts(mark({"slope": "1,197", "sxy": "3,138"})) == ["correct", "correct"]


def test_a_conclusion_follows_the_student_s_own_p_value(mark):
    marks = mark({"p_value": "0.207", "decision": "Do not reject H0"})
    assert verdicts(marks) == ["incorrect", "follow_through"]
    marks = mark({"p_value": "p < .001", "decision": "Do not reject H0"})
    assert verdicts(marks) == ["correct", "incorrect"]


@pytest.mark.parametrize(
    ("tolerance", "text", "verdict"),
    [
        ({"absolute": 0.5}, "37.8", "correct"),
        ({"absolute": 0.5}, "37.81", "incorrect"),
        ({"relative": "10%"}, "33.57", "correct"),
        ({"relative": "10%"}, "41.1", "incorrect"),
        ({"absolute": 0.1}, "37", "correct"),
        ({"absolute": 0.1, "replay": False}, "37", "incorrect"),
    ],
)
def test_tolerances_are_inclusive_and_scale_with_the_key(mark, tolerance, text, verdict):
    assert mark({"y_mean": text}, marking={"tolerance": tolerance})["y_mean"].verdict == verdict
    ask = [{"part": "y_mean", "tolerance": tolerance}]
    assert mark({"y_mean": text}, ask)["y_mean"].verdict == verdict


def test_a_mistake_can_earn_partial_credit(mark):
    marks = mark({"s": "5.148"}, marking={"mistakes": {"n_minus_1": {"credit": 0.5}}})
    assert (marks["s"].verdict, marks["s"].points) == ("incorrect", 0.5)


def test_no_sheets_give_no_marks(mark):
    assignment = mark.load(["least-squares", "inference"])
    assert grader.mark(assignment, grader.draw(assignment, ["s"]), {}) == {}


ODD = ["", "0", "-0", "1e308", "-1e308", "1e-320", "nan", "1/0", "p<0", "p>1", "9" * 39, "1e15"]


@pytest.mark.filterwarnings("error")
@settings(max_examples=20, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(st.dictionaries(st.sampled_from([*SUMS, *PRINTED, "p_value"]), st.sampled_from(ODD)))
def test_a_bad_cell_never_blocks_the_rest(mark, odd):
    marks = mark(SUMS | PRINTED | {"df_total": "9", "p_value": "p<.001"} | odd)
    assert marks["df_total"].verdict == "correct"
    assert all(marks[part].verdict == "correct" for part in SUMS.keys() - odd.keys())


def test_the_rules_page_lists_every_mistake():
    page = (BUNDLE / "docs" / "marking.md").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^\| `(\w+)` \| ([^|]+) \|$", page.partition("## The named")[2])
    assert rows == [(each.id, each.title) for each in standard_graph().mistakes.values()]
