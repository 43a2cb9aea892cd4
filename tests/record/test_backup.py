"""A backup alone brings a course back."""

import json
import shutil
import zipfile
from datetime import date

import psycopg
import pytest
from django.db import connection

from grader.record import copying
from grader.record.models.work import Attempt
from grader.web.startup import close_site, open_site
from tests.record.courses import hand_in, start, start_with_own_files
from tests.record.folders import graded, killed, links, points, refused, run
from tests.web.browsing import Visitor


def test_a_backup_alone_restores_a_course_on_either_engine(database, new_postgres, tmp_path):
    week1, week2 = (
        start_with_own_files(tmp_path / "term/week1"),
        start(tmp_path / "term/week2", "two"),
    )
    both = ("--config", "config.yaml", "--config", "../week2/config.yaml")
    sent = links(week1, *both, "--database", database)
    (week1 / "hw.adjustments.csv").write_text(
        "student_id,part,points\nb2,total,1.5\n", encoding="utf-8"
    )
    before = [hand_in(folder) for folder in (week1, week2)]
    assert "Saved hw, two, with 2 attempts" in run(week2, "backup", tmp_path / "saved.zip")
    shutil.rmtree(tmp_path / "term")
    for name, url in [("sqlite", "")] * bool(database) + [("postgresql", new_postgres())]:
        said = run(name, "restore", tmp_path / "saved.zip", "--database", url)
        assert "Restored 2 attempts" in said
        assert "Warning" not in said
        week1, week2 = tmp_path / name / "week1", tmp_path / name / "week2"
        assert [graded(week2), graded(week1)] == before[::-1]
        assert points(hand_in(week2, "b2"))["b2"] == "2"
        open_site([week1 / "config.yaml"])
        assert connection.vendor == name
        assert "Simulated Ada" in Visitor().open(sent["a1"]).text
        close_site()


def test_the_daily_backup_brings_back_a_lost_record(tmp_path):
    before = hand_in(folder := start(tmp_path / "course"))
    saved = shutil.copy(folder / f"course-record/backups/daily-{date.today()}.zip", tmp_path)
    shutil.rmtree(folder / "course-record")
    assert "grader restore" in refused(folder, "grade")
    run(folder, "restore", saved)
    assert graded(folder) == before
    assert "already holds work" in refused(folder, "restore", saved)


def test_only_the_oldest_daily_backups_go(tmp_path):
    backups = start(tmp_path / "course") / "course-record/backups"
    own = {"backup-2020-01-01-120000.zip", "daily-mine.zip"}
    for name in (*own, *(f"daily-2020-01-{day:02}.zip" for day in range(1, 32))):
        (backups / name).touch()
    hand_in(tmp_path / "course")
    kept = {f"daily-2020-01-{day:02}.zip" for day in range(3, 32)}
    assert {path.name for path in backups.iterdir()} == {*own, *kept, f"daily-{date.today()}.zip"}


def test_data_and_links_that_a_restore_replaces_are_saved_first(tmp_path):
    run(start(tmp_path / "other", "other"), "backup", tmp_path / "other.zip")
    sent = links(folder := start(tmp_path / "course"))
    run(folder, "restore", tmp_path / "other.zip")
    run("empty", "restore", *folder.glob("course-record/backups/before-restore-*.zip"))
    assert links("empty") == sent


@pytest.mark.parametrize(
    ("members", "said"),
    [
        (None, "is damaged"),
        ({"notes.txt": ""}, "is damaged"),
        ({"database.jsonl": ""}, "is damaged"),
        ({"backup.json": "{", "record.sqlite3": "x"}, "is damaged"),
        ({"database.jsonl": "", "hw/../../outside": ""}, "is damaged"),
        ({"backup.json": json.dumps({"format": 99}), "record.sqlite3": "x"}, "later release"),
    ],
)
def test_a_bad_backup_writes_nothing(tmp_path, members, said):
    (bad := tmp_path / "bad.zip").write_bytes(b"PK not really")
    if members:
        with zipfile.ZipFile(bad, "w") as archive:
            for name, content in members.items():
                archive.writestr(name, content)
    assert said in refused("empty", "restore", bad)
    assert set(tmp_path.rglob("*")) == {bad, tmp_path / "empty"}


def test_a_backup_replaces_no_file(tmp_path):
    assert "exists already" in refused(start(tmp_path / "course"), "backup", "roster.csv")


def test_a_backup_of_postgresql_is_of_one_moment(new_postgres, tmp_path, monkeypatch):
    url, rows_of = new_postgres(), copying._shifted
    links(folder := start(tmp_path / "course"), "--database", url)
    hand_in(folder)

    def with_an_interruption(table, *more):
        if table is Attempt:
            with psycopg.connect(url) as site:
                columns = "revision_id, enrolment_id, source_id, answers, details, arrived"
                site.execute(
                    f"INSERT INTO record_attempt ({columns}) SELECT {columns} FROM record_attempt"
                )
        return rows_of(table, *more)

    with monkeypatch.context() as patch:
        patch.setattr(copying, "_shifted", with_an_interruption)
        run(folder, "backup", tmp_path / "saved.zip")
    assert "Restored 1 attempt." in run("empty", "restore", tmp_path / "saved.zip")


def test_a_killed_restore_can_be_run_again(tmp_path):
    before = hand_in(folder := start(tmp_path / "course"))
    run(folder, "backup", saved := tmp_path / "saved.zip")
    (empty := tmp_path / "empty").mkdir()
    killed(empty, r"os.rename.*roster.csv", "restore", saved)
    run(empty, "restore", saved)
    assert graded(empty) == before
