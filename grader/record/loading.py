"""Reads students' work out of the record, as the gradebook takes it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import partial
from itertools import pairwise
from typing import Any

from django.db.models import Q, QuerySet

from grader.assignment.revision import Revision
from grader.generation.variants import is_pool_code
from grader.gradebook.adjustments import Adjustment, Kind
from grader.gradebook.attempts import Answered, Attempt, however_saved
from grader.gradebook.marker import Judgement
from grader.gradebook.variants import Variant
from grader.gradebook.work import Finish, Work
from grader.record.members import Member
from grader.record.models import course, work
from grader.record.prepared import Query, rows_with
from grader.record.register import Register, register_of

_FEW = 200
_ADJUSTMENT = (
    "kind",
    "value",
    "part",
    "out_of",
    "attempt_id",
    "typed",
    "author",
    "when",
    "source",
    "id",
)
type _ByEnrolment[T] = defaultdict[int, list[T]]
type _Held = dict[str, list[Variant]]


def _theirs(query: Query, assignment: int, enrolments: Sequence[int]) -> list[Any]:
    """Their rows of any table that has an enrolment, and perhaps others'."""
    if len(enrolments) == 1:
        return rows_with(query, "enrolment", enrolments[0])
    is_few = len(enrolments) < _FEW
    return list(
        query(Q(enrolment__in=enrolments) if is_few else Q(enrolment__assignment=assignment))
    )


def works_of(register: Register, members: Sequence[Member]) -> list[Work]:
    enrolments = [pk for member in members for pk, _ in member.enrolments]
    attempt_rows, variant_rows, adjustment_rows, finish_rows = (
        _theirs(query, register.id, enrolments)
        for query in (_attempt_rows, _variant_rows, _adjustment_rows, _finish_rows)
    )
    if any(row[2] not in register.revisions for row in attempt_rows) or any(
        row[1] not in register.draws for row in variant_rows
    ):
        register = register_of(register.id)  # A command has handed out more meanwhile.
    entries = _by_enrolment(attempt_rows, partial(attempt_of, register.revisions))
    held, pool = _variants(register, variant_rows), dict[tuple[str, str], list[Variant]]()
    adjustments, finishes = (
        _by_enrolment(adjustment_rows, _adjustment),
        _by_enrolment(finish_rows, Finish),
    )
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
                held[own[0]] if len(own) == 1 else _merged(member, held, entries),
                pool,
                _joined(entries, own, lambda attempt: attempt.ids),
                _joined(adjustments, own, lambda adjustment: adjustment.id),
                _joined(finishes, own, lambda finish: finish.when),
            )
        )
    _add_named_variants(register, works, pool)
    return works


def _by_enrolment[T](rows: Iterable[Any], make: Callable[..., T]) -> _ByEnrolment[T]:
    found: _ByEnrolment[T] = defaultdict(list)
    for enrolment, *row in rows:
        found[enrolment].append(make(*row))
    return found


def _joined[T](rows: _ByEnrolment[T], enrolments: list[int], order: Any) -> Sequence[T]:
    if len(enrolments) == 1:
        return rows.get(enrolments[0], ())
    return sorted((row for pk in enrolments for row in rows[pk]), key=order)


def _attempt_rows(theirs: Q) -> QuerySet[Any, Any]:
    rows = work.Attempt.objects.filter(theirs).exclude(source__withdrawn=True).order_by("pk")
    columns = ("enrolment", "pk", "revision", "source__number", "answers", "details", "arrived")
    return rows.values_list(*columns)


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
    """Imported rows that are nobody's yet, each with the ids and the name that it gives.

    One whose answers turn up in a later import had a mistyped id, so it is left out for good.
    """
    if not (rows := list(_attempt_rows(Q(enrolment=None, source__assignment=register.id)))):
        return []
    later = Q(enrolment__assignment=register.id, source__number__gt=min(row[3] for row in rows))
    latest = {_typed(answers): number for *_, number, answers, _, _ in _attempt_rows(later)}
    return [
        (attempt_of(register.revisions, *row[1:]), row[5].get("who", []), row[5].get("name", ""))
        for row in rows
        if latest.get(_typed(row[4]), 0) <= row[3]
    ]


def _typed(answers: Mapping[str, Sequence[str]]) -> tuple[str, ...]:
    return tuple(however_saved(answer) for own in answers.values() for answer in own if answer)


def _variant_rows(theirs: Q) -> QuerySet[Any, Any]:
    rows = course.Variant.objects.filter(theirs).order_by("pk")
    return rows.values_list("enrolment", "draw", "seeded_as", "digest", "table")


def _variants(register: Register, rows: Iterable[Any]) -> defaultdict[Any, _Held]:
    """By enrolment, or by a pool's code."""
    held: defaultdict[Any, _Held] = defaultdict(dict)
    for enrolment, draw_id, seeded_as, digest, table in rows:
        draw = register.draws[draw_id]
        editions = held[enrolment or seeded_as].setdefault(draw.problem, [])
        editions.append(Variant(seeded_as, digest, table, draw.form, draw.when))
        for old, new in pairwise(editions[-2:]):
            old.replaced, new.is_reissue = new.issued, True
    return held


def _merged(member: Member, held: Mapping[int, _Held], entries: _ByEnrolment[Attempt]) -> _Held:
    """They go on with the data on which they had worked on the website, or else their first."""
    attempts = (attempt for pk, _ in member.enrolments for attempt in entries[pk])
    worked_on = {each.data for attempt in attempts for each in attempt.problems.values()}

    def claim(enrolment: int) -> tuple[bool, int]:
        return any(
            v.digest in worked_on for own in held[enrolment].values() for v in own
        ), -enrolment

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
    return _adjustment(*(getattr(row, name) for name in _ADJUSTMENT))


def _adjustment(kind: str, *rest: Any) -> Adjustment:
    return Adjustment(Kind(kind), *rest)


def _adjustment_rows(theirs: Q) -> QuerySet[Any, Any]:
    rows = work.Adjustment.objects.filter(theirs, withdrawn=False).order_by("pk")
    return rows.values_list("enrolment", *_ADJUSTMENT)


def _finish_rows(theirs: Q) -> QuerySet[Any, Any]:
    rows = work.Finish.objects.filter(theirs).order_by("pk")
    return rows.values_list("enrolment", "when", "digests", "attempt")


def _mark_rows(theirs: Q) -> QuerySet[Any, Any]:
    return work.Mark.objects.filter(theirs).order_by("pk").values_list("key", "judgement", "marker")


def judgements_of(assignment: int, works: Sequence[Work]) -> dict[str, Judgement]:
    if any(one.pool for one in works):  # Equal answers to a shared variant were judged only once.
        rows = list(_mark_rows(Q(enrolment__assignment=assignment)))
    else:
        rows = _theirs(_mark_rows, assignment, [pk for one in works for pk in one.enrolments])
    return {key: Judgement(text, marker) for key, text, marker in rows}
