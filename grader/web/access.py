"""Who a session is, and what it may open. Every request checks this against the database."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.crypto import salted_hmac

from grader.jobs.offering import Offering
from grader.record.members import Member
from grader.record.models.course import Link
from grader.record.models.site import Instructor, Secret, secret
from grader.record.prepared import rows_with
from grader.web.site import Site

type View = Callable[..., HttpResponse]
_INSTRUCTOR_SECONDS = 12 * 3600


def _stamp(credential: str) -> str:
    """A session holds this, so that it ends when the password or the grant is replaced."""
    return salted_hmac("session", credential, algorithm="sha256").hexdigest()[:16]


def sign_in_student(
    request: HttpRequest, tokens: Mapping[str, str], *, framed_by: Sequence[str] = ()
) -> None:
    """Replaces the session with one that lasts as long as these links do, by assignment's key.

    Pages of the origins in `framed_by` may show it in a frame.
    """
    _start(request, student=dict(tokens), framed_by=list(framed_by))


def sign_in_instructor(
    request: HttpRequest, name: str, assignments: Iterable[str], *, framed_by: Sequence[str] = ()
) -> None:
    """Replaces the session with one that can manage these assignments and no others."""
    teaches = {assignment: _teaching_stamp(assignment) for assignment in assignments}
    _start(request, instructor=name, teaches=teaches, framed_by=list(framed_by))


def sign_out_instructors(assignments: Iterable[str]) -> None:
    """Ends what `sign_in_instructor` has granted for these assignments."""
    Secret.objects.filter(name__in=[f"instructors {each}" for each in assignments]).delete()


def _teaching_stamp(assignment: str) -> str:
    return _stamp(secret(f"instructors {assignment}"))


def _teaches(request: HttpRequest, assignment: str) -> bool:
    stamps = _instructor_session(request).get("teaches", {})
    return assignment in stamps and stamps[assignment] == _teaching_stamp(assignment)


def sign_in_owner(request: HttpRequest, instructor: Instructor) -> None:
    """By password: every assignment of the site."""
    _start(request, instructor=instructor.name, owner=_stamp(instructor.password))


def _start(request: HttpRequest, **contents: Any) -> None:
    request.session.flush()
    request.session.update(contents | {"since": int(time.time())})


def _instructor_session(request: HttpRequest) -> dict[str, Any]:
    """Empty once it is too old."""
    is_fresh = time.time() - request.session.get("since", 0) < _INSTRUCTOR_SECONDS
    return dict(request.session.items()) if is_fresh else {}


def signed_in_student(request: HttpRequest, offering: Offering) -> Member | None:
    return holder_of(request.session.get("student", {}).get(offering.key, ""), offering)


def holder_of(token: str, offering: Offering) -> Member | None:
    people = rows_with(_holders, "pk", token) if token.isalnum() else ()
    return next((offering.member_who_is(person) for (person,) in people), None)


def _holders(link: Q) -> QuerySet[Any, Any]:
    return Link.objects.filter(link).values_list("person")


def author(request: HttpRequest) -> str:
    return str(request.session["instructor"])


def is_owner(request: HttpRequest) -> bool:
    if "owner" not in _instructor_session(request):
        return False
    instructor = Instructor.objects.filter(name=request.session["instructor"]).first()
    return instructor is not None and _stamp(instructor.password) == request.session["owner"]


def require_owner(request: HttpRequest) -> None:
    """For links and people, which reach into other instructors' assignments."""
    if not is_owner(request):
        raise PermissionDenied("Only an instructor who signs in by password can do that.")


def taught(request: HttpRequest) -> list[Offering]:
    everything = is_owner(request)
    return [each for each in Site.current.offerings if everything or _teaches(request, each.key)]


def for_student(view: View) -> View:
    """The view is given the offering and the member in place of the address's `assignment`."""

    @wraps(view)
    def checked(request: HttpRequest, assignment: str, **rest: Any) -> HttpResponse:
        offering = Site.current.offering(assignment)
        if not (member := signed_in_student(request, offering)):
            raise PermissionDenied(
                "You are not signed in to this assignment. Open your personal link, or open the "
                "assignment from your course page."
            )
        return view(request, offering, member, **rest)

    return checked


def for_instructor(view: View) -> View:
    """The view is given the offering in place of the address's `assignment`."""

    @wraps(view)
    def checked(request: HttpRequest, assignment: str, **rest: Any) -> HttpResponse:
        if _teaches(request, Site.current.key_of(assignment) or "") or is_owner(request):
            return view(request, Site.current.offering(assignment), **rest)
        if request.method == "GET" and not request.session.keys() & {"student", "teaches"}:
            return redirect("instructor-sign-in")
        raise PermissionDenied("This page is for the assignment's instructors.")

    return checked
