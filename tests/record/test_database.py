"""The record as a database, and as a file that may be moved, joined or interrupted."""

import gc
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from django.db import DatabaseError

from grader.record.database import connected
from grader.record.models.work import Attempt
from tests.record.courses import hand_in, start, write_answers
from tests.record.folders import graded, killed, links, points, refused, run

BOTH = ("--config", "config.yaml", "--config", "../week2/config.yaml")


def test_the_migrations_match_the_models():
    command = [sys.executable, "-m", "django", "makemigrations", "--check", "--dry-run"]
    settings = os.environ | {"DJANGO_SETTINGS_MODULE": "grader.record.settings"}
    done = subprocess.run(command, env=settings, capture_output=True, text=True, check=False)
    assert "No changes detected" in done.stdout, done.stdout + done.stderr


def test_the_database_refuses_to_alter_an_attempt(database, tmp_path):
    links(folder := start(tmp_path / "course"), "--database", database)
    hand_in(folder)
    with connected(database or folder / "course-record/record.sqlite3"):
        for change in ({"answers": {}}, {"details": {}}, {"arrived": "2020-01-01 00:00Z"}):
            with pytest.raises(DatabaseError, match="cannot be changed"):
                Attempt.objects.update(**change)


def test_between_commands_the_record_is_one_closed_file(tmp_path):
    hand_in(folder := start(tmp_path / "course"))
    for command in ("backup", "history a1", "links --base-url http://localhost", "grade"):
        run(folder, *command.split())
        assert [path.name for path in folder.glob("course-record/record*")] == ["record.sqlite3"]
    refused(folder, "withdraw", "9")
    assert [path.name for path in folder.glob("course-record/record*")] == ["record.sqlite3"]


def test_moved_folders_carry_on(tmp_path):
    week1, week2 = start(tmp_path / "term/week1"), start(tmp_path / "term/week2", "two")
    before = [hand_in(week1), hand_in(week2)]
    sent = links(week1, *BOTH)
    moved = (tmp_path / "term").rename(tmp_path / "moved")
    assert [graded(moved / "week1"), graded(moved / "week2")] == before
    assert links(moved / "week2") == sent
    assert "Put that folder back" in refused((moved / "week2").rename(tmp_path / "alone"), "grade")


def test_a_course_moves_to_postgresql_and_stays_there(new_postgres, tmp_path):
    before, url = hand_in(folder := start(tmp_path / "course")), new_postgres()
    sent = links(folder)
    assert links(folder, "--database", url) == sent
    assert graded(folder) == before
    assert not (folder / "course-record/record.sqlite3").exists()
    assert "grader restore" in refused(folder, "backup", "--database", new_postgres())


def test_a_record_is_not_moved_from_under_a_running_site(tmp_path):
    week1, week2 = start(tmp_path / "week1"), start(tmp_path / "week2", "two")
    with closing(sqlite3.connect(week2 / "course-record/record.sqlite3")) as server:
        server.execute("SELECT * FROM record_person").fetchall()
        assert "is running" in refused(week1, "backup", *BOTH)
    assert "Saved hw, two" in run(week1, "backup", *BOTH)


def test_two_websites_are_not_joined(tmp_path):
    links(week1 := start(tmp_path / "week1"))
    links(start(tmp_path / "week2", "two"))
    assert "a website of its own" in refused(week1, "backup", *BOTH)


def test_a_later_releases_record_is_refused(tmp_path):
    folder = start(tmp_path / "course")
    with closing(sqlite3.connect(folder / "course-record/record.sqlite3")) as record, record:
        record.execute("INSERT INTO django_migrations VALUES (99, 'record', '9999_later', '')")
    assert "later release" in refused(folder, "generate")


# Django does not close a connection whose first statement fails.
@pytest.mark.filterwarnings("ignore:unclosed database:ResourceWarning")
def test_a_damaged_record_is_replaced_from_its_daily_backup(tmp_path):
    before = hand_in(folder := start(tmp_path / "course"))
    record = folder / "course-record/record.sqlite3"
    record.write_bytes(record.read_bytes()[:10_000])
    assert "grader restore" in refused(folder, "grade")
    gc.collect()
    record.rename(tmp_path / "damaged")
    run(folder, "restore", *folder.glob("course-record/backups/daily-*.zip"))
    assert graded(folder) == before


@pytest.mark.parametrize(
    ("moment", "is_imported"),
    [(r"UPDATE .record_import", False), (r"INSERT INTO .record_standing", True)],
)
def test_a_killed_import_is_whole_or_absent(tmp_path, moment, is_imported):
    hand_in(folder := start(tmp_path / "course"))
    written = (folder / "out/hw/instructor/marks.csv").read_bytes()
    killed(folder, moment, "grade", write_answers(folder, "b2"))
    assert (folder / "out/hw/instructor/marks.csv").read_bytes() == written
    assert ("b2.csv" in run(folder, "imports")) == is_imported
    assert points(graded(folder)) == {"a1": "2", "b2": "2" * is_imported}
    assert points(hand_in(folder, "b2")) == {"a1": "2", "b2": "2"}
    assert run(folder, "history", "b2").count("b2.csv") == 1


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_git_ignores_the_record(tmp_path):
    folder = start(tmp_path / "course")
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    status = subprocess.check_output(["git", "status", "-suall"], cwd=folder, encoding="utf-8")
    assert "config.yaml" in status
    assert "course-record" not in status
