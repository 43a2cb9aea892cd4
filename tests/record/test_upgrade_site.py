"""A website of release 0.3.0 opens whole, from either engine or from its backup."""

import shutil
import sqlite3
import zipfile
from contextlib import closing
from html import escape

import psycopg

from grader.record.models import course, lti
from grader.web.lti.scores import unsent
from grader.web.passwords import find_instructor, is_password
from grader.web.startup import close_site, open_site
from tests.record.folders import (
    BASE_URL,
    EXPECTED,
    RELEASED,
    assert_same_marks,
    contents,
    edit,
    graded,
    killed,
    points,
    refused,
    released,
    released_site,
    run,
)
from tests.web.browsing import Visitor

SITE = EXPECTED["site"]


def assert_whole(*folders):
    for folder, shown in zip(folders, SITE["assignments"].values(), strict=True):
        assert_same_marks(graded(folder), shown)
    site = open_site([folder / "config.yaml" for folder in folders])
    for offering in site.offerings:
        assert_class(offering, SITE["assignments"][offering.id])
    assert_lti(SITE["lti"])
    assert find_instructor(SITE["instructor"]["name"])
    close_site()


def assert_class(offering, shown):
    assert offering.register.is_closed == shown["closed"]
    works = {work.student.id: work for work in offering.works()}
    assert works.keys() == shown["students"].keys()
    for id, student in shown["students"].items():
        enrolment = course.Enrolment.objects.get(pk=works[id].id)
        assert course.Link.objects.get(token=student["link_key"]).person_id == enrolment.person_id
        assert enrolment.draft == student["draft"]
        assert len(works[id].attempts) == student["attempts"]
        left = works[id].attempts_left("cars", offering.assignment.config.attempts.allowed)
        assert left == student["attempts_left"]


def assert_lti(shown):
    assert Visitor().open("/lti/keys").json() == shown["jwks"]
    assert list(lti.Platform.objects.values()) == [shown["platform"]]
    assert list(lti.Course.objects.values()) == [shown["course"]]
    assert list(lti.Connection.objects.values_list("pk", flat=True)) == shown["connected"]
    seats = lti.Seat.objects.values_list("subject", "enrolment__student_id", "basis")
    assert set(seats) == {
        (s["subject"], s["student_id"] or None, s["basis"]) for s in shown["seats"]
    }
    waiting = [(s.seat.subject, s.points, s.line_item) for s in unsent("hw1")]
    assert waiting == [
        (s["subject"], s["points"], s["line_item"]) for s in shown["scores"] if not s["is_sent"]
    ]


def test_serving_both_folders_in_either_order_upgrades_the_site(database):
    folders = released_site(database)
    open_site([folder / "config.yaml" for folder in folders[:: 1 if database else -1]])
    close_site()
    assert_whole(*folders)
    assert not list(folders[0].parent.glob("*/site-data"))


def test_people_carry_on_where_they_were(caplog):
    week1, week2 = released_site()
    open_site([week1 / "config.yaml", week2 / "config.yaml"])
    assert "hw2: no marks.csv has the marks" in caplog.text
    assert "hw1:" not in caplog.text
    assert is_password(find_instructor("instructor"), SITE["instructor"]["password"])
    drafting, visitor = SITE["assignments"]["hw1"]["students"]["s003"], Visitor()
    visitor.open(BASE_URL + drafting["link"])
    form = visitor.open("/a/hw1/")
    assert all(escape(answer) in form.text for answer in drafting["draft"].values())
    visitor.insist(form)
    close_site()
    assert points(graded(week1))["s003"]
    listed = run(week1, "imports").splitlines()
    assert ["WITHDRAWN" in line for line in listed if ".csv" in line] == [False, True]


def test_a_folder_that_was_away_is_taken_over_when_it_is_next_opened(tmp_path):
    week1, week2 = released_site()
    week2 = week2.rename(week2.with_name("second week"))
    run(week1, "backup", tmp_path / "saved.zip")
    shutil.rmtree(week1 / "course-record")
    run(week1, "restore", tmp_path / "saved.zip")
    assert_whole(week1, week2)


def test_the_second_folder_may_be_opened_first_and_alone():
    week1, week2 = released_site()
    assert "receipt" in run(week2, "history", "s001")
    assert_whole(week1, week2)


def test_an_old_verdict_stands_on_the_sites_work_too():
    week1, _ = released_site()
    shown = SITE["assignments"]["hw1"]
    row = "s004,cars,x_mean,{answer},{expected},correct".format_map(
        next(row for row in shown["marks"] if row["student_id"] == "s004")
    )
    edit(week1 / "out/hw1/instructor/marks.csv", row, row.replace("correct", "incorrect"))
    assert float(points(graded(week1))["s004"]) == float(points(shown)["s004"]) - 1


def test_work_collected_from_a_site_that_is_gone_stays():
    week1, _ = released_site()
    shutil.rmtree(week1 / "site-data")
    assert points(graded(week1)) == points(SITE["assignments"]["hw1"])


def test_a_site_that_turns_up_after_the_upgrade_is_not_swallowed(tmp_path):
    week1, _ = released_site()
    away = (week1 / "site-data").rename(tmp_path / "away")
    run(week1, "imports")
    away.rename(week1 / "site-data")
    assert "already been upgraded" in refused(week1, "grade")
    assert (week1 / "site-data/site.sqlite3").exists()


def test_the_instructors_own_files_stay():
    week1, _ = released_site()
    own = [week1 / "site-data" / name for name in ("site.sqlite3.copy", "backup-2025.zip")]
    for path in own:
        path.write_bytes(b"mine")
    run(week1, "imports")
    assert set(week1.glob("site-data/*")) == {*own, week1 / "site-data/.gitignore"}


def test_a_running_site_must_be_stopped_first():
    week1, week2 = released_site()
    with closing(sqlite3.connect(week1 / "site-data/site.sqlite3")) as server:
        server.execute("SELECT * FROM web_secret").fetchall()
        assert "still running" in refused(week1, "grade")
    assert_whole(week1, week2)


def test_a_damaged_site_is_refused_and_its_backup_takes_its_place(tmp_path):
    week1, week2 = released_site()
    path = week1 / "site-data/site.sqlite3"
    path.write_bytes(path.read_bytes()[:20_000])
    before = contents(week1.parent)
    assert "run `grader restore`" in refused(week1, "grade")
    assert "move that one elsewhere" in refused(week1, "restore", RELEASED / "backup.zip")
    assert contents(week1.parent) == before
    path.parent.rename(tmp_path / "damaged")
    both = ("--config", "config.yaml", "--config", week2 / "config.yaml")
    run(week1, "restore", RELEASED / "backup.zip", *both)
    assert_whole(week1, week2)


def test_a_refusal_leaves_postgresql_as_the_old_release_needs_it(new_postgres):
    week1, week2 = released_site(url := new_postgres())
    assert "does not hold" in refused(week1, "backup", "--database", new_postgres())
    edit(week1 / "hw1.adjustments.csv", "comment\n", "comment\ns001,nothing,1\n")
    assert "there is no part" in refused(week1, "backup", "--database", url)
    with psycopg.connect(url) as connection:
        assert connection.execute("SELECT count(*) FROM lti_seat").fetchone() == (3,)
    edit(week1 / "hw1.adjustments.csv", "s001,nothing,1\n", "")
    assert_whole(week1, week2)


def test_an_old_backup_restores_in_an_empty_folder(database, tmp_path):
    said = run("empty", "restore", RELEASED / "backup.zip", "--database", database)
    assert "Restored 9 attempts" in said
    week1, week2 = tmp_path / "empty/hw1", tmp_path / "empty/hw2"
    # Such backups hold no marks, so hw1 is marked afresh.
    assert [row["answer"] for row in graded(week1)["marks"]] == [
        row["answer"] for row in SITE["assignments"]["hw1"]["marks"]
    ]
    for offering in open_site([week1 / "config.yaml", week2 / "config.yaml"]).offerings:
        assert_class(offering, SITE["assignments"][offering.id])
    assert_lti(SITE["lti"])


def test_an_old_backup_says_which_file_it_lacks(tmp_path):
    with zipfile.ZipFile(RELEASED / "backup.zip") as whole, zipfile.ZipFile("b.zip", "w") as less:
        for name in whole.namelist():
            if name != "hw2/roster.csv":
                less.writestr(name, whole.read(name))
    assert "roster.csv" in run("empty", "restore", tmp_path / "b.zip")
    shutil.copy(released("backup") / "hw2/roster.csv", tmp_path / "empty/hw2")
    assert_same_marks(graded(tmp_path / "empty/hw2"), SITE["assignments"]["hw2"])


def test_the_backup_from_before_restores_the_site(database, tmp_path):
    week1, _ = released_site(database)
    run(week1, "imports")
    run("empty", "restore", *week1.glob("course-record/backups/before-upgrade-*.zip"))
    assert_whole(tmp_path / "empty/week1", tmp_path / "empty/week2")


def test_a_killed_upgrade_is_finished_by_the_next_command(database):
    week1, week2 = released_site(database)
    # While PostgreSQL's old tables are dropped, and while SQLite's old file is still there.
    killed(
        week2, r"INSERT INTO .record_score" if database else r"os.rename.*shared-with", "imports"
    )
    assert_whole(week1, week2)
    assert not list(week1.parent.glob("*/site-data"))
