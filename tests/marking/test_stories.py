"""Causes of error on chapter 10's data, and how surely they are named."""

import pytest

from benchmarks.student_working import Task
from benchmarks.trial_classes import TEXTBOOK
from grader.marking.judgements import as_judged, bare_judgement, judgements
from grader.marking.mark import with_follow_through
from grader.marking.marks import CORRECT, FOLLOW_THROUGH, INCORRECT
from grader.review.explain import reasons

NINE = "slope intercept prediction s r_squared t slope_ci_low slope_ci_high f"
AGE_52 = "1.076 -4.341 49.46 10.54 0.7776 5.290 0.6070 1.545 27.98"
COPIED_LINE = (
    "slope intercept prediction residual r r_squared",
    "1.043 2.31 54.46 -13.03 .912 .8317",
)


def sheet(parts, typed):
    return dict(zip(parts.split(), typed.split(), strict=True))


def said(judged, at):
    return " ".join(reasons(judged, at, 0))


@pytest.mark.parametrize(
    ("typed", "mistake", "row", "words"),
    [
        (
            AGE_52,
            "value_mistyped",
            2,
            "You seem to have entered 52 for the age in row 2, which is 25.",
        ),
        (
            "1.156 -7.016 50.78 10.88 .7868 5.440 .6660 1.646 29.59",
            "value_mistyped",
            9,
            "entered 14",
        ),
        (
            "1.216 -5.241 55.56 3.782 .9746 16.41 1.041 1.391 269.2",
            "row_missed",
            7,
            "left out row 7",
        ),
    ],
)
def test_one_misentry_costs_one_part_and_names_its_row(mark, typed, mistake, row, words):
    marks = mark(sheet(NINE, typed))
    assert mark.sheet.points == 8
    assert {(one.mistake, one.row, one.hedged) for one in marks.values() if one.mistake} == {
        (mistake, row, False)
    }
    assert words in said(mark.judged, 0)


@pytest.mark.parametrize("row", [3, 5, 9])
@pytest.mark.parametrize("mistake", ["row_missed", "row_twice"])
def test_any_row_may_be_missed_or_entered_twice(mark, mistake, row):
    rows = list(zip(TEXTBOOK.x, TEXTBOOK.y, strict=True))
    rows[row - 1 : row] = rows[row - 1 : row] * (2 if mistake == "row_twice" else 0)
    entered = Task(*zip(*rows, strict=True), 50, 1).exact
    first = mark({part: f"{entered.result(part):.4g}" for part in NINE.split()})
    assert mark.sheet.points == 8
    assert {(one.mistake, one.row) for one in first.values() if one.mistake} == {(mistake, row)}


@pytest.mark.parametrize(
    "typed",
    [
        "1.19 -5.54 53.9 5.46 0.940 11.2 0.945 1.43 125",
        "1.196 -5.756 54.04 5.460 0.9402 11.21 0.9501 1.441 125.9",
        "1.2 -5.9 54.1 5.5 0.94 10.9 0.95 1.5 125.9",
    ],
)
def test_cutting_digits_off_or_carrying_one_decimal_costs_nothing(mark, typed):
    mark(sheet(NINE, typed))
    assert mark.sheet.points == 9


def test_a_copied_line_earns_no_follow_through(mark):
    mark(sheet(*COPIED_LINE))
    assert (mark.sheet.points, mark.sheet.withheld) == (0, True)


def test_two_slips_keep_their_follow_through_and_get_no_name(mark):
    marks = mark(sheet("slope se_slope t p_value t_critical", "1.35 0.142 9.507 0.0000124 2.306"))
    assert mark.sheet.points == 3
    assert not any(one.mistake for one in marks.values())


def test_withholding_spares_an_answer_that_agrees_with_the_key(mark):
    marks = mark(sheet(*COPIED_LINE) | {"t_critical": "2.306", "s": "5.461"})
    assert marks["t_critical"].points == marks["s"].points == 1


@pytest.mark.parametrize(("s", "verdict"), [("4.805", "incorrect"), ("5.379", "correct")])
def test_a_near_answer_passes_before_a_far_one(mark, s, verdict):
    assert mark({"slope": "1.197", "intercept": "-5.785", "s": s})["s"].verdict == verdict


@pytest.mark.parametrize(
    ("t", "p", "verdict"),
    [("11.22", "0.000", "correct"), ("11.22", ".000", "correct"), ("2.1", ".000", "incorrect")],
)
def test_three_zeros_are_a_p_value_to_three_decimals(mark, t, p, verdict):
    settings = {} if verdict == "correct" else {"scenario": "screen-sleep", "n": 4}
    found = mark({"t": t, "p_value": p}, **settings)["p_value"]
    assert found.verdict == verdict
    assert "p < .001" in found.note


def test_a_name_that_rests_on_two_figures_is_hedged(mark):
    assert mark({"t_critical": "1.960", "slope": "1.1968"})["t_critical"].hedged is False
    found = mark({"residual": "-6.3"})["residual"]
    assert (found.mistake, found.hedged) == ("distance_from_mean", True)
    assert "Possible mistake" in said(mark.judged, 0)


class TestOtherScenarios:
    @pytest.fixture(autouse=True)
    def _data_of_the_reports(self, mark):
        mark.id = "t"

    @pytest.mark.parametrize("typed", ["900", "400", "150", "50.8"])
    @pytest.mark.parametrize(
        "formula", [None, "sum(y^2) - intercept * sum(y) - slope * sum(x * y)"]
    )
    def test_a_formula_that_magnifies_rounding_excuses_no_far_answer(self, mark, formula, typed):
        part = {"part": "short", "text": "Find SSE.", "formula": formula} if formula else "sse"
        (found,) = mark(
            {"short": typed, "sse": typed}, [part], student="s1", scenario="child-height"
        ).values()
        assert (found.expected, found.verdict) == ("101.68", "incorrect")

    def test_one_mistake_at_both_ends_of_two_bands_costs_once(self, mark):
        parts = "prediction s sy band_low band_high model_mean model_band_low model_band_high"
        typed = "73.02 5.393 9.992 62.23 83.80 68.64 50.70 86.58"
        marks = mark(sheet(parts, typed), student="s1", scenario="study-marks")
        assert (mark.sheet.points, marks["band_low"].points) == (7, 0)
        assert marks["band_low"].mistake == "two_deviations"
        mark(
            sheet(parts[:34], "73.02 5.393 9.992 63.03 83.01"), student="s1", scenario="study-marks"
        )
        assert mark.sheet.points == 4

    def test_a_lost_sign_does_not_excuse_a_two_sided_decision(self, mark):
        parts = "slope slope_meaning t p_value decision conclusion"
        marks = mark(sheet(parts, "1.651 C -6.81 p<.05 B C"), student="s2", scenario="used-cars")
        assert marks["decision"].verdict == "incorrect"

    def test_a_wide_bound_names_no_mistake(self, mark):
        typed = sheet("t p_value decision conclusion", "-0.948 p<.05 A C")
        found = mark(typed, student="s1", scenario="screen-sleep")["p_value"]
        assert (found.verdict, found.mistake) == ("incorrect", "")


def stored_again(judged, stored):
    return as_judged(judged.problem, judged.variants, judged.answers.texts, stored)


def test_an_accepted_answer_is_explained_by_the_working_that_was_stored(mark):
    mark({"t": "10.88"})
    again = stored_again(mark.judged, judgements(mark.judged))
    assert again.story(0) == mark.judged.story(0)
    assert "0.11." in said(again, 0)
    assert said(again, 0).endswith("with b = 1.1967963, SE(b) = 0.11.")


def test_a_stored_judgement_keeps_its_causes(mark):
    mark(sheet(NINE, AGE_52))
    again = stored_again(mark.judged, judgements(mark.judged))
    assert again.findings == mark.judged.findings
    assert "x̄ = 38.7" in said(again, 1)


def test_a_judgement_without_a_story_is_still_explained(mark):
    mark({"t": "10.88", "s": "5.148"})
    bare = bare_judgement(["correct", "incorrect"], ["", "n_minus_1"])
    again = stored_again(mark.judged, [bare])
    assert "kept no working" in said(again, 0)
    assert "Known mistake n_minus_1" in said(again, 1)


def test_follow_through_can_be_restored_and_withheld(mark):
    mark(sheet(*COPIED_LINE) | {"df_error": "8"})
    restored = with_follow_through(mark.judged, {0: True})
    assert restored.verdicts[[0, 2, 6], 0].tolist() == [INCORRECT, FOLLOW_THROUGH, CORRECT]
    assert not restored.withheld.any()
    withheld = with_follow_through(restored, {0: False})
    assert (withheld.verdicts == mark.judged.verdicts).all()
    assert (withheld.withheld == mark.judged.withheld).all()
