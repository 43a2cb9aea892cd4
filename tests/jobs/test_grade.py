import pytest

import grader
from grader.generation.draw import draw_variants, pool_codes
from grader.generation.variants import key


def test_the_tables_start_with_the_public_columns(course):
    output = course.grade([course.sheet("s2", blank=1), course.sheet("s1")])
    marks, gradebook = course.rows("marks"), course.rows("gradebook")
    public = "student_id,problem,part,answer,expected,verdict,mistake,points,max_points"
    assert ",".join(marks[0]).startswith(public)
    assert ",".join(gradebook[0]).startswith("student_id,name,points,max_points,percent")
    assert [row["student_id"] for row in marks] == ["s1"] * 10 + ["s2"] * 10
    for row in marks:
        right = course.solved(row["student_id"])[row["part"]]
        assert float(row["expected"]) == pytest.approx(right, rel=1e-9)
    assert [row["percent"] for row in gradebook] == ["100", "90", "", "", "", ""]
    assert "Marked 2 of 6" in output
    assert "Not handed in: s3, s4, s5, s6." in output


def test_a_named_mistake_reaches_the_marks_the_report_and_the_learning_system(course):
    def with_n_minus_1(student):
        return course.sheet(student, blank=2, s=f"{(course.solved(student)['sse'] / 9) ** 0.5:.4f}")

    output = course.grade([with_n_minus_1("s1"), with_n_minus_1("s2"), course.sheet("s3")])
    assert course.mark("s1", "s")["mistake"] == "n_minus_1"
    assert "2 students divided SSE by n − 1" in output
    assert "2 students divided SSE by n − 1" in course.report
    moodle = (course.out / "gradebooks" / "moodle.csv").read_text(encoding="utf-8")
    assert "Points were lost on parts 7, 9, 10. Part 7: likely divided SSE by n − 1." in moodle


def test_an_unknown_id_is_listed_with_its_nearest_match_and_the_rest_are_marked(course):
    output = course.grade([course.sheet("s1"), course.sheet("s2") | {"User ID": "s2x"}])
    assert "'s2x' is not on the roster. The nearest match is s2" in output
    assert "s2x" in course.report
    assert course.totals == {"s1": 10}


def test_ids_are_text(make_course):
    course = make_course()
    course.enrol(["007", "7", "1e3"])
    course.run("generate", "--format", "none")
    course.grade([course.sheet("007"), course.sheet("7", blank=1), course.sheet("1e3", blank=2)])
    assert course.totals == {"007": 10, "7": 9, "1e3": 8}


def test_an_empty_row_of_a_class_list_is_not_a_zero(course):
    course.grade([course.sheet("s1"), course.sheet("s2", blank=10)])
    assert (course.row("s2")["points"], course.row("s2")["status"]) == ("", "missing")
    assert "s2" not in (course.out / "gradebooks" / "webct.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "typed",
    ["=1+1", "@SUM(A1)", "-2+3", "<script>x</script>", 'a,"b"\nc', "1e999", "\x1b[2J", "9" * 9000],
)
def test_a_bad_cell_costs_its_own_part_and_stays_text(course, typed):
    output = course.grade([course.sheet("s1", t=typed), *course.everyone()[1:]])
    assert course.totals == dict.fromkeys(course.ids, 10) | {"s1": 9}
    assert course.mark("s1", "t")["answer"] == "'" * (typed[0] in "=@-") + typed
    assert "<script" not in course.report + course.page("s1")
    assert "\x1b" not in output + course.run("explain", "s1")


def test_names_are_inert_and_negative_numbers_stay_numbers(course):
    names = [{"student_id": "s1", "name": "=cmd()"}, {"student_id": "s2", "name": "<img src=x>"}]
    course.table("roster.csv", names)
    course.run("students", "confirm", "--all")
    course.grade([course.sheet("s1", intercept="-1.5")])
    assert course.row("s1")["name"] == "'=cmd()"
    assert course.mark("s1", "intercept")["answer"] == "-1.5"
    assert "&lt;img src=x&gt;" in course.report
    assert "<img" not in course.report


def test_a_refusal_leaves_the_earlier_output_as_it_was(course):
    course.grade(course.everyone())
    stranger = course.table("other.csv", [{"User ID": "s1", "no such part": "1"}])
    before = course.files()
    course.run("grade", stranger, refused=True)
    course.run("grade", course.folder / "absent.csv", refused=True)
    assert course.files() == before


def test_nothing_to_mark_is_refused(course):
    assert "Name the files" in course.run("grade", refused=True)
    stranger = course.sheet("s1") | {"User ID": "nobody"}
    assert "No submission could be marked" in course.grade([stranger], refused=True)


@pytest.mark.parametrize(("counts", "total"), [("first", 7), ("best", 10), ("last", 9)])
def test_which_attempt_counts(make_course, counts, total):
    course = make_course(attempts={"counts": counts})
    course.grade([course.sheet("s1", blank=blank) for blank in (3, 0, 1)])
    assert course.totals == {"s1": total}


def test_work_on_a_pool_variant_is_marked_on_it_and_found_without_its_code(course):
    assignment = grader.load(course.folder / "config.yaml")
    (problem,) = assignment.problems
    course.run("export", "moodle", "--variants", 3)
    pool = draw_variants(problem, pool_codes(problem, 3))
    answers = {part.id: f"{key(problem, pool)[part.id][0]:.5f}" for part in problem.parts}
    codes = {"s1": pool.holders[0], "s2": "", "s3": "V2222222"}
    output = course.grade([{"User ID": s, "variant": c, **answers} for s, c in codes.items()])
    assert course.totals["s1"] == 10
    assert course.totals["s2"] <= 2
    assert course.row("s3")["status"] == "not marked"
    assert f"s2's answers match the sheet or data of variant {pool.holders[0]}" in output


@pytest.mark.parametrize(
    ("times", "total"),
    [
        (["10 March 2026  9:00 AM", "9 March 2026  9:00 PM"], 10),
        (["1/4/26 9:00", "31/3/26 9:00"], 10),
        (["3/5/26 9:00", "3/4/26 9:00"], 10),
        (["2026-03-05 14:00 UTC", ""], 9),
    ],
)
def test_attempts_are_in_order_of_time_where_each_has_one(course, times, total):
    rows = [course.sheet("s1", blank=at, Submitted=time) for at, time in enumerate(times)]
    assert "day or the month" not in course.grade(rows)
    assert course.totals == {"s1": total}


def test_dates_that_leave_the_order_open_are_queried_and_hold_up_nobody(course):
    rows = [course.sheet("s1", Submitted=time) for time in ("3/5/26 9:00", "4/2/26 9:00")]
    assert "the day or the month" in course.grade([*rows, course.sheet("s2")])
    assert course.totals == {"s1": 10, "s2": 10}


def test_an_empty_attempt_does_not_replace_one_with_answers(course):
    first, empty = (course.sheet("s1", blank=b, Submitted=f"2026-03-1{b % 9}") for b in (0, 10))
    course.grade([first, empty])
    assert course.totals == {"s1": 10}


def test_work_without_data_is_not_called_missing_and_is_marked_once_it_has_them(course):
    course.enrol([*course.ids, "late"])
    output = course.grade([*course.everyone(), {"User ID": "late", "t": "1"}])
    assert "Handed in but not marked: late." in output
    assert "Not handed in" not in output + course.report
    assert course.row("late")["status"] == "not marked"
    course.generate()
    course.run("grade")
    assert course.row("late")["status"] == "marked"


def test_every_table_for_a_spreadsheet_keeps_its_accents_there(make_course):
    course = make_course(size=1, problem={"y": {"name": "durée", "decimals": 0}})
    course.table("roster.csv", [{"student_id": "s1"}, {"student_id": "é2", "name": "Zoë"}])
    course.run("generate")
    for cells in ({}, {"t": "0"}):
        course.grade([course.sheet("é2", **cells)])
    course.run("deliver", "handouts", "--base-url", "https://example.edu")
    # The gradebooks are for learning systems, some of which take the mark for part of a heading.
    tables = [path for path in course.out.rglob("*.csv") if path.parent.name != "gradebooks"]
    assert len(tables) == 11
    assert [path.name for path in tables if path.read_bytes()[:3] != b"\xef\xbb\xbf"] == []
