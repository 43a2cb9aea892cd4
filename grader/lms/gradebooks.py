"""Grades as each learning system imports them.

Students without a grade get no row, since an empty cell would wipe what the system holds.
"""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from grader.assignment.students import Student
from grader.files.tables import csv_text, heading_key
from grader.lms import identity
from grader.lms.roster import Roster


@dataclass(frozen=True, slots=True)
class Grade:
    points: float
    comment: str = ""


@dataclass(frozen=True)
class _Book:
    roster: Roster
    title: str
    max_points: float
    graded: list[tuple[Student, Grade]]

    def existing_column(self, pattern: str) -> re.Match[str] | None:
        """The roster's own column for this assignment, where the roster is a gradebook export."""
        headings = (heading for heading in self.roster.table.header if len(heading) <= 500)
        matches = (re.fullmatch(pattern, heading) for heading in headings)
        title = heading_key(self.title)
        return next((m for m in matches if m and heading_key(m["title"]) == title), None)

    def points(self, grade: Grade, out_of: str | None = None) -> str:
        """Scaled to `out_of`, where the system's column has a maximum of its own."""
        maximum = re.fullmatch(r"\d+([.,]\d+)?", out_of) if out_of else None
        scale = float(maximum[0].replace(",", ".")) if maximum else 0
        if scale and self.max_points:
            return _figure(grade.points * scale / self.max_points)
        return _figure(grade.points)

    def username(self, student: Student) -> str:
        return self.roster.cell(student, *identity.USERNAME) or student.id

    def names(self, student: Student) -> list[str]:
        """Last name and first name, where the roster tells them apart."""
        return [self.roster.cell(student, *k) for k in (identity.LAST_NAME, identity.FIRST_NAME)]


def gradebook_files(
    roster: Roster, title: str, max_points: float, grades: Mapping[str, Grade]
) -> dict[str, bytes]:
    """File name to content, for every system. `grades` is keyed by `Student.key`."""
    graded = [
        (student, grades[key]) for student in roster.students if (key := student.key) in grades
    ]
    book = _Book(roster, title, max_points, graded)
    writers = {
        "webct.csv": _webct,
        "blackboard.csv": _blackboard,
        "canvas.csv": _canvas,
        "moodle.csv": _moodle,
        "d2l.csv": _d2l,
    }
    if roster.table.has("identifier", "grade", "lastmodifiedgrade"):
        writers["moodle-worksheet.csv"] = _moodle_worksheet
    return {name: write(book).encode() for name, write in writers.items()}


@lru_cache(maxsize=4096)
def _figure(value: float) -> str:
    return f"{value + 0.0:.4f}".rstrip("0").rstrip(".")


def _as_html(comment: str) -> str:
    return html.escape(comment, quote=False).replace("\n", "<br>")


def _webct(book: _Book) -> str:
    # Without names: WebCT overwrites every column that the file has.
    rows = ([student.id, book.points(grade)] for student, grade in book.graded)
    return csv_text(["User ID", book.title], rows)


def _blackboard(book: _Book) -> str:
    column = book.existing_column(r"(?P<title>.*?) *(\[Total Pts: *(?P<max>\S+?)( .*)?\])? *\|\d+")
    header = ["Last Name", "First Name", "Username", column[0] if column else book.title]
    rows = [
        [*book.names(student), book.username(student), book.points(grade, column and column["max"])]
        for student, grade in book.graded
    ]
    if column:  # Beside a new column, Blackboard would make these four into columns as well.
        header += ["Grading Notes", "Notes Format", "Feedback to Learner", "Feedback Format"]
        for row, (_, grade) in zip(rows, book.graded, strict=True):
            row += ["", "", _as_html(grade.comment), "HTML"]
    return csv_text(header, rows)


def _canvas(book: _Book) -> str:
    roster, table = book.roster, book.roster.table
    heading, maximum = book.title, _figure(book.max_points)
    if column := book.existing_column(r"(?P<title>.*) \(\d+\)"):
        heading = column[0]
        for _, cells in table.rows[:2]:
            if heading_key(cells[0]) == "pointspossible":
                maximum = cells[table.header.index(heading)]
    keys = ("id", "sisuserid", "sisloginid", "section")
    from_canvas = table.has("id", "section")
    rows = [["Points Possible", "", "", "", "", maximum]]
    for student, grade in book.graded:
        if from_canvas:
            ids = [roster.cell(student, key) for key in keys]
        else:
            ids = ["", student.id, book.username(student), ""]
        rows.append([student.name or student.id, *ids, book.points(grade, column and maximum)])
    return csv_text(["Student", "ID", "SIS User ID", "SIS Login ID", "Section", heading], rows)


def _moodle(book: _Book) -> str:
    rows = (
        [student.email, student.id, book.points(grade), _as_html(grade.comment)]
        for student, grade in book.graded
    )
    return csv_text(["Email address", "ID number", book.title, f"{book.title} feedback"], rows)


def _moodle_worksheet(book: _Book) -> str:
    cell = book.roster.cell
    rows = (
        [
            cell(student, "identifier"),
            student.name,
            book.points(grade, cell(student, "maximumgrade")),
            cell(student, "lastmodifiedgrade"),
            _as_html(grade.comment),
        ]
        for student, grade in book.graded
    )
    header = ["Identifier", "Full name", "Grade", "Last modified (grade)", "Feedback comments"]
    return csv_text(header, rows)


def _d2l(book: _Book) -> str:
    column = book.existing_column(r"(?P<title>.*) Points Grade( <.*MaxPoints:(?P<max>[\d.]+).*>)?")
    ids = [h for h in ("OrgDefinedId", "Username") if book.roster.table.has(heading_key(h))]
    rows = (
        [
            *([book.roster.cell(student, heading_key(h)) for h in ids] or [student.id]),
            book.points(grade, column and column["max"]),
            "#",
        ]
        for student, grade in book.graded
    )
    item = f"{column['title'] if column else book.title} Points Grade"
    return csv_text([*(ids or ["OrgDefinedId"]), item, "End-of-Line Indicator"], rows)
