"""One ordinary action after another, where each is harmless alone."""

import sqlite3
from contextlib import closing

from tests.jobs.conftest import PARTS

DEADLINE = {"due": "2026-03-05", "zone": "UTC", "penalty_per_day": "10%"}


def test_a_mistyped_id_that_was_put_right_gives_a_later_student_nothing(course):
    course.grade([course.sheet("s1"), course.sheet("s3") | {"User ID": "s7"}])
    course.grade([course.sheet("s1"), course.sheet("s3")])
    course.enrol([*course.ids, "s7"])
    course.generate()
    course.run("grade")
    assert course.totals == {"s1": 10, "s3": 10}


def test_work_on_new_data_is_not_mixed_with_that_on_the_old(course):
    course.grade([course.sheet("s1")])
    course.generate("--reissue-student", "s1")
    assert "a further attempt" in course.grade([course.sheet("s1", blank=9)])
    assert course.mark("s1", "x_mean")["verdict"] == "correct"
    assert course.totals == {"s1": 1}


def test_an_adjustment_stays_with_its_person_when_ids_are_exchanged(course):
    people = [
        {"student_id": id, "name": f"Pupil {id.upper()}", "email": f"{id}@example.edu"}
        for id in course.ids
    ]
    course.table("roster.csv", people)
    course.adjust({"student_id": "s2", "part": "total", "points": "1"})
    course.grade([course.sheet("s1"), course.sheet("s2")])
    people[0]["student_id"], people[1]["student_id"] = "s2", "s1"
    course.table("roster.csv", people)
    assert "it was written for s1" in course.run("grade")
    assert course.totals == {"s2": 10, "s1": 1}


def test_a_part_added_after_the_time_of_handing_in_does_not_count(course):
    with closing(sqlite3.connect(course.folder / "course-record/record.sqlite3")) as record, record:
        record.execute("""UPDATE record_revision SET "when" = '2026-03-01 09:00:00'""")
    course.generate(ask=[*PARTS, "f"])
    course.grade([course.sheet("s1", f="", submitted="2026-03-04 10:00")])
    assert course.row("s1")["percent"] == "100"


def test_a_date_that_is_rewritten_plainly_settles_the_lateness_and_undoes_no_correction(
    make_course,
):
    course = make_course(deadline=DEADLINE)
    assert "depending on" in course.grade([course.sheet("s1", t="1", submitted="03/04/2026 10:00")])
    course.grade([course.sheet("s1")])
    said = course.grade([course.sheet("s1", t="1", submitted="2026-04-03 10:00")])
    assert "changed the time of handing in for s1" in said
    assert (course.row("s1")["days_late"], course.row("s1")["automatic_points"]) == ("29", "10")


def test_a_correction_with_no_time_goes_over_one_attempt(make_course):
    course = make_course(deadline=DEADLINE, attempts={"counts": "best"})
    early = course.sheet("s1", blank=9, submitted="2026-03-05 10:00")
    course.grade([early, course.sheet("s1", t="1", submitted="2026-03-07 10:00")])
    course.grade([course.sheet("s1")])
    assert course.totals == {"s1": 8}


def test_one_student_who_repeats_the_course_does_not_hide_a_new_class(course):
    course.grade(course.everyone())
    course.enrol(["s1", *(f"n{number}" for number in range(6))])
    assert "only 1 of the students" in course.generate(refused=True)


def test_a_copied_config_that_asks_other_parts_needs_its_own_id(course):
    course.grade([course.sheet("s1")])
    first = (course.folder / "config.yaml").read_text()
    course.ask(ask=["f"])
    (course.folder / "config.yaml").rename(course.folder / "two.yaml")
    (course.folder / "config.yaml").write_text(first)
    assert "Give it an id of its own" in course.run("generate", config="two.yaml", refused=True)
