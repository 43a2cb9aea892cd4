"""Getting each student's own files to that student alone."""

import base64
import hmac
import io
import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from grader.assignment.students import Student
from grader.errors import GraderError
from grader.files.tables import csv_text, for_office
from grader.lms.matching import Directory
from grader.lms.roster import Roster


def private_address(secret: bytes, kind: str, page_key: str) -> str:
    """120 bits that depend on the secret alone, in letters that survive case-blind servers."""
    digest = hmac.digest(secret, f"{kind}/{page_key}".encode(), "sha256")
    return base64.b32encode(digest[:15]).decode().lower()


def mail_merge(people: Mapping[str, Student]) -> str:
    """A table of students, given by the address of each one's page."""
    rows = ([student.id, student.name, student.email, url] for url, student in people.items())
    return for_office(csv_text(["student_id", "name", "email", "url"], rows))


def moodle_folders(worksheet: Roster, students: Sequence[Student]) -> dict[str, str]:
    """By `Student.key`, the folder that sends a zip's files to that student in one assignment."""
    if not worksheet.table.has("identifier", "grade"):
        raise GraderError(
            f"{worksheet.table.name} is not a Moodle grading worksheet. In the Moodle assignment, "
            "choose 'View all submissions', then 'Download grading worksheet'."
        )
    directory, folders = Directory(students), dict[str, list[str]]()
    for row in worksheet.students:
        number = re.sub(r"\D", "", worksheet.cell(row, "identifier"))
        # The number differs between assignments, so it must play no part in the match.
        known_as = [i for i in (row.id, *row.aliases) if i != worksheet.cell(row, "identifier")]
        name = re.sub(r"[\W_]+", " ", row.name).strip()[:60] or "Student"
        if student := directory.find(known_as or [row.name], row.name):
            folders.setdefault(student.key, []).append(f"{name}_{number}_assignsubmission_file")
    return {key: found[0] for key, found in folders.items() if len(found) == 1}


def moodle_zip(folders: Mapping[str, str], files: Mapping[str, Iterable[Path]]) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for key, folder in folders.items():
            for path in files.get(key, ()):
                archive.write(path, f"{folder}/{path.name}")
    return buffer.getvalue()
