"""A student's own assignment."""

import json
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from grader.assignment.model import Problem
from grader.assignment.rules import Feedback
from grader.documents.handout import handout_form
from grader.documents.remarks import feedback_body
from grader.gradebook.attempts import Attempt
from grader.gradebook.results import Grade
from grader.gradebook.work import present_data
from grader.jobs.offering import Offering
from grader.jobs.sitting import Sitting, sitting_of
from grader.marking.marks import INCORRECT
from grader.record.members import Member
from grader.record.storing import note_shown
from grader.review.changes import standings
from grader.web import answering
from grader.web.access import for_student
from grader.web.answering import Doubts, Shown
from grader.web.drafts import Typed, draft_of, lock, save_draft
from grader.web.pages import render, url
from grader.web.practice import missed
from grader.web.views.errors import failure

_HINTS = Feedback(expected=False, solutions=False)
_log = logging.getLogger(__name__)


class _Marked(NamedTuple):
    feedback: str = ""
    other_grade: Grade | None = None
    """The student's mark, unless the feedback gives it."""
    to_practise: Mapping[Problem, list[str]] = {}


@require_http_methods(["GET", "HEAD", "POST"])
@for_student
def work_page(request: HttpRequest, offering: Offering, member: Member) -> HttpResponse:
    if request.method == "POST":
        return _receive(request, offering, member)
    sitting = sitting_of(offering, member)
    if not sitting.may_hand_in:
        return _outcome(request, sitting, len(sitting.history))
    draft = draft_of(member)
    notes = answering.unreadable(sitting.still_open, draft)
    with _despite_faults(sitting):
        notes |= _still_wrong(sitting, draft)
    return _form(request, sitting, draft, notes)


def _form(
    request: HttpRequest,
    sitting: Sitting,
    typed: Typed,
    notes: Mapping[str, str],
    doubts: Doubts | None = None,
) -> HttpResponse:
    asked, saved = sitting.still_open, {**typed, **(doubts.rivals if doubts else {})}
    answers = [typed.get(box.column, "") for box in asked.boxes]
    return render(
        request,
        "answer.html",
        sitting=sitting,
        handout=handout_form(asked, present_data(asked, [sitting.work]), answers, notes),
        shown=Shown.of(sitting),
        seen=json.dumps({column: [text] for column, text in saved.items() if text}),
        has_draft=any(answers),
        doubts=doubts,
    )


def _still_wrong(sitting: Sitting, draft: Typed) -> dict[str, str]:
    if not (sitting.attempts and sitting.assignment.config.website.hints):
        return {}
    return {
        box.column: "This was marked incorrect in your last attempt."
        for group in sitting.results_of(sitting.attempts[-1]).groups
        for box, answer, verdict in zip(
            group.assignment.boxes, group.sheets[0].typed, group.verdicts[:, 0], strict=True
        )
        if verdict == INCORRECT and answer == draft.get(box.column)
    }


def _receive(request: HttpRequest, offering: Offering, member: Member) -> HttpResponse:
    form, hand_in = request.POST, "save" not in request.GET
    # Only now has all of it arrived, so a request held open cannot beat the deadline.
    arrived = timezone.now()
    try:
        outcome = answering.receive(offering, member, form, arrived, hand_in=hand_in)
    except answering.NotTaken as refusal:
        return failure(request, "Not handed in", str(refusal), 409)
    if isinstance(outcome, int):
        return HttpResponseRedirect(url("attempt", offering.id, outcome), status=303)
    if not (hand_in or outcome.rivals):
        return redirect(f"{url('work', offering.id)}#hand-in")
    typed = answering.typed_in(form, offering.assignment) | dict(outcome.newer)
    notes = dict(outcome.unreadable) | {
        column: f"On another device you {f'put “{text}” here' if text else 'emptied this'}."
        for column, text in outcome.rivals.items()
    }
    return _form(request, sitting_of(offering, member, arrived), typed, notes, outcome)


@require_POST
@for_student
def draft(request: HttpRequest, offering: Offering, member: Member) -> HttpResponse:
    """Saves the boxes that are sent. Answers with what cannot be read, or was changed elsewhere."""
    form = request.POST
    if form.get("sheet") != Shown.of(sitting_of(offering, member)).sheet:
        return JsonResponse({}, status=409)
    typed = answering.typed_in(form, offering.assignment)
    changed = {column: text for column, text in typed.items() if column in form}
    with transaction.atomic():
        lock(member)
        newer, rivals = save_draft(member, changed, answering.seen_in(form))
    notes = answering.unreadable(offering.assignment, changed)
    equations = answering.equations_in(offering.assignment, changed).items()
    readings = {column: each.note for column, each in equations if each.slope}
    return JsonResponse({"unreadable": notes, "readings": readings, "rivals": newer | rivals})


@require_safe
@for_student
def attempt_page(
    request: HttpRequest, offering: Offering, member: Member, number: int
) -> HttpResponse:
    sitting = sitting_of(offering, member)
    if not 1 <= number <= len(sitting.history):
        raise Http404
    return _outcome(request, sitting, number)


def _outcome(request: HttpRequest, sitting: Sitting, number: int) -> HttpResponse:
    """One attempt's receipt and feedback. Number 0 is for a student who has made none."""
    attempt, marked = sitting.history[number - 1] if number else None, _Marked()
    with _despite_faults(sitting):
        if sitting.is_mark_released:
            marked = _marked(sitting, attempt)
    return render(
        request, "outcome.html", sitting=sitting, number=number, attempt=attempt, marked=marked
    )


def _marked(sitting: Sitting, attempt: Attempt | None) -> _Marked:
    grade = sitting.results.grades[sitting.work]
    if not (attempt and (results := sitting.results_of(attempt)).groups):
        return _Marked(other_grade=grade)
    (group,), show = (
        results.groups,
        sitting.assignment.config.feedback if sitting.is_key_due else _HINTS,
    )
    if show.expected:
        sitting.finish(group.sheets[0].variants)
    if sitting.counts(attempt):
        note_shown(sitting.work.id, standings(results)[sitting.work.id], attempt.latest)
    to_practise = {each.problem: parts for each in group.marks.problems if (parts := missed(each))}
    return _Marked(
        feedback_body(results, show), None if sitting.counts(attempt) else grade, to_practise
    )


@contextmanager
def _despite_faults(sitting: Sitting) -> Iterator[None]:
    """A fault in marking must not keep a student from their receipt, or from their next attempt."""
    try:
        yield
    except Exception:
        _log.exception("Could not mark %r in %s.", sitting.work.student.id, sitting.offering.id)


@require_POST
@for_student
def finish(request: HttpRequest, offering: Offering, member: Member) -> HttpResponse:
    if (sitting := sitting_of(offering, member)).attempts:
        sitting.finish(answering.present_variants(sitting).items())
    return redirect("work", offering.id)
