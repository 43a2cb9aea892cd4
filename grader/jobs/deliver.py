"""Packs the handouts or the feedback pages so that each student gets only their own."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from grader.assignment.model import Assignment
from grader.assignment.students import Student
from grader.errors import GraderError
from grader.files.output import replacing, written_in
from grader.files.tables import quoted
from grader.jobs.generate import generate, last_formats
from grader.jobs.grade import grade
from grader.jobs.offering import Offering, offer, stored_assignment
from grader.jobs.opening import opened
from grader.jobs.sitting import class_sittings
from grader.lms.delivery import mail_merge, moodle_folders, moodle_zip, private_address
from grader.lms.roster import read_roster
from grader.plurals import some_of
from grader.record.database import writing
from grader.record.members import Member
from grader.record.models.course import Enrolment
from grader.record.models.site import Secret, secret
from grader.review.summary import change_lines

type Kind = Literal["handouts", "feedback"]
_MOST_CHANGES = 12


@dataclass(frozen=True)
class Delivered:
    files: dict[Path, str]
    """Each with what to do with it."""
    students: int
    warnings: list[str]


class _Parcel(NamedTuple):
    files: list[Path]
    """The page to open is first."""
    address: str


def deliver_to_moodle(
    assignment: Assignment, kind: Kind, worksheet: str | Path, out: str | Path | None = None
) -> Delivered:
    """A zip for the Moodle assignment whose grading worksheet is given."""
    folder, sheet = Path(out or assignment.default_out), read_roster(Path(worksheet))
    with _parcels(assignment, kind, folder) as (parcels, warnings):
        folders = moodle_folders(sheet, list(parcels))
        absent = [student.id for student in parcels if student.key not in folders]
        if len(absent) == len(parcels):
            raise GraderError(
                f"Nobody in {worksheet} matches a student who has {kind}. The roster needs the "
                "e-mail addresses that Moodle has."
            )
        name = f"deliver/moodle-{kind}.zip"
        with replacing(folder, [name]) as stage:
            stage.write(name, moodle_zip(folders, {s.key: own.files for s, own in parcels.items()}))
    if absent:
        warnings.append(f"Not found in the worksheet, so left out: {quoted(absent, 200)}.")
    purpose = "for 'Upload multiple feedback files in a zip', in that assignment only"
    return Delivered({folder / name: purpose}, len(parcels) - len(absent), warnings)


def deliver_by_link(
    assignment: Assignment,
    kind: Kind,
    base_url: str,
    out: str | Path | None = None,
    *,
    new_links: bool = False,
) -> Delivered:
    """A folder for any web server, and a table of each student's private address in it."""
    if urlsplit(base_url).scheme not in ("http", "https"):
        raise GraderError(
            f"'{base_url}' is not a web address. Give the one at which the folder will be, "
            "such as https://example.edu/stats."
        )
    folder = Path(out or assignment.default_out)
    site, table, people = f"deliver/{kind}", f"deliver/{kind}-links.csv", {}
    with (
        _parcels(assignment, kind, folder, new_links=new_links) as (parcels, warnings),
        replacing(folder, [site, table]) as stage,
    ):
        # Without an index page, many servers list a folder, and with it everyone's address.
        stage.write(f"{site}/index.html", "<!DOCTYPE html><title>Private</title>Use your own link.")
        for student, (paths, address) in parcels.items():
            names = [path.name if kind == "handouts" else "feedback.html" for path in paths]
            for name, path in zip(names, paths, strict=True):
                stage.write(f"{site}/{address}/{name}", path.read_bytes())
            people[f"{base_url.rstrip('/')}/{address}/{names[0]}"] = student
        stage.write(table, mail_merge(people))
    purposes = {
        folder / site: f"put what is in it at {base_url}",
        folder / table: "for a mail merge; keep it private",
    }
    if no_email := [student.id for student in people.values() if not student.email]:
        warnings.append(f"The roster has no e-mail address for {quoted(no_email)}.")
    return Delivered(purposes, len(people), warnings)


@contextmanager
def _parcels(
    assignment: Assignment, kind: Kind, folder: Path, *, new_links: bool = False
) -> Iterator[tuple[dict[Student, _Parcel], list[str]]]:
    """The pages are written afresh first, so that none is stale. Also gives warnings."""
    with opened([assignment], out=folder) as home:
        if kind == "handouts":
            warnings = generate(assignment, folder, formats=last_formats(folder)).warnings
        else:
            changes = grade(assignment, (), folder).changes
            warnings = ["\n".join(change_lines(changes, _MOST_CHANGES))] if changes else []
        with writing():
            offering = offer(assignment, home, stored_assignment(assignment, home))
            if new_links:
                Secret.objects.filter(name=f"pages {offering.key}").delete()
            members, key = offering.members(), secret(f"pages {offering.key}").encode()
        has_site = Secret.objects.filter(name="django").exists()
        if kind == "feedback" and has_site and assignment.config.feedback.expected:
            members = _past_answering(offering, warnings)
        page_keys = dict(
            Enrolment.objects.filter(assignment=offering.pk).values_list("pk", "page_key")
        )
        pages, parcels = _pages(folder, kind), {}
        for member in members:
            if paths := pages.get(member.student.file_name):
                address = private_address(
                    key, f"{offering.key}/{kind}", page_keys[member.enrolment]
                )
                parcels[member.student] = _Parcel(paths, address)
        if not parcels:
            raise GraderError(f"No student has any {kind} yet.")
        yield parcels, warnings


def _past_answering(offering: Offering, warnings: list[str]) -> list[Member]:
    """Feedback has the key, so it goes only to those whom the website would show it."""
    sittings = class_sittings(offering)
    results = offering.results([each.work for each in sittings])
    sheets = {each: sheet for each in sittings if (sheet := results.sheet_of(each.work))}
    due = [each for each in sheets if each.is_key_due]
    if early := [each.work.student.id for each in sheets if not each.is_key_due]:
        warnings.append(
            f"Left out, because their key could still be used on the website: {some_of(early)}. "
            "Close the assignment on its report page first."
        )
        if not due:
            raise GraderError(warnings[-1])
    with writing():
        for each in due:
            each.finish(sheets[each].variants)
    return [each.member for each in due]


def _pages(folder: Path, kind: Kind) -> dict[str, list[Path]]:
    """By `Student.file_name`. The instructor's own files among them are for nobody else."""
    pages: dict[str, list[Path]] = {}
    for name in sorted(written_in(folder), key=lambda n: ("/handout." not in n, n)):
        match name.split("/"), kind:
            case (["students", student, _], "handouts"):
                pages.setdefault(student, []).append(folder / name)
            case (["feedback", page], "feedback"):
                pages[page.removesuffix(".html")] = [folder / name]
    return pages
