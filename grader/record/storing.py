"""Adds variants, marks and adjustments to the record."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from grader.generation.variants import Variants
from grader.gradebook.adjustments import Adjustment
from grader.gradebook.marker import Judgement, Piece
from grader.gradebook.results import Status
from grader.gradebook.variants import digests_of, tables_of
from grader.record.models import course, work
from grader.record.prepared import rows_with
from grader.record.register import touch
from grader.review.changes import Standing

_SHOWN = "shown on the website"


def add_variants(
    assignment: int,
    problem: str,
    recipe: Mapping[str, Any],
    variants: Variants,
    enrolments: Sequence[int | None],
    when: datetime | None = None,
) -> None:
    draw = course.Draw.objects.create(
        assignment_id=assignment, problem=problem, recipe=recipe, when=when or timezone.now()
    )
    rows = zip(enrolments, variants.holders, digests_of(variants), tables_of(variants), strict=True)
    course.Variant.objects.bulk_create(
        course.Variant(draw_id=draw.pk, enrolment_id=pk, seeded_as=key, digest=digest, table=table)
        for pk, key, digest, table in rows
    )
    touch(assignment)


def add_marks(new: Mapping[str, tuple[Piece, Judgement]]) -> None:
    now = timezone.now()
    work.Mark.objects.bulk_create(
        work.Mark(
            enrolment_id=piece.work.id,
            problem=piece.problem.id,
            key=key,
            marker=judgement.marker,
            judgement=judgement.text,
            when=now,
        )
        for key, (piece, judgement) in new.items()
    )


def add_adjustment(enrolment: int, adjustment: Adjustment, as_written: str = "") -> None:
    plain = ("kind", "value", "part", "out_of", "typed", "author", "source")
    work.Adjustment.objects.create(
        enrolment_id=enrolment,
        attempt_id=adjustment.attempt,
        when=adjustment.when or timezone.now(),
        as_written=as_written,
        **{name: getattr(adjustment, name) for name in plain},
    )


def last_standings(assignment: int) -> tuple[dict[int, Standing], dict[int, Standing]]:
    """By enrolment: the marks last written out, and those that the site has shown since."""
    schemes = {row.pk: tuple(map(tuple, row.parts)) for row in work.Scheme.objects.all()}
    rows = work.Standing.objects.filter(Q(enrolment__assignment=assignment)).order_by("pk")
    figures = ("points", "max_points", "penalty", "adjusted")
    written, shown = dict[int, Standing](), dict[int, Standing]()
    for enrolment, reason, status, scheme, cells, *numbers in rows.values_list(
        "enrolment", "reason", "status", "scheme", "cells", *figures
    ):
        shown.pop(enrolment, None)
        standing = Standing._make((Status(status), *numbers, schemes[scheme], bytes(cells)))
        (shown if reason == _SHOWN else written)[enrolment] = standing
    return written, shown


def note_shown(enrolment: int, standing: Standing, since: datetime) -> None:
    """Unless it is no higher than one that was noted since then, so that a fall can be held off."""
    noted = rows_with(_noted, "enrolment", enrolment)
    if all(when < since or (points or 0) < (standing.points or 0) for points, when in noted[-1:]):
        add_standings([(enrolment, standing, _SHOWN)])


def _noted(whose: Q) -> QuerySet[Any, Any]:
    return work.Standing.objects.filter(whose).order_by("pk").values_list("points", "when")


def add_standings(changed: Iterable[tuple[int, Standing, str]]) -> None:
    """Each with its enrolment and the reason for the change."""
    changed, now = list(changed), timezone.now()
    schemes = {
        parts: work.Scheme.objects.filter(parts=parts).first()
        or work.Scheme.objects.create(parts=parts)
        for parts in {standing.parts for _, standing, _ in changed}
    }
    plain = ("status", "points", "max_points", "penalty", "adjusted", "cells")
    work.Standing.objects.bulk_create(
        work.Standing(
            enrolment_id=enrolment,
            scheme_id=schemes[standing.parts].pk,
            reason=reason,
            when=now,
            **{name: getattr(standing, name) for name in plain},
        )
        for enrolment, standing, reason in changed
    )
