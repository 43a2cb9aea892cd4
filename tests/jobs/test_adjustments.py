import shutil
from datetime import datetime

import openpyxl
import pytest
from grader.assignment.adjustments import Adjustment

import grader
from grader.files.adjustments import adjustments_text, read_adjustments


def test_points_set_by_hand_count_and_stay_apart_from_the_automatic(course):
    course.adjust({"student_id": "S1", "part": "Q10", "points": "0,5", "comment": "Half <right>"})
    course.grade([course.sheet("s1", blank=1)])
    shutil.rmtree(course.out / "instructor" / "marked")
    course.grade([course.sheet("s1", blank=1)])
    mark, row = course.mark("s1", "t"), course.row("s1")
    assert [mark[c] for c in ("points", "automatic_points", "manual_points")] == ["0.5", "0", "0.5"]
    assert [row[c] for c in ("points", "automatic_points", "manual_change")] == ["9.5", "9", "0.5"]
    assert "Half &lt;right&gt;" in course.page("s1")
    assert "<strong>9.5</strong>" in course.page("s1")


def test_a_corrected_answer_is_marked_and_leaves_the_queue(course):
    right = course.sheet("s1")["t"]
    assert "Unreadable answers: s1" in course.grade([course.sheet("s1", t="this or that")])
    course.adjust({"student_id": "s1", "part": "t", "answer": right})
    assert "Unreadable" not in course.run("grade")
    mark = course.mark("s1", "t")
    assert (mark["answer"], mark["corrected_from"]) == (right, "this or that")
    assert course.totals == {"s1": 10}
    assert "this or that" in course.page("s1")


def test_the_excused_have_no_mark_and_are_not_missing(course):
    course.adjust(*({"student_id": s, "excused": "Yes"} for s in ("s1", "s6")))
    assert "Not handed in" not in course.grade(course.everyone()[:5])
    assert set(course.totals) == {"s2", "s3", "s4", "s5"}
    assert course.row("s1")["status"] == course.row("s6")["status"] == "excused"
    assert "s1" not in (course.out / "gradebooks" / "webct.csv").read_text(encoding="utf-8")


def test_a_total_can_be_set_for_work_on_paper_but_a_part_cannot(course):
    course.adjust(
        {"student_id": "s2", "part": "total", "points": "7"},
        {"student_id": "s3", "part": "t", "points": "1"},
        {"student_id": "s4x", "part": "t", "points": "1"},
    )
    output = course.grade([course.sheet("s1")])
    assert course.totals == {"s1": 10, "s2": 7}
    assert "for s3 were not applied" in output
    assert (
        "row 4: not applied, because 's4x' is not on the roster. The nearest match is s4" in output
    )


def test_the_later_of_two_adjustments_wins_and_says_so(course):
    course.adjust(*({"student_id": "s1", "part": "t", "points": p} for p in ("0.2", "0.7")))
    assert "row 3: this overrules" in course.grade([course.sheet("s1")])
    assert course.totals == {"s1": 9.7}


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"points": "1"}, "which part"),
        ({"part": "slop", "points": "1"}, "no part 'slop'"),
        ({"part": "t", "points": "2"}, "from 0 to 1"),
        ({"part": "t", "points": "-1"}, "from 0 to 1"),
        ({"part": "t", "points": "nan"}, "from 0 to 1"),
        ({"part": "total", "answer": "1"}, "which part"),
        ({"excused": "maybe"}, "yes or no"),
        ({"part": "t", "excused": "yes"}, "whole assignment"),
        ({"due": "3/4/2027"}, "day first or month first"),
        ({"due": "Friday"}, "Write it like"),
        ({"due": "2027-03-05 17:00 IST"}, "no zone"),
        ({"due": "March 5"}, "Write it like"),
        ({"data": "old"}, "earlier or current"),
        ({"score": "1"}, "may have part"),
    ],
)
def test_a_doubtful_adjustment_is_refused(course, cells, message):
    course.adjust({"student_id": "s1", **cells})
    output = course.grade([course.sheet("s1")], refused=True)
    assert message in output
    assert "hw.adjustments.csv" in output


def test_the_table_reads_back_as_written(course):
    rows = [
        Adjustment("s1", "p.t", 0.25, "-1.5", comment='=Well, "nearly"\nright'),
        Adjustment("s2", excused=False, due=datetime(2027, 3, 5, 9, 30), data="earlier"),
    ]
    (course.folder / "hw.adjustments.csv").write_text(adjustments_text(rows), encoding="utf-8")
    read = read_adjustments(grader.load(course.folder / "config.yaml"))
    assert [row._replace(source="") for row in read] == rows


@pytest.mark.parametrize(
    "dues",
    [("4/3/2027 17:00", "15/3/2027"), ("3/4/27 5:00 PM", "3/15/27"), ("46450.70833333", "46461")],
)
def test_dates_as_a_spreadsheet_respells_them(course, dues):
    course.adjust(*({"student_id": "s1", "due": due} for due in dues))
    read = read_adjustments(grader.load(course.folder / "config.yaml"))
    assert [row.due for row in read] == [datetime(2027, 3, 4, 17), datetime(2027, 3, 15, 23, 59)]


def test_the_empty_table_can_be_saved_as_a_workbook(course):
    course.grade([course.sheet("s1")])
    book = openpyxl.Workbook()
    book.active.append(["Student ID", "Part", "Points", "Due"])
    book.active.append(["s1", 10, 0.5, datetime(2027, 3, 5)])
    book.save(course.folder / "hw.adjustments.xlsx")
    (row,) = read_adjustments(grader.load(course.folder / "config.yaml"))
    assert (row.part, row.points, row.due) == ("p.t", 0.5, datetime(2027, 3, 5, 23, 59))
    course.adjust({"student_id": "s2", "excused": "yes"})
    assert "Keep one" in course.run("grade", refused=True)
