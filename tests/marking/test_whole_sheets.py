"""Sheets of simulated students on which no one answer tells rounding from a mistake."""

import pytest
import yaml

import grader

PARTS = ("slope", "intercept", "prediction", "s", "r", "r_squared", "t")
PARTS += ("slope_ci_low", "slope_ci_high", "pi_low", "pi_high")
SMALL_SLOPE = (
    "61 91 98 87 73 51 41 65 92 77 65 77 76 54 71",
    "2.44 3.46 2.99 2.79 2.71 2.01 1.73 2.94 3.09 2.64 2.16 2.77 2.32 2.07 2.64",
    88,
)


def named(mark, x, y, predict_at, typed, **more):
    """The parts that lose their mark, with the mistake named. A dash is a part not asked."""
    rows = "".join(f"{a},{b}\n" for a, b in zip(x.split(), y.split(), strict=True))
    (mark.path.parent / "d.csv").write_text("age,seriousness\n" + rows)
    pairs = zip(PARTS, typed.split(), strict=True)
    answers = {part: text for part, text in pairs if text != "-"} | more
    marks = mark(answers, data="d.csv", predict_at=predict_at)
    return {part: one.mistake for part, one in marks.items() if not one.points}


@pytest.mark.parametrize(
    "sheet",
    [
        # SSE is 5360 − 5250, and the s from it looks like a division by n − 1.
        (
            "35 65 20 28 58 79 72 30 63 43",
            "36 68 22 21 60 92 79 35 69 47",
            67,
            "1.17 -4.80 73.6 3.71 0.990 0.979 19.8 1.03 1.31 64.3 82.9",
        ),
        # SSE is 2660 − 2200, with SSM from R².
        (
            "29 42 58 52 59 39 44 59 77 55",
            "26 35 68 65 60 49 45 70 82 49",
            73,
            "1.17 -5.24 80.2 7.58 0.909 0.826 6.23 0.736 1.60 59.6 101",
        ),
    ],
)
def test_three_figures_at_every_step_cost_nothing(mark, sheet):
    assert named(mark, *sheet) == {}


def test_rounding_does_not_excuse_someone_who_kept_every_digit(mark):
    x, y = "72 25 73 32 45 21 18 30 58 32", "74 25 83 40 49 15 8 33 62 35"
    typed = "1.1840 -5.6706 78.3938 5.2287 0.9820 0.9599 14.7204 0.9873 1.3807 64.4049 92.3826"
    assert named(mark, x, y, 71, typed) == {"r_squared": "adjusted_r_squared"}


def test_a_mistake_that_a_short_answer_hides_is_found_in_a_later_one(mark):
    # s is 0.24 whether SSE is divided by 13 or by 14, and t is within the band about 0.24.
    line = "0.025 0.8131 2.98 0.24 0.861 0.7406"
    assert named(mark, *SMALL_SLOPE, f"{line} 6.093 0.0159 0.033 2.415 3.54") == {}
    typed = f"{line} 6.3231 0.0162 0.033 2.436 3.52"
    assert named(mark, *SMALL_SLOPE, typed) == {"slope_ci_low": "n_minus_1"}


@pytest.mark.parametrize("t", ["6.31", "6.313", "6.3131"])
def test_the_taught_working_on_the_typed_answers_is_always_right(mark, t):
    # 0.025 / 0.00396, where the earlier answers were worked with every digit.
    typed = f"0.025 0.8131 2.98 0.24 0.861 0.7406 {t} 0.0164 0.0336 2.43 3.53"
    assert named(mark, *SMALL_SLOPE, typed) == {}


def test_a_raw_sum_may_be_rounded_to_the_students_decimals(mark):
    (mark.path.parent / "d.csv").write_text("age,seriousness\n1,3.01\n2,3.55\n3,4.08\n")
    y = (3.01, 3.55, 4.08)
    syy = round(sum(v * v for v in y), 1) - round(sum(y), 1) ** 2 / 3
    marks = mark({"x_mean": "2.0", "y_mean": "3.5", "syy": f"{syy:.2f}"}, data="d.csv")
    assert marks["syy"].verdict == "correct"


def test_squaring_a_rounded_r_that_was_not_asked_is_right(mark):
    x, y = "8.6 5.4 7.7 10 10.2 9.3 2 7.5", "15992 18548 13219 10131 9386 13054 29200 14804"
    # 0.96², which is also the adjusted R².
    typed = "-2204.65 32270.63 23452.03 1792.78 - 0.92 -8.92 -2809.35 -1599.95 - -"
    assert named(mark, x, y, 4, typed) == {}


def test_a_correlation_rounded_to_one_does_not_make_p_zero(mark):
    x = "8.9 6.1 6.2 6.9 19 16.3 14.2 6.4 14 3.9 4 13.2"
    y = "32.4 21.9 23 27.8 64.2 50.6 50.3 24.9 46.7 16 17.5 42.9"
    typed = "3.02 4.86 18.75 1.53 1.00 1.00 33.56 2.82 3.22 15.04 22.46"
    assert named(mark, x, y, 4.6, typed, p_value="p < .001") == {}
    assert named(mark, x, y, 4.6, typed, p_value="0").keys() == {"p_value"}


def test_a_mistake_that_fits_a_copy_by_chance_does_not_earn_it_follow_through(mark):
    x, y = "32 80 55 44 60 21 21 52 26 39", "37 94 55 52 64 14 22 54 20 33"
    typed = "1.282 -9.200 40.790 3.5700 0.99 0.9801 20.000 1.134 1.430 32.124 49.46"
    named(mark, x, y, 36, typed)
    assert mark.sheet.withheld
    assert mark.sheet.points <= 2


def test_weak_fits_on_a_long_table_do_not_make_an_honest_sheet_look_copied(tmp_path):
    parts = (*PARTS[:7], "p_value", *PARTS[7:])
    problem = {"id": "p", "scenario": "screen-sleep", "n": 500, "ask": list(parts)}
    (path := tmp_path / "c.yaml").write_text(
        yaml.safe_dump({"id": "a", "seed": 3, "problems": [problem]})
    )
    assignment = grader.load(path)
    typed = "-0.14 8.29 7.59 0.7242 -0.3613 0.131 -8.80 p<.0001 -0.1717 -0.1083 6.155 9.02"
    answers = {f"p.{part}": text for part, text in zip(parts, typed.split(), strict=True)}
    assert (
        grader.mark(assignment, grader.draw(assignment, ["s2"]), {"s2": answers})["s2"].points == 12
    )
