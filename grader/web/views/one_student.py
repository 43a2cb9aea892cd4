"""The instructor's page about one student."""

from dataclasses import replace

from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_http_methods

from grader.assignment.rules import Feedback
from grader.assignment.students import normalise_id
from grader.documents.handout import handout_form
from grader.documents.remarks import feedback_body
from grader.errors import GraderError
from grader.files.adjustments import read_row
from grader.gradebook.adjustments import Adjustment, Kind
from grader.gradebook.attempts import Attempt
from grader.gradebook.work import present_data
from grader.jobs import adjusting, students
from grader.jobs.history import history_of
from grader.jobs.offering import Offering
from grader.jobs.publishing import give_new_data
from grader.jobs.sitting import Sitting, sitting_of
from grader.marking.marks import VERDICTS
from grader.record.database import writing
from grader.record.models.course import Enrolment, Person
from grader.review.close_calls import close_calls
from grader.review.explain import reasons
from grader.review.wording import adjustment_text
from grader.web import answering
from grader.web.access import author, for_instructor, is_owner, require_owner
from grader.web.drafts import draft_of
from grader.web.links import base_url, link
from grader.web.pages import number_in, render, say

_FIELDS = ("part", "points", "answer", "excused", "due", "comment", "follow_through")


@require_http_methods(["GET", "POST"])
@for_instructor
def student_page(request: HttpRequest, offering: Offering, number: int) -> HttpResponse:
    enrolment = get_object_or_404(Enrolment, assignment=offering.pk, pk=number)
    if not (member := offering.member_who_is(enrolment.person_id)):
        raise Http404
    if request.method == "GET":
        return _page(request, sitting_of(offering, member), "")
    try:
        with writing():
            said = _act(request, sitting_of(offering, member))
    except GraderError as refusal:
        return _page(request, sitting_of(offering, member), str(refusal))
    say(request, [said])
    if not (member := offering.member_who_is(member.person)):
        return redirect("students", offering.id)
    response = redirect("student", offering.id, member.enrolment)
    if shown := number_in(request, "attempt"):
        response["Location"] += f"?attempt={shown}"
    return response


def _act(request: HttpRequest, sitting: Sitting) -> str:
    """Says what was done."""
    offering, who = sitting.offering, author(request)
    match request.POST.get("action"):
        case "adjust":
            return _adjust(request, sitting)
        case "remove":
            return adjusting.withdraw_adjustment(offering, number_in(request, "number") or 0, who)
        case "attempt":
            if not sitting.attempts_left:
                adjusting.adjust(
                    sitting.results, sitting.work, Adjustment(Kind.ATTEMPT, 1, author=who)
                )
            return "They have another attempt."
        case "reissue":
            give_new_data(offering, sitting.member)
            return "They have new data, and their attempts back."
    require_owner(request)
    return _change_person(request, offering, Person.objects.get(pk=sitting.member.person))


def _change_person(request: HttpRequest, offering: Offering, person: Person) -> str:
    other, who = request.POST.get("other", ""), author(request)
    match request.POST.get("action"):
        case "link":
            students.revoke_links(person)
            return "The link has been replaced."
        case "rename":
            return students.rename(person, other, who)
        case "merge":
            return students.merge(students.find_person(other, offering.pk), person, who)
        case "unmerge":
            return students.unmerge(person, who)
        case "erase":
            if normalise_id(other) not in map(normalise_id, person.ids):
                raise GraderError(f"Nothing was erased. To erase, type the id {person.ids[-1]}.")
            return students.erase(person, offering.folder)
    raise BadRequest


def _adjust(request: HttpRequest, sitting: Sitting) -> str:
    """A part's adjustment is for the attempt that the page showed, whatever has come in since."""
    assignment, ruling = sitting.assignment, sitting.work.ruling
    cells = {name: request.POST.get(name, "") for name in _FIELDS}
    if not (cells["part"] or cells["follow_through"]):
        cells["excused"] = cells["excused"] or "no"
    if cells["due"] and not assignment.config.deadline:
        raise GraderError("Not saved: the config has no deadline to extend.")
    if notes := answering.unreadable(assignment, {cells["part"]: cells["answer"]}):
        raise GraderError(f"Not saved: that answer cannot be read either. {notes[cells['part']]}")
    holding = [(Kind.EXCUSED, ruling.excused), (Kind.DUE, ruling.due and ruling.due.isoformat())]
    new = [one for one in read_row(cells, "Not saved") if (one.kind, one.value) not in holding]
    for one in new:
        attempt = _attempt_with(sitting, number_in(request, "attempt")) if one.is_for_part else None
        results = sitting.results_of(attempt) if attempt else sitting.results
        try:
            adjusting.adjust(
                results, results.works[0], replace(one, source="", author=author(request))
            )
        except GraderError as error:
            raise GraderError(f"Not saved: {error}") from None
    return "Saved." if new else "Nothing was changed."


def _attempt_with(sitting: Sitting, entry: int | None) -> Attempt | None:
    return next((attempt for attempt in sitting.history if entry in attempt.ids), None)


def _page(request: HttpRequest, sitting: Sitting, error: str) -> HttpResponse:
    assignment, member, draft = sitting.assignment, sitting.member, draft_of(sitting.member)
    shown = _attempt_with(sitting, number_in(request, "attempt"))
    shown = shown or max(reversed(sitting.history), key=sitting.counts, default=None)
    results = sitting.results_of(shown) if shown else sitting.results
    if shown or results.groups:
        body = feedback_body(results, Feedback())
    else:
        answers = [draft.get(box.column, "") for box in assignment.boxes]
        body = handout_form(assignment, present_data(assignment, [sitting.work]), answers)
    person, last = Person.objects.get(pk=member.person), sitting.history[-1:]
    return render(
        request,
        "student.html",
        400 if error else 200,
        offering=sitting.offering,
        sitting=sitting,
        error=error,
        sent=request.POST,
        shown=shown,
        parts=results.groups[0].assignment.parts if results.groups else assignment.parts,
        body=body,
        marked=results.groups[0].marks.problems if results.groups else (),
        close_calls=[notice.text for group in results.groups for notice in close_calls(group)],
        reasons=reasons,
        verdicts=VERDICTS,
        is_marked=bool(shown or results.groups),
        unsent={c: text for c, text in draft.items() if last and text != last[0].typed_for(c)},
        adjustment_text=adjustment_text,
        happenings=history_of(person, sitting.offering.pk),
        merged=[each.ids[-1] for each in students.with_merged(person) if each != person],
        link=link(base_url(request), member) if is_owner(request) else "",
    )
