"""The front page, and signing in and out."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods, require_safe

from grader.jobs.sitting import Sitting, sitting_of
from grader.record.models.site import Instructor
from grader.web import access
from grader.web.limits import client_address, forget, is_over_limit
from grader.web.pages import message, render
from grader.web.passwords import find_instructor, is_password
from grader.web.site import Site

_WRONG_LINKS, _WRONG_PASSWORDS, _WAIT_SECONDS = 100, 10, 300


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    return render(request, "home.html", taught=access.taught(request), sittings=_sittings(request))


def _sittings(request: HttpRequest) -> list[Sitting]:
    return [
        sitting_of(offering, member)
        for offering in Site.current.offerings
        if (member := access.signed_in_student(request, offering))
    ]


@require_safe
def link(request: HttpRequest) -> HttpResponse:
    """A right link always works, so that nobody can lock out a class that shares an address."""
    token = request.GET.get("key", "").strip()
    sittings = [
        sitting_of(offering, member)
        for offering in Site.current.offerings
        if (member := access.holder_of(token, offering))
    ]
    if sittings:
        access.sign_in_student(request, {each.offering.key: token for each in sittings})
        first, *others = [each for each in sittings if each.may_hand_in] or sittings
        response: HttpResponse = redirect("home") if others else redirect("work", first.offering.id)
    else:
        is_flood = is_over_limit(f"link {client_address(request)}", _WRONG_LINKS, _WAIT_SECONDS)
        text = "Check that you copied all of it. If you did, ask your instructor for a new one."
        response = message(request, "This link does not work", text, 429 if is_flood else 403)
    response["Referrer-Policy"] = "no-referrer"
    return response


@require_http_methods(["GET", "POST"])
def instructor_sign_in(request: HttpRequest) -> HttpResponse:
    name, error, status = request.POST.get("name", "instructor"), "", 200
    if request.method == "POST":
        instructor = find_instructor(name)
        tally = f"password {client_address(request)} {instructor.name if instructor else ''}"
        if is_over_limit(tally, _WRONG_PASSWORDS, _WAIT_SECONDS):
            error, status = "There have been too many wrong tries. Wait five minutes.", 429
        elif instructor and is_password(instructor, request.POST.get("password", "")):
            forget(tally)
            access.sign_in_owner(request, instructor)
            first, *others = Site.current.offerings
            return redirect("home") if others else redirect("class", first.id)
        else:
            error, status = "The name or the password is wrong.", 403
    is_set_up = Instructor.objects.exists()
    return render(request, "sign_in.html", status, name=name, error=error, is_set_up=is_set_up)


@require_http_methods(["GET", "POST"])
def sign_out(request: HttpRequest) -> HttpResponse:
    if request.method == "GET":
        return render(request, "sign_out.html")
    access.sign_in_student(request, {}, framed_by=request.session.get("framed_by", []))
    return redirect("home")
