"""What the website's tests share: an assignment folder, and a visitor who reads forms."""

import itertools
import os
import socket
import time
from datetime import UTC, datetime, timedelta
from html.parser import HTMLParser

import yaml
from django.test import Client

from grader.generation.variants import key
from grader.marking.marks import key_texts

PASSWORD = "a long enough password"
_TIMES = itertools.count(int(time.time()) + 2, 2)
FILES = "/instructor/a/hw/files/"
PROBLEM = {
    "id": "crime",
    "scenario": "crime-seriousness",
    "n": 10,
    "ask": ["slope", "intercept", "sse", "mse", "t_critical"],
}


def write_assignment(folder, students=3, **settings):
    folder.mkdir(parents=True, exist_ok=True)
    rows = (f"s{n},Simulated Student {n},s{n}@example.edu\n" for n in range(1, students + 1))
    (folder / "roster.csv").write_text("student_id,name,email\n" + "".join(rows), encoding="utf-8")
    config = {"id": "hw", "title": "Homework", "seed": 7, "problems": [PROBLEM]} | settings
    (folder / "config.yaml").write_text(yaml.safe_dump(config), encoding="utf-8")
    return folder / "config.yaml"


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")
    touch(path)


def touch(path):
    """Also where the file system's clock is coarse, the site must see a change."""
    os.utime(path, (later := next(_TIMES), later))


def free_port():
    """Chosen by the system, so that test runs side by side do not meet."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def in_days(days):
    return f"{datetime.now(UTC) + timedelta(days=days):%Y-%m-%d %H:%M}"


def right_answers(assignment, variants):
    """By column, for one holder's variants."""
    answers = {}
    for problem in assignment.problems:
        exact = key(problem, variants[problem.id])
        texts = key_texts(problem, variants[problem.id], [exact[p.id] for p in problem.parts])
        answers |= {part.box.column: t for part, (t,) in zip(problem.parts, texts, strict=True)}
    return answers


class Form(HTMLParser):
    """The first form of a page, as a browser would send it."""

    def __init__(self, page):
        super().__init__()
        self.action, self.fields, self._forms = None, {}, 0
        self._textarea = None
        self.feed(page)

    def handle_data(self, data):
        if self._textarea:
            self.fields[self._textarea], self._textarea = data.removeprefix("\n"), None

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        self._forms += tag == "form"
        if self._forms == 1 and tag == "form":
            self.action = given.get("action")
        if self._forms == 1 and tag == "textarea":
            self._textarea = given["name"]
        is_unticked = given.get("type") in ("radio", "checkbox") and "checked" not in given
        if self._forms == 1 and tag == "input" and "name" in given and not is_unticked:
            self.fields[given["name"]] = given.get("value", "")


class Visitor(Client):
    """Keeps cookies, follows redirects, and is held to the CSRF check."""

    def __init__(self, host="127.0.0.1", **defaults):
        super().__init__(enforce_csrf_checks=True, HTTP_HOST=host, **defaults)

    def open(self, url, **more):
        return self.get(url, follow=True, **more)

    def submit(self, page, changes=(), **more):
        form = Form(page.text)
        action = form.action or page.wsgi_request.get_full_path()
        return self.post(action, form.fields | dict(changes), follow=True, **more)

    def insist(self, page, changes=()):
        """Hands in, and again if the site asks first."""
        page = self.submit(page, changes)
        return self.submit(page) if "no attempt was used" in page.text else page

    def send(self, url, fields=()):
        """With the right token, to any address."""
        token = Form(self.get("/sign-out").text).fields["csrfmiddlewaretoken"]
        return self.post(url, {"csrfmiddlewaretoken": token, **dict(fields)}, follow=True)
