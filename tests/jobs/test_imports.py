"""No import, and nothing done to the output folder, loses work."""

import re
import shutil
import subprocess
import sys

import openpyxl
import pytest


def test_another_sections_file_under_the_same_name_adds_to_the_first(course):
    everyone = course.everyone()
    for rows in (everyone[:2], everyone[1:3], everyone[2:3]):
        course.grade(rows)
    assert course.totals == {"s1": 10, "s2": 10, "s3": 10}


def test_each_import_says_what_it_did_and_is_listed(course):
    assert "Nothing has been imported" in course.run("imports")
    course.grade([course.sheet("s1", t="0"), course.sheet("s2", blank=1), course.sheet("s3")])
    stranger = course.sheet("s5") | {"User ID": "nobody"}
    output = course.grade([*course.everyone()[:4], stranger], name="b.csv")
    summary = (
        "replaced earlier answers of s1; filled in blanks for s2; changed nothing for 1 student; "
        "added work from 1 student; has 1 row from nobody on the roster."
    )
    assert f"Import 2, b.csv: {summary}" in output
    course.run("withdraw", 1)
    first, _, second, said = course.run("imports").splitlines()
    assert re.fullmatch(r" +1 .* answers.csv \(by .+\) WITHDRAWN", first)
    assert re.fullmatch(r" +2 .* b.csv \(by .+\)", second)
    assert said.strip() == summary


def test_imports_are_withdrawn_and_put_back_in_any_order(course):
    course.grade([course.sheet("s1", t="?", r="?"), course.sheet("s2")])
    course.grade([{"User ID": "s1", "t": course.sheet("s1")["t"]}])
    for command, totals in [
        ([1], {"s1": 1}),
        ([2], {}),
        ([2, "--undo"], {"s1": 1}),
        ([1, "--undo"], {"s1": 9, "s2": 10}),
        ([2], {"s1": 8, "s2": 10}),
    ]:
        course.run("withdraw", *command)
        assert course.totals == totals


def test_a_withdrawn_file_can_be_imported_again(course):
    course.grade([course.sheet("s1")])
    course.run("withdraw", 1)
    assert "Import 2" in course.grade([course.sheet("s1")])
    assert course.totals == {"s1": 10}


def test_a_withdrawal_that_is_previewed_or_refused_changes_nothing(course):
    course.grade([course.sheet("s1")])
    before = course.files()
    assert "s1: 10 -> none" in course.run("withdraw", 1, "--dry-run")
    for arguments, message in [
        ([2], "There is no import 2"),
        ([10**30], "There is no import"),
        ([1, "--undo"], "is not withdrawn"),
        ([10**30, "--adjustment"], "no adjustment in force"),
        (["one"], "not a valid integer"),
    ]:
        assert message in course.run("withdraw", *arguments, refused=True)
    assert course.files() == before


def test_one_bad_file_of_several_imports_none(course):
    good = course.table("a.csv", [course.sheet("s1")])
    bad = course.table("b.csv", [{"User ID": "s2", "slop": "1"}])
    before = course.files()
    assert "b.csv has no column" in course.run("grade", good, bad, refused=True)
    assert course.files() == before


def test_files_named_together_count_as_if_they_came_in_turn(course):
    first = course.table("a.csv", [course.sheet("s1", t="0"), course.sheet("s2")])
    course.configure(attempts={"counts": "first"})
    course.run("grade", first, course.table("b.csv", [course.sheet("s1")]), first)
    assert course.totals == {"s1": 10, "s2": 10}
    assert len(course.run("imports").splitlines()) == 4


def test_work_from_a_stranger_waits_for_them_to_join(course):
    course.grade([course.sheet("s1"), {"User ID": "late", "t": "1"}])
    course.enrol([*course.ids, "late"])
    course.generate()
    assert "not on the roster" not in course.run("grade")
    assert course.mark("late", "t")["answer"] == "1"


def test_a_workbook_with_two_sections_is_refused(course):
    book = openpyxl.Workbook()
    sections = {
        book.active: course.sheet("s1"),
        book.create_sheet("B"): course.sheet("s2", name=""),
    }
    for sheet, row in sections.items():
        sheet.append(list(row))
        sheet.append(list(row.values()))
    book.save(path := course.folder / "answers.xlsx")
    assert "could each be the one meant" in course.run("grade", path, refused=True)


def test_deleting_the_output_loses_nothing(course):
    def outputs():
        return {p: p.read_bytes() for p in course.out.rglob("*") if p.is_file()}

    course.adjust({"student_id": "s2", "part": "t", "points": "0.5"})
    course.grade(course.everyone(blank=1))
    commands = (["generate"], ["grade"], ["deliver", "feedback", "--base-url", "https://a.example"])
    for command in commands:
        course.run(*command)
    before = outputs()
    shutil.rmtree(course.folder / "out")
    (course.folder / "answers.csv").unlink()
    for command in commands:
        course.run(*command)
    assert outputs() == before


def test_the_instructors_own_files_in_the_output_stay_and_are_never_sent(course):
    course.run("generate")
    course.grade([course.sheet("s1")])
    names = (
        "feedback/s1-notes.txt",
        "gradebooks/mine.csv",
        "students/s1/mine.txt",
        "students/s6/a",
    )
    for name in names:
        (course.out / name).write_bytes(b"mine")
    course.enrol(course.ids[:-1])
    course.run("grade", "--no-feedback")
    for kind in ("handouts", "feedback"):
        course.run("deliver", kind, "--base-url", "https://example.edu")
    course.run("students", "erase", "s1")
    mine = {path for path, content in course.files().items() if content == b"mine"}
    assert mine == {course.out / name for name in names}


@pytest.mark.parametrize(("kind", "text"), [("feedback", "Seen."), ("handouts", "How many?")])
def test_delivered_pages_are_never_stale(course, kind, text):
    course.run("generate")
    course.grade([course.sheet("s1")])
    course.adjust({"student_id": "s1", "comment": "Seen."})
    course.ask(ask=[*course.problem["ask"], {"part": "df_error", "text": "How many?"}])
    course.run("deliver", kind, "--base-url", "https://example.edu")
    pages = list(course.out.glob(f"deliver/{kind}/*/*.html"))
    assert {text in page.read_text(encoding="utf-8") for page in pages} == {True}


def test_commands_that_run_at_once_lose_nothing(course):
    files = [course.table(f"{id}.csv", [course.sheet(id)]) for id in ("s1", "s2")]
    runs = [
        subprocess.Popen([sys.executable, "-m", "grader", "grade", file], cwd=course.folder)
        for file in files
    ]
    assert [run.wait() for run in runs] == [0, 0]
    assert course.totals == {"s1": 10, "s2": 10}
    assert [path.name for path in course.folder.glob("course-record/record*")] == ["record.sqlite3"]


def test_a_file_that_a_spreadsheet_saved_again_undoes_no_correction_or_hand_mark(course):
    first, second = (course.sheet(student, t="99.50") for student in ("s1", "s2"))
    course.adjust({"student_id": "s2", "part": "t", "points": "0.5"})
    course.grade([first, second | {"r": "?"}])
    course.grade([course.sheet("s1")], name="fix.csv")
    course.grade([row | {"t": "99.5"} for row in (first, second)])
    assert course.totals == {"s1": 10, "s2": 9.5}
