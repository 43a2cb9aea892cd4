"""One file of answers for each student: loose, in a folder, or in a system's bulk download."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from grader.assignment.submission import Box
from grader.errors import GraderError
from grader.files.tables import heading_key, quoted, read_table
from grader.files.uploads import MAX_MEMBERS, Upload
from grader.lms import identity
from grader.lms.labels import Labels
from grader.lms.submissions.records import Record, Response, plain_text

_TEXT = (".txt", ".yaml", ".yml", ".md", ".html")
SUFFIXES = (*_TEXT, ".csv", ".tsv", ".xlsx", ".xls", ".ods")
MAX_FILE_BYTES = 5_000_000
_LONGEST_NAME = 200

_STUDENT = ("student", *identity.IDENTIFIERS)
_LINE = re.compile(r"(\s*+)(?:- )?([^#:=\t][^:=\t]*)[:=\t](.*)")
_NUMBERED = re.compile(r"[Qq]\d+\b")
_SENDERS = [
    re.compile(pattern)
    for pattern in (
        r"(?:^|/)(?P<name>[^/_]+)_(?P<participant>\d+)_assignsubmission_",  # Moodle
        r"_(?P<id>[^_/]+)_attempt_(?P<time>\d{4}(?:-\d\d){5})",  # Blackboard
        r"(?:^|/)\d+-\d+ - (?P<name>[^/]+?) - (?P<time>\w+ \d+, \d{4} \d{3,4} [AP]M)",  # D2L
        r"(?:^|/)(?P<name>[^\W\d_]+)(?:_LATE|_late)?_(?P<id>\d+)_(?:\d+_|text\.html)",  # Canvas
    )
]


def answer_file(boxes: Sequence[Box], *, assignment_id: str = "", student_id: str = "") -> str:
    """The blank file that a student fills in and hands back."""
    about = {"assignment": assignment_id, "student": student_id}
    lines = [
        "# Type each answer after its colon. For a choice, type the letter. Hand in this file.",
        *["# An answer in words may run over several lines."]
        * any(box.is_written for box in boxes),
        *(f"{key}: {value}" for key, value in about.items() if value),
        "",
        *(f"Q{box.number} {box.column}: " for box in boxes),
    ]
    return "\n".join(lines) + "\n"


def is_typed_out(file: Upload, labels: Labels) -> bool:
    """Whether a file is `part: answer` lines, as opposed to a table saved as text."""
    if not file.name.lower().endswith(_TEXT) or len(file.data) > MAX_FILE_BYTES:
        return False
    if b"<table" in file.data:
        return False
    return any(
        heading_key(label) in labels.keys or re.fullmatch(r"Q\d+ \S+", label)
        for label, _ in _lines(file)
    )


def folder_files(folder: Path) -> Iterator[Upload]:
    for count, path in enumerate(sorted(p for p in folder.rglob("*") if p.is_file())):
        if count == MAX_MEMBERS:
            raise GraderError(f"{folder} holds over the limit of {MAX_MEMBERS:,} files.")
        wanted = path.suffix.lower() in SUFFIXES and path.stat().st_size <= MAX_FILE_BYTES
        yield Upload(path.relative_to(folder).as_posix(), Upload.read(path).data if wanted else b"")


def read_answer_files(files: Iterable[Upload], labels: Labels, notes: list[str]) -> list[Record]:
    """One student's bad file is reported, and does not hold up the others."""
    records = []
    passed_over: dict[str, tuple[str, ...]] = {}
    for file in files:
        path = PurePosixPath(file.name.replace("\\", "/"))
        if path.name.startswith((".", "~$")) or "__MACOSX" in path.parts:
            continue
        record = _sender(path)
        sender = record.identifiers
        try:
            found = _fill(record, file, labels, notes)
        except GraderError as error:
            notes.append(f"{file.name} was not marked: {error}")
            continue
        if found:
            records.append((sender, record))
        else:
            passed_over[file.name] = sender
    heard = {sender for sender, _ in records}
    heard_folders = {PurePosixPath(record.source).parent for _, record in records} - {
        PurePosixPath()
    }
    if silent := [
        name
        for name, sender in passed_over.items()
        if sender not in heard and PurePosixPath(name).parent not in heard_folders
    ]:
        notes.append(f"No answers were found in {quoted(silent, limit=200)}.")
    return [record for _, record in records]


def _sender(path: PurePosixPath) -> Record:
    """Who handed a file in, and when, as far as its path tells."""
    match = next(filter(None, (pattern.search(str(path)) for pattern in _SENDERS)), None)
    if match is None:
        stem = re.sub(r"(?i)(?:(?<![-_ ])[-_ ]++)?answers?[-_ ]*| \(\d+\)$", "", path.stem)
        return Record(tuple(filter(None, (stem, path.parent.name))), str(path), ())
    found = match.groupdict("")
    name, time = found.get("name", ""), found.get("time", "")
    participant = f"Participant {found['participant']}" if "participant" in found else ""
    # Blackboard's file names do not show where a username with an underscore begins.
    up_to_id = str(path)[: match.end("id")] if time and "id" in found else ""
    words = up_to_id.rpartition("/")[2][-_LONGEST_NAME:].split("_")
    longer = ["_".join(words[start:]) for start in range(1, len(words) - 1)]
    identifiers = tuple(filter(None, (*longer, found.get("id"), name, participant)))
    if time.endswith("M"):
        time = re.sub(r"(\d\d [AP]M)", r":\1", time)
    elif time:
        time = "{}-{}-{} {}:{}:{}".format(*time.split("-"))
    return Record(identifiers, str(path), (), name, time)


def _fill(record: Record, file: Upload, labels: Labels, notes: list[str]) -> bool:
    """Put the file's answers into the record, and say whether it had any."""
    if not file.data.strip() or len(file.data) > MAX_FILE_BYTES:
        return False
    is_text = file.name.lower().endswith(_TEXT)
    answers: dict[object, Response] = {}
    unknown, identifiers = [], []
    for label, typed in _lines(file, labels) if is_text else _cells(file, labels, notes):
        key = heading_key(label)
        if question := labels.question(label):
            if typed or question not in answers:  # A correction further down replaces an answer.
                answers[question] = (label, typed)
        elif typed and key == "assignment":
            labels.check_assignment(typed)
        elif typed and key in _STUDENT:
            identifiers.append(typed)
        elif typed and key not in (*identity.HEADINGS, "part", "question"):
            unknown.append(label)
    record.identifiers += tuple(dict.fromkeys(identifiers))
    record.responses = list(answers.values())
    answered = sum(bool(typed) for _, typed in answers.values())
    if unknown and 0 < answered < len(labels.boxes):
        notes.append(f"{file.name}: these lines name no part and were left out: {quoted(unknown)}.")
    return answered > 0


class _Prose(NamedTuple):
    """A written answer, in which a line may well begin `slope =`."""

    indent: int
    label: str
    lines: list[str]

    def is_ended_by(self, line: str, labels: Labels) -> bool:
        """Only by a label that is written as its own was."""
        if not (match := _LINE.fullmatch(line)):
            return False
        label = match[2].strip()
        if _NUMBERED.match(self.label):
            return bool(_NUMBERED.match(label) and labels.question(label))
        is_label = heading_key(label) in {*labels.keys, *_STUDENT} and line[match.end(2)] != "="
        return len(match[1]) < self.indent or (len(match[1]) == self.indent and is_label)


def _lines(file: Upload, labels: Labels | None = None) -> Iterator[Response]:
    """`part: answer` lines, also as YAML. A YAML parser would refuse a typed `> 0.05`."""
    text = plain_text(file.text()) if file.name.lower().endswith(".html") else file.text()
    entries: list[list[str]] = []
    proses: dict[int, _Prose] = {}
    group, prose = "", None
    for whole in text.splitlines():
        if prose and labels and not prose.is_ended_by(whole, labels):
            prose.lines.append(whole.strip())
            continue
        line, prose = re.sub(r"\s#.*", "", whole), None
        if match := _LINE.fullmatch(line):
            indent, label, typed = match[1], match[2].strip(" \"'"), match[3].strip()
            if not indent:
                group = "" if typed or label.lower() == "answers" else label[:_LONGEST_NAME]
            nested = indent and group and "." not in group + label
            entries.append([f"{group}.{label}" if nested else label, typed.strip("\"'")])
            if labels and labels.is_written(entries[-1][0]):
                # YAML would begin a block of text with | or >.
                first = re.sub(r"^[|>][-+]?$", "", whole[match.start(3) :].strip())
                proses[len(entries) - 1] = prose = _Prose(len(indent), label, [first])
        elif entries and (line := line.strip()) and not line.startswith(("#", "---")):
            # An answer on the line below its label, or the items of a list.
            if line.startswith("- ") and entries[-1][1]:
                entries[-1].append(line[2:])
            elif not entries[-1][1]:
                entries[-1][1] = re.sub(r"^- (?=\D)", "", line)
    for at, each in proses.items():
        entries[at][1:] = ["\n".join(each.lines).strip()]
    return ((label, ", ".join(items)) for label, *items in entries)


def _cells(file: Upload, labels: Labels, notes: list[str]) -> Iterable[Response]:
    """Parts down the first column, or across the top with the answers below."""
    table = read_table(file, {*labels.keys, "part", "question", "answer"})
    notes += table.unread(only_likely=True)  # Students keep their working on other sheets.
    if table.has("problem", "part", "answer"):
        cell = table.cell
        return [
            (f"{cell(c, 'problem')}.{cell(c, 'part')}", cell(c, "answer")) for _, c in table.rows
        ]
    if len(table.rows) == 1 and sum(bool(labels.question(h)) for h in table.header) > 1:
        return zip(table.header, table.rows[0][1], strict=True)
    rows = [table.header, *(cells for _, cells in table.rows)]
    label = [*table.columns("part", "question"), 0][0]
    answer = [*table.columns("answer"), label + 1][0]
    if answer >= len(table.header) or (len(table.header) > 2 and not table.has("answer")):
        return []
    return [
        (cells[label], cells[answer])
        for cells in rows
        if not cells[label].isdecimal() or table.has("answer")
    ]
