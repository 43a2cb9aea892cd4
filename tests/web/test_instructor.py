import csv
import io

import pytest

from tests.web.browsing import FILES, edit, in_days


def test_an_override_reaches_the_student_and_can_be_removed(course):
    site = course()
    site.hand_in(changes={"crime.t_critical": "9"})
    site.manage("s1", part="crime.t_critical", points="0.5", comment="Right <table>.")
    assert site.points() == 4.5
    assert "Right &lt;table&gt;." in site.student()[1].text
    site.manage("s1", action="remove", number="1")
    assert site.points() == 4


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"part": "crime.sse", "points": "7"}, "from 0 to 1"),
        ({"part": "crime.sse", "answer": "lots"}, "cannot be read"),
        ({"due": "2030-01-01T10:00"}, "no deadline"),
    ],
)
def test_a_bad_adjustment_is_explained_and_not_kept(course, fields, reason):
    site = course()
    page = site.manage("s1", **fields)
    assert page.status_code == 400
    assert reason in page.text
    assert "Remove" not in site.instructor().open(site.page_of()).text


def test_downloads_equal_what_the_command_line_writes(course, database):
    site = course(
        database, students=5, deadline={"due": in_days(-0.5), "zone": "UTC", "penalty_per_day": 0.2}
    )
    site.hand_in("s1", {"crime.mse": "=1+1", "crime.sse": "é"})
    site.hand_in("s2", {"crime.slope": "9"})
    site.manage("s2", due=in_days(1).replace(" ", "T"))
    site.manage("s4", excused="yes")
    site.upload(site.table(["s3"]))
    site.run("grade")
    for name in ("marks.csv", "gradebook.csv"):
        written = (site.config.parent / "out/hw/instructor" / name).read_bytes()
        assert site.instructor().get(FILES + name).content == written
    rows = list(csv.DictReader(io.StringIO(written.decode("utf-8-sig"))))
    assert [row["status"] for row in rows] == ["marked"] * 3 + ["excused", "missing"]
    assert [row["late_penalty"] for row in rows[:3]] == ["1", "0", "0"]


def test_an_upload_lists_strangers_counts_once_and_can_be_withdrawn(course):
    site = course(attempts={"allowed": 2})
    text = site.table(["s1", "s99"])
    assert "&#39;s99&#39; is not on the roster" in site.upload(text, "../../answers.csv").text
    assert "nothing is new" in site.upload(text).text
    assert site.points() == 5
    assert "You have 1 attempt left" in site.student()[1].text
    site.instructor().send(FILES, {"import": "1", "withdraw": ""})
    assert site.points() is None
    site.instructor().send(FILES, {"import": "1", "restore": ""})
    assert site.points() == 5
    assert len(site.stored()) == 2


def test_a_student_alone_gets_the_date_that_the_whole_file_settles(course):
    site = course(deadline={"due": "2026-03-10", "zone": "UTC", "penalty_per_day": 0.2})
    site.upload(site.table(["s1", "s2"], Submitted=["11/03/2026 10:00", "25/02/2026 10:00"]))
    assert site.points("s1") == 4
    assert "<strong>4</strong> out of 5" in site.student("s1")[1].text


@pytest.mark.parametrize("text", ["\x00\x01", "a,b\n1,2\n", "User ID,crime.slope\ns99,1\n"])
def test_a_file_that_cannot_be_marked_leaves_nothing(course, text):
    site = course()
    page = site.upload(text)
    assert page.status_code == 400
    assert "answers.csv" in page.text
    assert not site.stored()


def test_the_report_is_live_and_links_to_the_student(course):
    site = course()
    teacher = site.instructor()
    assert "Nobody has handed in" in teacher.open("/instructor/a/hw/").text
    site.hand_in("s2", {"crime.t_critical": "1.96"})
    report = teacher.open("/instructor/a/hw/").text
    assert "used z in place of t" in report
    assert f"/students/{site.member('s2').enrolment}/" in report


def test_a_refused_edit_is_reported_while_students_carry_on(course):
    site = course()
    edit(site.config, "seed: 7", "seed: 8")
    assert "(100%)" in site.hand_in().text
    assert (
        "has changed since its data were issued" in site.instructor().open("/instructor/a/hw/").text
    )
    edit(site.config, "seed: 8", "seed: 7")
    assert "not in use" not in site.instructor().open("/instructor/a/hw/").text
