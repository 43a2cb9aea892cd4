"""The table of adjustments, `<assignment id>.adjustments.csv` or a workbook, beside the config."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from grader.assignment.deadline import ZONE_NAME, read_due
from grader.assignment.model import Assignment
from grader.errors import GraderError
from grader.files.tables import csv_text, heading_key, quoted, read_table
from grader.files.times import read_times
from grader.gradebook.adjustments import (
    CURRENT,
    EARLIER,
    RESTORED,
    TOTAL,
    WHOLE,
    WITHHELD,
    Adjustment,
    Kind,
)

COLUMNS = ("student_id", "part", "points", "answer", "excused", "due", "data", "comment")
type _Readings = Sequence[Mapping[str, datetime]]
_ALL_COLUMNS = (*COLUMNS, "follow_through")
"""The last is seldom needed, so a new table lacks it."""
_KEYS = {heading_key(name): name for name in _ALL_COLUMNS}
_FOR_THE_INSTRUCTOR = ("name", "note", "notes")
_YES_OR_NO = {"": None} | dict.fromkeys(("yes", "y", "true", "x", "1", "excused"), True)
_YES_OR_NO |= dict.fromkeys(("no", "n", "false", "0"), False)


class Written(NamedTuple):
    student: str
    adjustment: Adjustment
    """With its part as the instructor named it, and for no attempt yet."""

    @property
    def key(self) -> str:
        """The same however a spreadsheet respells the row."""
        return json.dumps([self.adjustment.kind, self.adjustment.part, self.adjustment.value])

    @property
    def setting(self) -> str:
        """The same for rows of which only one can hold. Comments on the whole sheet add up."""
        kind, part = self.adjustment.kind, self.adjustment.part
        return self.key if kind is Kind.COMMENT and not part else f"{kind} {part}"


def tables_beside(config: Path, ids: Sequence[str]) -> list[Path]:
    """Whatever is named like the table, in any letter case and with any ending."""
    starts = tuple(f"{id}.adjustments.".casefold() for id in ids)
    return sorted(
        path
        for path in config.parent.iterdir()
        if path.name.casefold().startswith(starts) and not path.name.endswith(("~", ".bak", ".tmp"))
    )


def adjustments_path(assignment: Assignment) -> Path:
    """The table that exists, or else where to start one."""
    paths = tables_beside(assignment.path, assignment.ids)
    # Saving as a workbook leaves the empty table behind.
    found = [path for path in paths if path.read_bytes() != adjustments_text([]).encode()]
    if len(found) > 1:
        raise GraderError(f"There are adjustments in both {found[0]} and {found[1]}. Keep one.")
    return (found or paths or [assignment.path.with_name(f"{assignment.id}.adjustments.csv")])[0]


def read_adjustments(path: Path, notes: list[str] | None = None) -> list[Written]:
    """Adds its warnings to `notes`."""
    if not path.exists():
        return []
    table = read_table(path, _KEYS)
    if notes is not None:
        notes += table.unread()
    known = (*_KEYS, *_FOR_THE_INSTRUCTOR, "")
    strays = [h for h, key in zip(table.header, table.keys, strict=True) if key not in known]
    # A stray column may be a misnamed one, unless none is missing.
    if (strays and not table.has(*map(heading_key, COLUMNS))) or not table.has("studentid"):
        raise GraderError(
            f"{path}: the columns are {table.headings()}. It needs student_id, and may have "
            f"{', '.join(_ALL_COLUMNS[1:])}, and name and note for your own use."
        )
    rows = {
        n: {name: table.cell(cells, key) for key, name in _KEYS.items()} for n, cells in table.rows
    }
    times = read_times(row["due"] for row in rows.values())
    for number in (number for number, row in rows.items() if not row["student_id"]):
        raise GraderError(f"{table.place(number)}: student_id is empty.")
    return [
        Written(row["student_id"], adjustment)
        for number, row in rows.items()
        for adjustment in read_row(row, table.place(number), times)
    ]


def read_row(cells: Mapping[str, str], source: str, times: _Readings = ()) -> list[Adjustment]:
    """From texts keyed by COLUMNS. `times` is how its table's whole due column reads."""
    row = {name: cells.get(name, "").strip() for name in _ALL_COLUMNS}
    part, excused, data = (row[name].casefold() for name in ("part", "excused", "data"))
    try:
        if row["points"] and not part:
            raise ValueError(f"say which part the points are for, or write {TOTAL} as the part")
        if row["answer"] and part in WHOLE:
            raise ValueError("say which part the answer is for")
        if excused not in _YES_OR_NO:
            raise ValueError(f"excused is {quoted([row['excused']])}. Write yes or no")
        if _YES_OR_NO[excused] and part not in WHOLE:
            raise ValueError("a student is excused from the whole assignment: leave part empty")
        if data not in ("", EARLIER, CURRENT):
            raise ValueError(f"data is {quoted([row['data']])}. Write {EARLIER} or {CURRENT}")
        if (follows := row["follow_through"].casefold()) not in ("", WITHHELD, RESTORED):
            found = quoted([row["follow_through"]])
            raise ValueError(f"follow_through is {found}. Write {WITHHELD} or {RESTORED}")
        settings = [
            (Kind.POINTS, read_points(row["points"]) if row["points"] else None, part),
            (Kind.ANSWER, row["answer"] or None, part),
            (Kind.EXCUSED, _YES_OR_NO[excused], ""),
            (Kind.DUE, _due(row["due"], times) if row["due"] else None, ""),
            (Kind.DATA, data or None, ""),
            (Kind.FOLLOW_THROUGH, follows or None, "" if part in WHOLE else part),
            (Kind.COMMENT, row["comment"] or None, part),
        ]
    except ValueError as error:
        raise GraderError(f"{source}: {str(error).rstrip('.')}.") from None
    return [Adjustment(*setting, source=source) for setting in settings if setting[1] is not None]


def read_points(text: str) -> float:
    if not re.fullmatch(r"(\d*+[.,])?\d++([eE][-+]?\d\d?)?", text):
        raise ValueError(f"points is {quoted([text])}. Write a number from 0 to what it is worth")
    return float(text.replace(",", "."))


def _due(text: str, column: _Readings) -> str:
    return read_due(_year_first(text, column)).isoformat()


def _year_first(text: str, column: _Readings) -> str:
    """Spreadsheets respell dates as they please."""
    readings = column or read_times([text])
    # Where nothing shows otherwise, the table's format has a date with dots day first.
    times = {each.get(text) for each in (readings[-1:] if re.search(r"\d\.\d", text) else readings)}
    if len(times) > 1:
        raise ValueError(f"{text!r} could be day first or month first. Write it like 5 March 2027")
    if not (time := times.pop()) or time.tzinfo or ZONE_NAME.search(text):
        raise ValueError(f"due is {quoted([text])}. Write it like 2027-03-05 23:59, with no zone")
    time += timedelta(seconds=0.5)  # A spreadsheet's fraction of a day can fall just short.
    # A workbook's date is midnight, which would take the whole of that day away.
    return f"{time:%Y-%m-%d}" if f"{time:%H%M}" == "0000" else f"{time:%Y-%m-%d %H:%M}"


def adjustments_text(rows: Iterable[Mapping[str, str]]) -> str:
    return csv_text(COLUMNS, ([row.get(name, "") for name in COLUMNS] for row in rows))
