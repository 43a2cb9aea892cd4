"""Attempts, deadlines, and when a key may be seen."""

import re

import pytest

import grader
from grader.assignment.students import Student
from grader.jobs.publishing import add_student
from tests.web.browsing import PROBLEM, Form, edit, in_days

WRONG = dict.fromkeys((f"crime.{part}" for part in PROBLEM["ask"]), "0.777")
SHARED = [{"id": "crime", "scenario": "crime-seriousness", "data": "published", "ask": ["sse"]}]


def keys_on(page, answers):
    """The expected values that a page has, to three figures or better."""
    words = re.sub(
        r"<svg.*?</svg>|<table class=.data.*?</table>|<[^>]*>", " ", page.text, flags=re.S
    )
    numbers = [float(number) for number in re.findall(r"\d+\.\d+", words)]
    keys = {name: abs(float(text)) for name, text in answers.items()}
    return {name for name, key in keys.items() if any(abs(n / key - 1) < 0.005 for n in numbers)}


def deadline(days, **more):
    return {"due": in_days(days), "zone": "UTC", **more}


def test_by_default_one_attempt_is_followed_by_the_students_own_key(course):
    site = course()
    visitor, form = site.student()
    assert not keys_on(form, site.answers())
    assert keys_on(visitor.submit(form, WRONG), site.answers()) == site.answers().keys()
    assert visitor.submit(form, site.answers()).status_code == 409
    assert site.points() == 0


def test_hints_name_the_mistake_and_no_page_has_a_key_until_the_last_attempt(course):
    site = course(attempts={"allowed": 3})
    right = site.answers()
    visitor, form = site.student()
    pages = [visitor.submit(form, WRONG), visitor.open("/a/hw/"), visitor.open("/")]
    assert "marked incorrect in your last attempt" in pages[1].text
    slip = {"crime.mse": f"{float(right['crime.sse']) / 9:.3f}"}
    pages += [visitor.insist(pages[1], slip | dict.fromkeys(WRONG.keys() - slip, ""))]
    assert "Two parameters were estimated" in pages[-1].text
    pages += [visitor.open(f"/a/hw/attempts/{number}") for number in (1, 2, 3)]
    assert [keys_on(page, right) for page in pages] == [set()] * len(pages)
    assert keys_on(site.hand_in(changes=WRONG), right) == right.keys()


def test_finishing_early_gives_the_key_and_ends_the_attempts(course):
    site = course(attempts={"allowed": 3})
    visitor, form = site.student()
    assert not keys_on(visitor.send("/a/hw/finish"), site.answers())
    hints = visitor.submit(form, WRONG)
    assert keys_on(visitor.submit(hints), site.answers())
    assert visitor.submit(form, site.answers()).status_code == 409


@pytest.mark.parametrize(("counts", "points"), [("first", 1), ("best", 5), ("last", 2)])
def test_the_attempt_that_counts(course, counts, points):
    site = course(attempts={"allowed": 3, "counts": counts})
    for right in (1, 5, 2):
        last = site.hand_in(changes=dict.fromkeys(list(WRONG)[right:], ""))
    assert site.points() == points
    assert (f"mark that counts is {points} out" in last.text) == (counts != "last")


def test_a_shared_tables_key_waits_until_the_instructor_closes(course):
    site = course(problems=SHARED)
    visitor, unused_form = site.student("s2")
    page = site.hand_in("s1", {"crime.sse": "5"})
    assert "Incorrect" in page.text
    assert not keys_on(page, site.answers())
    site.instructor().send("/instructor/a/hw/close")
    assert keys_on(site.student("s1")[1], site.answers())
    assert visitor.submit(unused_form, site.answers()).status_code == 409
    assert not keys_on(site.student("s2")[1], site.answers())


def test_a_shared_tables_key_waits_for_the_last_extension(course):
    site = course(problems=SHARED, deadline=deadline(1))
    site.hand_in("s1", {"crime.sse": "5"})
    site.manage("s2", due=in_days(2))
    edit(site.config, site.offering.assignment.config.deadline.due.date().isoformat(), "2020-01-01")
    assert not keys_on(site.student("s1")[1], site.answers())
    site.manage("s2", due=in_days(-1))
    assert keys_on(site.student("s1")[1], site.answers())


def test_after_the_deadline_only_an_extension_lets_work_in(course):
    site = course(deadline=deadline(1))
    visitor, form = site.student("s1")
    edit(site.config, in_days(1)[:10], "2020-01-01")
    refusal = visitor.submit(form, {"crime.slope": "1.2345"})
    assert (refusal.status_code, site.stored()) == (409, [])
    assert "has closed" in refusal.text
    assert not keys_on(site.student("s1")[1], site.answers())
    table = site.config.with_name("hw.adjustments.csv")
    table.write_text(f"student_id,due\ns1@example.edu,{in_days(1)}\n", encoding="utf-8")
    assert Form(site.student("s1")[1].text).fields["crime.slope"] == "1.2345"
    site.hand_in("s1")
    assert site.points("s1") == 5
    assert "has closed" in site.student("s2")[1].text


def test_late_work_is_announced_and_penalised(course):
    site = course(deadline=deadline(-1.5, penalty_per_day="10%"))
    assert "loses 20% of the points" in site.student()[1].text
    site.hand_in()
    assert site.points() == 4


def test_a_student_who_has_seen_the_key_gains_nothing_from_looser_rules(course):
    site = course(attempts={"allowed": 2}, deadline=deadline(1))
    site.hand_in(changes=WRONG)
    edit(site.config, in_days(1)[:10], "2020-01-01")
    assert keys_on(site.student()[1], site.answers())
    site.manage("s1", due=in_days(3))
    edit(site.config, "allowed: 2", "allowed: 9")
    assert "no attempts left" in site.student()[1].text
    site.manage("s1", action="attempt")
    site.hand_in()
    assert site.points() == 5


def test_without_hints_there_is_only_a_receipt_until_the_close(course):
    site = course(website={"hints": False, "solutions": "closed"})
    page = site.hand_in(changes=WRONG)
    assert "0.777" in page.text
    assert "out of" not in page.text
    assert not site.standing().is_released
    site.instructor().send("/instructor/a/hw/close")
    assert site.standing().is_released
    assert keys_on(site.student()[1], site.answers())


def test_withheld_expected_values_never_show(course):
    site = course(feedback={"expected": False})
    site.hand_in(changes=WRONG)
    site.instructor().send("/instructor/a/hw/close")
    assert not keys_on(site.student()[1], site.answers())


def test_a_reissue_keeps_the_mark_and_gives_the_attempt_back(course):
    site = course(attempts={"counts": "first"})
    visitor, old_form = site.student()
    old = site.answers()
    site.hand_in(changes={"crime.t_critical": ""})
    grader.generate(site.offering.assignment, formats=(), reissue_students=["s1"])
    assert site.answers() != old
    assert site.points() == 4
    assert visitor.submit(old_form, old).status_code == 409
    site.hand_in()
    assert site.points() == 5


def test_work_of_a_student_whom_the_site_enrolled_survives_a_reissue(course):
    site = course()
    add_student(site.offering, Student("guest"))
    old = site.answers("guest")
    site.hand_in("guest")
    edit(site.config, "seed: 7", "seed: 8")
    assignment = grader.load(site.config)
    grader.generate(assignment, formats=(), reissue=True)
    assert site.answers("guest") != old
    assert site.points("guest") == 5
    assert grader.grade(assignment).results.scores == [5]
