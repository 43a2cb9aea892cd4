"""What a class's results show: what to reteach, and which sheets need a person."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from grader.assignment.model import Part, Problem
from grader.assignment.revision import DataForm
from grader.assignment.students import Student
from grader.generation.variants import Variants
from grader.gradebook.notices import Notice, Topic
from grader.gradebook.results import Group, Results
from grader.gradebook.variants import Variant, batch_of
from grader.marking.marks import CORRECT, FOLLOW_THROUGH, UNREADABLE, VERDICTS, ProblemMarks
from grader.plurals import count_of
from grader.review.close_calls import close_calls
from grader.review.copies import Evidence, find_copies
from grader.review.patterns import find_patterns
from grader.statistics.arrays import Array, Flags
from grader.statistics.quantity import Mistake

_FEWEST_TO_CORRELATE = 5
_LONGEST_QUOTE = 60
type Pool = Sequence[tuple[str, Sequence[Variant]]]
"""Each exported variant's problem, and its editions."""


class Cause(NamedTuple):
    mistake: Mistake
    problem: Problem
    """One in which it was made, for the notation."""
    students: dict[Student, None]
    parts: set[int]
    """The numbers of the parts that bore the cost."""


class SharedAnswer(NamedTuple):
    part: Part
    text: str
    """Completes "5 students ..."."""
    students: list[Student]


class Resemblance(NamedTuple):
    student: Student
    holder: Student | str
    """Whose data their sheet fits: a classmate, or words for a pool's variant."""
    evidence: list[Evidence]
    chance: float


class PartFigures(NamedTuple):
    part: Part
    shares: list[float]
    """Of each verdict, in the order of VERDICTS."""
    discrimination: float | None
    """The correlation between getting it right and the points on the other parts."""


@dataclass(frozen=True)
class Review:
    results: Results
    causes: list[Cause]
    """Those that the answers clearly show. The commonest first, as are the patterns."""
    patterns: list[SharedAnswer]
    parts: list[PartFigures]
    copies: list[Resemblance]
    queue: list[Notice]
    reissues: Mapping[str, Sequence[Student]]
    """By day, whose data were replaced."""


def review_of(results: Results, pool: Pool = ()) -> Review:
    patterns = [
        SharedAnswer(found.part, found.text, [group.students[sheet] for sheet in found.sheets])
        for group in results.groups
        for marks in group.marks.problems
        for found in find_patterns(marks)
    ]
    queue = list(results.notices)
    for group in results.groups:
        queue += [*_withheld(group), *close_calls(group), *_unreadable(group)]
    copies = (copy for group in results.groups for copy in _copies(results, group, pool))
    return Review(
        results,
        _causes(results),
        sorted(patterns, key=lambda pattern: -len(pattern.students)),
        list(_part_figures(results)),
        sorted(copies, key=lambda copy: copy.chance),
        sorted(queue, key=lambda notice: list(Topic).index(notice.topic)),
        _reissues(results),
    )


def _copies(results: Results, group: Group, pool: Pool) -> Iterator[Resemblance]:
    issued = {m.problem.id: _issued(results, m, pool) for m in group.marks.problems}
    by_key = {work.student.key: work.student for work in results.works}
    for sheet, holder, evidence, chance in find_copies(group.marks, issued):
        named = by_key.get(holder) or f"variant {holder}"
        yield Resemblance(group.students[sheet], named, evidence, chance)


def _issued(results: Results, marks: ProblemMarks, pool: Pool) -> Variants:
    """The sheets' own variants, and all others of the problem that have the same form."""
    name, own = marks.problem.id, marks.variants
    held = [(work.student.key, work.variants.get(name, ())) for work in results.works]
    held += [(editions[0].seeded_as, editions) for problem, editions in pool if problem == name]
    form = DataForm.of(marks.problem.recipe.record())
    others = {
        holder: variant
        for holder, editions in held
        if holder not in own.rows
        for variant in editions
        if variant.form == form
    }
    own = own.take(list(own.rows.values()))
    return own + batch_of(list(others.values()), list(others)) if others else own


def _reissues(results: Results) -> dict[str, list[Student]]:
    days: dict[str, dict[Student, None]] = {}
    for work in results.works:
        for variant in (one for own in work.variants.values() for one in own if one.is_reissue):
            days.setdefault(f"{variant.issued:%Y-%m-%d}", {})[work.student] = None
    return {day: list(days[day]) for day in sorted(days)}


def _causes(results: Results) -> list[Cause]:
    causes: dict[str, Cause] = {}
    for group in results.groups:
        for marks in group.marks.problems:
            for sheet, findings in sorted(marks.findings.items()):
                for found in (one for one in findings if not one.hedged):
                    if found.mistake.id not in causes:
                        causes[found.mistake.id] = Cause(found.mistake, marks.problem, {}, set())
                    cause = causes[found.mistake.id]
                    cause.students[group.students[sheet]] = None
                    cause.parts.add(marks.problem.parts[found.parts[0]].box.number)
    return sorted(causes.values(), key=lambda cause: (-len(cause.students), min(cause.parts)))


def _part_figures(results: Results) -> Iterator[PartFigures]:
    """Each part over the students who were handed it and are not excused."""
    columns: dict[str, list[tuple[Array, Flags, Array]]] = {}
    for group in results.groups:
        counted = [not sheet.work.ruling.excused for sheet in group.sheets]
        # One sheet from other data would make every part seem to discriminate.
        is_own, points = ~group.withheld[:, counted].any(axis=0), group.automatic[:, counted]
        rests = points.sum(axis=0) - points
        for box, verdicts, rest in zip(
            group.assignment.boxes, group.verdicts[:, counted], rests, strict=True
        ):
            columns.setdefault(box.column, []).append((verdicts, is_own, rest))
    for part in (part for part in results.assignment.parts if part.box.column in columns):
        verdicts, is_own, rest = map(np.concatenate, zip(*columns[part.box.column], strict=True))
        right, rest = np.isin(verdicts[is_own], (CORRECT, FOLLOW_THROUGH)), rest[is_own]
        varies = len(rest) >= _FEWEST_TO_CORRELATE and right.std() * rest.std() > 1e-9
        if len(verdicts):
            shares = np.bincount(verdicts, minlength=len(VERDICTS)) / len(verdicts)
            correlation = float(np.corrcoef(right, rest)[0, 1]) if varies else None
            yield PartFigures(part, shares.tolist(), correlation)


def _open_cells(group: Group, cells: Flags) -> Iterator[tuple[int, list[int]]]:
    """By sheet, those of the cells on which the instructor has not had the last word."""
    at_stake = [[not (part.dropped or part.credit_everyone)] for part in group.assignment.parts]
    cells = cells & np.isnan(group.manual) & at_stake
    for sheet in np.flatnonzero(cells.any(axis=0)).tolist():
        if not group.sheets[sheet].work.ruling.is_final:
            yield sheet, cells[:, sheet].nonzero()[0].tolist()


def _withheld(group: Group) -> Iterator[Notice]:
    parts = group.assignment.parts
    share = group.assignment.config.marking.follow_through
    for sheet, cells in _open_cells(group, group.withheld):
        ruled = {one.problem.id for one in group.sheets[sheet].pieces if one.ruling.follow_through}
        if not (rows := [row for row in cells if parts[row].box.problem not in ruled]):
            continue
        problems = ", ".join(dict.fromkeys(parts[row].box.problem for row in rows))
        worth = count_of(share * sum(parts[row].points for row in rows), "point")
        text = (
            f"{count_of(len(rows), 'answer')} in {problems}, worth {worth}, would follow from the "
            "others, but the work does not fit this student's data."
        )
        yield Notice(Topic.WITHHELD, group.students[sheet], text)


def _unreadable(group: Group) -> Iterator[Notice]:
    boxes = group.assignment.boxes
    texts = [column for marks in group.marks.problems for column in marks.answers.texts]
    for sheet, rows in _open_cells(group, group.verdicts == UNREADABLE):
        answers = (
            f"part {boxes[row].number} ({boxes[row].column}) is “{shortened(texts[row][sheet])}”"
            for row in rows
        )
        text = "; ".join(answers)
        yield Notice(Topic.UNREADABLE, group.students[sheet], f"P{text[1:]}.")


def shortened(answer: str) -> str:
    return answer if len(answer) <= _LONGEST_QUOTE else answer[:_LONGEST_QUOTE] + "…"
