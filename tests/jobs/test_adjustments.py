import shutil
from datetime import datetime

import openpyxl
import pytest

from grader.files.adjustments import adjustments_text, read_adjustments


def test_points_set_by_hand_count_and_stay_apart_from_the_automatic(course):
    course.adjust({"student_id": "S1", "part": "Q10", "points": "0,5", "comment": "Half <right>"})
    course.grade([course.sheet("s1", blank=1)])
    shutil.rmtree(course.out)
    course.run("grade")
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


def test_work_on_paper_is_given_a_total_or_points_for_parts(course):
    course.adjust(
        {"student_id": "s2", "part": "total", "points": "7"},
        {"student_id": "s3", "part": "t", "points": "1"},
        {"student_id": "s5", "part": "t", "comment": "Where is it?"},
        {"student_id": "s4x", "part": "t", "points": "1"},
    )
    output = course.grade([course.sheet("s1")])
    assert course.totals == {"s1": 10, "s2": 7, "s3": 1}
    assert (
        "row 5: not applied, because 's4x' is not on the roster. The nearest match is s4" in output
    )


def test_the_lowest_of_the_rows_that_set_one_thing_wins_whenever_it_was_written(course):
    course.grade([course.sheet("s1")])
    for points in ([0.2, 0.7], [0.2, 0.7, 0.2], [0.4, 0.7, 0.2], [0.4, 0.7]):
        course.adjust(*({"student_id": "s1", "part": "t", "points": p} for p in points))
        assert f"row {len(points) + 1}: this overrules" in course.run("grade")
        assert course.totals == {"s1": 9 + points[-1]}


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"points": "1"}, "which part"),
        ({"part": "slop", "points": "1"}, "no part 'slop'"),
        ({"part": "t", "points": "2"}, "from 0 to 1"),
        ({"part": "t", "points": "-1"}, "from 0 to"),
        ({"part": "t", "points": "nan"}, "from 0 to"),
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
    before = course.record()
    output = course.grade([course.sheet("s1")], refused=True)
    assert course.record() == before
    assert message in output
    assert "hw.adjustments.csv" in output


def test_the_table_reads_back_as_written(tmp_path):
    comment = '=Well, "nearly"\nright'
    rows = [
        {"student_id": "s1", "part": "p.t", "points": "0.25", "answer": "-1.5", "comment": comment},
        {"student_id": "s2", "excused": "no", "due": "2027-03-05 09:30", "data": "earlier"},
    ]
    (path := tmp_path / "table.csv").write_text(adjustments_text(rows), encoding="utf-8")
    assert [(who, one.kind, one.value) for who, one in read_adjustments(path)] == [
        *(("s1", "points", 0.25), ("s1", "answer", "-1.5"), ("s1", "comment", comment)),
        *(("s2", "excused", False), ("s2", "due", "2027-03-05T09:30:00")),
        ("s2", "data", "earlier"),
    ]


@pytest.mark.parametrize(
    "dues",
    [
        ("4/3/2027 17:00", "15/3/2027"),
        ("3/4/27 5:00 PM", "3/15/27"),
        ("46450.70833333", "46461"),
        ("4.3.2027 17:00", "2027-03-15"),
    ],
)
def test_dates_as_a_spreadsheet_respells_them(course, dues):
    course.adjust(*({"student_id": "s1", "due": due} for due in dues))
    read = read_adjustments(course.folder / "hw.adjustments.csv")
    assert [row.adjustment.value for row in read] == ["2027-03-04T17:00:00", "2027-03-15T23:59:00"]


def test_the_empty_table_can_be_saved_as_a_workbook(course):
    course.grade([course.sheet("s1")])
    book = openpyxl.Workbook()
    book.active.append(["Student ID", "Part", "Points", "Due"])
    book.active.append(["s1", 10, 0.5, datetime(2027, 3, 5)])
    book.save(course.folder / "hw.adjustments.xlsx")
    course.run("grade")
    assert course.mark("s1", "t")["points"] == "0.5"
    assert "due 2027-03-05 23:59" in course.run("history", "s1")
    course.adjust({"student_id": "s2", "excused": "yes"})
    assert "Keep one" in course.run("grade", refused=True)


@pytest.mark.parametrize("name", ["hw.adjustments.CSV", "hw.adjustments.xls", "HW.Adjustments.txt"])
def test_the_table_is_read_under_any_ending(course, name):
    course.grade([course.sheet("s1", blank=5)])
    course.table(name, [{"student_id": "s1", "part": "total", "points": "8"}])
    assert "s1: 5 -> 8" in course.run("grade")


def test_a_sheet_of_the_table_that_is_not_read_is_named(course):
    book = openpyxl.Workbook()
    book.active.append(["student_id", "part", "points"])
    for row in (["student_id", "excused"], ["s2", "yes"]):
        (book["Ill"] if "Ill" in book else book.create_sheet("Ill")).append(row)
    book.save(course.folder / "hw.adjustments.xlsx")
    assert "'Ill' was left out" in course.grade([course.sheet("s1")])


def test_a_row_that_is_taken_out_is_withdrawn_and_stays_in_the_history(course):
    course.adjust({"student_id": "s1", "part": "t", "points": "0.5"})
    course.grade([course.sheet("s1")])
    assert "Change it in that table" in course.run("withdraw", 1, "--adjustment", refused=True)
    (course.folder / "hw.adjustments.csv").unlink()
    output = course.run("grade")
    assert "hw.adjustments.csv is gone" in output
    assert "s1: 9.5 -> 10" in output
    assert "Adjustment 1 (p.t set to 0.5 of 1) was withdrawn" in course.run("history", "s1")


def test_points_belong_to_the_answer_for_which_they_were_given(course):
    course.adjust({"student_id": "s1", "part": "t", "points": "0.5"})
    course.grade([course.sheet("s1", t="99", r="")])
    course.grade([{"User ID": "s1", "r": course.sheet("s1")["r"]}])
    assert course.totals == {"s1": 9.5}
    assert "does not apply" in course.grade([course.sheet("s1")])
    assert course.totals == {"s1": 10}
    course.run("withdraw", 3)
    assert course.totals == {"s1": 9.5}


@pytest.mark.parametrize(
    ("row", "last", "total"),
    [
        ({"part": "t", "points": "0.5"}, {"points": 4}, 11),
        ({"part": "t", "points": "1"}, {"points": 0.5}, 9.5),
        ({"part": "total", "points": "10"}, {"drop": True}, 9),
    ],
)
def test_hand_marks_keep_their_share_when_the_points_change(course, row, last, total):
    course.adjust({"student_id": "s1", **row})
    course.grade([course.sheet("s1", blank=1)])
    course.ask(ask=[*course.problem["ask"][:-1], {"part": "t", **last}])
    assert f"s1 was given {row['points']} of" in course.run("grade")
    assert course.totals == {"s1": total}
