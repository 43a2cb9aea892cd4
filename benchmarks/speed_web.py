"""Times the website's routes and commands, on a real server on 127.0.0.1."""

import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from statistics import median
from urllib.parse import urlencode

from benchmarks.simulated_class import SimulatedClass
from benchmarks.speed_jobs import GRADER, OUT, RECORD, Timing, run, unmarked
from benchmarks.web_load import Student, Visitor, links, serving

_HANDING_IN = 60
_STUDENT_PAGES = {"form": "", "practice": "practice/p/"}
_CLASS_PAGES = {
    "report": "",
    "students": "students/",
    "one student": "students/1/",
    "files": "files/",
    "marks.csv": "files/marks.csv",
    "gradebook.csv": "files/gradebook.csv",
}
_COMMANDS = {
    "links": ("links", "--base-url=https://example.edu"),
    "instructor": ("instructor",),
    "grade": ("grade", "--no-feedback", *OUT),
    "backup": ("backup", "backup.zip"),
    "restore": ("restore", "backup.zip"),
}
NAMES = [
    f"web {name}"
    for name in ("start", "submission", "sign-in", *_STUDENT_PAGES, "upload", *_CLASS_PAGES)
] + [f"web: grader {name}" for name in _COMMANDS]
FOR_ONE = {f"web {name}" for name in ("submission", "sign-in", *_STUDENT_PAGES, "one student")}
"""Requests whose cost is not shared out over the class."""


def time_website(group: SimulatedClass) -> Iterator[tuple[str, Timing]]:
    """In the order of NAMES. Each step builds on those before, so that a caller may only stop."""
    return zip(NAMES, _steps(group), strict=True)


def _steps(group: SimulatedClass) -> Iterator[Timing]:
    table = (group.folder / group.answers()).read_bytes()
    unmarked(group)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    start = time.perf_counter()
    with serving(group.folder, [f"--port={port}"]):
        yield Timing(time.perf_counter() - start)
        urls = links(group.folder, port)
        students = [Student(urls[id], group.sheets[id]) for id in group.ids[:_HANDING_IN]]
        yield Timing(median(student.hand_in() for student in students))
        yield _timed(Student, urls[group.ids[-1]], {})
        for page in _STUDENT_PAGES.values():
            yield _timed(students[0].visit, f"/a/timed/{page}")
        yield from _instructor(group, Visitor(port), table)
    for name, words in _COMMANDS.items():
        if name == "restore":
            shutil.rmtree(group.folder / RECORD)
        shutil.rmtree(group.folder / "timed", ignore_errors=True)
        yield run(group.folder, [*GRADER, *words])


def _instructor(group: SimulatedClass, visitor: Visitor, table: bytes) -> Iterator[Timing]:
    command = [sys.executable, *GRADER, "instructor"]
    told = subprocess.check_output(command, cwd=group.folder, encoding="utf-8")
    password = told.split("Password: ")[1].splitlines()[0]
    path, form = visitor.open_form("/instructor/")
    home, _ = visitor.visit(path, urlencode(form | {"name": "instructor", "password": password}))
    path, form = visitor.open_form(f"{home}files/")
    fields = [(f'"{name}"', value.encode()) for name, value in form.items()]
    body = b"".join(
        b"--edge\r\nContent-Disposition: form-data; name=%b\r\n\r\n%b\r\n" % (name.encode(), value)
        for name, value in [*fields, ('"file"; filename="table.csv"', table)]
    )
    upload = (path, body + b"--edge--\r\n", "multipart/form-data; boundary=edge")
    yield _timed(visitor.visit, *upload, most_runs=1)
    for page in _CLASS_PAGES.values():
        yield _timed(visitor.visit, home + page)


def _timed(request: Callable[..., object], *arguments: object, most_runs: int = 15) -> Timing:
    waits: list[float] = []
    while len(waits) < most_runs and sum(waits) < 1:
        start = time.perf_counter()
        request(*arguments)
        waits.append(time.perf_counter() - start)
    return Timing(median(waits))
