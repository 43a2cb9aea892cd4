"""The tables of marks: every part, each student's total, and the learning systems' imports."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, repeat

import numpy as np

from grader.assignment.model import Part
from grader.assignment.students import Student
from grader.files.tables import csv_text
from grader.gradebook.adjustments import TOTAL
from grader.gradebook.results import Group, Results, Status
from grader.lms.gradebooks import Grade, gradebook_files
from grader.lms.roster import Roster
from grader.marking.marks import VERDICTS, ProblemMarks, full_key_texts
from grader.review.changes import Change
from grader.review.wording import gradebook_comments
from grader.statistics.numbers import format_datum

_MARKS = (
    *("student_id", "problem", "part", "answer", "expected", "verdict", "mistake", "points"),
    *("max_points", "automatic_points", "manual_points", "corrected_from", "comment"),
)
_GRADEBOOK = (
    *("student_id", "name", "points", "max_points", "percent", "status", "automatic_points"),
    *("manual_change", "late_penalty", "days_late", "submitted"),
)
_SHEETS_AT_ONCE = 2000
_is_plain = re.compile(r"[\w.]*|-(?:\d*+\.)?\d++").fullmatch


def marks_csv(results: Results) -> Iterator[str]:
    """In pieces, so that the cells of a large class are never all in memory."""
    yield csv_text(_MARKS, [])
    for group in results.groups:
        mistakes = _mistake_ids(group)
        for start in range(0, len(group.sheets), _SHEETS_AT_ONCE):
            span = slice(start, start + _SHEETS_AT_ONCE)
            pieces = chain.from_iterable(_pieces_by_part(group, mistakes, span))
            yield "".join(chain.from_iterable(zip(*pieces, strict=False)))


def _mistake_ids(group: Group) -> list[list[str]]:
    """(parts, sheets)"""
    table = []
    for marks in group.marks.problems:
        ids = [[""] * len(group.students) for _ in marks.problem.parts]
        for sheet, findings in marks.findings.items():
            for found in reversed(findings):
                for position in found.seen_at:
                    ids[position][sheet] = found.mistake.id
        table += ids
    return table


def _pieces_by_part(
    group: Group, mistakes: list[list[str]], span: slice
) -> Iterator[list[Iterable[str]]]:
    """Columns of text which, read across, spell each sheet's line for the part."""
    students = group.students[span]
    ids = _cells([student.id for student in students])
    sheets = enumerate(group.sheets[span])
    ruled = [(at, sheet.ruling, sheet.typed) for at, sheet in sheets if sheet.work.adjustments]
    texts = chain.from_iterable(_texts(marks, span) for marks in group.marks.problems)
    for row, (part, (answers, key)) in enumerate(zip(group.assignment.parts, texts, strict=True)):
        verdicts, automatic = group.verdicts[row, span], group.automatic[row, span].tolist()
        cases = list(zip(verdicts.tolist(), mistakes[row][span], automatic, strict=True))
        usual = {case: _line_end(part, *case) for case in set(cases)}
        ends, column = list(map(usual.__getitem__, cases)), part.box.column
        for at, ruling, as_typed in ruled:
            typed = as_typed[row] or "(blank)"
            remarks = (typed * (column in ruling.answers), ruling.comments.get(column, ""))
            ends[at] = _line_end(part, *cases[at], group.manual[row, span][at], remarks)
        names = repeat(f",{part.box.problem},{part.id},")
        yield [
            ids,
            names,
            _cells(answers),
            repeat(","),
            key if part.is_number else _cells(key),
            ends,
        ]


def _line_end(
    part: Part,
    verdict: int,
    mistake: str,
    automatic: float,
    manual: float = np.nan,
    remarks: tuple[str, str] = ("", ""),
) -> str:
    points = (automatic if np.isnan(manual) else manual, part.points, automatic, manual)
    return csv_text(["", VERDICTS[verdict], mistake, *map(_figure, points), *remarks], [])


def _cells(texts: Sequence[str]) -> Sequence[str]:
    """As `csv_text` writes each. Nearly all are plain, and need nothing done."""
    return [text if _is_plain(text) else csv_text([text], [])[:-1] for text in texts]


def _texts(marks: ProblemMarks, span: slice) -> Iterator[tuple[Sequence[str], list[str]]]:
    variants = marks.variants.take(range(len(marks.variants))[span])
    expected = full_key_texts(marks.problem, variants, marks.expected[:, span])
    return zip((texts[span] for texts in marks.answers.texts), expected, strict=True)


@lru_cache(maxsize=4096)
def _figure(value: float | None) -> str:
    return "" if value is None or np.isnan(value) else format_datum(value + 0.0)


def gradebook_csv(results: Results) -> str:
    return csv_text(_GRADEBOOK, _gradebook_rows(results))


def _gradebook_rows(results: Results) -> Iterator[list[str]]:
    """`points` is `automatic_points` + `manual_change` - `late_penalty`."""
    by_group = {
        group: list(
            zip(group.automatic.sum(axis=0).tolist(), group.penalties.tolist(), strict=True)
        )
        for group in results.groups
    }
    for work, (status, points, most) in results.grades.items():
        automatic, penalty, days, submitted = 0.0, 0.0, 0, ""
        if place := results.places.get(work):
            (automatic, penalty), sheet = by_group[place[0]][place[1]], place[0].sheets[place[1]]
            days, submitted = sheet.days_late, sheet.attempts[-1].submitted
        figures: list[float | None] = [None] * 5
        if status is Status.PENDING:
            figures = [None, round(automatic, 9), None, None, days]
        elif points is not None:
            penalty *= TOTAL not in work.ruling.points
            percent = round(100 * points / most, 2) if most else None
            figures = [
                percent,
                round(automatic, 9),
                round(points - automatic + penalty, 9),
                penalty,
                days,
            ]
        percent_text, *rest = map(_figure, figures)
        totals = (_figure(points), _figure(most), percent_text)
        yield [work.student.id, work.student.name, *totals, status, *rest, submitted]


def changes_csv(changes: Sequence[Change]) -> str:
    rows = ([c.student, *map(_figure, (c.before, c.after, c.gain)), c.reason] for c in changes)
    return csv_text(["student_id", "before", "after", "change", "reason"], rows)


def lms_gradebooks(
    results: Results, roster: Roster, listed: Mapping[int, Student]
) -> dict[str, bytes]:
    """By file name. `listed` has the roster's own row for each enrolment, with the systems' ids."""
    assignment, comments = results.assignment, gradebook_comments(results)
    students = {work: listed.get(work.id, work.student) for work in results.works}
    grades = {
        students[work].key: Grade(points, comments[work])
        for work, grade in results.grades.items()
        if (points := grade.out_of(assignment.max_points)) is not None
    }
    everyone = Roster(tuple(students.values()), [], roster.table, roster.rows)
    return gradebook_files(everyone, assignment.title, assignment.max_points, grades)
