"""The instructor's page for a student, and what the student then sees."""

import re

import pytest

from grader.record.models.course import Person
from tests.web.browsing import FILES, Visitor, edit, in_days

WRONG_T = {"crime.t_critical": "9"}


def removable(page):
    return re.findall(r'name="number" value="(\d+)"', page.text)


def test_a_comment_does_not_undo_a_corrected_answer(course):
    site = course()
    site.hand_in(changes=WRONG_T)
    site.manage("s1", part="crime.t_critical", answer="2.306")
    site.manage("s1", part="crime.t_critical", comment="Read from your paper.")
    assert site.points() == 5
    assert "Read from your paper." in site.student()[1].text


@pytest.mark.parametrize("is_page_stale", [False, True])
def test_an_adjustment_stays_with_the_attempt_that_it_was_made_for(course, is_page_stale):
    site = course(attempts={"allowed": 2})
    site.hand_in(changes=WRONG_T)
    if is_page_stale:
        site.hand_in()
    site.manage("s1", part="crime.t_critical", points="0.5", attempt=site.stored()[0].pk)
    if not is_page_stale:
        site.hand_in()
    assert site.points() == 5
    assert "<strong>4.5</strong> out of 5" in site.student()[0].open("/a/hw/attempts/1").text


def test_hand_marks_follow_what_the_work_is_now_worth_and_are_flagged(course):
    site = course()
    edit(site.config, "- t_critical", "- {part: t_critical, points: 6}")
    site.hand_in("s1"), site.hand_in("s2", WRONG_T)
    site.manage("s1", part="total", points="10")
    site.manage("s2", part="crime.t_critical", points="3")
    edit(site.config, "points: 6", "points: 1")
    assert (site.points("s1"), site.points("s2")) == (5, 4.5)
    report = site.instructor().open("/instructor/a/hw/").text
    assert "s1 was given 10 of 10" in report
    assert "s2 was given 3 of 6" in report


def test_an_extra_attempt_can_be_taken_back_until_it_is_used(course):
    site = course()
    site.hand_in(changes=WRONG_T)
    site.manage("s1", action="attempt")
    (grant,) = removable(page := site.manage("s1", action="attempt"))
    assert "1 attempt made, 1 left" in page.text
    assert "1 attempt made, 0 left" in site.manage("s1", action="remove", number=grant).text
    site.manage("s1", action="attempt")
    site.hand_in()
    assert site.points() == 5
    assert not removable(site.instructor().open(site.page_of()))


def test_an_excusal_and_its_note_are_shown_whatever_the_student_has_done(course):
    site = course(attempts={"allowed": 2})
    site.hand_in("s1")
    for student in ("s1", "s2"):
        site.manage(student, excused="yes", comment="Get <well> soon.")
    pages = [site.student("s1")[0].open("/a/hw/attempts/1"), site.student("s2")[1]]
    site.instructor().send("/instructor/a/hw/close")
    for page in (*pages, site.student("s1")[1], site.student("s2")[1]):
        assert page.text.count("You are excused") == 1
        assert page.text.count("Get &lt;well&gt; soon.") == 1
        assert "need more time" not in page.text
    site.manage("s1")
    assert site.points("s1") == 5


def test_saving_the_same_extension_again_adds_nothing(course):
    site, due = course(deadline={"due": in_days(1), "zone": "UTC"}), in_days(3).replace(" ", "T")
    site.manage("s1", due=due)
    assert len(removable(site.manage("s1", due=due))) == 1


def test_the_page_and_the_command_tell_the_same_history(course):
    site = course()
    site.upload(site.table(["s1"], **{"crime.sse": ["9"]}))
    site.manage("s1", part="crime.sse", points="0.5")
    site.manage("s1", action="remove", number="1")
    site.instructor().send(FILES, {"import": "1", "withdraw": ""})
    site.hand_in()
    told = ["Given data", "Import 1", "set to 0.5", "was withdrawn", "answers.csv, was", "receipt"]
    page = site.instructor().open(site.page_of()).text.partition("<summary>History")[2]
    for text in (page, site.run("history", "s1")):
        assert re.search(".*".join(told), text, re.S)


def test_a_renamed_student_keeps_data_link_and_mark(course):
    site = course()
    site.hand_in(changes=WRONG_T)
    before = site.answers(), site.link(), site.points()
    assert "someone else" in site.manage("s1", action="rename", other="S2").text
    assert "s1 is now 0001" in site.manage("s1", action="rename", other="0001").text
    assert (site.answers("0001"), site.link("0001"), site.points("0001")) == before
    assert "\n0001,Simulated Student 1,4," in site.instructor().get(f"{FILES}gradebook.csv").text


def test_merged_people_share_work_until_they_are_unmerged(course):
    site = course()
    site.hand_in("s1", WRONG_T)
    old_link, own = site.link("s1"), site.answers("s1")
    edit(site.config.with_name("roster.csv"), "s1,Simulated Student 1,s1@", "s9,Other Name,s9@")
    assert site.points("s9") is None
    site.manage("s9", action="merge", other="s1")
    assert (site.points("s9"), site.answers("s9")) == (4, own)
    assert "(s9)" in Visitor().open(old_link).text
    site.manage("s9", action="unmerge")
    assert site.points("s9") is None
    assert Visitor().open(old_link).status_code == 403


def test_erasing_needs_the_id_typed_and_leaves_no_trace(course, database):
    site = course(database)
    site.hand_in("s1", {"crime.sse": "987.654"}), site.hand_in("s2")
    visitor, _ = site.student("s1")
    assert "Nothing was erased" in site.manage("s1", action="erase", other="s2").text
    assert "has been erased" in site.manage("s1", action="erase", other="s1").text
    assert visitor.open("/a/hw/").status_code == 403
    assert [person.ids for person in Person.objects.order_by("pk")] == [["s2"], ["s3"]]
    assert (len(site.stored()), site.points("s2")) == (1, 5)
