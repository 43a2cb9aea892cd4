"""Reads students' work out of the record, as the gradebook takes it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from itertools import pairwise
from typing import Any

from django.db.models import Q

from grader.assignment.revision import Revision
from grader.generation.variants import is_pool_code
from grader.gradebook.adjustments import Adjustment, Kind
from grader.gradebook.attempts import Answered, Attempt
from grader.gradebook.marker import Judgement
from grader.gradebook.variants import Variant
from grader.gradebook.work import Finish, Work
from grader.record.members import Member
from grader.record.models import course, work
from grader.record.register import Register, register_of

_FEW = 200
type _ByEnrolment[T] = defaultdict[int, list[T]]
type _Held = dict[str, list[Variant]]


def _whose(assignment: int, enrolments: Sequence[int]) -> Q:
    """Selects their rows of any table that has an enrolment, and perhaps others'."""
    return (
        Q(enrolment__in=enrolments)
        if len(enrolments) < _FEW
        else Q(enrolment__assignment=assignment)
    )


def works_of(register: Register, members: Sequence[Member]) -> list[Work]:
    theirs = _whose(register.id, [pk for member in members for pk, _ in member.enrolments])
    attempt_rows, variant_rows = _attempt_rows(theirs), _variant_rows(theirs)
    if any(row[2] not in register.revisions for row in attempt_rows) or any(
        row[1] not in register.draws for row in variant_rows
    ):
        register = register_of(register.id)  # A command has handed out more meanwhile.
    entries: _ByEnrolment[Attempt] = defaultdict(list)
    for enrolment, *row in attempt_rows:
        entries[enrolment].append(attempt_of(register.revisions, *row))
    held, pool = _variants(register, variant_rows), dict[tuple[str, str], list[Variant]]()
    adjustments, finishes = _adjustments(theirs), _finishes(theirs)
    handed = {m.first_revision: register.revisions_from(m.first_revision) for m in members}
    works = []
    for member in members:
        own = [pk for pk, _ in member.enrolments]
        works.append(
            Work(
                member.enrolment,
                own,
                member.student,
                handed[member.first_revision],
                held[own[0]] if len(own) == 1 else _merged(register, member, held, entries),
                pool,
                _joined(entries, own, lambda attempt: attempt.ids),
                _joined(adjustments, own, lambda adjustment: adjustment.id),
                _joined(finishes, own, lambda finish: finish.when),
            )
        )
    _add_named_variants(register, works, pool)
    return works


def _joined[T](rows: _ByEnrolment[T], enrolments: list[int], order: Any) -> Sequence[T]:
    if len(enrolments) == 1:
        return rows.get(enrolments[0], ())
    return sorted((row for pk in enrolments for row in rows[pk]), key=order)


def _attempt_rows(theirs: Q) -> list[tuple[Any, ...]]:
    rows = work.Attempt.objects.filter(theirs).exclude(source__withdrawn=True).order_by("pk")
    columns = ("enrolment", "pk", "revision", "source__number", "answers", "details", "arrived")
    return list(rows.values_list(*columns))


def attempt_of(revisions: Mapping[int, Revision], *row: Any) -> Attempt:
    pk, revision_id, import_number, answers, details, arrived = row
    revision, data = revisions[revision_id], details.get("data", {})
    problems = {
        name: Answered(revision.problems[name], typed, data.get(name, ""))
        for name, typed in answers.items()
    }
    if not import_number:
        source, receipt = f"the website, receipt {details['receipt']}", details["receipt"]
        return Attempt(
            (pk,), revision, problems, arrived, source, arrived.isoformat(), (arrived,), 0, receipt
        )
    return Attempt(
        (pk,),
        revision,
        problems,
        arrived,
        details["place"],
        details.get("submitted", ""),
        tuple(map(datetime.fromisoformat, details.get("times", ()))),
        import_number,
        set_aside=details.get("set_aside", ""),
    )


def unmatched_rows(register: Register) -> list[tuple[Attempt, list[str], str]]:
    """Imported rows that are nobody's yet, each with the ids and the name that it gives."""
    rows = _attempt_rows(Q(enrolment=None, source__assignment=register.id))
    return [
        (attempt_of(register.revisions, *r[1:]), r[5].get("who", []), r[5].get("name", ""))
        for r in rows
    ]


def _variant_rows(theirs: Q) -> list[tuple[Any, ...]]:
    rows = course.Variant.objects.filter(theirs).order_by("pk")
    return list(rows.values_list("enrolment", "draw", "seeded_as", "digest", "table"))


def _variants(register: Register, rows: list[tuple[Any, ...]]) -> defaultdict[Any, _Held]:
    """By enrolment, or by a pool's code."""
    held: defaultdict[Any, _Held] = defaultdict(dict)
    for enrolment, draw_id, seeded_as, digest, table in rows:
        draw = register.draws[draw_id]
        editions = held[enrolment or seeded_as].setdefault(draw.problem, [])
        editions.append(Variant(seeded_as, digest, table, draw.form, draw.when))
        for old, new in pairwise(editions[-2:]):
            old.replaced, new.is_reissue = new.issued, True
    return held


def _merged(
    register: Register, member: Member, held: Mapping[int, _Held], entries: _ByEnrolment[Attempt]
) -> _Held:
    """They go on with the data on which they had worked on the website, or else their first."""
    merged = max(register.merges[who][1] for _, who in member.enrolments if who in register.merges)

    def claim(enrolment: int) -> tuple[bool, int]:
        return any(a.receipt and a.arrived < merged for a in entries[enrolment]), -enrolment

    variants: _Held = {}
    for enrolment in sorted((pk for pk, _ in member.enrolments), key=claim):
        for problem, editions in held[enrolment].items():
            variants.setdefault(problem, []).extend(editions)
    return variants


def pool_of(register: Register) -> Iterator[tuple[str, list[Variant]]]:
    """Each exported variant's problem, and its editions."""
    rows = _variant_rows(Q(enrolment=None, draw__assignment=register.id))
    for held in _variants(register, rows).values():
        yield from held.items()


def _add_named_variants(
    register: Register, works: Sequence[Work], pool: dict[tuple[str, str], list[Variant]]
) -> None:
    """A pool's, and those of someone from whom a student has since been unmerged."""
    wanted = {
        answered.data
        for one in works
        for entry in one.entries
        for problem, answered in entry.problems.items()
        if answered.data and not one.candidates(entry, problem)
    }
    if any(map(is_pool_code, wanted)):
        pool |= {(problem, own[0].seeded_as): own for problem, own in pool_of(register)}
    if digests := [name for name in wanted if not is_pool_code(name)]:
        rows = _variant_rows(Q(draw__assignment=register.id, digest__in=digests))
        for held in _variants(register, rows).values():
            pool |= {(problem, v.digest): [v] for problem, own in held.items() for v in own}


def adjustment_of(row: work.Adjustment) -> Adjustment:
    plain = ("value", "part", "out_of", "typed", "author", "when", "source")
    values = {name: getattr(row, name) for name in plain}
    return Adjustment(Kind(row.kind), **values, attempt=row.attempt_id, id=row.pk)


def _adjustments(theirs: Q) -> _ByEnrolment[Adjustment]:
    found: _ByEnrolment[Adjustment] = defaultdict(list)
    for row in work.Adjustment.objects.filter(theirs, withdrawn=False).order_by("pk"):
        found[row.enrolment_id].append(adjustment_of(row))
    return found


def _finishes(theirs: Q) -> _ByEnrolment[Finish]:
    found: _ByEnrolment[Finish] = defaultdict(list)
    rows = work.Finish.objects.filter(theirs).order_by("pk")
    for enrolment, *finish in rows.values_list("enrolment", "when", "digests", "attempt"):
        found[enrolment].append(Finish._make(finish))
    return found


def judgements_of(assignment: int, works: Sequence[Work]) -> dict[str, Judgement]:
    theirs = _whose(assignment, [pk for one in works for pk in one.enrolments])
    if any(one.pool for one in works):  # Equal answers to a shared variant were judged only once.
        theirs = Q(enrolment__assignment=assignment)
    rows = work.Mark.objects.filter(theirs).order_by("pk")
    return {
        key: Judgement(text, marker)
        for key, text, marker in rows.values_list("key", "judgement", "marker")
    }
