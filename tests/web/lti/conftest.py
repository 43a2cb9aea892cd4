from datetime import datetime, timedelta
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
import requests
from django.utils import timezone

from grader.record.models.lti import Course, Seat
from grader.record.models.site import secret
from grader.web.lti import courses, platforms
from grader.web.lti.background import one_round
from tests.web.browsing import Form, Visitor
from tests.web.lti.simulated_platform import LTI, Platform, key_pair


@pytest.fixture
def platform():
    started = Platform()
    yield started
    started.stop()


class School:
    """A site with a registered platform, whose course A is connected to the assignment."""

    def __init__(self, site, platform, monkeypatch):
        self.site, self.platform, self._seen = site, platform, {}
        self._ahead = timedelta()
        clock = SimpleNamespace(now=lambda tz: datetime.now(tz) + self._ahead)
        monkeypatch.setattr(timezone, "datetime", clock)
        secret("lti key", lambda: key_pair("tool").pem)
        platforms.register(platform.url, "client", ["1", "2"], **platform.addresses)
        platform.get_registration().set_tool_key_set(Visitor().get("/lti/keys").json())
        self.connect("A", "hw")

    def connect(self, course, assignment):
        self.teacher(course=course)
        courses.connect(str(Course.objects.get(context=course).pk), [assignment])

    def begin(self, user, **hint):
        """A visitor, and the fields that the platform tells their browser to post."""
        visitor, address = Visitor(), self.platform.login_url(user, **hint)
        while urlsplit(address).path == "/lti/login":
            address = visitor.get(address)["Location"]
        return visitor, Form(requests.get(address, timeout=10).text).fields

    def launch(self, user, number="", username="", product="", claims=(), **more):
        details = {name: more.pop(name) for name in ("name", "email") if name in more}
        details |= {
            f"{LTI}lis": {"person_sourcedid": number},
            f"{LTI}ext": {"user_username": username},
            f"{LTI}tool_platform": {"product_family_code": product},
        }
        visitor, fields = self.begin(user, claims=details | dict(claims), **more)
        return visitor, visitor.post("/lti/launch", fields, follow=True)

    def teacher(self, **hint):
        return self.launch("teacher", role="Instructor", name="Simulated Teacher", **hint)

    def hand_in(self, student="s1", changes=(), **hint):
        visitor, form = self.launch(f"u-{student}", student, **hint)
        return visitor.insist(form, self.site.answers(student) | dict(changes))

    def seat(self, user, assignment="hw"):
        return Seat.objects.get(assignment=assignment, subject=user)

    def decide(self, user, action, student=""):
        fields = {"action": action, "seat": self.seat(user).pk, "student": student}
        return self.teacher()[0].send("/instructor/a/hw/lti", fields)

    def overview(self):
        return self.teacher()[0].open("/instructor/a/hw/lti").text

    def send(self, after=2):
        """One round of the queue, some seconds on. Gives the points that the platform took."""
        self._ahead += timedelta(seconds=after)
        before = len(self.platform.scores)
        one_round(self._seen)
        return [score.get("scoreGiven") for _, score in self.platform.scores[before:]]


@pytest.fixture
def school(course, platform, monkeypatch):
    """Call it like `course`."""
    return lambda *database, **settings: School(
        course(*database, **settings), platform, monkeypatch
    )
