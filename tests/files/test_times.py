from datetime import UTC, datetime

import pytest

from grader.files.times import read_times

LOCAL = datetime(2026, 3, 5, 14, 12)


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("5 March 2026  2:12 PM", LOCAL),
        ("Thursday, 5 March 2026, 2:12 PM", LOCAL),
        ("Mar 5, 2026 2:12 PM", LOCAL),
        ("25.03.2026 14:12", LOCAL.replace(day=25)),
        ("2026-03-05T14:12:00", LOCAL),
        ("46086.59166666", LOCAL),
        ("46086.5", datetime(2026, 3, 5, 12)),
        ("2026-03-05 14:12:00 UTC", LOCAL.replace(tzinfo=UTC)),
        ("2026/03/05 6:12:00 AM PST", LOCAL.replace(tzinfo=UTC)),
        ("2026/03/05 4:12:00 PM GMT+2", LOCAL.replace(tzinfo=UTC)),
    ],
)
def test_each_spelling_is_read(text, time):
    assert read_times([text]) == [{text: time}]


@pytest.mark.parametrize(("other", "months"), [("13/5/26", [5]), ("5/13/26", [3]), ("", [3, 5])])
def test_the_rest_of_the_column_says_whether_the_day_comes_first(other, months):
    assert [times["3/5/26"].month for times in read_times(["3/5/26", other])] == months


@pytest.mark.parametrize("form", ["{}.{}.2027 10:00", "Sat {}/{}/2027", "10:00 {}-{}-2027"])
@pytest.mark.parametrize(
    ("others", "months"),
    [([], [3, 4]), ([(2, 27)], [3]), ([(27, 2)], [4]), ([(2, 27), (27, 2)], [3, 4])],
)
def test_only_other_dates_settle_the_order_whatever_the_spelling(form, others, months):
    text = form.format("03", "04")
    readings = read_times([text, *(form.format(*other) for other in others)])
    assert [times[text].month for times in readings] == months


def test_what_is_no_time_is_left_out():
    assert read_times(["", "-", "7", "12 secs", "14:12", "99/99/99"]) == [{}]
