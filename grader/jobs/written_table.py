"""Written answers out to a spreadsheet, and their marks back from it."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from string import ascii_uppercase

from grader.assignment.model import Part
from grader.assignment.wording import plain_texts
from grader.errors import GraderError
from grader.files.adjustments import read_points
from grader.files.tables import csv_text, for_office, quoted, read_table
from grader.files.uploads import Upload
from grader.generation.variants import key
from grader.jobs.offering import Offering
from grader.jobs.written import Entered, HandMark, Ticket, answers_of, enter_marks
from grader.review.written import Answer

_COLUMNS = (
    "code",
    "part",
    "group",
    "answer",
    "items",
    "points",
    "comment",
    "rubric",
    "model_answer",
)
_NEEDED = ("code", "part", "items")
_NONE = ("none", "0", "-")


def table_of(offering: Offering) -> str:
    """With no names, and with answers that say the same next to each other."""
    groups: dict[str, dict[object, list[Answer]]] = {}
    for answer in answers_of(offering):
        groups.setdefault(answer.part.box.column, {}).setdefault(answer.gist, []).append(answer)
    if not groups:
        raise GraderError(f"No written answers have been handed in for '{offering.id}'.")
    rubrics: dict[object, list[list[str]]] = {}

    def rubric(one: Answer) -> Iterator[str]:
        if (one.marks, one.part) not in rubrics:
            numbers = key(one.marks.problem, one.marks.variants)
            rubrics[one.marks, one.part] = [
                plain_texts(one.marks.problem, i.text, numbers) for i in one.part.rubric
            ]
        for letter, item, texts in zip(
            ascii_uppercase, one.part.rubric, rubrics[one.marks, one.part], strict=False
        ):
            yield f"{letter} ({item.points:g}): {texts[one.sheet]}"

    rows = (
        [
            str(Ticket.of(one)),
            column,
            str(number),
            one.text,
            *_marked(one),
            "\n".join(rubric(one)),
            one.model_answer,
        ]
        for column, of_part in groups.items()
        for number, group in enumerate(sorted(of_part.values(), key=len, reverse=True), 1)
        for one in group
    )
    return for_office(csv_text(_COLUMNS, rows))


def _marked(answer: Answer) -> tuple[str, str, str]:
    if answer.points is None:
        return "", "", answer.comment
    if None in answer.ticks:
        return "", f"{answer.points:g}", answer.comment
    letters = (
        letter for letter, is_met in zip(ascii_uppercase, answer.ticks, strict=False) if is_met
    )
    return " ".join(letters) or _NONE[0], "", answer.comment


def enter_table_of_marks(offering: Offering, file: Path | Upload, author: str) -> Entered:
    """A row with neither items nor points is left as it is. A bad row stops them all."""
    table = read_table(file, _NEEDED)
    if not table.has(*_NEEDED):
        raise GraderError(
            f"{table.name}: the columns are {table.headings()}. It needs code, part and items, as "
            "in the table of written answers that was exported."
        )
    parts = {part.box.column: part for part in offering.assignment.parts if part.rubric}
    marks: dict[object, HandMark] = {}
    for number, cells in table.rows:
        row = {name: table.cell(cells, name) for name in (*_NEEDED, "points", "comment")}
        try:
            if row["items"] or row["points"]:
                mark = _read(row, parts)._replace(place=table.place(number))
                if marks.setdefault((mark.ticket.enrolment, mark.column), mark) is not mark:
                    raise GraderError("an earlier row marks the same answer. Keep one")
        except (GraderError, ValueError) as error:
            raise GraderError(f"{table.place(number)}: {error}. Nothing was saved.") from None
    return enter_marks(offering, list(marks.values()), f"{author}, in {Path(table.name).name}")


def _read(row: Mapping[str, str], parts: Mapping[str, Part]) -> HandMark:
    if not (part := parts.get(row["part"])):
        raise GraderError(f"{quoted([row['part']])} is not a written part")
    known = ascii_uppercase[: len(part.rubric)]
    letters = (
        "" if row["items"].casefold() in _NONE else re.sub(r"[\s,;+]", "", row["items"].upper())
    )
    if not set(letters) <= set(known):
        raise GraderError(
            f"items is {quoted([row['items']])}. Write letters from A to {known[-1]}, or none"
        )
    if row["items"] and row["points"]:
        raise GraderError("it has both items and points. Empty one")
    points = read_points(row["points"]) if row["points"] else None
    if points and points > part.points:
        raise GraderError(f"points is {points:g}. Write a number from 0 to {part.points:g}")
    return HandMark(
        Ticket.read(row["code"]),
        row["part"],
        set(map(known.index, letters)),
        row["comment"],
        points,
    )
