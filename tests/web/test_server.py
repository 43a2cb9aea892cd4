"""The real commands, and a plain HTTP client."""

import csv
import io
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from urllib.parse import urlencode, urljoin, urlsplit

import pytest
import requests

from benchmarks import web_load
from grader.web.startup import close_site
from tests.web.browsing import PROBLEM, Form, free_port, write_assignment

COLUMNS = [f"crime.{part}" for part in PROBLEM["ask"]]


def grader(*arguments, config):
    command = [sys.executable, "-m", "grader", *map(str, arguments), "--config", config]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60)


def client():
    session = requests.Session()
    session.trust_env = False
    return session


def hand_in(session, form, answers, url=None):
    found = Form(form.text)
    return session.post(urljoin(url or form.url, found.action), found.fields | answers)


def test_a_config_and_a_roster_are_all_that_it_takes(tmp_path, serve):
    config = write_assignment(tmp_path)
    url, _ = serve("serve", "--config", config)
    first = next(
        csv.DictReader(io.StringIO(grader("links", "--base-url", url, config=config).stdout))
    )
    student = client()
    assert (
        "<strong>1</strong> out of 5"
        in hand_in(
            student, hand_in(student, student.get(first["url"]), {"crime.t_critical": "2.306"}), {}
        ).text
    )

    password = grader("instructor", config=config).stdout.split("Password: ")[1].split()[0]
    teacher = client()
    assert (
        "have a mark"
        in hand_in(teacher, teacher.get(f"{url}/instructor/"), {"password": password}).text
    )
    assert "Marked 1 of 3" in grader("grade", config=config).stdout
    second = grader("serve", "--port", url.rpartition(":")[2], config=config)
    assert second.returncode == 1
    assert "Choose another --port" in second.stderr


def test_a_stopped_server_leaves_one_closed_file_and_a_backup_of_its_work(course, serve):
    site = course()
    url, server = serve("serve", "--config", site.config)
    student = client()
    hand_in(student, student.get(site.link("s1", url)), site.answers())
    close_site()
    server.terminate()
    server.wait()
    record = site.config.with_name("course-record")
    assert [path.name for path in record.glob("record.*")] == ["record.sqlite3"]
    (backup,) = record.glob("backups/daily-*.zip")
    assert (
        "1 attempt"
        in grader("restore", backup, config=record.parent.with_name("new") / "config.yaml").stdout
    )


def test_a_killed_server_leaves_no_worker_on_its_port(tmp_path, serve):
    url, server = serve("serve", "--config", write_assignment(tmp_path))
    server.kill()
    with pytest.raises(requests.ConnectionError):
        for _ in range(100):
            client().get(url)
            time.sleep(0.1)


def test_servers_that_share_only_postgresql_act_as_one(tmp_path, serve, new_postgres):
    database = new_postgres()
    configs = [write_assignment(tmp_path / name) for name in ("one", "two")]
    with ThreadPoolExecutor() as pool:
        starting = [
            pool.submit(serve, "serve", "--config", config, "--database", database)
            for config in configs
        ]
        urls = [each.result()[0] for each in starting]
        link = grader("links", "--base-url", urls[0], config=configs[1]).stdout.split(",")[-1]
        student = client()
        form = student.get(link.strip())
        sent = [
            pool.submit(
                hand_in, student, form, dict.fromkeys(COLUMNS, str(number)), urls[number % 2]
            )
            for number in range(6)
        ]
    assert sorted(each.result().status_code for each in sent) == [200] + [409] * 5
    receipts = [student.get(f"{url}/a/hw/attempts/1").text for url in urls]
    assert receipts[0] == receipts[1]


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
def test_kill_9_loses_no_acknowledged_submission(tmp_path, database, monkeypatch):
    monkeypatch.setenv("GRADER_DATABASE_URL", database)
    monkeypatch.setattr(web_load, "SINGLY", 2)
    monkeypatch.setattr(web_load, "INTO_A_CRASH", 30)
    assert web_load.run(tmp_path, 4, 0.1, free_port(), [])


def half_sent(url, session, form):
    """A connection on which the form has got no further than its first digit."""
    fields = Form(form.text).fields | {"crime.slope": "123456"}
    body = urlencode(fields)
    cookies = "; ".join(f"{name}={value}" for name, value in session.cookies.items())
    connection = socket.create_connection(("127.0.0.1", urlsplit(url).port), timeout=30)
    connection.sendall(
        f"POST /a/hw/ HTTP/1.1\r\nHost: 127.0.0.1\r\nCookie: {cookies}\r\n"
        f"Content-Type: application/x-www-form-urlencoded\r\nContent-Length: {len(body)}\r\n\r\n"
        f"{body[: body.index('=123456') + 2]}".encode()
    )
    return connection


def test_forms_that_stall_or_break_off_block_nobody_and_spend_no_attempt(course, serve):
    site = course()
    url, _ = serve("serve", "--config", site.config)
    unlucky, other = client(), client()
    form = unlucky.get(site.link("s1", url))
    stalled = [half_sent(url, unlucky, form) for _ in range(20)]
    page = other.get(site.link("s2", url), timeout=30)
    assert "(100%)" in hand_in(other, page, site.answers("s2")).text
    for connection in stalled:
        with connection, suppress(ConnectionError):
            connection.shutdown(socket.SHUT_WR)
            connection.recv(1000)
    assert "(100%)" in hand_in(unlucky, form, site.answers("s1")).text
    assert len(site.stored()) == 2
