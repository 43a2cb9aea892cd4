"""Marking written answers: the list of them, and the queue."""

from collections.abc import Sequence
from urllib.parse import urlencode

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods
from markupsafe import Markup

from grader.documents.fragments import Fragments
from grader.documents.plots import Line
from grader.errors import GraderError
from grader.files.uploads import Upload
from grader.jobs.offering import Offering
from grader.jobs.written import HandMark, Ticket, answers_of, enter_marks
from grader.jobs.written_table import enter_table_of_marks, table_of
from grader.marking.marks import Marks
from grader.plurals import count_of
from grader.review.written import Answer
from grader.web.access import author, for_instructor
from grader.web.pages import download, number_in, render, say, url
from grader.web.queue import Queue, queue_of


@require_http_methods(["GET", "POST"])
@for_instructor
def written_page(request: HttpRequest, offering: Offering) -> HttpResponse:
    try:
        if files := request.FILES.getlist("file"):
            upload = Upload(files[0].name or "", files[0].read())
            saved, refusals = enter_table_of_marks(offering, upload, author(request))
            say(request, [f"Saved the marks of {count_of(len(saved), 'answer')}."], refusals)
            return redirect("written", offering.id)
        if "download" in request.GET:
            return download("written-answers.csv", table_of(offering))
    except GraderError as refusal:
        return _overview(request, offering, str(refusal))
    return _overview(request, offering, "")


def _overview(request: HttpRequest, offering: Offering, error: str) -> HttpResponse:
    parts = [part for part in offering.assignment.parts if part.needs_a_person]
    groups: dict[str, dict[object, list[Answer]]] = {part.box.column: {} for part in parts}
    for answer in answers_of(offering) if parts else ():
        groups[answer.part.box.column].setdefault(answer.standing, []).append(answer)
    by_part = {
        part: sorted(groups[part.box.column].values(), key=len, reverse=True) for part in parts
    }
    return render(
        request,
        "written.html",
        400 if error else 200,
        offering=offering,
        error=error,
        parts=by_part,
    )


@require_http_methods(["GET", "POST"])
@for_instructor
def queue_page(request: HttpRequest, offering: Offering) -> HttpResponse:
    column = request.GET.get("part", "")
    if not any(p.box.column == column and p.needs_a_person for p in offering.assignment.parts):
        raise Http404
    if request.method == "POST":
        return _save(request, offering, column)
    queue = queue_of(offering, column)
    if chosen := number_in(request, "answer"):
        answers = queue.like(chosen)[: 1 if "alone" in request.GET else None]
    else:
        answers = queue.after(number_in(request, "after"))
    if not answers:
        if not chosen:
            say(
                request,
                [f"No answer to {column} is waiting."],
                request.session.pop("said", ((), ()))[1],
            )
        return redirect("written", offering.id)
    return _page(request, offering, queue, answers)


def _save(request: HttpRequest, offering: Offering, column: str) -> HttpResponse:
    form = request.POST
    try:
        tickets = list(map(Ticket.read, form.get("tickets", "").split() or [""]))
    except GraderError:
        raise Http404 from None
    items = {int(item) for item in form.getlist("item") if item.isdecimal() and len(item) == 1}
    marks = [HandMark(ticket, column, items, form.get("comment", "").strip()) for ticket in tickets]
    if refusals := enter_marks(offering, marks, author(request)).refusals:
        say(request, [], refusals)
    query = urlencode({"part": column, "after": tickets[0].enrolment})
    return redirect(f"{url('queue', offering.id)}?{query}")


def _page(
    request: HttpRequest, offering: Offering, queue: Queue, answers: Sequence[Answer]
) -> HttpResponse:
    first = answers[0]
    fragments = Fragments(first.marks.problem, first.marks.variants.take([first.sheet]))
    numbers = fragments.numbers.walk
    line = Line(numbers["intercept"], numbers["slope"])
    own = zip(first.marks.problem.parts, Marks([first.marks])[first.sheet].marks, strict=True)
    return render(
        request,
        "queue.html",
        offering=offering,
        answers=answers,
        tickets=" ".join(str(Ticket.of(answer)) for answer in answers),
        waiting=len(queue),
        suggestions=queue.suggest(first),
        prose=lambda text: Markup(fragments.prose(text)[0]),
        plot=Markup(fragments.plot("Scatterplot with the least-squares line", [line])[0]),
        others=[(part, mark) for part, mark in own if not part.rubric],
        previous=number_in(request, "after"),
    )
