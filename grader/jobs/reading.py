"""Reads files of answers, each row against the handout that its student had."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

from grader.assignment.revision import Revision, handout_of
from grader.assignment.submission import Submission
from grader.errors import GraderError
from grader.files.times import read_times
from grader.gradebook.work import Work
from grader.jobs.offering import Offering
from grader.lms.matching import Directory
from grader.lms.submissions import Inbox, read_submissions
from grader.plurals import some_of
from grader.record.models import course

type _Readings = Mapping[int, Sequence[Submission]]
"""One place in a file, as each revision reads it, by the revision's number."""


class Row(NamedTuple):
    work: Work | None
    """None where it matches nobody."""
    revision: Revision
    submission: Submission

    def typed(self) -> dict[str, str]:
        pairs = zip(self.revision.boxes, self.submission.answers, strict=True)
        return {box.column: answer for box, answer in pairs if answer}


class UnclearRevisionError(GraderError):
    """Naming the revision settles it."""


def read_rows(
    offering: Offering, paths: Sequence[Path], works: Sequence[Work], number: int | None = None
) -> tuple[list[list[Row]], list[str]]:
    """Each file's rows, and warnings. `number` names the revision that they all answer."""
    revisions = _revisions(offering, number)
    inboxes = _read_as_each(offering, paths, revisions)
    by_student = {work.student: work for work in works}
    directory, handed_out = Directory(list(by_student)), len(offering.register.revisions)
    files, used = [], Counter[int]()
    for at in range(len(paths)):
        places: dict[str, dict[int, list[Submission]]] = {}
        for each, inbox in inboxes.items():
            for submission in inbox.by_file[at]:
                places.setdefault(submission.source, {}).setdefault(each, []).append(submission)
        rows: list[Row] = []
        for readings in places.values():
            first = next(iter(readings.values()))[0]
            student = directory.find(first.identifiers, first.name)
            work = by_student[student] if student else None
            chosen = _choose(readings, revisions, work, handed_out)
            rows += [Row(work, revisions[chosen], submission) for submission in readings[chosen]]
            used[chosen] += 1
        files.append(rows)
    notes = [note for each, _ in used.most_common(1) for note in inboxes[each].notes]
    return files, [*notes, *directory.notes]


def _revisions(offering: Offering, number: int | None) -> dict[int, Revision]:
    """Those on record, and today's config as the next if it has moved on."""
    revisions = {each.number: each for each in offering.register.revisions.values()}
    latest, today = max(revisions, default=0), handout_of(offering.assignment)
    if not latest or revisions[latest].problems != today:
        revisions[latest + 1] = Revision(latest + 1, today)
    if number is not None and number not in revisions:
        raise GraderError(f"There is no revision {number}. Choose one from 1 to {max(revisions)}.")
    return revisions if number is None else {number: revisions[number]}


def _read_as_each(
    offering: Offering, paths: Sequence[Path], revisions: Mapping[int, Revision]
) -> dict[int, Inbox]:
    assignment, inboxes, refusals = offering.assignment, {}, []
    has_pool = course.Variant.objects.filter(draw__assignment=offering.pk, enrolment=None).exists()
    written = {box.column for box in assignment.boxes if box.is_written}
    for number, revision in revisions.items():
        unknown = {box.column for box in assignment.boxes} - {box.column for box in revision.boxes}
        columns = {h: part for h, part in assignment.config.columns.items() if part not in unknown}
        try:
            inboxes[number] = read_submissions(
                paths,
                assignment_ids=assignment.ids,
                boxes=[replace(box, is_written=box.column in written) for box in revision.boxes],
                columns=columns,
                has_pool=has_pool,
            )
        except GraderError as refusal:
            refusals.append(refusal)
    if not inboxes:
        raise refusals[-1]
    return inboxes


def _choose(
    readings: _Readings, revisions: Mapping[int, Revision], work: Work | None, handed_out: int
) -> int:
    """The revision whose parts the file has, among those that the student may have been handed."""
    if len(readings) == 1:
        return next(iter(readings))
    first = next(iter(readings.values()))[0]
    oldest = work.revisions[0].number if work and work.revisions and not first.variant_codes else 0
    worked_on = {entry.revision.number for entry in work.entries} if work else set()

    times = [time for each in read_times([first.submitted]) for time in each.values()]
    # A day's margin allows for any zone.
    handed_in = max((time.date() + timedelta(days=1) for time in times), default=date.max)

    def fit(number: int) -> tuple[bool, ...]:
        rows = readings[number]
        return (
            not any(row.is_partly_read for row in rows),
            oldest <= number <= handed_out,
            revisions[number].day <= handed_in,
            not all(row.unasked for row in rows),
            number in worked_on,
        )

    best = max(map(fit, readings))
    tied = [number for number in readings if fit(number) == best]
    meanings = [_meaning(revisions[number], readings[number]) for number in tied]
    if any(meaning != meanings[0] for meaning in meanings):
        raise UnclearRevisionError(_question(first.source, [revisions[number] for number in tied]))
    return max(tied)


def _meaning(revision: Revision, rows: Sequence[Submission]) -> object:
    """Each answer with its part, and all that the handout said about that part."""
    return {
        (at, box.column): (answer, handed.stated, dict(handed.options).get(box.part))
        for at, row in enumerate(rows)
        for box, answer in zip(revision.boxes, row.answers, strict=True)
        if answer
        for handed in [revision.problems[box.problem]]
    }


def _question(place: str, revisions: Sequence[Revision]) -> str:
    lines = [
        f"  {each.number}: {some_of(_differences(each, revisions), 4)}" for each in revisions[-8:]
    ]
    return "\n".join(
        [
            f"{place}: this student may have had any of these revisions of the handout, and the "
            "answers mean something else on each. Nothing was imported. Give the number of the one "
            "that they had (the highest is the latest). On the command line, that is `--revision "
            "N`.",
            *lines,
        ]
    )


def _differences(revision: Revision, others: Sequence[Revision]) -> list[str]:
    def facts(each: Revision) -> list[str]:
        problems = each.problems.values()
        return [
            *(f"Q{box.number} is {box.column}" for box in each.boxes),
            *(statement for handed in problems for statement in handed.statements),
            *(
                f"{part} has the options {' / '.join(text[:30] for text in texts)}"
                for handed in problems
                for part, texts in handed.options
            ),
        ]

    shared = set.intersection(*(set(facts(each)) for each in others))
    return [fact for fact in facts(revision) if fact not in shared]
