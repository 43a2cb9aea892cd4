import jwt
import pytest
import requests

from grader.errors import GraderError
from grader.web.lti.courses import connect
from grader.web.lti.platforms import register
from grader.web.startup import open_site
from tests.web.browsing import Form, Visitor, write_assignment
from tests.web.lti.simulated_platform import LTI, ROLE

VOCABULARY = "http://purl.imsglobal.org/vocab/lis/v2/"


@pytest.fixture
def two_courses(school, tmp_path):
    lms = school()
    open_site([lms.site.config, write_assignment(tmp_path / "b", id="other", title="Second")])
    lms.connect("B", "other")
    return lms


def test_only_a_role_in_the_course_counts(school):
    lms = school()
    for roles, lands in [
        ([f"{ROLE}Instructor", f"{VOCABULARY}institution/person#Student"], "/instructor/a/hw/"),
        ([f"{VOCABULARY}membership/Instructor#TeachingAssistant"], "/instructor/a/hw/"),
        ([f"{ROLE}Learner", f"{VOCABULARY}institution/person#Instructor"], "/a/hw/"),
        ([f"{ROLE}Learner", f"{ROLE}Instructor"], "/a/hw/"),
        ([f"{VOCABULARY}membership/Learner#Instructor"], "/a/hw/"),
        ([f"{VOCABULARY}system/person#Administrator"], None),
        ([f"{VOCABULARY}institution/person#Instructor"], None),
        ([f"{ROLE}Mentor"], None),
        ([], None),
    ]:
        visitor, page = lms.launch("u", claims={f"{LTI}roles": roles})
        assert (page.request["PATH_INFO"] if page.status_code == 200 else None) == lands, roles
        is_let_in = visitor.get("/instructor/a/hw/lti").status_code == 200
        assert is_let_in == (lands == "/instructor/a/hw/")


def test_courses_do_not_open_each_others_assignments(two_courses):
    lms = two_courses
    for elsewhere in ({"course": "B"}, {"course": "C"}, {"claims": {f"{LTI}deployment_id": "2"}}):
        teacher, page = lms.teacher(**elsewhere)
        assert "Homework" not in page.text
        assert teacher.get("/instructor/a/hw/").status_code != 200
        student, page = lms.launch("u1", "s1", **elsewhere)
        assert page.status_code == student.get("/a/hw/").status_code == 403
    teacher, _ = lms.teacher()
    assert teacher.get("/instructor/a/other/lti").status_code == 403
    assert teacher.get("/instructor/a/hw/files/links.csv").status_code == 403
    assert "Course B" not in teacher.get("/instructor/a/hw/lti").text
    lms.launch("u1", "s1", course="B", assignment="other")
    assert lms.launch("u1", "s1")[0].get("/a/other/").status_code == 403
    release = {"action": "release", "seat": lms.seat("u1", "other").pk}
    assert teacher.send("/instructor/a/hw/lti", release).status_code == 400
    assert lms.seat("u1", "other").enrolment


def test_another_client_of_the_same_issuer_is_another_school(school):
    lms = school()
    register(lms.platform.url, "second", ["1"], **lms.platform.addresses)
    lms.platform.get_registration().set_client_id("second")
    assert "grader lti connect 2" in lms.teacher()[1].text


def test_only_the_owner_connects_and_an_assignment_has_one_course(two_courses):
    lms, page = two_courses, "/instructor/a/hw/lti"
    with pytest.raises(GraderError, match="belongs to course 1"):
        connect("2", ["hw"])
    for visitor in (lms.teacher()[0], lms.launch("u1", "s1")[0], Visitor()):
        assert visitor.send(page, {"action": "disconnect"}).status_code == 403
    owner, (teacher, _) = lms.site.instructor(), lms.teacher()
    assert owner.post(page, {"action": "disconnect"}).status_code == 403
    assert "Course B" in owner.send(page, {"action": "disconnect"}).text
    assert lms.launch("u1")[1].status_code == teacher.get(page).status_code == 403
    owner.send(page, {"action": "connect", "course": "2"})
    assert "Simulated Student 1" in lms.launch("u1", course="B")[1].text


def test_deep_linking_offers_the_courses_assignments_in_a_signed_reply(two_courses):
    lms = two_courses
    _, page = lms.teacher(choose=True)
    assert "Second" not in page.text
    form = Form(page.text)
    requests.post(form.action, form.fields, timeout=10).raise_for_status()
    assert lms.platform.content_items == [
        {
            "type": "ltiResourceLink",
            "title": "Homework",
            "url": "http://127.0.0.1/lti/launch",
            "custom": {"assignment": "hw"},
            "lineItem": {"scoreMaximum": 5, "label": "Homework"},
        }
    ]
    reply = jwt.decode(form.fields["JWT"], options={"verify_signature": False})
    assert (reply["iss"], reply["aud"]) == ("client", [lms.platform.url])
    assert reply["https://purl.imsglobal.org/spec/lti-dl/claim/data"] == "opaque"
    assert lms.launch("u1", choose=True)[1].status_code == 403


def test_an_activity_that_names_no_assignment_is_not_guessed_at(school):
    lms = school()
    assert "assignment=hw" in lms.teacher(assignment="")[1].text
    assert "Not open yet" in lms.launch("u1", assignment="")[1].text


def test_a_return_address_cannot_add_to_the_content_policy(school):
    lms = school()
    for address, added in [
        ("http://localhost:8601/back?a=1", " http://localhost:8601"),
        ("http://localhost; script-src *", ""),
        ("javascript:alert(1)", ""),
    ]:
        _, page = lms.launch("u", claims={f"{LTI}launch_presentation": {"return_url": address}})
        assert page["Content-Security-Policy"].endswith(f"ancestors {lms.platform.url}{added}")
