"""Moodle's Responses report."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from grader.errors import GraderError
from grader.files.tables import Table, quoted
from grader.lms.labels import Labels
from grader.lms.submissions.records import Layout, Record, Response, row_records

_UNFINISHED = {"in progress", "overdue", "never submitted", "not started", "-"}
_FIRST_BLANK = re.compile(r"([^\W\d]+) 1: ?")
_WITH_TEXT = "Download the report again with 'question text' ticked."


class _CutShortError(Exception):
    """Moodle takes a typed `<0.001` for a tag, and drops it and the rest of the cell."""


def _read(table: Table, labels: Labels, notes: list[str]) -> Iterator[Record]:
    unfinished, cut_short, by_order = [], [], False
    for record, (_, cells) in zip(row_records(table, lambda cells: ()), table.rows, strict=True):
        if table.cell(cells, "state", "status").lower() in _UNFINISHED:
            unfinished.append(record.name or record.source)
            continue
        try:
            responses = list(_responses(table, cells, labels))
        except _CutShortError:
            cut_short.append(record.name or record.source)
            record.set_aside = "the download lost some of its answers. Grade the 'HTML table' one."
            yield record
            continue
        if not table.has("question1") and not any(labels.question(h) for h, _ in responses):
            responses, by_order = _in_handout_order(responses, labels, record.source), True
        record.responses = responses
        yield record
    if unfinished:
        notes.append(f"{table.name}: attempts not handed in were left out: {quoted(unfinished)}.")
    if cut_short:
        notes.append(
            f"{table.name}: attempts by {quoted(cut_short, limit=200)} were NOT MARKED, because "
            "this kind of download loses answers after a typed '<'. Download the report again as "
            "'HTML table', and grade that file."
        )
    if by_order:
        notes.append(
            f"{table.name} has no question text, so its responses were taken to be in the order "
            f"of the handout. If the quiz has another order: {_WITH_TEXT}"
        )


def _responses(table: Table, cells: list[str], labels: Labels) -> Iterator[Response]:
    for heading, key, cell in zip(table.header, table.keys, cells, strict=True):
        if not key.startswith("response"):
            continue
        # Where nothing was typed there is a dash.
        if not cell and not table.name.lower().endswith(".html"):
            raise _CutShortError
        typed = _split(cell)
        text = table.cell(cells, key.replace("response", "question"))
        if labels.mapped(heading) or not (question := labels.question(text)):
            suffixes = [f" part {n + 1}" for n in range(len(typed))] if len(typed) > 1 else [""]
            yield from zip((heading + suffix for suffix in suffixes), typed, strict=True)
            continue
        count = len(question.positions)
        if typed != [""] and len(typed) != count:
            raise _CutShortError
        for position, answer in zip_longest(question.positions, typed, fillvalue=None):
            if position is not None:
                yield labels.of_blank(question, position), answer or ""


def _split(cell: str) -> list[str]:
    """`part 1: a; part 2: b`, where `part` is in the site's language and nothing is escaped."""
    if not (first := _FIRST_BLANK.match(cell)):
        return ["" if cell == "-" else cell]
    blanks: list[str] = []
    start = first.end()
    while (end := cell.find(joint := f"; {first[1]} {len(blanks) + 2}:", start)) >= 0:
        blanks.append(cell[start:end].strip())
        start = end + len(joint)
    return [*blanks, cell[start:].strip()]


def _in_handout_order(responses: list[Response], labels: Labels, place: str) -> list[Response]:
    if labels.has_pool:
        raise GraderError(f"{place} does not say which variant was answered. {_WITH_TEXT}")
    if not any(typed for _, typed in responses):
        return [(box.column, "") for box in labels.boxes]
    if len(responses) != len(labels.boxes):
        raise GraderError(
            f"{place} has {len(responses)} answers, and this assignment has {len(labels.boxes)} "
            f"parts. It may be from another assignment, or Moodle may have cut it short at a typed "
            f"'<'. {_WITH_TEXT} Choose 'HTML table' as its format."
        )
    return [(box.column, typed) for box, (_, typed) in zip(labels.boxes, responses, strict=True)]


def _refuse_grades(table: Table, labels: Labels, notes: list[str]) -> Iterator[Record]:
    raise GraderError(
        f"{table.name} is Moodle's Grades report, which has no answers in it. "
        "In the quiz, choose Results, then Responses, and download that."
    )


RESPONSES = Layout(frozenset(("response1", "state")), lambda table: table.has("response1"), _read)
# Its scores are headed `Q. 1 /1.00`, which would pass for answers to Q1.
GRADES = Layout(
    frozenset(),
    lambda table: any(re.fullmatch(r"Q\. \d+ /[\d.,]+", heading) for heading in table.header),
    _refuse_grades,
)
