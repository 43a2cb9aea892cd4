"""The class list: a plain table, or a learning system's own roster or gradebook export."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from grader.assignment.students import Student
from grader.errors import GraderError
from grader.files.tables import Table, heading_key, quoted, read_table
from grader.files.uploads import Upload
from grader.lms import identity

_TEST_STUDENTS = {"teststudent", "studenttest"}
_STAFF = re.compile(r"teacher|instructor|designer|assistant|observer|^ta$", re.IGNORECASE)
_ROUNDED_ID = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)


@dataclass(frozen=True)
class Roster:
    students: tuple[Student, ...]
    notes: list[str] = field(default_factory=list)
    table: Table = field(default_factory=lambda: Table("", [], []))
    """The file itself, so that grades can go back under the system's own ids and headings."""
    rows: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Each student's cells in it, by `Student.key`."""

    def cell(self, student: Student, *keys: str) -> str:
        if not self.table.columns(*keys):
            return ""
        return self.table.cell(self.rows.get(student.key, ()), *keys).removeprefix("#")


def read_roster(path: Path | Upload) -> Roster:
    table = read_table(path, identity.HEADINGS)
    if not table.columns(*identity.IDENTIFIERS):
        raise GraderError(
            f"{table.name} has no column of student ids. Head one 'student_id' (or 'User ID', "
            f"'Username' or 'Email'). Its columns are {table.headings()}."
        )
    identifiers_of = identity.identifier_reader(table, _id_preference(table))
    email_of = identity.identifier_reader(table, identity.EMAIL)
    name_of = identity.name_reader(table)
    students: dict[str, tuple[int, Student]] = {}
    rows, skipped = {}, []
    for number, cells in table.rows:
        identifiers, name = identifiers_of(cells), name_of(cells)
        if heading_key(name) == "pointspossible" or not (identifiers or name):
            continue
        if not _is_student(table, cells, name):
            skipped.append(name or identifiers[0])
            continue
        _check_id(table.place(number), identifiers, name)
        student = Student(identifiers[0], name, "".join(email_of(cells)[:1]), identifiers[1:])
        if student.key in students:
            raise GraderError(
                f"{table.place(number)}: the id {student.id!r} is a duplicate of the one in row "
                f"{students[student.key][0]} (case is ignored). Keep one row for each student."
            )
        students[student.key], rows[student.key] = (number, student), cells
    if not students:
        raise GraderError(f"{table.name} lists no students. Add a row for each.")
    notes = [f"{table.name}: left out as staff, test accounts or remarks: {quoted(skipped)}."]
    notes = [*(notes if skipped else ()), *table.unread()]
    return Roster(tuple(s for _, s in students.values()), notes, table, rows)


def _id_preference(table: Table) -> Sequence[str]:
    # Blackboard knows students by username; its Student ID is optional and can appear later.
    if table.has("username") and table.columns("lastaccess", "availability"):
        return list(dict.fromkeys(("username", *identity.IDENTIFIERS)))
    # In a hand-made list, unlike in Canvas, a column called ID is the student id.
    if not table.columns("section", "sisloginid", *identity.STUDENT_NUMBER):
        return list(dict.fromkeys(("id", *identity.IDENTIFIERS)))
    return identity.IDENTIFIERS


def _is_student(table: Table, cells: list[str], name: str) -> bool:
    canvas_test = table.has("id", "section") and heading_key(name) in _TEST_STUDENTS
    preview = table.cell(cells, "username").lower().endswith("_previewuser")
    filled = [cell for cell in cells if cell]
    remark = len(cells) > 1 and filled == cells[:1] and " " in filled[0] and not name
    return not (
        remark or canvas_test or preview or _STAFF.search(table.cell(cells, "role", "roles"))
    )


def _check_id(place: str, identifiers: Sequence[str], name: str) -> None:
    if not identifiers:
        raise GraderError(f"{place}: {name!r} has no id. Give one, or delete the row.")
    if _ROUNDED_ID.fullmatch(identifiers[0]):
        raise GraderError(
            f"{place}: a spreadsheet has rounded the id to {identifiers[0]!r}. Download the list "
            "again and use it unedited, or format the column as text."
        )
