"""Every route, as a stranger, as another student, and as a student on the instructor's pages."""

import re
import time

import pytest
from django.apps import apps
from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.test import RequestFactory

from grader.web.access import sign_in_instructor, sign_in_student, sign_out_instructors
from grader.web.passwords import set_password
from grader.web.startup import open_site
from grader.web.urls import urlpatterns
from tests.web.browsing import FILES, PASSWORD, Form, Visitor, edit, write_assignment

PUBLIC = {"home", "link", "sign-out", "asset", "instructor-sign-in"}


def addresses(site, start):
    """Every route under this prefix, filled in for student s1. A new one cannot be forgotten."""
    routes = [
        str(each.pattern) for each in urlpatterns if getattr(each, "name", "home") not in PUBLIC
    ]
    assert all(route.startswith(("a/", "instructor/a/")) for route in routes)
    values = {"assignment": "hw", "number": "1", "problem": "crime", "draw": "abc"}
    assert site.member("s1").enrolment == 1
    return [
        "/" + re.sub(r"<\w+:(\w+)>", lambda m, name=name: values.get(m[1], name), route)
        for route in routes
        for name in (["marks.csv", "gradebook.csv", "links.csv"] if ":name>" in route else [""])
        if route.startswith(start)
    ]


def everything_stored():
    return [list(model.objects.values()) for model in apps.get_app_config("record").get_models()]


def refusals(visitor, urls):
    fields = {"action": "adjust", "part": "total", "points": "5", "crime.slope": "9"}
    before = everything_stored()
    pages = [page for url in urls for page in (visitor.open(url), visitor.send(url, fields))]
    assert everything_stored() == before
    assert not any("Simulated Student" in page.text for page in pages)
    return {"sign in" if "Instructor’s sign-in" in p.text else p.status_code for p in pages}


def signed_in_by(sign_in):
    """A visitor with the session that a function of `access` makes."""
    request, visitor = RequestFactory().get("/"), Visitor()
    request.session = SessionStore()
    sign_in(request)
    request.session.save()
    visitor.cookies[settings.SESSION_COOKIE_NAME] = request.session.session_key
    return visitor


def test_a_stranger_gets_nothing(course):
    site = course()
    site.hand_in("s1")
    assert refusals(Visitor(), addresses(site, "a/")) == {403, 405}
    assert refusals(Visitor(), addresses(site, "instructor/")) == {"sign in", 403, 405}
    assert "Homework" not in Visitor().open("/").text


def test_a_student_gets_nothing_from_the_instructors_pages(course):
    site = course()
    site.hand_in("s1")
    assert refusals(site.student("s2")[0], addresses(site, "instructor/")) == {403, 405}


def test_a_student_sees_nothing_of_another(course):
    site = course()
    site.hand_in("s1", {"crime.sse": "987.654"})
    visitor, _ = site.student("s2")
    for url in addresses(site, "a/"):
        for page in (visitor.open(f"{url}?student=s1"), visitor.send(url, {"student": "s1"})):
            assert not re.search(r"987\.654|Student 1|\(s1\)", page.text)
    assert visitor.open("/a/hw/attempts/1").status_code == 404


def test_every_form_needs_its_csrf_token(course):
    site = course()
    visitors = {"a/": site.student()[0], "instructor/": site.instructor()}
    for start, visitor in visitors.items():
        statuses = {visitor.post(url).status_code for url in addresses(site, start)}
        assert statuses == {403}
    visitor, form = site.student()
    assert visitor.submit(form, site.answers(), HTTP_ORIGIN="http://other.test").status_code == 403
    assert not site.stored()


def test_an_instructor_of_one_assignment_opens_no_other_and_no_links(course, tmp_path):
    site = course()
    open_site([site.config, write_assignment(tmp_path / "other", id="other")])
    visitor = signed_in_by(lambda request: sign_in_instructor(request, "Guest", ["other"]))
    assert refusals(visitor, addresses(site, "instructor/")) == {403, 405}
    assert visitor.open("/instructor/a/other/students/").status_code == 200
    assert visitor.open("/instructor/a/other/students/1/").status_code == 404
    assert "key=" not in visitor.open("/instructor/a/other/students/4/").text
    assert visitor.open("/instructor/a/other/files/links.csv").status_code == 403
    for action in ("rename", "merge", "unmerge", "erase"):
        fields = {"action": action, "other": "s1"}
        assert visitor.send("/instructor/a/other/students/4/", fields).status_code == 403
    sign_out_instructors(["other"])
    assert visitor.open("/instructor/a/other/students/").status_code == 403


def test_one_link_opens_a_persons_assignments_but_not_a_namesakes(course, tmp_path):
    site = course()
    other = write_assignment(tmp_path / "other", id="other", title="Second")
    edit(other.with_name("roster.csv"), "Simulated Student 2,s2@", "Someone Else,else@")
    open_site([other, site.config])
    visitor, landing = site.student("s1")
    assert "Second" in landing.text
    assert "Homework" in landing.text
    site.instructor().send("/instructor/a/hw/close")
    assert visitor.open(site.link("s1")).request["PATH_INFO"] == "/a/other/"
    assert site.student("s2")[0].open("/a/other/").status_code == 403


def test_a_replaced_link_and_its_sessions_stop_working(course):
    site = course()
    old, (visitor, _) = site.link(), site.student()
    site.manage("s1", action="link")
    assert visitor.open("/a/hw/").status_code == Visitor().open(old).status_code == 403
    assert site.student()[1].status_code == 200


def test_leaving_the_roster_ends_access_and_joining_it_gives_data(course):
    site = course()
    link, (visitor, _) = site.link("s3"), site.student("s3")
    edit(
        site.config.with_name("roster.csv"),
        "s3,Simulated Student 3,s3@",
        "s9,Simulated Student 9,s9@",
    )
    assert visitor.open("/a/hw/").status_code == Visitor().open(link).status_code == 403
    assert "(100%)" in site.hand_in("s9").text


def test_wrong_links_are_limited_but_never_lock_out_a_right_one(course):
    site = course()
    keys = ["", "%00", *map(str, range(99))]
    statuses = [Visitor().open(f"/sign-in?key={key}").status_code for key in keys]
    assert statuses == [403] * 100 + [429]
    assert site.student()[1].status_code == 200


def test_there_is_no_default_password_and_guessing_is_limited(course):
    site = course()
    visitor = Visitor()
    form = visitor.open("/instructor/")
    assert "Nobody has a password yet" in form.text
    assert visitor.submit(form, {"password": ""}).status_code == 403
    teacher = site.instructor()
    statuses = [visitor.submit(form, {"password": f"guess {n}"}).status_code for n in range(11)]
    assert statuses == [403] * 10 + [429]
    assert visitor.submit(form, {"password": PASSWORD}).status_code == 429
    assert "Report" in teacher.open("/instructor/a/hw/").text
    assert "Report" in visitor.submit(form, {"password": PASSWORD}, REMOTE_ADDR="127.0.0.2").text


def test_an_instructors_session_ends_with_time_a_new_password_or_signing_out(course, monkeypatch):
    site = course()

    def is_in(visitor):
        return visitor.get("/instructor/a/hw/").status_code == 200

    leaving, staying = site.instructor(), site.instructor()
    leaving.send("/sign-out")
    assert (is_in(leaving), is_in(staying)) == (False, True)
    later = time.time() + 13 * 3600
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda: later)
        assert not is_in(staying)
    set_password("instructor", "another long password")
    assert not is_in(staying)


def test_signing_out_ends_the_session_for_a_copy_of_its_cookie_too(course):
    site = course()
    for visitor, address in [
        (site.student()[0], "/a/hw/"),
        (site.instructor(), f"{FILES}links.csv"),
    ]:
        copy = Visitor()
        copy.cookies.load({name: cookie.value for name, cookie in visitor.cookies.items()})
        assert copy.get(address).status_code == 200
        visitor.send("/sign-out")
        assert copy.get(address).status_code in (302, 403)


def test_headers_and_cookies_behind_https(course):
    site = course(base_url="https://stats.example.edu")
    visitor = Visitor("stats.example.edu")
    signing_in = visitor.get(site.link())
    assert signing_in["Referrer-Policy"] == "no-referrer"
    form = visitor.open(signing_in.url)
    assert "key=" not in signing_in.url + form.text
    assert all(each["secure"] and each["httponly"] for each in visitor.cookies.values())
    assert re.match("default-src 'none'.*frame-ancestors 'none'", form["Content-Security-Policy"])
    assert form["Cache-Control"] == "no-store"
    origin = {"HTTP_ORIGIN": "https://stats.example.edu"}
    assert "(100%)" in visitor.submit(form, site.answers(), **origin).text


def test_only_a_session_that_names_an_origin_can_be_framed(course):
    site = course(base_url="https://stats.example.edu")
    lms = "https://lms.example.edu"
    visitor = signed_in_by(
        lambda r: sign_in_student(r, {"hw": site.link().rpartition("=")[2]}, framed_by=[lms])
    )
    page = visitor.open("/a/hw/")
    assert page["Content-Security-Policy"].endswith(f"frame-ancestors {lms}")
    assert {"SameSite=None", "Partitioned"} <= set(
        page.cookies["csrftoken"].OutputString().split("; ")
    )


@pytest.mark.parametrize("path", ["/", "/assets/site.css"])
def test_an_unknown_host_name_is_refused(course, path):
    course()
    page = Visitor("other.test").get(path)
    assert page.status_code == 400
    assert "--base-url" in page.text


def test_an_oversized_body_is_refused_unread(course):
    site = course()
    visitor, form = site.student()
    assert visitor.submit(form, {"crime.slope": "1" * 1_100_000}).status_code == 413
    assert not site.stored()
    assert Form(visitor.open("/a/hw/").text).fields["crime.slope"] == ""
