"""Sites for tests."""

import csv
import io
import os
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner
from django.core.files.uploadedfile import SimpleUploadedFile

from grader.cli import cli
from grader.gradebook.work import present_data
from grader.record.models.site import secret
from grader.record.models.work import Attempt
from grader.web.drafts import draft_of
from grader.web.links import link
from grader.web.lti.scores import standings
from grader.web.passwords import find_instructor, set_password
from grader.web.startup import close_site, open_site
from tests.conftest import skip_without
from tests.web.browsing import FILES, PASSWORD, Visitor, free_port, right_answers, write_assignment


class Course:
    """One assignment, on a site that is open in this process."""

    def __init__(self, config, **options):
        self.config = config
        self.site = open_site([config], **options)
        secret("practice", lambda: "the same on every run")

    @property
    def offering(self):
        return self.site.offerings[0]

    def member(self, student="s1"):
        return self.offering.member(student)

    def link(self, student="s1", base_url=""):
        return link(base_url, self.member(student))

    def data(self, student="s1"):
        return present_data(self.offering.assignment, self.offering.works([self.member(student)]))

    def answers(self, student="s1"):
        return right_answers(self.offering.assignment, self.data(student))

    def draft(self, student="s1"):
        return draft_of(self.member(student))

    def student(self, student="s1"):
        """A signed-in visitor, and the page on which they landed."""
        visitor = Visitor()
        return visitor, visitor.open(self.link(student))

    def hand_in(self, student="s1", changes=()):
        visitor, form = self.student(student)
        return visitor.insist(form, self.answers(student) | dict(changes))

    def instructor(self):
        if not find_instructor("instructor"):
            set_password("instructor", PASSWORD)
        visitor = Visitor()
        visitor.submit(visitor.open("/instructor/"), {"password": PASSWORD})
        return visitor

    def page_of(self, student="s1"):
        return f"/instructor/a/{self.offering.id}/students/{self.member(student).enrolment}/"

    def manage(self, student, **fields):
        """What the instructor can do on a student's page."""
        return self.instructor().send(self.page_of(student), {"action": "adjust"} | fields)

    def table(self, students, **columns):
        """Of right answers, but for `columns`, which has a cell for each student."""
        rows = [{"User ID": s, **self.answers("s1" if s == "s99" else s)} for s in students]
        writer = csv.DictWriter(text := io.StringIO(), list(rows[0] | columns))
        writer.writeheader()
        writer.writerows(
            row | {k: v[at] for k, v in columns.items()} for at, row in enumerate(rows)
        )
        return text.getvalue()

    def upload(self, text, name="answers.csv", **fields):
        return self.instructor().send(
            FILES, {"file": SimpleUploadedFile(name, text.encode())} | fields
        )

    def run(self, *arguments):
        done = CliRunner().invoke(
            cli, [*map(str, arguments), "--config", str(self.config)], catch_exceptions=False
        )
        assert done.exit_code == 0, done.output
        return done.output

    def standing(self, student="s1"):
        return standings(self.offering)[self.member(student).enrolment]

    def points(self, student="s1"):
        return self.standing(student).points

    def stored(self):
        return list(Attempt.objects.order_by("pk"))


@pytest.fixture
def course(tmp_path, monkeypatch):
    """Call it with settings for the config."""
    monkeypatch.delenv("GRADER_DATABASE_URL", raising=False)
    monkeypatch.setattr("django.contrib.auth.hashers.PBKDF2PasswordHasher.iterations", 1)

    def start(database="", base_url="", **settings):
        config = write_assignment(tmp_path / "course", **settings)
        return Course(config, database=database, base_url=base_url)

    yield start
    close_site()


@pytest.fixture
def serve():
    """Call it with the arguments of a `grader` command that serves. Gives its URL and process."""
    processes = []

    def start(*arguments, port=None):
        command = [sys.executable, "-m", "grader", *map(str, arguments)]
        command += ["--port", str(port := port or free_port())]
        process = subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8")
        processes.append(process)
        assert any(line.startswith("Serving at") for line in process.stdout)
        return f"http://127.0.0.1:{port}", process

    yield start
    for process in processes:
        process.terminate()
        process.wait()
        process.stdout.close()


@pytest.fixture(scope="module")
def browser():
    if not (chromium := os.environ.get("GRADER_TEST_CHROMIUM") or shutil.which("chromium")):
        skip_without("Chromium: `chromium` on the PATH, or its path in GRADER_TEST_CHROMIUM")
    from playwright.sync_api import sync_playwright

    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright runs an event loop in this thread, beside which Django refuses to query.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        launched = playwright.chromium.launch(executable_path=chromium)
        yield launched
        launched.close()
