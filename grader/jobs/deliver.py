"""Packs the handouts or the feedback pages so that each student gets only their own."""

import secrets
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from grader.assignment.model import Assignment
from grader.errors import GraderError
from grader.files.output import replacing, write_durably
from grader.files.tables import quoted
from grader.lms.delivery import for_office, mail_merge, moodle_folders, moodle_zip, private_address
from grader.lms.roster import Roster, read_roster

type Kind = Literal["handouts", "feedback"]
_SECRET_BYTES = 32


@dataclass(frozen=True)
class Delivered:
    files: dict[Path, str]
    """Each with what to do with it."""
    students: int
    warnings: list[str]


def deliver_to_moodle(
    assignment: Assignment, kind: Kind, worksheet: str | Path, out: str | Path | None = None
) -> Delivered:
    """A zip for the Moodle assignment whose grading worksheet is given."""
    folder, roster = Path(out or assignment.default_out), read_roster(assignment.roster_path)
    files = _own_files(folder, kind, roster)
    folders = moodle_folders(read_roster(Path(worksheet)), roster)
    absent = [s.id for s in roster.students if s.key in files and s.key not in folders]
    if len(absent) == len(files):
        raise GraderError(
            f"Nobody in {worksheet} matches a student who has {kind}. The roster needs the e-mail "
            "addresses that Moodle has."
        )
    name = f"deliver/moodle-{kind}.zip"
    with replacing(folder, [name]) as stage:
        stage.write(name, moodle_zip(folders, files))
    return Delivered(
        {folder / name: "for 'Upload multiple feedback files in a zip', in that assignment only"},
        len(files) - len(absent),
        [f"Not found in the worksheet, so left out: {quoted(absent, 200)}."] if absent else [],
    )


def deliver_by_link(
    assignment: Assignment, kind: Kind, base_url: str, out: str | Path | None = None
) -> Delivered:
    """A folder for any web server, and a table of each student's private address in it."""
    if urlsplit(base_url).scheme not in ("http", "https"):
        raise GraderError(
            f"'{base_url}' is not a web address. Give the one at which the folder will be, "
            "such as https://example.edu/stats."
        )
    folder, roster = Path(out or assignment.default_out), read_roster(assignment.roster_path)
    files, secret = _own_files(folder, kind, roster), _secret(assignment)
    site, table, people = f"deliver/{kind}", f"deliver/{kind}-links.csv", {}
    with replacing(folder, [site, table]) as stage:
        # Without an index page, many servers list a folder, and with it everyone's address.
        stage.write(f"{site}/index.html", "<!DOCTYPE html><title>Private</title>Use your own link.")
        for student in (student for student in roster.students if student.key in files):
            address = private_address(secret, f"{assignment.id}/{kind}", student)
            names = [p.name if kind == "handouts" else "feedback.html" for p in files[student.key]]
            for name, path in zip(names, files[student.key], strict=True):
                stage.write(f"{site}/{address}/{name}", path.read_bytes())
            people[f"{base_url.rstrip('/')}/{address}/{names[0]}"] = student
        stage.write(table, for_office(mail_merge(people)))
    purposes = {
        folder / site: f"put what is in it at {base_url}",
        folder / table: "for a mail merge; keep it private",
    }
    no_email = [student.id for student in people.values() if not student.email]
    warnings = [f"The roster has no e-mail address for {quoted(no_email)}."] if no_email else []
    return Delivered(purposes, len(people), warnings)


def _own_files(folder: Path, kind: Kind, roster: Roster) -> dict[str, list[Path]]:
    """By `Student.key`, with the page to open first."""
    files = {}
    for student in roster.students:
        if kind == "handouts":
            paths = sorted((folder / "students" / student.file_name).glob("[!.]*"))
            paths.sort(key=lambda path: path.name not in ("handout.html", "handout.pdf"))
        else:
            paths = [folder / "feedback" / f"{student.file_name}.html"]
        if paths := [path for path in paths if path.is_file()]:
            files[student.key] = paths
    if not files:
        command = "generate" if kind == "handouts" else "grade"
        raise GraderError(f"{folder} has no {kind} yet. Run `grader {command}` first.")
    return files


def _secret(assignment: Assignment) -> bytes:
    """Random, since the seed may be known. It is kept so that links go on working."""
    path = assignment.path.with_name(f"{assignment.id}.links.key")
    if not path.exists():
        write_durably(path, secrets.token_hex(_SECRET_BYTES), private=True)
    if len(secret := path.read_bytes().strip()) != 2 * _SECRET_BYTES:
        raise GraderError(f"{path} is damaged. Restore it, or delete it and send out new links.")
    return secret
