import re

import pytest
import yaml

from grader.assignment.students import Student
from grader.bundle import PROBLEMS
from grader.jobs.publishing import add_student
from tests.web.browsing import PROBLEM, Form, edit


def test_a_link_lands_on_the_form_and_handing_in_gives_a_receipt_and_marks(course):
    site = course()
    visitor, form = site.student()
    assert site.answers().keys() <= Form(form.text).fields.keys()
    page = visitor.submit(form, site.answers() | {"crime.t_critical": " 99 "})
    (attempt,) = site.stored()
    assert attempt.answers["crime"][4] == " 99 "
    assert attempt.details["receipt"] in page.text
    assert "<strong>4</strong> out of 5" in page.text


def test_a_student_whom_the_site_enrols_keeps_their_data_and_gets_a_mark(course, database):
    site = course(database)
    guest = add_student(site.offering, Student("guest", "Simulated Guest"))
    first = site.answers("guest")
    add_student(site.offering, Student("GUEST"), guest.person)
    assert site.answers("guest") == first != site.answers("s1")
    site.hand_in("guest")
    assert site.standing("guest") == (5, 5, True)
    assert site.points("s1") is None


def test_an_unreadable_entry_costs_no_attempt_until_the_student_insists(course):
    site = course()
    visitor, form = site.student()
    warning = visitor.submit(form, site.answers() | {"crime.sse": "1 or 2"})
    assert "no attempt was used" in warning.text
    assert not site.stored()
    assert Form(warning.text).fields["crime.sse"] == "1 or 2"
    other_slip = visitor.submit(warning, {"crime.mse": "lots"})
    assert not site.stored()
    assert "Unreadable" in visitor.submit(other_slip).text
    assert len(site.stored()) == 1


def test_blank_parts_are_named_before_an_attempt_is_spent(course):
    site = course()
    visitor, form = site.student()
    empty = visitor.submit(form)
    assert "Every box is empty" in empty.text
    warning = visitor.submit(empty, {"crime.slope": "1", "crime.sse": "1"})
    assert "left parts 2, 4, 5 blank" in re.sub("<.*?>", "", warning.text)
    assert not site.stored()
    visitor.submit(warning)
    assert len(site.stored()) == 1


@pytest.mark.parametrize(
    "text", ['"><script>alert(1)</script>', "a\0b", "{{ config }}", "٣" * 5000]
)
def test_whatever_is_typed_is_stored_raw_and_stays_text(course, database, text):
    site = course(database)
    visitor, form = site.student()
    warning = visitor.submit(form, {"crime.slope": text})
    receipt = visitor.submit(warning, {"crime.slope": text})
    assert site.stored()[0].answers["crime"][0] == text
    teacher_page = site.instructor().open(site.page_of())
    for page in (warning, receipt, teacher_page):
        assert page.status_code == 200
        assert "<script>alert" not in page.text


def test_a_page_left_open_by_another_student_hands_nothing_in(course):
    site = course()
    visitor, first_students_form = site.student("s1")
    visitor.open(site.link("s2"))
    refusal = visitor.submit(first_students_form, {"crime.slope": "1.2345"})
    assert refusal.status_code == 409
    assert "1.2345" in refusal.text
    assert not site.stored()


def test_a_part_added_while_the_form_was_open_is_shown_before_an_attempt_is_spent(course):
    site = course()
    visitor, form = site.student()
    before = site.answers()
    edit(site.config, "- t_critical", "- t_critical\n  - r")
    page = visitor.submit(form, before)
    assert "The questions have changed" in page.text
    assert not site.stored()
    assert "(100%)" in visitor.submit(page, {"crime.r": site.answers()["crime.r"]}).text


def test_fields_cannot_choose_the_student_or_the_time(course):
    site = course()
    site.hand_in("s1", {"student_id": "s2", "arrived": "2001-01-01", "variant": "s2"})
    (attempt,) = site.stored()
    assert attempt.enrolment.student_id == "s1"
    assert attempt.arrived.year > 2001


def test_a_fault_in_marking_still_gives_a_receipt_and_no_zero(course, monkeypatch):
    site = course()
    monkeypatch.setattr("grader.jobs.offering.class_results", lambda *_: 1 / 0)
    page = site.hand_in()
    assert site.stored()[0].details["receipt"] in page.text
    assert "safely stored" in page.text
    assert "out of" not in page.text


@pytest.mark.parametrize("example", ["chapter-9", "chapter-10"])
def test_every_kind_of_part_can_be_answered_and_practised(course, example):
    path = PROBLEMS / "assignments" / f"{example}.yaml"
    site = course(**yaml.safe_load(path.read_text(encoding="utf-8")) | {"id": "hw", "seed": 7})
    assert "(100%)" in site.hand_in().text
    visitor, _ = site.student()
    addresses = re.findall(r'href="(/a/hw/practice/\w+/)"', visitor.open("/a/hw/practice/").text)
    assert len(addresses) == len(site.offering.assignment.problems)
    for address in addresses:
        assert "Try what you missed" in visitor.submit(visitor.open(address)).text


def test_a_failed_write_is_not_acknowledged_and_gives_the_answers_back(course, monkeypatch, caplog):
    site = course()
    visitor, form = site.student()
    visitor.raise_request_exception = False
    with monkeypatch.context() as patch:
        patch.setattr("grader.web.answering._store", lambda *_: 1 / 0)
        page = visitor.submit(form, site.answers() | {"crime.slope": "1.2345"})
        patch.setattr("grader.web.views.entrance.sitting_of", lambda *_: 1 / 0)
        visitor.open(site.link())
    assert (page.status_code, site.stored()) == (500, [])
    assert "1.2345" in page.text
    assert "/sign-in" in caplog.text
    assert site.link().rpartition("=")[2] not in caplog.text
    assert "receipt" in visitor.insist(form, {"crime.slope": "1.2345"}).text


def test_the_form_says_how_an_equation_was_read_and_its_mark_is_stored(course):
    site = course(problems=[PROBLEM | {"ask": ["equation", "prediction"]}])
    visitor, form = site.student()
    reply = visitor.send("/a/hw/draft", Form(form.text).fields | {"crime.equation": "2x+3"}).json()
    assert reply["readings"]["crime.equation"].startswith("Read as ŷ = 3 + 2x.")
    form = visitor.open("/a/hw/")
    assert "Read as ŷ = 3 + 2x." in form.text
    form = visitor.submit(form, {"crime.equation": "2"})
    assert "not the equation of a" in form.text
    assert "(100%)" in visitor.submit(form, site.answers()).text
    assert "Intercept: Answer" in site.run("explain", "s1")
    assert 'name="crime.equation"' in visitor.open("/a/hw/practice/crime/").text


def test_a_sentence_has_its_boxes_and_menus_in_it(course):
    site = course(problems=[PROBLEM | {"ask": ["slope-sentence"]}])
    visitor, form = site.student()
    sentence = form.text.partition('<p class="sentence">')[2].partition("</p>")[0]
    assert (sentence.count("<select"), sentence.count("<input")) == (2, 1)
    assert 'type="radio"' not in form.text
    answers = site.answers()
    visitor.send("/a/hw/draft", Form(form.text).fields | answers)
    form = visitor.open("/a/hw/")
    assert f'value="{answers["crime.slope_way"]}" selected>rises<' in form.text
    feedback = visitor.submit(form, answers).text
    assert "(100%)" in feedback
    assert "<strong>(2)</strong> ________" in feedback
