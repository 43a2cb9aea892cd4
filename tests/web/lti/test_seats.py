import random
from concurrent.futures import ThreadPoolExecutor

from django.db import connection

from grader.record.models.course import Enrolment
from grader.web.startup import open_site
from tests.web.browsing import edit, write_assignment

WAITS = None


def who(lms, user, **details):
    """The id of the student that the launch signs in as."""
    visitor, _ = lms.launch(user, **details)
    assignment = details.get("assignment", "hw")
    enrolment = lms.seat(user, assignment).enrolment
    page = visitor.get(f"/a/{assignment}/")
    assert page.status_code == (200 if enrolment else 403)
    assert not enrolment or enrolment.student_id in page.text
    return enrolment and enrolment.student_id


def test_first_launches(school):
    lms = school(students=12)
    cases = [
        ({"number": " S1 "}, "s1"),
        ({"email": "S2@example.edu", "number": "unknown"}, "s2"),
        ({"username": "s3", "product": "moodle"}, "s3"),
        ({"number": "s4", "email": "s4@example.edu", "product": "moodle"}, "s4"),
        ({"number": "s5", "product": "moodle"}, WAITS),
        ({"number": "s6", "email": "s7@example.edu"}, WAITS),
        ({"number": "s8", "email": "someone@example.org"}, WAITS),
        ({"number": "s1", "email": "s1@example.edu"}, WAITS),
        ({"name": "Simulated Student 9", "number": "777"}, WAITS),
        ({"name": "Simulated Student 1", "number": "namesake"}, "namesake"),
        ({"number": "$Person.sourcedId", "email": "new@example.edu"}, "new@example.edu"),
        ({"number": "../x", "username": "newer"}, "newer"),
    ]
    for user, (details, expected) in enumerate(cases):
        assert who(lms, f"u{user}", **details) == expected, details
    # A subject is the platform's own number, which says nothing about the roster.
    assert who(lms, "s10").startswith("lti-")
    assert who(lms, "a", email="s11").startswith("lti-")
    assert who(lms, "b", number="s12@example.edu") is WAITS
    assert who(lms, "d", number="s2@example.edu").startswith("lti-")
    assert who(lms, "c", number="NAMESAKE").startswith("lti-")


def test_an_account_keeps_its_student_whatever_it_later_claims(school, database):
    lms = school(database)
    anonymous = who(lms, "u0")
    data = lms.site.answers(anonymous)
    assert who(lms, "u1", number="s1") == who(lms, "u1", number="s2") == "s1"
    assert who(lms, "u0", number="s3", email="s3@example.edu") == anonymous
    assert lms.site.answers(anonymous) == data != lms.site.answers("s1")


def test_work_done_by_link_needs_two_identifiers(school):
    lms = school()
    lms.site.hand_in("s1")
    visitor, form = lms.site.student("s2")
    visitor.submit(form, {"crime.slope": "1", "save": ""})
    assert who(lms, "u1", number="s1") is who(lms, "u2", email="s2@example.edu") is WAITS
    assert who(lms, "u1", username="s1@example.edu", email="s1@example.edu") is WAITS
    assert who(lms, "u1", number="s1", email="s1@example.edu") == "s1"


def test_the_instructor_sets_a_wrong_match_right(school, database):
    lms = school(database)
    wrong, form = lms.launch("wrong", "s1", name="<b>Wrong</b>")
    wrong.submit(form, lms.site.answers("s1"))
    assert lms.send() == [5]
    assert who(lms, "right", number="s1") is WAITS
    assert "Another account is already Simulated Student 1 (s1)" in lms.overview()
    assert "<b>" not in lms.overview()
    assert "Unmatch it first" in lms.decide("right", "confirm", "s1").text
    assert "No student" in lms.decide("right", "confirm", "s9").text
    assert "may still show" in lms.decide("wrong", "release").text
    assert wrong.get("/a/hw/").status_code == 403
    assert who(lms, "wrong", number="s1", email="s1@example.edu") is WAITS
    lms.decide("right", "confirm", "S1")
    lms.decide("wrong", "new")
    assert who(lms, "right") == "s1" != who(lms, "wrong", number="s1")
    lms.send()
    assert lms.platform.gradebook() == {"wrong": None, "right": 5}


def test_who_is_who_carries_across_a_courses_assignments(school, tmp_path):
    lms = school()
    open_site([lms.site.config, write_assignment(tmp_path / "b", id="other")])
    lms.connect("A", "other")
    who(lms, "u1", name="Simulated Student 1")
    lms.decide("u1", "confirm", "s1")
    assert who(lms, "u2", number="s1", assignment="other") is WAITS
    assert who(lms, "u1", assignment="other") == "s1"
    assert lms.launch("u1", assignment="other")[0].get("/a/hw/").status_code == 200


def test_a_late_joiner_keeps_their_data_when_the_roster_catches_up(school):
    lms = school()
    late = {"number": "9004", "username": "s4", "email": "s4@example.edu"}
    squatter = {"username": "s5", "email": "other@example.edu"}
    who(lms, "u1", number="9001", username="s1")
    assert (who(lms, "late", **late), who(lms, "squatter", **squatter)) == ("s4", "s5")
    data = lms.site.answers("s4")
    roster = lms.site.config.with_name("roster.csv")
    edit(roster, "s3,", "s4,Four,s4@example.edu\ns5,Five,s5@example.edu\ns3,")
    assert who(lms, "late", **late) == "s4"
    assert lms.site.answers("s4") == data
    assert who(lms, "squatter", **squatter) is WAITS


def test_a_student_who_leaves_the_roster_but_not_the_course_keeps_their_work(school):
    lms = school()
    lms.hand_in("s1")
    edit(lms.site.config.with_name("roster.csv"), "s1,Simulated Student 1,s1@example.edu\n", "")
    assert who(lms, "u-s1") == "s1"
    assert lms.site.points("s1") == 5


def test_launches_that_race_share_no_student(school, database):
    lms = school(database)

    def launch(user):
        try:
            return lms.launch(user, "" if user == "new" else "s1")[1].status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        statuses = list(pool.map(launch, ["a", "b", "c", "new", "new", "new"]))
    assert (sorted(statuses[:3]), statuses[3:]) == ([200, 403, 403], [200] * 3)
    assert Enrolment.objects.count() == 4


def test_no_run_of_launches_moves_an_account_or_shares_a_student(school):
    lms, draw, first = school(), random.Random(8), {}
    ids = ["", "s1", "S2", "s3", "x", "y"]
    for _ in range(40):
        user, number, username, box = str(draw.randrange(10)), *draw.choices(ids, k=3)
        if student := who(
            lms, user, number=number, username=username, email=box and f"{box}@example.edu"
        ):
            first.setdefault(user, student.casefold())
        assert first.get(user) == (student and student.casefold())
    assert len(set(first.values())) == len(first) > 3
