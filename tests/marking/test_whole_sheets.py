"""Sheets of simulated students on which no one answer tells rounding from a mistake."""

import pytest

PARTS = ("slope", "intercept", "prediction", "s", "r", "r_squared", "t")
PARTS += ("slope_ci_low", "slope_ci_high", "pi_low", "pi_high")


def named(mark, x, y, predict_at, typed):
    """The parts that lose their mark, with the mistake named."""
    rows = "".join(f"{a},{b}\n" for a, b in zip(x.split(), y.split(), strict=True))
    (mark.path.parent / "d.csv").write_text("age,seriousness\n" + rows)
    marks = mark(dict(zip(PARTS, typed.split(), strict=True)), data="d.csv", predict_at=predict_at)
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


@pytest.mark.parametrize(
    "sheet",
    [
        (
            "40 79 28 62 37 78 25 50 37 39",
            "44 94 26 84 36 81 36 52 36 42",
            76,
            "1.19 -3.48 87.05 7.39 0.96 0.91 9.36 0.90 1.48 67.31 106.78",
        ),
        (
            "72 25 73 32 45 21 18 30 58 32",
            "74 25 83 40 49 15 8 33 62 35",
            71,
            "1.1840 -5.6706 78.3938 5.2287 0.9820 0.9599 14.7204 0.9873 1.3807 64.4049 92.3826",
        ),
    ],
)
def test_rounding_does_not_excuse_someone_who_kept_every_digit(mark, sheet):
    assert list(named(mark, *sheet).values()) == ["adjusted_r_squared"]
