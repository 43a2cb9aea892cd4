"""When an attempt was handed in, as far as its time tells, and how late that is."""

import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from grader.assignment.deadline import ZONE_NAME, Deadline
from grader.gradebook.attempts import Attempt

_HAS_CLOCK = re.compile(r"\d:\d\d|^\d{5}[.,]\d|^\d{10}$")
_ANY_ZONE = (timedelta(hours=-14), timedelta(hours=12))


def moments(attempt: Attempt, deadline: Deadline | None) -> list[datetime]:
    """The extremes of what its time may mean, in UTC. Empty where none can be read."""
    text, times = attempt.submitted, list(attempt.times)
    if times and not _HAS_CLOCK.search(text):
        times += [time.replace(hour=23, minute=59) for time in times]
    zone = ZoneInfo(deadline.file_zone or deadline.zone) if deadline else None
    named = ZONE_NAME.search(text)
    return [moment for time in times for moment in _in_utc(time, zone, named and named[1])]


def _in_utc(time: datetime, zone: ZoneInfo | None, zone_name: str | None) -> list[datetime]:
    local = [time.replace(tzinfo=zone, fold=fold) for fold in (0, 1) if zone]
    # CST in Shanghai is not CST in Chicago.
    if zone_name:
        local = [one for one in local if one.tzname() == zone_name]
    if time.tzinfo and not (zone_name and local):
        return [time.astimezone(UTC)]
    anywhere = [time.replace(tzinfo=UTC) + shift for shift in _ANY_ZONE]
    return [one.astimezone(UTC) for one in local] or anywhere


def days_late(attempt: Attempt, deadline: Deadline, extension: datetime | None) -> tuple[int, str]:
    """Where the time leaves that in doubt, the least, and the doubt in words."""
    days = {deadline.days_late(moment, extension) for moment in moments(attempt, deadline)}
    if not attempt.submitted or len(days) == 1:
        return min(days, default=0), ""
    doubt = (
        f"is {min(days)} to {max(days)} day(s) late, depending on how its date and zone are "
        "read. It counts as the least"
        if days
        else "cannot be read. It counts as on time"
    )
    text = f"the time {attempt.submitted[:60]!r} {doubt}. Write it like 2027-03-05 23:59."
    return min(days, default=0), text
