"""The instructor's pages about a whole class."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from grader.assignment.students import Student
from grader.documents.report import report_body
from grader.errors import GraderError
from grader.files.tables import for_office
from grader.jobs import imports
from grader.jobs.offering import Offering
from grader.jobs.reading import UnclearRevisionError
from grader.jobs.sitting import Gate
from grader.lms.mark_tables import gradebook_csv, lms_gradebooks, marks_csv
from grader.record.database import writing
from grader.record.loading import pool_of
from grader.record.models.course import Enrolment
from grader.record.register import touch
from grader.review.overview import review_of
from grader.web.access import author, for_instructor, require_owner
from grader.web.links import base_url, links_csv
from grader.web.pages import download, number_in, render, say, url
from grader.web.site import Site


@require_safe
@for_instructor
def class_page(request: HttpRequest, offering: Offering) -> HttpResponse:
    works = offering.works()
    numbers = {work.student: work.id for work in works}

    def link(student: Student) -> str:
        return f"{url('students', offering.id)}{numbers[student]}/"

    results = offering.results(works)
    results.notices[:0] = imports.notices_of_strangers(offering, works)
    has_news = results.groups or results.notices
    return render(
        request,
        "report.html",
        offering=offering,
        gate=Gate(offering),
        fault=Site.current.faults.get(offering.key),
        report=report_body(review_of(results, list(pool_of(offering.register))), link)
        if has_news
        else "",
    )


@require_POST
@for_instructor
def close(request: HttpRequest, offering: Offering) -> HttpResponse:
    touch(offering.pk, is_closed="reopen" not in request.POST)
    return redirect("class", offering.id)


@require_safe
@for_instructor
def students_page(request: HttpRequest, offering: Offering) -> HttpResponse:
    started = Enrolment.objects.filter(assignment=offering.pk).exclude(draft={})
    return render(
        request,
        "students.html",
        offering=offering,
        results=offering.results(offering.works()),
        started=set(started.values_list("pk", flat=True)),
    )


@require_http_methods(["GET", "POST"])
@for_instructor
def files_page(request: HttpRequest, offering: Offering) -> HttpResponse:
    refusal = None
    if request.method == "POST":
        try:
            with writing():
                said = _enter(request, offering)
            say(request, *said)
            return redirect("files", offering.id)
        except GraderError as error:
            refusal = error
    return render(
        request,
        "files.html",
        400 if refusal else 200,
        offering=offering,
        error=str(refusal or ""),
        asks_revision=isinstance(refusal, UnclearRevisionError),
        gradebooks=lms_gradebooks(offering.results([]), offering.roster, offering.listed),
        imports=imports.imports_of(offering).reverse(),
        strangers=imports.notices_of_strangers(offering, offering.works()),
    )


def _enter(request: HttpRequest, offering: Offering) -> imports.Imported:
    if number := number_in(request, "import"):
        return imports.withdraw(offering, number, author(request), undo="restore" in request.POST)
    if not (files := request.FILES.getlist("file")):
        raise GraderError("Choose a file first.")
    name, revision = files[0].name or "", number_in(request, "revision")
    return imports.import_upload(offering, name, files[0].read(), author(request), revision)


@require_safe
@for_instructor
def table(request: HttpRequest, offering: Offering, name: str) -> HttpResponse:
    if name == "links.csv":
        require_owner(request)
        return download(name, links_csv([offering], base_url(request)))
    results = offering.results(offering.works())
    if name == "marks.csv":
        return download(name, for_office("".join(marks_csv(results))))
    if name == "gradebook.csv":
        return download(name, for_office(gradebook_csv(results)))
    if content := lms_gradebooks(results, offering.roster, offering.listed).get(name):
        return download(name, content)
    raise Http404
