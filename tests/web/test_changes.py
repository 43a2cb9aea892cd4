"""Files, commands and uploads change a course while its site runs."""

import csv
import io

import pytest
from django.utils import timezone

from grader.errors import GraderError
from grader.record.models.course import Variant
from grader.web.startup import open_site
from tests.web.browsing import FILES, PROBLEM, Form, Visitor, edit

OXYGEN = {"id": "oxygen", "scenario": "oxygen-uptake", "ask": ["slope"]}


def gradebook(site):
    text = site.instructor().get(f"{FILES}gradebook.csv").text
    return {row["student_id"]: row for row in csv.DictReader(io.StringIO(text))}


def test_reissuing_one_problem_reopens_no_other(course):
    site = course(problems=[PROBLEM, OXYGEN])
    site.hand_in(changes=dict.fromkeys(site.answers(), "1"))
    edit(site.config, "  id: oxygen", "  id: oxygen\n  model: {sigma: 0.1}")
    site.run("generate", "--reissue")
    visitor, form = site.student()
    assert [name for name in Form(form.text).fields if "." in name] == ["oxygen.slope"]
    assert "<strong>1</strong> out of 6" in visitor.submit(form, site.answers()).text
    assert "no attempts left" in site.student()[1].text


def test_a_part_added_later_costs_nothing_and_a_problem_added_later_can_be_answered(course):
    site = course()
    site.hand_in("s1")
    edit(site.config, "- t_critical", "- t_critical\n  - r")
    assert "<strong>5</strong> out of 5" in site.student("s1")[1].text
    assert "<strong>6</strong> out of 6" in site.hand_in("s2").text
    edit(site.config, "seed: 7", "- {id: oxygen, scenario: oxygen-uptake, ask: [slope]}\nseed: 7")
    assert [gradebook(site)[student]["percent"] for student in ("s1", "s2")] == ["100", "100"]
    assert "<strong>6</strong> out of 6" in site.hand_in("s1").text


def test_a_new_id_needs_its_former_one_and_then_old_addresses_work(course):
    site = course()
    visitor, _ = site.student()
    site.hand_in()
    edit(site.config, "id: hw", "id: week1")
    assert "former_ids: [hw]" in site.instructor().open("/instructor/a/hw/").text
    edit(site.config, "id: week1", "id: week1\nformer_ids: [hw]")
    for address in ("/a/week1/", "/a/hw/"):
        assert "(100%)" in visitor.open(address).text


def test_an_id_changed_on_the_roster_keeps_the_link_and_the_work(course):
    site = course()
    site.hand_in()
    link = site.link()
    edit(site.config.with_name("roster.csv"), "s1,", "001,")
    assert "(100%)" in (page := Visitor().open(link)).text
    assert "(001)" in page.text


def test_another_person_under_an_old_id_inherits_nothing(course):
    site = course()
    site.hand_in()
    edit(site.config.with_name("roster.csv"), "Simulated Student 1,s1@", "Next Year,next@")
    assert "copy-course" in site.instructor().open("/instructor/a/hw/").text
    with pytest.raises(GraderError, match="copy-course"):
        open_site([site.config])
    site.run("students", "rename", "s1", "s1-before")
    assert (site.member("s1").student.name, site.points("s1")) == ("Next Year", None)


@pytest.mark.parametrize("route", ["site", "command"])
def test_a_corrected_file_replaces_and_another_problems_file_adds(course, route):
    site = course(problems=[PROBLEM, OXYGEN], attempts={"counts": "first"})
    right = site.answers()
    files = [
        f"student_id,crime.slope,crime.t_critical\ns1,{right['crime.slope']},9\n",
        f"student_id,crime.slope,crime.t_critical\ns1,{right['crime.slope']},2.306\n",
        f"student_id,oxygen.slope\ns1,{right['oxygen.slope']}\n",
    ]
    for points, text in enumerate(files, 1):
        if route == "site":
            site.upload(text)
        else:
            (path := site.config.with_name("answers.csv")).write_text(text)
            site.run("grade", path)
        assert site.points() == points


def test_an_upload_that_could_answer_either_handout_asks_which(course):
    site = course()
    text = f"student_id,Q1,Q2,Q3,Q4,Q5\ns1,{','.join(site.answers().values())}\n"
    edit(site.config, "- slope\n  - intercept", "- intercept\n  - slope")
    asking = site.upload(text)
    assert 'name="revision"' in asking.text
    assert "1: Q1 is crime.slope" in asking.text
    assert not site.stored()
    site.upload(text, revision="1")
    assert site.points() == 5


def test_withdrawing_gives_the_attempt_back_and_says_who_saw_the_solution(course):
    site = course()
    site.upload(site.table(["s1", "s2"], **{"crime.sse": ["1", "1"]}))
    seen = site.answers("s1")
    assert "no attempts left" in site.student("s1")[1].text
    page = site.instructor().send(FILES, {"import": "1", "withdraw": ""})
    assert "s1 can hand in again, and may have seen the solution" in page.text
    site.manage("s1", action="reissue")
    assert site.answers("s1") != seen
    assert all("(100%)" in site.hand_in(student).text for student in ("s1", "s2"))


def test_one_ambiguous_date_stops_no_page(course, monkeypatch):
    site = course(attempts={"allowed": 2})
    now = timezone.now().replace(year=2027, month=1, day=15)
    monkeypatch.setattr(timezone, "now", lambda: now)
    site.upload(site.table(["s1"], submitted=["01/02/2027 10:00"], **{"crime.sse": ["1"]}))
    site.hand_in("s1")
    pages = ["/instructor/a/hw/", "/instructor/a/hw/students/", site.page_of()]
    assert {site.instructor().get(page).status_code for page in pages} == {200}
    assert gradebook(site)["s1"]["points"] == "5"


def test_work_whose_data_are_not_on_record_is_not_marked_and_is_not_missing(course):
    site = course()
    site.hand_in("s1")
    Variant.objects.filter(seeded_as="s1").update(digest="other")
    assert gradebook(site)["s1"]["status"] == "not marked"
    assert "not marked" in site.instructor().open("/instructor/a/hw/students/").text
    assert "Not marked" in site.instructor().open(site.page_of()).text
    assert "Not handed in: s2, s3." in site.run("grade")
    assert "out of" not in site.student()[0].open("/a/hw/attempts/1").text


@pytest.mark.parametrize("name", ["links.csv", "gradebook.csv"])
def test_a_spreadsheet_is_told_the_encoding_of_accents(course, name):
    site = course()
    edit(site.config.with_name("roster.csv"), "Simulated Student 1", "Étudiant simulé")
    assert site.instructor().get(FILES + name).content.startswith(b"\xef\xbb\xbf")


def test_feedback_is_not_delivered_while_its_key_could_be_used(course):
    site = course(attempts={"allowed": 2})
    for student in ("s1", "s1", "s2"):
        site.hand_in(student, {"crime.sse": str(len(site.stored()))})
    delivery = ("deliver", "feedback", "--base-url", "https://example.edu")
    said = site.run(*delivery)
    assert "could still be used on the website: s2." in said
    assert "Packed feedback for 1 student" in said
    site.instructor().send("/instructor/a/hw/close")
    assert "Packed feedback for 2 students" in site.run(*delivery)
    site.instructor().send("/instructor/a/hw/close", {"reopen": ""})
    assert "no attempts left" in site.student("s2")[1].text


def test_a_fall_from_a_mark_that_only_the_site_has_shown_is_previewed_and_can_be_held(course):
    site = course()
    site.hand_in("s1"), site.hand_in("s2")
    edit(site.config, "- sse", "- {part: sse, tolerance: {replay: false, absolute: 1.0e-9}}")
    assert site.points("s1") == 4
    site.student("s1")
    assert "s1: 5 -> 4" in site.run("grade", "--dry-run")
    site.run("grade", "--never-lower")
    assert site.points("s1") == site.points("s2") == 5
    assert "No mark has changed" in site.run("grade")


@pytest.mark.parametrize("action", ["attempt", "reissue"])
def test_correcting_an_import_takes_no_attempt_away(course, action):
    site = course()
    first, corrected = (site.table(["s1"], **{"crime.sse": [text]}) for text in "12")
    site.upload(first)
    site.student("s1")
    site.manage("s1", action=action)
    site.upload(corrected)
    assert "(100%)" in site.hand_in().text


def test_work_handed_in_during_a_merge_goes_back_to_whoever_did_it(course):
    site = course()
    own_link = site.link("s2")
    site.run("students", "merge", "s2", "s1")
    (visitor := Visitor()).submit(visitor.open(own_link), site.answers("s1"))
    site.run("students", "unmerge", "s2")
    assert (site.points("s1"), site.points("s2")) == (None, 5)
    assert "(100%)" in site.hand_in("s1").text
