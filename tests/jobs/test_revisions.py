"""Answers mean what the student's own handout said, while a corrected key reaches everyone."""

import re

import pytest

import grader
from grader.gradebook import marker

FIRST = ["x_mean", "y_mean", "slope"]
RISES, FALLS, FLAT = "It rises.", "Downwards, on the whole.", "Level throughout."


@pytest.fixture
def course(make_course):
    return make_course(size=2, problem={"ask": FIRST})


def numbered(course, student, parts):
    sheet = course.sheet(student)
    return {"User ID": student} | {f"Q{n}": sheet[part] for n, part in enumerate(parts, 1)}


def scores(course):
    return {r["student_id"]: (r["points"], r["max_points"]) for r in course.rows("gradebook")}


@pytest.mark.parametrize("is_generated", [False, True])
def test_numbers_are_those_of_the_handout_after_a_part_is_put_in(course, is_generated):
    course.ask(ask=["x_mean", "y_mean", "sxx", "slope"])
    if is_generated:
        course.generate()
    course.adjust({"student_id": "s1", "part": "Q3", "points": "0.5"})
    course.grade([numbered(course, "s1", FIRST)])
    assert [(r["part"], r["verdict"], r["points"]) for r in course.rows("marks")] == [
        *(("x_mean", "correct", "1"), ("y_mean", "correct", "1"), ("slope", "correct", "0.5"))
    ]


def test_where_either_handout_fits_the_instructor_is_asked(course):
    course.generate(ask=FIRST[::-1])
    file = course.table("answers.csv", [numbered(course, "s1", FIRST)])
    before = course.files()
    assert "2: Q1 is p.slope, Q3 is p.x_mean" in course.run("grade", file, refused=True)
    assert "from 1 to 2" in course.run("grade", file, "--revision", 3, refused=True)
    assert "name the file" in course.run("grade", "--revision", 1, refused=True)
    assert course.files() == before
    course.run("grade", file, "--revision", 1)
    course.grade([numbered(course, "s2", FIRST[::-1])], "--revision", 2)
    assert "nothing is new" in course.grade([numbered(course, "s1", FIRST)])
    assert course.totals == {"s1": 3, "s2": 3}


def test_whoever_joins_with_a_change_had_only_the_new_handout(course):
    course.enrol([*course.ids, "late"])
    course.generate(ask=FIRST[::-1])
    course.grade([numbered(course, "late", FIRST[::-1])])
    assert course.totals == {"late": 3}


@pytest.mark.parametrize("added", ["part", "problem"])
def test_what_is_added_later_counts_only_for_those_who_saw_it(course, added):
    first, second = (numbered(course, student, FIRST) for student in course.ids)
    course.grade([first])
    if added == "part":
        course.ask(ask=[*FIRST, "df_error"])
    else:
        course.configure(problems=[course.problem, course.problem | {"id": "q", "ask": "df_error"}])
    course.generate()
    assert "Marked out of 3" in course.grade([first | {"Q4": ""}, second | {"Q4": "7"}])
    assert scores(course) == {"s1": ("3", "3"), "s2": ("3", "4")}
    assert b"s1,4\n" in (course.out / "gradebooks/webct.csv").read_bytes()
    course.grade([first | {"Q4": "8"}])
    assert scores(course)["s1"] == ("4", "4")


def test_a_part_that_is_taken_out_and_put_back_keeps_its_answers(course):
    course.grade([numbered(course, "s1", FIRST)])
    course.generate(ask=FIRST[1:])
    assert "part removed (p.x_mean -1)" in course.grade([numbered(course, "s2", FIRST)])
    assert scores(course) == dict.fromkeys(course.ids, ("2", "2"))
    course.generate(ask=FIRST)
    course.run("grade")
    assert scores(course) == dict.fromkeys(course.ids, ("3", "3"))


def test_a_problem_that_is_taken_out_leaves_the_rest(course):
    other = course.problem | {"id": "q", "ask": "df_error"}
    course.configure(problems=[course.problem, other])
    course.generate()
    course.grade([numbered(course, "s1", FIRST) | {"Q4": "8"}])
    course.configure(problems=[other])
    course.run("grade")
    assert scores(course)["s1"] == ("1", "1")


def test_work_of_which_nothing_is_still_asked_is_not_called_missing(course):
    course.grade([numbered(course, "s1", FIRST)])
    course.generate(ask=["sxx"])
    assert "none of the parts that it answers is still asked" in course.run("grade")
    assert course.row("s1")["status"] == "not marked"


def choice(*texts, right=RISES):
    options = [{"text": text} | ({"when": "1 > 0"} if text == right else {}) for text in texts]
    return ["x_mean", {"part": "way", "text": "Which way?", "options": options}]


@pytest.fixture
def chosen(make_course):
    """A class, and its sheets with the letter that each handout has beside "It rises."."""
    course, rows = make_course(problem={"ask": choice(RISES, FALLS, FLAT)}), []
    course.run("generate")
    for id in course.ids:
        page = (course.out / "students" / id / "handout.html").read_text(encoding="utf-8")
        letter = "ABC"[sorted((RISES, FALLS, FLAT), key=page.index).index(RISES)]
        rows.append({"User ID": id, "x_mean": course.sheet(id)["x_mean"], "way": letter})
    assert len({row["way"] for row in rows}) > 1
    return course, rows


@pytest.mark.parametrize(
    "options", [(FLAT, RISES, FALLS), ("Sideways.", RISES, FALLS, FLAT), (FLAT, RISES)]
)
def test_letters_are_those_of_the_handout_after_the_options_change(chosen, options):
    course, rows = chosen
    course.grade(rows[:2])
    course.ask(ask=choice(*options))
    course.grade(rows[2:4])
    course.generate()
    assert "revisions of the handout" in course.grade(rows, refused=True)
    course.grade(rows, "--revision", 1)
    assert course.totals == dict.fromkeys(course.ids, 2)


def test_a_corrected_key_is_previewed_and_then_reaches_everyone(chosen):
    course, rows = chosen
    course.grade(rows)
    course.ask(ask=choice(RISES, FALLS, FLAT, right=FALLS))
    before = course.files()
    assert course.run("grade", "--dry-run").count("2 -> 1 (-1): other data or key") == 6
    assert course.files() == before
    course.run("grade")
    assert course.totals == dict.fromkeys(course.ids, 1)


def test_a_right_option_that_was_not_offered_counts_against_nobody(chosen):
    course, rows = chosen
    course.grade(rows)
    course.ask(ask=choice(RISES, FALLS, FLAT, "Sideways.", right="Sideways."))
    course.run("grade")
    assert scores(course) == dict.fromkeys(course.ids, ("1", "1"))


def test_unchanged_work_is_not_judged_again(course, monkeypatch):
    course.grade([numbered(course, student, FIRST) for student in course.ids])
    course.ask(ask=[*FIRST[:2], {"part": "slope", "points": 3}], title="Reworded")
    course.grade([numbered(course, "s2", FIRST) | {"Q1": "0"}])
    judged = [course.run("history", student).count("was judged") for student in course.ids]
    assert (judged, course.totals) == ([1, 2], {"s1": 5, "s2": 4})
    monkeypatch.setattr(marker, "judge", None)
    course.generate(ask=[*FIRST[:2], {"part": "slope", "points": 3}, "t"])
    assert "No mark has changed" in course.run("grade")


@pytest.fixture
def upgrade(monkeypatch):
    """To a marker that takes every last answer for wrong."""
    judge = marker.judge

    def harsher(problem, variants, texts, *rest):
        return judge(problem, variants, [*texts[:-1], ["777"] * len(texts[-1])], *rest)

    def upgrade():
        monkeypatch.setattr(marker, "judge", harsher)
        monkeypatch.setattr(marker, "MARKER", "next")

    return upgrade


def test_another_marker_moves_no_mark_until_asked(course, upgrade):
    course.grade([numbered(course, "s1", FIRST)])
    upgrade()
    course.grade([numbered(course, "s2", FIRST)])
    assert course.totals == {"s1": 3, "s2": 2}
    before = course.files()
    assert "s1: 3 -> 2 (-1)" in course.run("grade", "--remark", "--dry-run")
    assert course.files() == before
    course.run("grade", "--remark")
    assert "No mark has changed" in course.run("grade")
    assert course.totals == {"s1": 2, "s2": 2}
    assert re.search(r"marker next: 2 correct, 1 incorrect", course.run("history", "s1"))


def test_remarking_can_be_kept_from_lowering_a_mark_along_with_other_changes(course, upgrade):
    course.grade([numbered(course, student, FIRST) for student in course.ids])
    upgrade()
    course.grade([numbered(course, "s2", FIRST) | {"Q1": "0"}], "--remark", "--never-lower")
    course.run("grade")
    assert course.totals == {"s1": 3, "s2": 3}
    assert [course.row(student)["automatic_points"] for student in course.ids] == ["2", "1"]


def test_equal_answers_to_a_pool_variant_are_explained_as_they_were_marked(course, upgrade):
    course.run("export", "moodle", "--variants", 1)
    (xml,) = course.out.glob("export/*.xml")
    text = xml.read_text(encoding="utf-8")
    cells = re.findall(r"<td>(\d+)</td><td>(-?\d+)</td>", text.replace("−", "-"))[:10]
    slope = grader.solve(*zip(*((int(x), int(y)) for x, y in cells), strict=True))["slope"]
    row = {"variant": re.search(r"variant (V\w+)", text)[1], "slope": f"{float(slope):.4f}"}
    course.grade([{"User ID": student, **row} for student in course.ids])
    upgrade()
    assert all("Total: 1 of 3" in course.run("explain", student) for student in course.ids)


def test_a_file_that_lacks_a_part_which_was_on_the_handout_can_be_said_to(course):
    course.generate(ask=[*FIRST, "df_error"])
    row = numbered(course, "s1", FIRST)
    assert re.search("`grader withdraw 1`.*`--revision 2`", course.grade([row]))
    course.run("withdraw", 1)
    course.grade([row], "--revision", 2)
    assert scores(course)["s1"] == ("3", "4")
