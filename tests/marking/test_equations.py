"""Equations as people type them, marked against scipy's line."""

import random
import re

import pytest
from scipy import stats

import grader
from grader.assignment.students import Student
from grader.documents.feedback import feedback_pages
from grader.marking.mark import mark_sheets
from grader.marking.typed_equation import read_equation
from grader.review.explain import reasons
from tests.authoring import write_config

PREDICTED = [
    "ŷ = 26.40 − 1.41x",
    "y-hat=-1.41x+26.40",
    "Y hat = 26.40 + (-1.41)X",
    "yhat = 26.40 + -1.41*x.",
    "predicted price = 26.40 - 1.41 × age of car",
    "price^ = 26.40 - 1.41(age)",
    r"$\hat{y} = 26.40 - 1.41 \cdot x$",
    r"\widehat{\text{price}} = 26.40 - 1.41\,\text{age}",
    "E(y) = 26.40 - x*1.41",
    "ŷ = a + bx = 26.40 - 1.41x",
    "ŷ = b0 + b1x = 26.40 - 1.41x",
    "ŷ = 26.40 + (-1.41)x = 26.40 - 1.41x",
    "26.40 - 1.41x = ŷ",
    "ŷ = 26.40 - 1.41x thousand dollars",
]
PLAIN = [
    "y=26.40-1.41x",
    "26.40 - 1.41 x",
    "price = 26.40 – 1.41 age",
    "y + 1.41x = 26.40",
    "ŷ = 26.40 - 1.41x + e",
]


@pytest.mark.parametrize("text", PREDICTED + PLAIN)
def test_each_way_of_writing_keeps_the_typed_digits(text):
    intercept, slope, note = read_equation(text, "age of car", "thousand dollars")
    assert (intercept, slope) == ("26.40", "-1.41")
    assert note.startswith("Read as ŷ = 26.40 − 1.41x.")
    assert ("begin it with ŷ" in note) == (text in PLAIN)


@pytest.mark.parametrize(
    ("text", "intercept", "slope"),
    [
        ("y = 26,4 - 1,41x", "26,4", "-1,41"),
        ("y = 12,345.6 + 2e-3x", "12,345.6", "2e-3"),
        ("y = 5 + 2 × 10^-3 x", "5", "2e-3"),
        ("y - 5 = 2(x - 3)", "-1", "2"),
        (r"y = \frac{1}{4}x", "0", "0.25"),
        ("y = 3 - x", "3", "-1"),
        ("x = 4 + 2y", "-2", "0.5"),
    ],
)
def test_other_forms_of_a_line(text, intercept, slope):
    assert read_equation(text)[:2] == (intercept, slope)


@pytest.mark.parametrize(
    "text",
    [
        "y = a + bx",
        "y = 26.4",
        "26.4, -1.41",
        "a = 26.4, b = -1.41",
        "y = 2 + 3x^2",
        "y = 2 + 3x²",
        "y = 2 + 3x x",
        "y = 2 3x",
        "y = 2 + 3x or y = 3 + 2x",
        "y = 2 + 3/x",
        "y = 2 + 3z",
        "y = 1/0 + x",
        "y = 2 + 3x; y = 4 + x",
        "y = 2 + 3x = 4 + x",
        "x = 3",
        "=",
        "y = 2 ** x",
        "(" * 250,
        "9" * 400,
    ],
)
def test_what_is_no_single_line_is_unreadable(text):
    assert read_equation(text)[:2] == ("", "")


def test_no_text_raises():
    rng, bits = random.Random(4), [*"xyŷ0123456789.,=+-*/()^ e\\{}²٣\0", "age", "hat", "1e99"]
    readings = [
        read_equation("".join(rng.choices(bits, k=rng.randrange(1, 12))), "age")
        for _ in range(5000)
    ]
    assert all(each.note for each in readings)
    assert any(each.slope for each in readings)


class Sheet:
    def __init__(self, folder, ask, more=""):
        self.assignment = grader.load(
            write_config(folder, f"scenario: used-cars, ask: [{ask}]{more}")
        )
        self.issued = grader.draw(self.assignment, ["s1"])
        (data,) = self.issued.values()
        self.x, self.y, self.at = data.x[0], data.y[0], data.predict_at[0, 0]
        self.b, self.a = stats.linregress(self.x, self.y)[:2]

    def mark(self, *answers):
        self.marks = mark_sheets(self.assignment, self.issued, [answers])
        return [(mark.verdict, mark.points, mark.mistake) for mark in self.marks[0].marks]

    @property
    def page(self):
        (page,) = feedback_pages(self.assignment, self.marks, [Student("s1")], body_only=True)
        return " ".join(re.sub("<[^>]*>", " ", page).split())


@pytest.mark.parametrize("more", ["", ", gives: [output]", ", gives: [summary]"])
def test_each_half_earns_half(tmp_path, more):
    sheet = Sheet(tmp_path, "{part: equation, points: 2}", more)
    assert sheet.mark(f"y = {sheet.b:.3g}x + {sheet.a:.3g}") == [("correct", 2, "")]
    assert sheet.mark(f"y = {sheet.b:.3g}x + 77.7")[0][:2] == ("partial", 1)
    assert "The slope: Correct The intercept: Incorrect" in sheet.page
    assert sheet.mark("y = 55 + 77.7x")[0][:2] == ("incorrect", 0)
    assert [sheet.mark(text)[0][:2] for text in ("", "no idea")] == [
        ("blank", 0),
        ("unreadable", 0),
    ]


def test_a_mistake_in_it_is_named_costs_once_and_is_followed_through(tmp_path):
    sheet = Sheet(tmp_path, "equation, prediction")
    b = stats.linregress(sheet.y, sheet.x).slope
    a = sheet.y.mean() - b * sheet.x.mean()
    equation, prediction = sheet.mark(f"ŷ = {a:.4f} + {b:.4f}x", f"{a + b * sheet.at:.3f}")
    assert (equation, prediction[:2]) == (
        ("partial", 0.5, "deviations_inverted"),
        ("follow_through", 1),
    )
    assert "The intercept: Followed through" in sheet.page
    assert "Slope: Answer" in " ".join(reasons(sheet.marks.problems[0], 0, 0))


def test_it_follows_from_a_slope_that_was_asked_for_first(tmp_path):
    sheet = Sheet(tmp_path, "x_mean, y_mean, slope, intercept, equation")
    a = sheet.y.mean() + 2.345 * sheet.x.mean()
    means = [f"{each.mean():.4f}" for each in (sheet.x, sheet.y)]
    marks = sheet.mark(*means, "-2.345", f"{a:.3f}", f"ŷ = {a:.3f} - 2.345x")
    assert [points for _, points, _ in marks] == [1, 1, 0, 1, 1]
