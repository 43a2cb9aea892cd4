"""Texts so long that work which grew with the square of their length would not end."""

import pytest

from grader.assignment.submission import Box
from grader.files.tables import csv_text
from grader.files.times import read_times
from grader.lms.submissions import read_submissions
from grader.statistics.quantity import SLOT

LONG = 2_000_000


@pytest.mark.parametrize("filler", [" ", " \t"])
def test_a_line_of_spaces_leaves_the_answers_alone(tmp_path, filler):
    (path := tmp_path / "s1.txt").write_text(f"Q1 cars.slope: 1.2\n{filler * LONG}\n", "utf-8")
    inbox = read_submissions(
        [path], assignment_ids=["a"], boxes=[Box("cars", "slope", 1)], columns={}
    )
    assert [one.answers for one in inbox.submissions] == [("1.2",)]


def test_a_run_of_digits_is_neither_a_time_nor_a_safe_cell():
    text = f"-{'1' * LONG}x"
    assert read_times([text]) == [{}]
    assert csv_text(["a"], [[text]]).startswith("a\n'-1")


def test_an_unclosed_slot_is_no_slot():
    assert SLOT.findall(f"{{{{{' ' * LONG}n{' ' * LONG}{{{{ n - 1 }}}}") == ["n - 1"]
