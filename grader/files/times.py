"""Times of handing in, as learning systems and spreadsheets spell them."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta, timezone, tzinfo

from dateutil import parser

_ZONE_HOURS = {
    **{"UTC": 0, "GMT": 0, "Z": 0, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3},
    **{"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
}
_DAY_AND_MONTH = re.compile(r"(?:\D*+\d\d?:[\d:]++)?\D*+(\d\d?)([/.-]) ?(\d\d?)\2 ?\d\d")
"""A date in figures with its year last, perhaps after a weekday or the time of day."""
_LONGEST = 100
_SPREADSHEET_DAY_ZERO = datetime(1899, 12, 30)


def read_times(texts: Iterable[str]) -> list[dict[str, datetime]]:
    """Every way to read a column of times: two if nothing in it says whether 3/5/26 is in March.

    Each way maps a text to its time, naive unless the text has a zone. Unreadable texts are absent.
    """
    distinct = {text for text in texts if 0 < len(text) <= _LONGEST}
    pairs = [(int(m[1]), int(m[3])) for text in distinct if (m := _DAY_AND_MONTH.match(text))]
    dates = [pair for pair in pairs if min(pair) <= 12]
    shown = {first > 12 for first, second in dates if max(first, second) > 12}
    orders = sorted(shown or {False, bool(dates)})
    return [
        {text: time for text in distinct if (time := _read_time(text, day_first=day_first))}
        for day_first in orders
    ]


def _read_time(text: str, *, day_first: bool) -> datetime | None:
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):
        # The fraction of a day can fall just short of the minute that it stands for.
        seconds = round(float(text.replace(",", ".")) * 86_400)
        return _SPREADSHEET_DAY_ZERO + timedelta(seconds=seconds)
    if re.fullmatch(r"1\d{9}", text):
        return datetime.fromtimestamp(int(text), UTC)
    if len(re.findall(r"\d+", re.sub(r"\d+:[\d:]+", "", text))) < 2:  # No date in it.
        return None
    try:
        return parser.parse(
            # dateutil would read GMT+2 as two hours behind.
            re.sub(r"(GMT|UTC)(?=[-+]\d)", "", text),
            dayfirst=day_first and bool(_DAY_AND_MONTH.match(text)),
            tzinfos=_zone,
        )
    except ValueError, OverflowError:
        return None


def _zone(name: str | None, offset: int | None) -> tzinfo | None:
    if offset is not None:
        return timezone(timedelta(seconds=offset))
    return timezone(timedelta(hours=_ZONE_HOURS[name])) if name in _ZONE_HOURS else None


def settled_times(texts: Iterable[str], now: datetime) -> list[dict[str, datetime]]:
    """As `read_times`, less a way that alone has work handed in after `now`."""
    readings, latest = read_times(texts), now.date() + timedelta(days=1)
    past = [times for times in readings if all(time.date() <= latest for time in times.values())]
    return past or readings
