"""Practice. Nothing is stored: the address holds all that is needed to draw a variant again."""

import secrets
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods, require_safe
from markupsafe import Markup

from grader.assignment.rules import Feedback
from grader.documents.feedback import feedback_pages
from grader.documents.handout import handout_form
from grader.generation.draw import draw_variants
from grader.jobs.offering import Offering
from grader.marking.mark import mark_sheets
from grader.record.members import Member
from grader.web.access import for_student
from grader.web.answering import typed_in
from grader.web.limits import is_over_limit
from grader.web.pages import message, render, url
from grader.web.practice import missed, only, practice_for
from grader.web.views.errors import failure

_MOST_PAGES, _SECONDS = 100, 300


@require_safe
@for_student
def choose(request: HttpRequest, offering: Offering, member: Member) -> HttpResponse:
    assignment = offering.assignment
    if not assignment.config.website.practice:
        raise Http404
    problems = [each for each in assignment.problems if practice_for(assignment, each)]
    return render(request, "practice_list.html", assignment=assignment, problems=problems)


@require_http_methods(["GET", "POST"])
@for_student
def practise(
    request: HttpRequest, offering: Offering, member: Member, problem: str, draw: str = ""
) -> HttpResponse:
    assignment = offering.assignment
    graded = next((each for each in assignment.problems if each.id == problem), None)
    if not (graded and assignment.config.website.practice):
        raise Http404
    if not draw:
        fresh = url("practice", offering.id, problem) + secrets.token_hex(5)
        return redirect(f"{fresh}?{request.GET.urlencode()}".removesuffix("?"))
    if is_over_limit(f"practice {member.enrolment}", _MOST_PAGES, _SECONDS):
        return failure(request, "Too fast", "Wait five minutes, then reload this page.", 429)
    if not (whole := practice_for(assignment, graded)):
        text = "Practising this problem would show the answers that you are to hand in."
        return message(request, "No practice here", text, 404)
    practice = only(whole, request.GET.get("parts", "").split(","))
    variants = {problem: draw_variants(whole.problems[0], [draw])}
    page: dict[str, Any] = {"assignment": assignment, "problem": graded}
    if request.method == "GET":
        # Under the graded file's name, these data could be taken for those in a downloads folder.
        handout = handout_form(practice, variants).replace(
            f"{problem}.csv", f"practice-{problem}-{draw[:4]}.csv"
        )
        return render(request, "practice.html", **page, handout=handout)
    marks = mark_sheets(practice, variants, [list(typed_in(request.POST, practice).values())])
    (feedback,) = feedback_pages(practice, marks, [member.student], show=Feedback(), body_only=True)
    return render(
        request,
        "practice_marked.html",
        **page,
        feedback=Markup(feedback),
        missed=missed(marks.problems[0]),
    )
