"""Files of answers enter the record whole, and are withdrawn or put back by number."""

import hashlib
import io
import json
import re
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils import timezone

from grader.assignment.revision import Revision
from grader.errors import GraderError
from grader.files.times import settled_times
from grader.gradebook.attempts import Attempt, however_saved
from grader.gradebook.notices import Notice, Topic
from grader.gradebook.work import Work
from grader.jobs.offering import Offering
from grader.jobs.reading import Row, read_rows
from grader.lms.matching import Directory
from grader.lms.submissions.answer_files import folder_files
from grader.plurals import count_of, some_of
from grader.record import loading
from grader.record.members import members_of, owner_among
from grader.record.models import course
from grader.record.models import work as tables
from grader.record.register import hand_out


class Imported(NamedTuple):
    lines: list[str]
    """For each file, what it added and replaced."""
    warnings: list[str]


def import_files(
    offering: Offering, paths: Sequence[Path], author: str, revision: int | None = None
) -> Imported:
    """Each is one import, as if they came in turn. Call it while `writing`."""
    files, notes = read_rows(offering, paths, offering.works(), revision)
    if not any(row.work for rows in files for row in rows):
        directory = Directory([member.student for member in offering.members()])
        strangers = [row.submission for rows in files for row in rows][:20]
        reasons = [
            _not_on_roster(one.source, one.identifiers, one.name, directory) for one in strangers
        ]
        raise GraderError("\n".join(["No submission could be marked.", *notes[:20], *reasons]))
    lines, warnings = [], list[str]()
    for path, rows in zip(paths, files, strict=True):
        digest = digest_of(rows)
        if same := imports_of(offering).filter(digest=digest, withdrawn=False).first():
            lines.append(f"{path.name} has the same rows as import {same.number}: nothing is new.")
        else:
            stored = add_import(offering, path.name, whole_file([path]), rows, author, notes)
            lines.append(f"Import {stored.number}, {path.name}: {stored.summary}")
        warnings += _still_corrected(path.name, rows)
    return Imported(lines, [*notes, *warnings])


def _still_corrected(name: str, rows: Sequence[Row]) -> Iterator[str]:
    """Whoever goes back to an earlier file may expect it to undo a later one."""
    students: dict[int, dict[str, None]] = {}
    for row in rows:
        if row.work and len(row.work.entries) > len(row.work.attempts) > 0:
            attempts = row.work.attempts
            if any(
                however_saved(text) not in (however_saved(one.typed_for(part)) for one in attempts)
                for part, text in row.typed().items()
            ):
                latest = max(one.import_number for one in attempts)
                students.setdefault(latest, {})[row.work.student.id] = None
    for number, who in students.items():
        yield (
            f"{name} repeats rows that were imported before. For {some_of(list(who))}, import "
            f"{number} has other answers, which stand. To go back, run `grader withdraw {number}`."
        )


def import_upload(
    offering: Offering, name: str, content: bytes, author: str, revision: int | None = None
) -> Imported:
    """Of a file that is not on disk."""
    name = "_" + name if re.match(r"(?i)\.*$|(con|prn|aux|nul|com\d|lpt\d)\b", name) else name
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "upload", re.sub(r"[^\w .@+-]", "_", name)[-60:])
        path.parent.mkdir()
        path.write_bytes(content)
        return import_files(offering, [path], author, revision)


def imports_of(offering: Offering) -> QuerySet[tables.Import]:
    return tables.Import.objects.filter(assignment=offering.pk).defer("content").order_by("number")


def whole_file(paths: Sequence[Path]) -> bytes:
    """One file as it is. Anything else as a zip of the files that may hold answers."""
    if len(paths) == 1 and paths[0].is_file():
        return paths[0].read_bytes()
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for path in paths:
            if path.is_file():
                archive.writestr(f"{path.parent.name}/{path.name}", path.read_bytes())
            for file in folder_files(path):
                archive.writestr(f"{path.name}/{file.name}", file.data)
    return content.getvalue()


def digest_of(rows: Sequence[Row]) -> str:
    contents = [
        (s.identifiers, s.submitted, s.variant_codes, s.set_aside, row.revision.number, s.answers)
        for row in rows
        for s in [row.submission]
    ]
    return hashlib.sha256(json.dumps(contents).encode()).hexdigest()


def add_import(
    offering: Offering,
    name: str,
    content: bytes,
    rows: Sequence[Row],
    author: str,
    notes: Sequence[str] = (),
    when: datetime | None = None,
) -> tables.Import:
    stored = tables.Import.objects.create(
        assignment_id=offering.pk,
        number=imports_of(offering).count() + 1,
        name=name,
        content=content,
        digest=digest_of(rows),
        summary="",
        notes=notes,
        author=author,
        when=when or timezone.now(),
    )
    # Class lists have a row for everyone, so an empty row with no time was not handed in.
    rows = [r for r in rows if any((s := r.submission).answers) or s.submitted or s.set_aside]
    revisions = {row.revision.number: row.revision for row in rows}
    ids = {number: _stored_id(offering, each) for number, each in revisions.items()}
    entries = tables.Attempt.objects.bulk_create(
        tables.Attempt(
            source_id=stored.pk,
            revision_id=ids[row.revision.number],
            enrolment_id=_owner(row),
            answers=answers,
            details=details,
            arrived=stored.when,
        )
        for row, answers, details in _entries(rows, stored.when)
    )
    stored.summary = _summary(offering, stored.number, rows, entries)
    stored.save(update_fields=["summary"])
    return stored


def _owner(row: Row) -> int | None:
    if not row.work:
        return None
    return owner_among(row.work.enrolments, row.submission.identifiers) or row.work.id


def _stored_id(offering: Offering, revision: Revision) -> int:
    if revision.number > len(offering.register.revisions):
        revision = hand_out(offering.pk, revision.problems)
    return offering.register.id_of(revision)


def _entries(
    rows: Sequence[Row], now: datetime
) -> Iterator[tuple[Row, dict[str, Sequence[str]], dict[str, Any]]]:
    """A file is an attempt at the problems to which it has any answer."""
    readings = settled_times((row.submission.submitted for row in rows), now)
    split = [row.revision.by_problem(row.submission.answers) for row in rows]
    answered = {name for answers in split for name, typed in answers.items() if any(typed)}
    for row, answers in zip(rows, split, strict=True):
        one = row.submission
        codes = {problem: code.upper() for problem, code in one.variant_codes.items()}
        times = (times[one.submitted].isoformat() for times in readings if one.submitted in times)
        details = {
            "place": one.source,
            "who": one.identifiers,
            "name": one.name,
            "submitted": one.submitted,
            "times": list(times),
            "data": codes,
            "set_aside": one.set_aside,
        }
        covered = {
            name: typed for name, typed in answers.items() if name in answered or name in codes
        }
        yield row, covered or answers, {key: value for key, value in details.items() if value}


def _summary(
    offering: Offering, number: int, rows: Sequence[Row], entries: Sequence[tables.Attempt]
) -> str:
    """Also adds the rows to the students' work in memory, for the next file of the same command."""
    revisions, added = offering.register.revisions, dict[Work, list[Attempt]]()
    for row, entry in zip(rows, entries, strict=True):
        if row.work:
            stored = (
                entry.pk,
                entry.revision_id,
                number,
                entry.answers,
                entry.details,
                entry.arrived,
            )
            added.setdefault(row.work, []).append(loading.attempt_of(revisions, *stored))
    effects: dict[str, list[str]] = {}
    for work, own in added.items():
        before = work.attempts
        work.add_entries(own)
        effects.setdefault(_effect(before, work.attempts), []).append(work.student.id)
    said = [
        f"{effect} {count_of(len(who), 'student') if effect in _USUAL else some_of(who)}"
        for effect, who in effects.items()
    ]
    if strangers := sum(not row.work for row in rows):
        said.append(f"has {count_of(strangers, 'row')} from nobody on the roster")
    return f"{'; '.join(said) or 'has no answers'}."


_USUAL = ("added work from", "changed nothing for")


def _effect(before: Sequence[Attempt], after: Sequence[Attempt]) -> str:
    if not before:
        return "added work from"
    old, new = (
        {
            (attempt.ids[0], problem, part): answer
            for attempt in attempts
            for problem, answered in attempt.problems.items()
            for part, answer in answered.typed().items()
        }
        for attempts in (before, after)
    )
    if any(new.get(cell) != answer for cell, answer in old.items()):
        return "replaced earlier answers of"
    if len(after) > len(before):
        return "added a further attempt for"
    if {one.times for one in before} != {one.times for one in after}:
        return "changed the time of handing in for"
    return "changed nothing for" if old == new else "filled in blanks for"


def _not_on_roster(place: str, identifiers: Sequence[str], name: str, directory: Directory) -> str:
    who = next(iter(identifiers), name)
    hint = directory.hint(identifiers, name)
    return f"{place}: not marked, because '{who}' is not on the roster.{hint}"


def notices_of_strangers(offering: Offering, works: Sequence[Work]) -> list[Notice]:
    """Work that is on record, and belongs to nobody who is in the class."""
    register = offering.register
    rows = loading.unmatched_rows(register)
    directory = Directory([work.student for work in works] if rows else [])
    texts = [
        _not_on_roster(row.source, identifiers, name, directory) for row, identifiers, name in rows
    ]
    gone = tables.Attempt.objects.filter(
        enrolment__assignment=offering.pk, enrolment__is_listed=False, enrolment__is_added=False
    ).exclude(source__withdrawn=True)
    if with_work := set(gone.values_list("enrolment", flat=True)):
        left = [m for m in members_of(register) if m.enrolment in with_work and not m.is_active]
        texts += [
            f"{m.student.id} is not on the roster. Their work is kept, unmarked." for m in left
        ]
    return [Notice(Topic.NOT_MARKED, None, text) for text in texts]


def withdraw(offering: Offering, number: int, author: str, *, undo: bool = False) -> Imported:
    """Takes an import out of the marks, or puts it back."""
    if not (row := imports_of(offering).filter(number=min(number, 10**9)).first()):
        raise GraderError(f"There is no import {number}. `grader imports` lists them.")
    if row.withdrawn != undo:
        raise GraderError(f"Import {number} is {'not' if undo else 'already'} withdrawn.")
    imports_of(offering).filter(pk=row.pk).update(withdrawn=not undo)
    text = f"Import {number}, {row.name}, was {'put back' if undo else 'withdrawn'}."
    course.Event.objects.create(
        assignment_id=offering.pk, import_number=number, text=text, author=author
    )
    finishes = tables.Finish.objects.filter(attempt__source=row)
    who = sorted(set(finishes.values_list("enrolment__student_id", flat=True)))
    if undo or not who:
        return Imported([text], [])
    warning = (
        f"{some_of(who)} can hand in again, and may have seen the solution. For new data, use "
        f"their page on the website, or run `grader generate --reissue-student {who[0]}`."
    )
    return Imported([text], [warning])
