"""Submissions in any layout, recognised from the file itself."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.assignment.submission import Box, Submission
from grader.errors import GraderError
from grader.files.tables import heading_key, read_table
from grader.files.uploads import Upload
from grader.files.workbooks import is_workbook
from grader.lms import identity
from grader.lms.labels import STUDENT_ID, Labels, OtherAssignmentError
from grader.lms.submissions import answer_files, blackboard, canvas, d2l, forms, moodle, plain
from grader.lms.submissions.answer_files import answer_file
from grader.lms.submissions.collecting import Collector
from grader.lms.submissions.records import Record

__all__ = ["Inbox", "answer_file", "read_submissions"]

# The first that fits is used. To support another system, add its module here.
_LAYOUTS = (
    moodle.RESPONSES,
    moodle.GRADES,
    blackboard.LAYOUT,
    canvas.LAYOUT,
    d2l.LAYOUT,
    forms.LAYOUT,
    plain.LONG,
    plain.WIDE,
)


@dataclass(frozen=True)
class Inbox:
    by_file: list[list[Submission]]
    """Each file's attempts, by attempt number."""
    notes: list[str]

    @property
    def submissions(self) -> list[Submission]:
        return [submission for own in self.by_file for submission in own]


def read_submissions(
    paths: Sequence[Path],
    *,
    assignment_ids: Sequence[str],
    boxes: Sequence[Box],
    columns: Mapping[str, str],
    has_pool: bool = False,
) -> Inbox:
    """Read tables, answer files, and folders or zips of answer files.

    `columns` maps a file's heading to a part's column name, `student_id` or `ignore`. With
    `has_pool`, a download that leaves out which variant was drawn is refused.
    """
    collector = Collector(Labels(assignment_ids, boxes, columns, has_pool=has_pool))
    for path in paths:
        try:
            collector.add(path.name, _records(path, collector.labels, collector.notes))
        except OtherAssignmentError as error:
            raise GraderError(f"{path.name} was not marked: {error}") from error
    inbox = Inbox(collector.submissions(), collector.notes)
    if paths and all(one.set_aside for one in inbox.submissions):
        names = ", ".join(path.name for path in paths)
        raise GraderError(" ".join([f"There are no submissions in {names}.", *collector.notes]))
    return inbox


def _records(path: Path, labels: Labels, notes: list[str]) -> Iterable[Record]:
    if path.is_dir():
        return answer_files.read_answer_files(answer_files.folder_files(path), labels, notes)
    upload = Upload.read(path)
    if upload.is_zip and not is_workbook(upload):
        members = list(upload.members(answer_files.SUFFIXES))
        if not upload.name.lower().endswith(".csv.zip") or len(members) != 1:
            return answer_files.read_answer_files(members, labels, notes)
        upload = members[0]  # Google Forms zips its one table.
    own_file = [Upload(f"{path.parent.name}/{path.name}".lstrip("/"), upload.data)]
    if answer_files.is_typed_out(upload, labels):
        return answer_files.read_answer_files(own_file, labels, notes)
    table = read_table(upload, labels.keys.union(*(layout.headings for layout in _LAYOUTS)))
    header = [STUDENT_ID if heading_key(h) in labels.id_keys else h for h in table.header]
    table = replace(table, header=header)
    if table.columns(*identity.IDENTIFIERS):
        return next(layout for layout in _LAYOUTS if layout.fits(table)).read(table, labels, notes)
    if records := answer_files.read_answer_files(own_file, labels, []):
        return records
    raise GraderError(
        f"{table.name} has no column that says which student a row is from. Head one 'User ID' "
        f"(or 'Username' or 'Email'), or map it to {STUDENT_ID} under the config's columns. "
        f"Its columns are {table.headings()}."
    )
