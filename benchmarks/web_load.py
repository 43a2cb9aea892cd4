"""Simulated students hand in to a real server on 127.0.0.1: singly, in a rush, and into a crash.

python -m benchmarks.web_load [--students N] [--seconds S] [--workers W] [--database URL]
"""

import argparse
import csv
import html
import io
import os
import re
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from random import Random
from statistics import fmean, median, quantiles
from tempfile import TemporaryDirectory
from urllib.parse import urlencode, urlsplit

import numpy as np
import statsmodels.api as sm

from benchmarks.simulated_class import SimulatedClass

SINGLY, INTO_A_CRASH = 150, 150
_GRADER = [sys.executable, "-m", "grader"]
_FORM = "application/x-www-form-urlencoded"


def seconds_per_fit() -> float:
    """The unit: statsmodels on 12 points, with its tests and intervals."""
    rng, times = np.random.default_rng(0), []
    for _ in range(1000):
        x = rng.uniform(20, 70, 12)
        y, start = 7 + 0.8 * x + rng.normal(0, 9, 12), time.perf_counter()
        fit = sm.OLS(y, np.column_stack([np.ones(12), x])).fit()
        for name in ("bse", "tvalues", "pvalues", "rsquared", "fvalue", "ess", "ssr"):
            getattr(fit, name)
        fit.conf_int()
        fit.get_prediction([1, 50]).conf_int(obs=True)
        times.append(time.perf_counter() - start)
    return median(times)


def _hidden_in(page: str) -> dict[str, str]:
    fields = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page)
    return {name: html.unescape(value) for name, value in fields}


class Visitor:
    """Keeps cookies and follows redirects."""

    def __init__(self, port: int) -> None:
        self.port, self.cookies, self.is_acknowledged = port, {}, False

    def open_form(self, path: str) -> tuple[str, dict[str, str]]:
        """Where the form is, and its hidden fields."""
        path, page = self.visit(path)
        return path, _hidden_in(page)

    def visit(
        self, path: str, body: str | bytes | None = None, kind: str = _FORM
    ) -> tuple[str, str]:
        connection = HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            while True:
                headers = {"Cookie": "; ".join(self.cookies.values()), "Content-Type": kind}
                connection.request("POST" if body else "GET", path, body, headers)
                response = connection.getresponse()
                self.is_acknowledged = response.status == 303 or "/attempts/" in path
                page = response.read().decode()
                for cookie in response.headers.get_all("Set-Cookie", ()):
                    self.cookies[cookie.strip().split("=")[0]] = cookie.strip().split(";")[0]
                if response.status == 200:
                    return path, page
                if response.status not in (302, 303):
                    raise HTTPException(f"Status {response.status}.")
                path, body = response.headers["Location"], None
        finally:
            connection.close()


class Student(Visitor):
    """Signs in and opens the form, ready to hand in."""

    def __init__(self, link: str, answers: dict[str, str]) -> None:
        super().__init__((url := urlsplit(link)).port)
        self.path, hidden = self.open_form(f"{url.path}?{url.query}")
        self.body, self.receipt = urlencode(hidden | answers), ""
        if not all(answers.values()):  # The site asks before it takes a blank.
            self.body = urlencode(_hidden_in(self.visit(self.path, self.body)[1]) | answers)
        self.is_acknowledged = False

    def hand_in(self) -> float:
        """Seconds until the marked page has arrived, on a new connection."""
        start = time.perf_counter()
        _, page = self.visit(self.path, self.body)
        if not (receipt := re.search(r"receipt is <code>(\w+)", page)) or "out of" not in page:
            raise HTTPException("The page has no receipt, or no mark.")
        self.receipt = receipt[1]
        return time.perf_counter() - start


def links(folder: Path, port: int) -> dict[str, str]:
    command = [*_GRADER, "links", "--base-url", f"http://127.0.0.1:{port}"]
    table = subprocess.check_output(command, cwd=folder, encoding="utf-8")
    return {row["student_id"]: row["url"] for row in csv.DictReader(io.StringIO(table))}


@contextmanager
def serving(folder: Path, options: Sequence[str]) -> Iterator[subprocess.Popen[str]]:
    server = subprocess.Popen(
        [*_GRADER, "serve", *options],
        cwd=folder,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        start_new_session=True,
    )
    with server:
        try:
            if not server.stdout.readline():
                raise SystemExit("The server did not start.")
            yield server
        finally:
            server.terminate()


def rush(students: Sequence[Student], seconds: float) -> tuple[list[float], int]:
    """Waits, and the number of errors. Arrivals are random, and do not slow with the server."""
    rng, start = Random(2), time.perf_counter() + 0.2

    def arrive(student: Student, due: float) -> float | None:
        with suppress(OSError, HTTPException):
            student.hand_in()
            return time.perf_counter() - due
        return None

    with ThreadPoolExecutor(300) as pool:
        arrivals = []
        times = sorted(start + rng.uniform(0, seconds) for _ in students)
        for student, due in zip(students, times, strict=True):
            time.sleep(max(0, due - time.perf_counter()))
            arrivals.append(pool.submit(arrive, student, due))
    waits = [wait for arrival in arrivals if (wait := arrival.result()) is not None]
    return waits, len(students) - len(waits)


def crash(students: Sequence[Student], server: subprocess.Popen[str]) -> None:
    """Kills every server process with SIGKILL, once half of the students are acknowledged."""

    def kill() -> None:
        while sum(student.is_acknowledged for student in students) < len(students) / 2:
            time.sleep(0.001)
        os.killpg(server.pid, signal.SIGKILL)

    threading.Thread(target=kill, daemon=True).start()
    rush(students, 0)


def handed_in(folder: Path) -> set[str]:
    command = [*_GRADER, "grade", "--no-feedback", "--out", "marked"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    with (folder / "marked/instructor/gradebook.csv").open(encoding="utf-8-sig") as file:
        return {row["student_id"] for row in csv.DictReader(file) if row["points"]}


def run(folder: Path, count: int, seconds: float, port: int, options: Sequence[str]) -> bool:
    """Prints the figures. False if a submission failed in the rush, or was lost in the crash."""
    sheets = SimulatedClass(folder, SINGLY + count + INTO_A_CRASH).sheets
    options = [*options, f"--port={port}"]
    with serving(folder, options) as server:
        everyone = {id: Student(url, sheets[id]) for id, url in links(folder, port).items()}
        students, fit = list(everyone.values()), seconds_per_fit()
        alone = [student.hand_in() for student in students[:SINGLY]]
        print(f"One fit: {1000 * fit:.2f} ms")
        for name, wait in (("median", median(alone)), ("mean", fmean(alone))):
            print(
                f"One submission, {name}: {1000 * wait:.1f} ms, {wait / fit:.0f} fits (target 40)"
            )
        waits, errors = rush(students[SINGLY:-INTO_A_CRASH], seconds)
        print(
            f"{count} in {seconds:g} s: {errors} errors, median {1000 * median(waits):.0f} ms, "
            f"p95 {1000 * quantiles(waits, n=20)[-1]:.0f} ms (target 300), "
            f"longest {1000 * max(waits):.0f} ms"
        )
        crash(last := students[-INTO_A_CRASH:], server)
    lost = {name for name, each in everyone.items() if each.is_acknowledged} - handed_in(folder)
    print(
        f"kill -9: {sum(student.is_acknowledged for student in last)} of {len(last)} "
        f"acknowledged before it, {len(lost)} lost"
    )
    with serving(folder, options):
        _, refused = rush(last, 0)
    print(f"After a restart, the {len(last)} send the same form again: {refused} errors")
    return not (errors or lost or refused)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=1000, help="in the rush")
    parser.add_argument("--seconds", type=float, default=30, help="that the rush lasts")
    parser.add_argument("--port", type=int, default=8501)
    parser.add_argument("--workers", default="2")
    parser.add_argument("--database", default="", help="an EMPTY PostgreSQL database")
    given = parser.parse_args()
    # The caller's own site must never get these submissions.
    os.environ["GRADER_DATABASE_URL"] = given.database
    with TemporaryDirectory() as folder:
        options = ["--workers", given.workers]
        sys.exit(not run(Path(folder), given.students, given.seconds, given.port, options))


if __name__ == "__main__":
    main()
