"""Everything that happened to one person's work, in order."""

import json
from collections import Counter
from collections.abc import Collection, Iterator
from datetime import datetime
from typing import NamedTuple

from django.db.models import Q

from grader.jobs.students import with_merged
from grader.marking.marks import VERDICTS
from grader.record.loading import adjustment_of, attempt_of
from grader.record.models import course, work
from grader.record.register import register_of
from grader.review.overview import shortened
from grader.review.wording import adjustment_text


class Happening(NamedTuple):
    when: datetime
    assignment: str
    """Empty for what concerns the whole course."""
    text: str
    author: str = ""


def history_of(person: course.Person, only: int | None = None) -> list[Happening]:
    """`only` is one assignment's id in the record."""
    people = with_merged(person)
    enrolments = course.Enrolment.objects.filter(person__in=people).select_related("assignment")
    events = course.Event.objects.filter(person__in=people, assignment=None)
    found = [Happening(event.when, "", event.text, event.author) for event in events]
    for enrolment in enrolments.filter(assignment=only) if only else enrolments:
        for source in (_variants, _attempts, _adjustments, _marks):
            found += [
                Happening(when, enrolment.assignment.name, *rest)
                for when, *rest in source(enrolment)
            ]
    return sorted(dict.fromkeys(found), key=lambda happening: happening.when)


type _Lines = Iterator[tuple[datetime, str, str]]


def _variants(enrolment: course.Enrolment) -> _Lines:
    seen = set()
    rows = course.Variant.objects.filter(enrolment=enrolment).order_by("pk")
    for problem, when in rows.values_list("draw__problem", "draw__when"):
        yield when, f"Given {'new ' * (problem in seen)}data for {problem}.", ""
        seen.add(problem)


def _attempts(enrolment: course.Enrolment) -> _Lines:
    revisions, numbers = register_of(enrolment.assignment_id).revisions, set()
    rows = work.Attempt.objects.filter(enrolment=enrolment).order_by("pk")
    columns = ("pk", "revision", "source__number", "answers", "details", "arrived")
    for author, *row in rows.values_list("source__author", *columns):
        attempt = attempt_of(revisions, *row)
        numbers.add(attempt.import_number)
        answers = [
            f"{problem}.{part} = {shortened(str(answer))}"
            for problem, answered in attempt.problems.items()
            for part, answer in answered.typed().items()
        ]
        how = f"Handed in on {attempt.source}"
        if attempt.import_number:
            time = f", handed in {attempt.submitted}" * bool(attempt.submitted)
            how = f"Import {attempt.import_number} ({attempt.source}){time}"
        text = (
            f"{how}, on revision {attempt.revision.number}: {'; '.join(answers) or 'no answers'}."
        )
        yield attempt.arrived, text, author or ""
    yield from _events(enrolment, numbers)
    for finish in work.Finish.objects.filter(enrolment=enrolment):
        yield finish.when, "Finished, and may have seen the solution.", ""


def _events(enrolment: course.Enrolment, imports: Collection[int]) -> _Lines:
    theirs = Q(person=enrolment.person_id) | Q(import_number__in=imports)
    for event in course.Event.objects.filter(theirs, assignment=enrolment.assignment_id):
        yield event.when, event.text, event.author


def _adjustments(enrolment: course.Enrolment) -> _Lines:
    for row in work.Adjustment.objects.filter(enrolment=enrolment).order_by("pk"):
        place = f" ({row.source})" * bool(row.source)
        yield (
            row.when,
            f"Adjustment {row.pk}{place}: {adjustment_text(adjustment_of(row))}.",
            row.author,
        )


def _marks(enrolment: course.Enrolment) -> _Lines:
    for mark in work.Mark.objects.filter(enrolment=enrolment).order_by("pk"):
        counts = Counter(json.loads(mark.judgement)["verdicts"])
        tally = ", ".join(f"{counts[v]} {VERDICTS[v].replace('_', '-')}" for v in sorted(counts))
        yield mark.when, f"{mark.problem} was judged by marker {mark.marker}: {tally}.", ""
    for row in work.Standing.objects.filter(enrolment=enrolment).exclude(reason="").order_by("pk"):
        mark_text = (
            "No mark" if row.points is None else f"Mark {row.points:g} of {row.max_points:g}"
        )
        yield row.when, f"{mark_text}: {row.reason}.", ""
