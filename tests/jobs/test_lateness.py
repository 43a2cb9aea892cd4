import pytest

DEADLINE = {
    "due": "2021-03-05 23:59",
    "zone": "America/Toronto",
    "grace_minutes": 10,
    "penalty_per_day": "10%",
    "late_days": 3,
}


@pytest.fixture
def course(make_course):
    return make_course(size=2, deadline=DEADLINE)


@pytest.mark.parametrize(
    ("submitted", "total", "doubt"),
    [
        ("2021-03-06 00:09:59", 10, ""),
        ("2021-03-06 00:10", 9, ""),
        ("2021-03-06T05:05:00Z", 10, ""),
        ("2021-03-06T06:10:00+01:00", 9, ""),
        ("7 March 2021 1:15 AM", 8, ""),
        ("2021/03/06 12:30:00 AM EST", 9, ""),
        ("2021-03-09 08:00", 0, ""),
        ("3/6/2021 12:00", 9, "depending on how its date and zone"),
        ("4/3/2021 12:00", 10, "depending on how its date and zone"),
        ("1/2/2021 12:00", 10, ""),
        ("2021-03-06 09:00 IST", 10, "depending on how its date and zone"),
        ("2021-03-06", 10, "depending on how its date and zone"),
        ("last Tuesday", 10, "cannot be read"),
        ("", 10, "no time of handing in"),
    ],
)
def test_lateness_costs_only_what_is_beyond_doubt(course, submitted, total, doubt):
    output = course.grade([course.sheet("s1", Submitted=submitted)], "--no-feedback")
    assert course.totals == {"s1": total}
    assert doubt in output if doubt else "Warning" not in output


def test_another_row_settles_day_and_month(course):
    times = {"s1": "7/3/2021 12:00", "s2": "28/2/2021 12:00"}
    assert "Warning" not in course.grade([course.sheet(s, Submitted=t) for s, t in times.items()])
    assert course.totals == {"s1": 8, "s2": 10}
    assert "Handed in 2 days late, which cost 2 points." in course.page("s1")
    assert (course.row("s1")["automatic_points"], course.row("s1")["late_penalty"]) == ("10", "2")


def test_the_files_clock_can_differ_and_a_shared_abbreviation_is_the_local_one(course):
    course.configure(deadline=DEADLINE | {"zone": "Asia/Shanghai"})
    course.grade([course.sheet("s1", Submitted="2021-03-05 23:00 CST")])
    assert course.totals == {"s1": 10}
    course.configure(deadline=DEADLINE | {"file_zone": "UTC"})
    course.grade([course.sheet("s1", Submitted="2021-03-06 04:00")])
    assert course.totals == {"s1": 10}


def test_an_extension_lifts_the_penalty_for_one_student(course):
    course.grade(course.everyone(Submitted="2021-03-07 20:00"))
    course.adjust({"student_id": "s1", "due": "7 March 2021"})
    assert "s1: 8 -> 10 (+2): late penalty from 2 to 0" in course.run("grade")
    assert course.totals == {"s1": 10, "s2": 8}


def test_a_penalty_never_takes_a_mark_below_zero(course):
    course.grade([course.sheet("s1", blank=9, Submitted="2021-03-08 12:00")])
    assert course.totals == {"s1": 0}


@pytest.mark.parametrize(("counts", "later"), [("best", "03-07"), ("last", "03-20")])
def test_a_late_attempt_that_is_worth_less_does_not_displace_a_timely_one(course, counts, later):
    course.configure(attempts={"counts": counts})
    timely = course.sheet("s1", blank=1, Submitted="2021-03-01 12:00")
    course.grade([timely, course.sheet("s1", Submitted=f"2021-{later} 12:00")])
    assert course.totals == {"s1": 9}


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"due": "3/5/2021"}, "year first"),
        ({"due": "2021-02-30"}, "1..28"),
        ({"zone": "EST"}, "by a city"),
        ({"zone": "America/Toranto"}, "America/Toronto"),
        ({"zone": "../etc/passwd"}, "no such time zone"),
    ],
)
def test_an_unclear_deadline_is_refused(course, setting, message):
    course.configure(deadline=DEADLINE | setting)
    assert message.lower() in course.grade([course.sheet("s1")], refused=True).lower()


@pytest.mark.parametrize(
    ("other", "total", "is_doubted"),
    [("02.27.2021 10:00", 10, False), ("27.02.2021 10:00", 0, False), ("", 10, True)],
)
def test_a_date_with_dots_is_read_as_its_column_shows(course, other, total, is_doubted):
    times = {"s1": "03.04.2021 10:00", "s2": other}
    output = course.grade([course.sheet(s, Submitted=t) for s, t in times.items()])
    assert (course.totals["s1"], "depending on how its date" in output) == (total, is_doubted)


def test_a_correction_with_no_time_keeps_the_time_of_the_work(course):
    course.grade([course.sheet("s1", blank=1, Submitted="2021-03-07 20:00")])
    course.grade([course.sheet("s1")])
    assert course.totals == {"s1": 8}
