import shutil

import pytest

EVERY_POLICY = pytest.mark.parametrize("counts", ["first", "best", "last"])


def full(course):
    return dict.fromkeys(course.ids, 10)


@pytest.mark.parametrize("name", ["late.csv", "answers.csv", "section/answers.csv"])
def test_late_work_adds_to_the_class(course, name):
    course.grade(course.everyone()[:5])
    output = course.grade([course.sheet("s6", blank=1)], name=name)
    assert course.totals == full(course) | {"s6": 9}
    assert len(list((course.out / "feedback").iterdir())) == 6
    assert "s6: none -> 9" in output
    assert "No mark has changed" in course.run("grade")


def test_blank_rows_in_a_late_file_erase_nothing(course):
    course.grade(course.everyone()[:5])
    output = course.grade([*course.everyone(blank=10)[:5], course.sheet("s6")], name="late.csv")
    assert course.totals == full(course)
    assert "Warning" not in output


def test_earlier_work_outlives_its_file_and_a_move_of_the_folder(course, tmp_path_factory):
    course.grade(course.everyone())
    (course.folder / "answers.csv").unlink()
    course.folder = shutil.copytree(course.folder, tmp_path_factory.mktemp("moved") / "course")
    course.out = course.folder / "out" / "hw"
    assert "No mark has changed" in course.run("grade")
    course.grade(course.everyone()[1:])
    assert course.totals == full(course)


def test_a_folder_of_answer_files_is_kept(course):
    (handed_in := course.folder / "handed-in").mkdir()
    lines = (f"{name}: {value}\n" for name, value in course.sheet("s1").items())
    (handed_in / "mine.txt").write_text("".join(lines), encoding="utf-8")
    course.run("grade", handed_in)
    shutil.rmtree(handed_in)
    course.grade([course.sheet("s2")])
    assert course.totals == {"s1": 10, "s2": 10}


def test_the_same_file_again_changes_nothing(course):
    course.grade(course.everyone(blank=1))
    before = course.files()
    output = course.grade(course.everyone(blank=1))
    assert "No mark has changed" in output
    assert "more than once" not in output
    assert course.files() == before


@EVERY_POLICY
@pytest.mark.parametrize("name", ["answers.csv", "answers (corrected).csv"])
@pytest.mark.parametrize("times", [("", ""), ("2027-03-01 10:00:41", "1 March 2027 10:00")])
def test_a_corrected_file_replaces_the_old_answers(make_course, counts, name, times):
    course = make_course(size=3, attempts={"counts": counts})
    course.grade(course.everyone(Submitted=times[0]), "--no-feedback")
    rows = course.everyone(Submitted=times[1])
    output = course.grade([rows[0] | {"t": "0"}, *rows[1:]], "--no-feedback", name=name)
    assert course.totals == full(course) | {"s1": 9}
    assert "s1: 10 -> 9 (-1): answer changed (p.t -1)" in output
    assert "No mark has changed" in course.run("grade", "--no-feedback")


@pytest.mark.parametrize(("counts", "total"), [("first", 10), ("best", 10), ("last", 8)])
def test_times_show_a_further_attempt_in_a_later_file(make_course, counts, total):
    course = make_course(attempts={"counts": counts})
    course.grade([course.sheet("s1", Submitted="2027-03-01 10:00")])
    course.grade([course.sheet("s1", blank=2, Submitted="2027-03-02 10:00")], name="more.csv")
    assert course.totals == {"s1": total}


@pytest.mark.parametrize("size", [2, 6])
def test_marking_the_class_file_again_undoes_no_correction(make_course, size):
    course = make_course(size=size)
    rows = course.everyone(t="0")
    course.grade(rows[:-1] if size > 2 else rows)
    course.grade([course.sheet("s1")], name="fix.csv")
    output = course.grade(rows)
    assert course.totals == dict.fromkeys(course.ids, 9) | {"s1": 10}
    assert "For s1, import 2 has other answers, which stand" in output


def test_withdrawing_a_wrong_file_brings_back_what_it_replaced(course):
    course.grade(course.everyone())
    assert "replaced earlier answers of s2, s3" in course.grade(course.everyone(t="0")[1:3])
    assert "s2: 9 -> 10" in course.run("withdraw", 2)
    assert course.totals == full(course)


def test_files_for_each_problem_can_come_in_separate_runs(course):
    course.configure(problems=[course.problem, course.problem | {"id": "q", "ask": ["df_error"]}])
    course.run("generate", "--format", "none")
    course.grade([{f"p.{k}" if k != "User ID" else k: v for k, v in course.sheet("s1").items()}])
    course.grade([{"User ID": "s1", "q.df_error": "8"}], name="second.csv")
    assert course.totals == {"s1": 11}
    assert "Warning" not in course.grade([course.sheet("s1", t="0", df_error="7")])
    assert course.totals == {"s1": 9}


def test_a_corrected_id_is_no_longer_reported(course):
    course.grade([course.sheet("s1"), course.sheet("s2") | {"User ID": "s2x"}])
    assert "s2x" not in course.grade([course.sheet("s2")], name="fixed.csv")
    assert course.totals == {"s1": 10, "s2": 10}


def test_a_student_who_leaves_has_no_page_and_has_their_mark_again_on_returning(course):
    course.grade(course.everyone())
    course.enrol(course.ids[:-1])
    output = course.run("grade")
    assert sorted(page.stem for page in (course.out / "feedback").iterdir()) == course.ids[:-1]
    assert "s6: 10 -> none (-10): no longer on the roster" in output
    course.enrol(course.ids)
    course.run("grade")
    assert course.totals == full(course)


@pytest.mark.parametrize("is_first", [True, False])
def test_a_dry_run_writes_nothing(course, is_first):
    if not is_first:
        course.grade(course.everyone())
    file = course.table("answers.csv", course.everyone(t="0"))
    before = course.files()
    output = course.run("grade", file, "--dry-run", "--never-lower")
    assert "no mark or page was changed" in output
    assert course.files() == before
    assert is_first or "s1: 10 -> 9" in course.run("grade", file, "--dry-run")


def test_no_feedback_changes_no_mark_and_leaves_no_dead_link(course):
    course.grade([course.sheet("s1", t="?!"), course.sheet("s2")])
    assert "../feedback/s1.html" in course.report
    assert "No mark has changed" in course.run("grade", "--no-feedback")
    assert not (course.out / "feedback").exists()
    assert "../feedback" not in course.report


def test_never_lower_holds_in_later_runs_and_lets_marks_rise(course):
    course.grade([course.sheet("s1"), course.sheet("s2", blank=2)])
    course.grade(
        [course.sheet("s1", r="?", se_slope="?", t="?"), course.sheet("s2")], "--never-lower"
    )
    assert course.totals == {"s1": 10, "s2": 10}
    assert (course.row("s1")["automatic_points"], course.row("s1")["manual_change"]) == ("7", "3")
    assert "keep the higher total" in course.page("s1")
    assert "No mark has changed" in course.run("grade")
    assert "Adjustment 1: total held at no less than 10" in course.run("history", "s1")
    assert "s1: 10 -> 7" in course.run("withdraw", 1, "--adjustment")
    assert "s1: 7 -> 10" in course.run("withdraw", 1, "--adjustment", "--undo")


def with_last_part(course, **settings):
    ask = [*course.problem["ask"][:-1], {"part": "t", **settings}]
    course.configure(problems=[course.problem | {"ask": ask}])


def test_a_dropped_part_leaves_the_maximum(course):
    course.grade([course.sheet("s1"), course.sheet("s2", blank=1), course.sheet("s3", r="")])
    with_last_part(course, drop=True)
    assert "s1: 10 -> 9 (-1): part dropped" in course.run("grade", "--dry-run")
    course.run("grade", "--never-lower")
    assert [course.row(s)["percent"] for s in ("s1", "s2", "s3")] == ["100", "100", "90"]
    assert course.row("s1")["max_points"] == "9"


def test_everyone_who_handed_in_can_be_given_a_part(course):
    course.grade(
        [course.sheet("s1", blank=1), course.sheet("s2", t="1"), course.sheet("s3", blank=10)]
    )
    with_last_part(course, credit_everyone=True)
    assert "s2: 9 -> 10 (+1): everyone given credit (p.t +1)" in course.run("grade")
    assert course.totals == {"s1": 10, "s2": 10}


def test_a_changed_rule_is_given_as_the_reason(course):
    course.grade([course.sheet("s1", t=f"{course.solved('s1')['t'] * 1.37:.4f}")])
    course.configure(marking={"tolerance": {"relative": 0.4}})
    course.run("grade")
    (change,) = course.rows("changes")
    assert list(change.values()) == ["s1", "9", "10", "1", "was incorrect, now correct (p.t +1)"]


def test_an_attempt_that_the_download_cut_short_is_not_called_missing(make_course):
    course = make_course(size=2, problem={"ask": ["slope", "p_value", "r"]})
    quiz = {"State": "Finished", "Question 1": "[Assignment hw] [p.slope] [p.p_value] [p.r]"}
    whole, cut = "part 1: 1; part 2: 0.2; part 3: 0.5", "part 1: 1; part 2: "

    def rows(*responses):
        pairs = zip(course.ids, responses, strict=True)
        return [{"Username": id, **quiz, "Grade/3.00": "0", "Response 1": r} for id, r in pairs]

    output = course.grade(rows(whole, cut))
    assert "Handed in but not marked: s2." in output
    assert "Not handed in" not in output
    assert course.row("s2")["status"] == "not marked"
    assert "not marked" not in course.grade(rows(whole, whole), name="again.csv").lower()
    course.grade(rows(whole, cut), name="third.csv")
    assert course.row("s2")["status"] == "marked"


@pytest.mark.parametrize("expected", [True, False])
def test_a_gradebook_comment_gives_no_withheld_answer_away(make_course, expected):
    course = make_course(size=1, feedback={"expected": expected})
    course.grade([course.sheet("s1", t=f"{-course.solved('s1')['t']:.4f}")])
    comments = (course.out / "gradebooks/moodle.csv").read_text(encoding="utf-8")
    assert ("minus sign" in comments) == expected
