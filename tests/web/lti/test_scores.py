from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

import grader
from grader.jobs.backup import back_up
from grader.jobs.restore import restore
from grader.record.models.lti import Score
from grader.web.lti.background import one_round
from grader.web.lti.claims import SCORE_SCOPE
from grader.web.startup import open_site
from tests.web.browsing import edit, write_assignment
from tests.web.lti.simulated_platform import GRADES

WRONG = {"crime.t_critical": "99"}


def test_a_mark_is_sent_once_and_again_only_when_it_changes(school, database):
    lms = school(database, attempts={"allowed": 3})
    lms.launch("u-s2", "s2")
    lms.hand_in("s1", WRONG)
    assert "/token" not in lms.platform.paths
    assert "about to be sent" in lms.overview()
    assert lms.send() == [4]
    ((column, score),) = lms.platform.scores
    assert datetime.fromisoformat(score["timestamp"]).tzinfo
    assert (column, score) == (
        "link-hw",
        {
            "userId": "u-s1",
            "timestamp": score["timestamp"],
            "scoreGiven": 4,
            "scoreMaximum": 5,
            "activityProgress": "Completed",
            "gradingProgress": "FullyGraded",
        },
    )
    lms.hand_in("s1", {"crime.t_critical": "98"})
    assert lms.send() == []
    assert "Nothing is waiting" in lms.overview()
    lms.hand_in("s1")
    assert lms.send() == [5]


def test_overrides_regrades_and_excuses_follow(school):
    lms = school()
    lms.hand_in("s1", WRONG)
    assert lms.send() == [4]
    edit(lms.site.config, "- t_critical", "- {part: t_critical, points: 3}")
    assert lms.send() == [4]
    assert lms.platform.scores[-1][1]["scoreMaximum"] == 7
    lms.site.manage("s1", part="total", points="0")
    assert lms.send() == [0]
    lms.site.config.with_name("hw.adjustments.csv").write_text(
        "student_id,excused\ns1,yes\n", "utf-8"
    )
    lms.site.manage("s1", part="total", points="")
    assert lms.send() == [None]
    assert lms.send() == []


def test_a_mark_waits_for_the_policy_and_for_the_last_extension(school):
    due = datetime.now(UTC) + timedelta(hours=1)
    lms = school(
        website={"hints": False, "solutions": "closed"},
        deadline={"due": f"{due:%Y-%m-%d %H:%M}", "zone": "UTC"},
    )
    lms.hand_in("s1")
    lms.site.manage("s2", part="", due=f"{due + timedelta(hours=2):%Y-%m-%d %H:%M}")
    assert lms.send() == []
    assert "has not released" in lms.overview()
    assert lms.send(after=2 * 3600) == []
    assert lms.send(after=2 * 3600) == [5]


def test_a_queued_mark_is_held_again_if_the_assignment_reopens(school):
    lms = school(website={"hints": False, "solutions": "closed"})
    lms.hand_in("s1")
    lms.site.instructor().send("/instructor/a/hw/close")
    lms.platform.status = 503
    assert lms.send() == []
    lms.platform.status = None
    lms.site.instructor().send("/instructor/a/hw/close", {"reopen": ""})
    assert lms.send(after=60) == []
    lms.site.instructor().send("/instructor/a/hw/close")
    assert lms.send() == [5]


def test_a_platform_that_is_down_gets_the_latest_mark_when_it_returns(school, database):
    lms = school(database)
    teacher, _ = lms.teacher()
    lms.hand_in("s1")
    lms.platform.stop()
    assert lms.send() == []
    assert "could not be reached. Next try" in teacher.open("/instructor/a/hw/lti").text
    lms.site.manage("s1", part="total", points="2.5")
    assert lms.send() == []
    lms.platform.start()
    assert lms.send(after=6) == [2.5]


def test_waits_double_up_to_an_hour_and_a_busy_platform_is_asked_once(school):
    lms = school()
    lms.hand_in("s1")
    lms.hand_in("s2")
    lms.platform.status = 503
    lms.send()
    for tries, wait in enumerate([5 * 2**n for n in range(10)] + [3600, 3600], 1):
        lms.send(after=wait - 3)
        assert lms.platform.paths.count("/columns/link-hw/scores") == tries
        lms.send(after=3)
    lms.platform.status = None
    lms.teacher()[0].send("/instructor/a/hw/lti", {"action": "retry"})
    assert lms.send() == [5, 5]


@pytest.mark.parametrize(
    ("status", "why"), [(302, "other page"), (404, "deleted"), (500, "locked")]
)
def test_an_answer_that_is_no_success_is_explained(school, status, why):
    lms = school()
    lms.hand_in("s1")
    lms.platform.status = status
    assert lms.send() == []
    assert why in lms.overview()


def test_one_refusal_holds_up_nobody_else(school):
    lms = school()
    for student in ("s1", "s2", "s3"):
        lms.hand_in(student)
    lms.platform.refused_users = {"u-s2"}
    assert lms.send() == [5, 5]
    assert lms.platform.paths.count("/token") == 1
    assert lms.overview().count("HTTP 400") == 1


def test_marks_with_nowhere_to_go_are_listed(school):
    lms = school()
    lms.site.hand_in("s1")
    lms.hand_in("s2", claims={GRADES: {"scope": [], "lineitem": f"{lms.platform.url}/columns/x"}})
    assert lms.send() == []
    assert "have not opened" in lms.overview()
    assert "took no grades" in lms.overview()
    lms.launch("u-s1", "s1", email="s1@example.edu")
    lms.launch("u-s2")
    assert lms.send() == [5, 5]


def test_marks_follow_an_activity_to_its_new_column(school):
    lms = school()
    lms.hand_in("s1")
    lms.send()
    column = {"scope": [SCORE_SCOPE], "lineitem": f"{lms.platform.url}/columns/new?type=1"}
    lms.teacher(claims={GRADES: column})
    lms.send()
    assert lms.platform.gradebook("new") == {"u-s1": 5}


def test_a_change_within_the_second_waits_for_the_next(school):
    lms = school()
    lms.hand_in("s1")
    lms.send()
    lms.site.manage("s1", part="total", points="1")
    assert lms.send(after=-5) == []
    assert Score.objects.get().failures == 0
    assert lms.send(after=7) == [1]


def test_servers_that_share_a_database_send_each_mark_once(school, database):
    lms = school(database, students=6)

    def server(_):
        one_round({})
        connection.close()

    for n in range(1, 7):
        lms.hand_in(f"s{n}")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(server, range(4)))
    assert lms.platform.paths.count("/columns/link-hw/scores") == len(lms.platform.scores) == 6


def test_an_idle_round_marks_nothing_and_writes_nothing(school):
    lms = school()
    lms.hand_in("s1")
    lms.send()
    with CaptureQueriesContext(connection) as queries:
        lms.send()
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}
    assert not any("answers" in query["sql"] for query in queries)


def test_a_restored_backup_keeps_the_key_the_matches_and_the_queue(school, database, tmp_path):
    lms = school()
    lms.hand_in("s1")
    backup, *_ = back_up([grader.load(lms.site.config)], tmp_path / "backup.zip", "")
    moved = write_assignment(tmp_path / "moved")
    restore(backup, [moved], database)
    open_site([moved])
    assert lms.send() == [5]
    assert "Simulated Student 1" in lms.launch("u-s1")[1].text
