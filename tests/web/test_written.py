"""Written answers: from the form, through the queue or a spreadsheet, to the gradebook."""

import csv
import html
import io
import re
from statistics import linear_regression

import pytest
from click.testing import CliRunner
from django.core.files.uploadedfile import SimpleUploadedFile

from grader.cli import cli
from tests.web.browsing import FILES, Form, edit

ADVICE = {
    "part": "advice",
    "text": "What does the slope say?",
    "answer": "It rises by {{ slope }} a year.",
    "rubric": [
        {"text": "Gives the slope", "quotes": "slope"},
        {"text": "Says predicted", "points": 2},
    ],
}
PROBLEMS = [{"id": "crime", "scenario": "crime-seriousness", "ask": ["t_critical", ADVICE]}]
LIST, QUEUE = "/instructor/a/hw/written/", "/instructor/a/hw/written/queue?part=crime.advice"


@pytest.fixture
def site(course):
    return course(problems=PROBLEMS, students=5, attempts={"allowed": 2})


def write(site, student, text):
    data = site.data(student)["crime"]
    slope = linear_regression(data.x[0], data.y[0]).slope
    return site.hand_in(student, {"crime.advice": text.format(slope=slope)})


def mark(teacher, page, *items, comment=""):
    fields = Form(page.text).fields | {"item": list(items), "comment": comment}
    return teacher.post(QUEUE, fields, follow=True)


def mark_next(site, *items, **more):
    teacher = site.instructor()
    return mark(teacher, teacher.open(QUEUE), *items, **more)


def table(site, name):
    return list(csv.DictReader(io.StringIO(site.instructor().get(name).text.lstrip("\ufeff"))))


def test_work_that_waits_is_never_a_zero_and_a_blank_waits_for_nobody(site):
    page = write(site, "s1", "It goes up.")
    assert "<strong>1</strong> out of 1 <span>so far" in page.text
    write(site, "s2", " ")
    rows = table(site, f"{FILES}gradebook.csv")
    assert [(row["status"], row["points"]) for row in rows[:2]] == [
        ("pending", ""),
        ("marked", "1"),
    ]
    verdicts = [
        row["verdict"] for row in table(site, f"{FILES}marks.csv") if row["part"] == "advice"
    ]
    assert verdicts == ["pending", "blank"]
    assert site.points("s1") is None
    for name in ("moodle", "canvas", "blackboard", "d2l", "webct"):
        assert "s1" not in site.instructor().get(f"{FILES}{name}.csv").text
    assert "Written answers to mark" in site.instructor().open("/instructor/a/hw/").text


def test_answers_that_differ_only_in_their_data_are_marked_together_without_names(site):
    write(site, "s1", "Predicted seriousness rises by {slope:.2f}.")
    write(site, "s2", "predicted  seriousness rises by {slope:.4f}")
    write(site, "s3", "Predicted seriousness rises by 77.")
    teacher = site.instructor()
    page = teacher.open(QUEUE)
    assert "Save for 2 answers" in page.text
    assert "<small>(their slope)</small>" in page.text
    assert not re.search(r"Simulated Student|\bs\d\b", page.text)
    page = mark(teacher, page, 0, 1)
    assert "it does not quote that number" in page.text
    assert Form(page.text).fields["item"] == "1"
    assert (site.points("s1"), site.points("s2"), site.points("s3")) == (4, 4, None)
    assert "No answer to crime.advice is waiting" in mark(teacher, page, 1).text
    assert site.points("s3") == 3


def test_the_same_words_about_lines_that_go_opposite_ways_are_marked_apart(course):
    site = course(
        problems=[PROBLEMS[0] | {"model": {"beta": [-0.3, 0.3], "alpha": 50}}], students=6
    )
    rises = []
    for student in (f"s{number}" for number in range(1, 7)):
        write(site, student, "It rises.")
        data = site.data(student)["crime"]
        rises.append(linear_regression(data.x[0], data.y[0]).slope > 0)
    mark_next(site, 1)
    marked = [site.points(f"s{number}") is not None for number in range(1, 7)]
    assert len(set(rises)) == 2
    assert marked in (rises, [not each for each in rises])


def test_the_model_answer_and_the_rubric_wait_until_the_key_is_due(site):
    write(site, "s1", "It goes <b>up</b>.\r\nMostly.")
    mark_next(site, 1, comment="By how <much>?")
    visitor, form = site.student("s1")
    hints = visitor.open("/a/hw/attempts/1")
    assert "By how &lt;much&gt;?" in hints.text
    assert not re.search("It rises by|Gives the slope|<b>up", hints.text + form.text)
    final = visitor.send("/a/hw/finish").text
    assert re.search(r"Not met:.*Gives the slope.*Met:.*Says predicted.*It rises by", final, re.S)
    assert "Partly right" in final


@pytest.mark.parametrize(
    ("old", "new", "points"),
    [
        ("points: 2", "points: 5", 6),
        ("Says predicted", "Speaks of the mean", 3),
        ("    - points: 2", "    - text: Names the unit\n    - points: 2", None),
        ("    part: advice", "    points: 1.5\n    part: advice", 2),
    ],
)
def test_editing_the_rubric_scores_everyone_again(site, old, new, points):
    write(site, "s1", "It goes up.")
    mark_next(site, 1)
    edit(site.config, old, new)
    assert site.points("s1") == points
    if points is None:
        assert Form(site.instructor().open(QUEUE).text).fields["item"] == "2"


def test_a_mark_stays_with_unchanged_words_on_the_same_data_only(site):
    for student in ("s1", "s2", "s3"):
        write(site, student, "It goes up.")
    mark_next(site, 1)
    site.manage("s3", action="reissue")
    (
        write(site, "s1", "It goes  up. "),
        write(site, "s2", "It goes down."),
        write(site, "s3", "It goes up."),
    )
    assert [site.points(student) for student in ("s1", "s2", "s3")] == [3, None, None]


def test_under_best_each_attempt_that_could_be_the_best_is_marked(course):
    site = course(problems=PROBLEMS, attempts={"allowed": 2, "counts": "best"})
    write(site, "s1", "The good one."), write(site, "s1", "The poor one.")
    mark_next(site)
    assert site.points() is None
    assert "The good one" in site.instructor().open(QUEUE).text
    mark_next(site, 1)
    assert site.points() == 3


def test_two_markers_do_not_overwrite_each_other(course, database):
    site = course(database, problems=PROBLEMS, attempts={"allowed": 2})
    write(site, "s1", "It goes up.")
    one, other = site.instructor(), site.instructor()
    first, second = one.open(QUEUE), other.open(QUEUE)
    mark(one, first, 1)
    assert "has given another mark meanwhile" in mark(other, second, 0).text
    assert site.points() == 3
    again = other.open(f"{QUEUE}&answer={site.member().enrolment}")
    write(site, "s1", "Something else.")
    assert "has changed since it was shown" in mark(other, again, 0, 1).text
    assert site.points() is None


def test_an_answer_past_the_limit_is_kept_as_a_draft_and_not_handed_in(site):
    visitor, form = site.student()
    page = visitor.insist(form, site.answers() | {"crime.advice": "word " * 1001})
    assert "Shorten it to 5,000" in page.text
    assert not site.stored()
    assert len(site.draft()["crime.advice"]) == 5005


def filled_in(rows, *cells):
    writer = csv.DictWriter(text := io.StringIO(), list(rows[0]), delimiter=";")
    writer.writeheader()
    writer.writerows(row | own for row, own in zip(rows, cells, strict=True))
    return text.getvalue()


def test_marking_in_a_spreadsheet(site, tmp_path):
    for student, text in (("s1", "=1+1"), ("s2", "Two,\n“lines”"), ("s3", "Three"), ("s4", "Four")):
        write(site, student, text)
    site.run("written", "export", file := tmp_path / "written.csv")
    rows = list(csv.DictReader(io.StringIO(file.read_text(encoding="utf-8-sig"))))
    assert not rows[0]["answer"].startswith("=")
    assert "B (2): Says predicted" in rows[0]["rubric"]
    file.write_text(filled_in(rows, {"items": "b, a"}, {"items": "None"}, {"points": "1,5"}, {}))
    assert "Saved the marks of 3" in site.run("written", "import", file)
    assert [site.points(f"s{number}") for number in (1, 2, 3, 4)] == [4, 1, 2.5, None]
    mark_next(site, 0)
    file.write_text(filled_in(rows, {"items": "A"}, {"items": "none"}, {}, {"items": "B"}))
    assert "instructor has given another mark meanwhile" in site.run("written", "import", file)
    assert [site.points(f"s{number}") for number in (1, 2, 3, 4)] == [2, 1, 2.5, 2]
    again = CliRunner().invoke(cli, ["written", "export", str(file), "--config", str(site.config)])
    assert "Choose a new name" in again.output


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        ({"items": "C"}, "letters from A to B"),
        ({"points": "4"}, "from 0 to 3"),
        ({"items": "A", "points": "1"}, "both items and points"),
        ({"items": "A", "code": "12"}, "the code has been changed"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_saved(site, cells, reason):
    write(site, "s1", "One"), write(site, "s2", "Two")
    text = filled_in(table(site, f"{LIST}?download"), {"items": "A"}, cells)
    page = site.instructor().send(LIST, {"file": SimpleUploadedFile("w.csv", text.encode())})
    assert re.search(f"w.csv, row 3: .*{reason}", html.unescape(page.text))
    assert site.points("s1") is None


def test_points_in_the_adjustments_table_mark_a_written_answer(site):
    write(site, "s1", "It goes up.")
    site.config.with_name("hw.adjustments.csv").write_text("student_id,part,points\ns1,advice,1.5")
    assert site.points() == 2.5


def test_practice_leaves_written_parts_out(site):
    visitor, _ = site.student()
    assert "crime.advice" not in visitor.open("/a/hw/practice/crime/").text
