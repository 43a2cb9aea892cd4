"""Nothing is lost or counted twice, on SQLite and on PostgreSQL."""

import shutil
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner
from django.db import connection

from grader.assignment.students import Student
from grader.cli import cli
from grader.errors import GraderError
from grader.jobs.publishing import add_student
from grader.web.startup import open_site
from tests.web.browsing import PROBLEM, write_assignment


def at_once(job, count=6):
    barrier = threading.Barrier(count)

    def run(number):
        try:
            connection.ensure_connection()
            barrier.wait()
            return job(number)
        finally:
            connection.close()

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(run, range(count)))


def grader(*arguments, config):
    return CliRunner().invoke(cli, [*map(str, arguments), "--config", str(config)])


def test_a_double_click_counts_once(course, database):
    site = course(database, attempts={"allowed": 5})
    tabs, answers = [site.student() for _ in range(6)], site.answers()
    pages = at_once(lambda n: tabs[n][0].submit(tabs[n][1], answers))
    (attempt,) = site.stored()
    assert all(attempt.details["receipt"] in page.text for page in pages)


def test_a_resend_of_the_only_attempt_gets_its_receipt_again(course, database):
    site = course(database)
    visitor, form = site.student()
    pages = [visitor.submit(form, site.answers()) for _ in range(2)]
    assert all(site.stored()[0].details["receipt"] in page.text for page in pages)


def test_tabs_cannot_beat_the_attempt_limit(course, database):
    site = course(database, attempts={"allowed": 2})
    tabs, answers = [site.student() for _ in range(6)], site.answers()

    def insisting(visitor, page, typed):
        while "no attempt was used" in (page := visitor.submit(page, typed)).text:
            pass
        return page

    pages = at_once(lambda n: insisting(*tabs[n], dict.fromkeys(answers, str(n))))
    assert sorted(page.status_code for page in pages) == [200] * 2 + [409] * 4
    assert len(site.stored()) == 2


def test_students_whom_the_site_enrols_never_share_data(course, database):
    # Few enough sets of rows that twenty-four independent draws would repeat one.
    site = course(database, problems=[PROBLEM | {"data": "published", "n": 8}])
    for batch in range(4):
        at_once(lambda n, batch=batch: add_student(site.offering, Student(f"guest{batch}-{n}")))
    own = [site.data(member.student.id)["crime"] for member in site.offering.members()]
    assert len({frozenset(zip(each.x[0], each.y[0], strict=True)) for each in own}) == 27


def test_links_are_stable_revocable_and_owe_nothing_to_the_seed(tmp_path):
    def links(folder, *more):
        config = write_assignment(tmp_path / folder)
        done = grader("links", "--base-url", "http://127.0.0.1:8500/", *more, config=config)
        header, *rows = done.stdout.splitlines()
        assert header == "student_id,name,email,url"
        return rows

    first = links("one")
    assert first[0].startswith(
        "s1,Simulated Student 1,s1@example.edu,http://127.0.0.1:8500/sign-in"
    )
    assert links("one") == first
    assert not set(links("two")) & set(first)
    assert set(first) - set(links("one", "--revoke", "S2")) == {first[1]}


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["links", "--base-url", "stats.example.edu"], "is not a site's address"),
        (["links", "--base-url", "https://example.edu/stats"], "is not a site's address"),
        (["links", "--base-url", "http://localhost", "--revoke", "s11"], "Did you mean 's1'"),
        (["links", "--base-url", "http://localhost", "--database", "x"], "must look like"),
        (["backup"], "No data have been issued"),
        (["instructor", "nobody", "--remove"], "no instructor called"),
    ],
)
def test_refusals_say_why(tmp_path, arguments, reason):
    done = grader(*arguments, config=write_assignment(tmp_path))
    assert done.exit_code == 1
    assert reason in done.output


def test_separate_sites_are_not_merged(course, tmp_path):
    site, other = course(), write_assignment(tmp_path / "other", id="other")
    open_site([other])
    with pytest.raises(GraderError, match="website of its own"):
        open_site([site.config, other])


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_git_ignores_the_sites_folder(course):
    folder = course().config.parent
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    status = subprocess.check_output(["git", "status", "-suall"], cwd=folder, encoding="utf-8")
    assert "config.yaml" in status
    assert "course-record" not in status
