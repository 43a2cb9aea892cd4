"""The table of adjustments: `<assignment id>.adjustments.csv` (or .xlsx), beside the config."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from pathlib import Path

from grader.assignment.adjustments import CURRENT, EARLIER, MINIMUM, TOTAL, Adjustment, Adjustments
from grader.assignment.deadline import ZONE_NAME, read_due
from grader.assignment.model import Assignment, Part
from grader.errors import GraderError, did_you_mean
from grader.files.tables import csv_text, heading_key, quoted, read_table
from grader.files.times import read_times
from grader.statistics.numbers import format_datum

COLUMNS = ("student_id", "part", "points", "answer", "excused", "due", "data", "comment")
type _Readings = Sequence[Mapping[str, datetime]]
_KEYS = {heading_key(name): name for name in COLUMNS}
_FOR_THE_INSTRUCTOR = ("name", "note", "notes")
_YES_OR_NO = {"": None} | dict.fromkeys(("yes", "y", "true", "x", "1", "excused"), True)
_YES_OR_NO |= dict.fromkeys(("no", "n", "false", "0"), False)


def adjustments_path(assignment: Assignment) -> Path:
    """The table that exists, or else where to start one."""
    paths = possible_paths(assignment)
    # Saving as a workbook leaves the empty table behind.
    found = [p for p in paths if p.exists() and p.read_bytes() != adjustments_text([]).encode()]
    if len(found) > 1:
        raise GraderError(f"There are adjustments in both {found[0]} and {found[1]}. Keep one.")
    return (found or paths)[0]


def possible_paths(assignment: Assignment) -> list[Path]:
    """Wherever the table of adjustments may be saved."""
    stem = f"{assignment.id}.adjustments"
    return [assignment.path.with_name(f"{stem}.{kind}") for kind in ("csv", "xlsx", "ods")]


def minimums_path(assignment: Assignment) -> Path:
    """A table of the same form, which `--never-lower` writes. The instructor's is never written."""
    return assignment.path.with_name(f"{assignment.id}.minimums.csv")


def read_adjustments(assignment: Assignment) -> list[Adjustment]:
    paths = (minimums_path(assignment), adjustments_path(assignment))
    return [row for path in paths for row in read_adjustments_in(path, assignment)]


def read_adjustments_in(path: Path, assignment: Assignment) -> list[Adjustment]:
    if not path.exists():
        return []
    table = read_table(path, _KEYS)
    known = (*_KEYS, *_FOR_THE_INSTRUCTOR, "")
    strays = [h for h, key in zip(table.header, table.keys, strict=True) if key not in known]
    # A stray column may be a misnamed one, unless none is missing.
    if (strays and not table.has(*_KEYS)) or not table.has("studentid"):
        raise GraderError(
            f"{path}: the columns are {table.headings()}. It needs student_id, and may have "
            f"{', '.join(COLUMNS[1:])}, and name and note for your own use."
        )
    rows = {
        n: {name: table.cell(cells, key) for key, name in _KEYS.items()} for n, cells in table.rows
    }
    times = read_times(row["due"] for row in rows.values())
    return [read_adjustment(assignment, row, table.place(n), times) for n, row in rows.items()]


def read_adjustment(
    assignment: Assignment, cells: Mapping[str, str], source: str, times: _Readings = ()
) -> Adjustment:
    """One row, from texts keyed by COLUMNS. `times` is how its table's whole due column reads."""
    row = {name: cells.get(name, "").strip() for name in COLUMNS}
    try:
        if not row["student_id"]:
            raise ValueError("student_id is empty")
        part = _part(assignment, row["part"])
        if row["points"] and not row["part"]:
            raise ValueError(f"say which part the points are for, or write {TOTAL} as the part")
        if row["answer"] and not part:
            raise ValueError("say which part the answer is for")
        if row["excused"].casefold() not in _YES_OR_NO:
            raise ValueError(f"excused is {quoted([row['excused']])}. Write yes or no")
        if (excused := _YES_OR_NO[row["excused"].casefold()]) and part:
            raise ValueError("a student is excused from the whole assignment: leave part empty")
        if row["data"].casefold() not in ("", EARLIER, CURRENT):
            raise ValueError(f"data is {quoted([row['data']])}. Write {EARLIER} or {CURRENT}")
        most = part.points if part else assignment.max_points
        # These two may rightly be from before a part was dropped.
        is_capped = part.dropped if part else row["part"].casefold() == MINIMUM
        return Adjustment(
            row["student_id"],
            part.box.column if part else row["part"].casefold(),
            _points(row["points"], most, capped=is_capped) if row["points"] else None,
            row["answer"],
            excused,
            read_due(_year_first(row["due"], times)) if row["due"] else None,
            row["data"].casefold(),
            row["comment"],
            source,
        )
    except ValueError as error:
        raise GraderError(f"{source}: {str(error).rstrip('.')}.".replace("?.", "?")) from None


def _part(assignment: Assignment, name: str) -> Part | None:
    if name.casefold() in ("", TOTAL, MINIMUM):
        return None
    fitting = [
        part
        for part in assignment.parts
        if name.casefold()
        in (part.box.column.casefold(), part.id, str(part.box.number), f"q{part.box.number}")
    ]
    columns = [part.box.column for part in fitting or assignment.parts]
    if len(fitting) > 1:
        raise ValueError(f"the part could be any of {quoted(columns)}. Write one of those")
    if not fitting:
        raise ValueError(f"there is no part {quoted([name])}.{did_you_mean(name, columns)}")
    return fitting[0]


def _points(text: str, most: float, *, capped: bool) -> float:
    if re.fullmatch(r"\d*[.,]?\d+([eE][-+]?\d+)?", text):
        points = float(text.replace(",", "."))
        if points <= most or capped:
            return min(points, most)
    raise ValueError(f"points is {quoted([text])}. Write a number from 0 to {most:g}")


def _year_first(text: str, column: _Readings) -> str:
    """Spreadsheets respell dates as they please."""
    times = {reading.get(text) for reading in column or read_times([text])}
    if len(times) > 1:
        raise ValueError(f"{text!r} could be day first or month first. Write it like 5 March 2027")
    if not (time := times.pop()) or time.tzinfo or ZONE_NAME.search(text):
        raise ValueError(f"due is {quoted([text])}. Write it like 2027-03-05 23:59, with no zone")
    time += timedelta(seconds=0.5)  # A spreadsheet's fraction of a day can fall just short.
    # A workbook's date is midnight, which would take the whole of that day away.
    return f"{time:%Y-%m-%d}" if f"{time:%H%M}" == "0000" else f"{time:%Y-%m-%d %H:%M}"


def adjustments_text(adjustments: Adjustments) -> str:
    rows = (
        [
            row.student,
            row.part,
            "" if row.points is None else format_datum(row.points),
            row.answer,
            {True: "yes", False: "no", None: ""}[row.excused],
            f"{row.due:%Y-%m-%d %H:%M}" if row.due else "",
            row.data,
            row.comment,
        ]
        for row in adjustments
    )
    return csv_text(COLUMNS, rows)
