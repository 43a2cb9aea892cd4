"""When work is due, and what lateness costs."""

import math
import re
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, BeforeValidator, Field

from grader.assignment.schema import Section, Share
from grader.errors import did_you_mean

ZONE_NAME = re.compile(r"\b(?![AP]M\b)([A-Z]{2,5})\W*$")
"""An abbreviation such as EST at the end of a time."""
_DUE = re.compile(r"(\d{4})-(\d\d?)-(\d\d?)(?:[ T]+(\d\d?):(\d\d)(?::(\d\d))?)?")
_DAY = timedelta(days=1)


def read_due(text: Any) -> datetime:
    """A time on the deadline's clock. A date alone means the end of that day."""
    if not (match := _DUE.fullmatch(str(text).strip())):
        raise ValueError("write it year first, with a 24-hour clock and no zone: 2027-03-05 23:59")
    year, month, day, hour, minute, second = match.groups()
    clock = (int(hour), int(minute), int(second or 0)) if hour else (23, 59, 0)
    if not 2000 <= int(year) < 3000:
        raise ValueError("check the year")
    return datetime(int(year), int(month), int(day), *clock)


def _known_zone(name: str) -> str:
    # Names such as EST are valid, but ignore daylight saving, which is seldom what is meant.
    if "/" not in name and name != "UTC":
        raise ValueError("name the zone by a city, such as America/Toronto, or write UTC")
    try:
        return ZoneInfo(name).key
    except KeyError, ValueError, OSError:
        raise ValueError(f"no such time zone.{did_you_mean(name, available_timezones())}") from None


Zone = Annotated[str, AfterValidator(_known_zone)]


class Deadline(Section):
    due: Annotated[datetime, BeforeValidator(read_due, json_schema_input_type=str)]
    """Such as 2027-03-05 23:59. The whole of that minute is on time."""
    zone: Zone
    """Whose clock that is, such as America/Toronto."""
    grace_minutes: Annotated[float, Field(ge=0, le=100_000)] = 0
    """Work this little after the due time is not late."""
    penalty_per_day: Share = 0
    """The share of the assignment's points that each day, or part of a day, costs."""
    late_days: Annotated[int, Field(ge=0, le=1000)] | None = None
    """Work more days late than this earns nothing."""
    file_zone: Zone | None = None
    """The clock of times in submission files that name no zone, if it is not `zone`."""

    def due_for(self, extension: datetime | None = None) -> datetime:
        """With its zone. An extension never brings the due time forward."""
        zone = ZoneInfo(self.zone)
        # Of an hour that the clocks repeat, students get the later.
        times = (time for time in (self.due, extension) if time)
        return max(
            t.astimezone(zone) if t.tzinfo else t.replace(tzinfo=zone, fold=1) for t in times
        )

    def late_from(self, extension: datetime | None = None, days: int = 0) -> datetime:
        """The first moment that is more than `days` late. Days go by the clock on the wall."""
        first = self.due_for(extension)
        # Adding days, even none, forgets which of two repeated hours was meant.
        day = first + days * _DAY
        due = max(day.replace(fold=fold).astimezone(UTC) for fold in (0, first.fold))
        return due + timedelta(minutes=self.grace_minutes + 1, seconds=-due.second)

    def closes(self, extension: datetime | None = None) -> datetime:
        """From when the website takes no more work: at once, unless there is a late policy."""
        until_nothing = math.ceil(1 / self.penalty_per_day) - 1 if self.penalty_per_day else 0
        days = min(until_nothing, 1000) if self.late_days is None else self.late_days
        return self.late_from(extension, days)

    def days_late(self, submitted: datetime, extension: datetime | None = None) -> int:
        """Days begun since the due time; 0 if on time. `submitted` has a zone."""
        days = max(0, (submitted - self.late_from(extension)) // _DAY - 1)
        while submitted >= self.late_from(extension, days):
            days += 1
        return days

    def penalty(self, days: int) -> float:
        """The share of the assignment's points that is taken off."""
        if self.late_days is not None and days > self.late_days:
            return 1
        return min(1, round(days * self.penalty_per_day, 9))
