import pytest

PAST, FUTURE = "2020-01-01T10:00:00Z", "2099-01-01T10:00:00Z"


def reissue(course, *options):
    course.run("generate", "--format", "none", *(options or ("--reissue-student", "s1")))


def test_marked_work_keeps_its_marks_after_a_reissue(course):
    course.grade(course.everyone(blank=1))
    old = course.solved("s1")
    reissue(course)
    assert course.solved("s1") != old
    output = course.run("grade")
    assert "No mark has changed" in output
    assert "marked against the earlier data, because it was handed in before the reissue" in output
    assert "Given new data: s1." in output
    assert "Reissued data" in course.report
    assert float(course.mark("s1", "slope")["expected"]) == pytest.approx(old["slope"])


def test_work_on_the_new_data_needs_no_look(course):
    reissue(course)
    assert "Warning" not in course.grade(course.everyone())
    assert course.totals["s1"] == 10


def test_each_of_several_editions_can_be_the_one(course):
    sheets = []
    for _ in range(3):
        sheets.append(course.sheet("s1"))
        reissue(course)
    for sheet in sheets:
        course.grade([sheet], "--no-feedback")
        assert course.totals == {"s1": 10}


def test_the_time_decides_where_there_is_one_and_the_instructor_overrules_it(course):
    old = course.sheet("s1")
    reissue(course)
    assert "handed in before the reissue" in course.grade([old | {"Submitted": PAST}])
    assert course.totals == {"s1": 10}
    course.run("withdraw", 1)
    assert "fits the earlier data better" in course.grade([old | {"Submitted": FUTURE}])
    assert course.totals["s1"] <= 2
    course.adjust({"student_id": "s1", "data": "earlier"})
    assert "Warning" not in course.run("grade")
    assert course.totals == {"s1": 10}


def test_work_on_a_problem_that_has_changed_form_is_marked_on_its_own_data(course):
    old = course.sheet("s1")
    course.generate("--reissue", n=12)
    output = course.grade([old, course.sheet("s2")])
    assert "s1 was given new data" in output
    assert "s2 was given" not in output
    assert course.totals == {"s1": 10, "s2": 10}


def test_reissuing_one_problem_touches_no_other(course):
    other = course.problem | {"id": "q", "ask": ["df_error"]}
    course.configure(problems=[course.problem, other])
    course.generate()
    before = [row for row in course.rows("data") if row["problem"] == "p"]
    course.grade([course.sheet("s1", df_error="8")])
    course.configure(problems=[course.problem, other | {"n": 12}])
    course.generate("--reissue")
    assert [row for row in course.rows("data") if row["problem"] == "p"] == before
    assert "No mark has changed" in course.run("grade")
    assert course.totals == {"s1": 11}
