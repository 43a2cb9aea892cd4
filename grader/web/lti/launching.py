"""The addresses that a platform sends browsers to."""

import secrets
from functools import wraps
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_safe

from grader.assignment.model import Assignment
from grader.errors import GraderError
from grader.jobs.students import links_of
from grader.record.models.lti import Connection, Course, Platform
from grader.web import access
from grader.web.links import base_url
from grader.web.lti import handshake
from grader.web.lti.claims import Claims
from grader.web.lti.courses import assignments_of, course_of, instructor_name
from grader.web.lti.handshake import SPEC, VERSION
from grader.web.lti.platforms import origin_of
from grader.web.lti.scores import note_link
from grader.web.lti.seats import seats_in, take_seat
from grader.web.lti.signing import own_keys, signed
from grader.web.middleware import loosen_policy
from grader.web.pages import render, url
from grader.web.site import Site

_PROBE = "lti-cookies"
_LOGIN_FIELDS = ("iss", "client_id", "login_hint", "lti_message_hint")


@require_safe
def keys(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"keys": [own_keys().public_jwk]})


def _from_platform(view: access.View) -> access.View:
    @csrf_exempt
    @require_http_methods(["GET", "POST"])
    @wraps(view)
    def refusing(request: HttpRequest) -> HttpResponse:
        try:
            response = view(request)
        except GraderError as error:
            text = f"{error}\nOpen the assignment again from your course page."
            response = _notice(request, "This launch was refused", text, 403)
        # A new window needs the frame that opened it, to hand a chosen assignment back.
        response["Cross-Origin-Opener-Policy"] = "unsafe-none"
        return response

    return refusing


def _in_any_frame(response: HttpResponse) -> HttpResponse:
    """For what has nothing to hide or to click. Until the launch, the course's host is unknown."""
    return loosen_policy(response, frame_ancestors="*")


def _notice(
    request: HttpRequest, title: str, text: str, status: int, window: str = ""
) -> HttpResponse:
    page = render(request, "lti/notice.html", status, title=title, text=text, window=window)
    return _in_any_frame(page)


def _launch_url(request: HttpRequest) -> str:
    return base_url(request) + url("lti-launch")


@_from_platform
def login(request: HttpRequest) -> HttpResponse:
    """Cookies are tried first, because a platform may honour its hints only once."""
    given = request.POST or request.GET
    platform = handshake.platform_of(given)
    if _PROBE in request.COOKIES:
        return _in_any_frame(handshake.ask_platform(platform, given, _launch_url(request)))
    again = f"{url('lti-login')}?{urlencode({f: given[f] for f in _LOGIN_FIELDS if f in given})}"
    if "probed" in given:
        text = "Your browser does not let this site keep you signed in inside the course page."
        return _notice(request, "Continue in a new window", text, 200, window=again)
    response = HttpResponseRedirect(f"{again}&probed=1", status=303)
    response.set_cookie(_PROBE, "1", max_age=60, path="/lti/", httponly=True, samesite="Lax")
    return _in_any_frame(response)


@_from_platform
def launch(request: HttpRequest) -> HttpResponse:
    platform, claims = handshake.verified_launch(request)
    if not (claims.is_instructor or (claims.is_student and not claims.is_deep_linking)):
        return _notice(request, "Not open to you", "Your role in this course opens nothing.", 403)
    course = course_of(platform, claims)
    assignments = assignments_of(course)
    if (
        course
        and Site.current.key_of(claims.assignment) in assignments
        and not claims.is_deep_linking
    ):
        return _enter(request, course, claims)
    if course and claims.is_instructor:
        return _choices(request, course, claims)
    text = "Your instructor has not finished setting this up. Please let them know."
    return _notice(request, "Not open yet", text, 403)


def _course_origins(platform: Platform, claims: Claims) -> list[str]:
    """A hosted platform's issuer is its vendor. The signed addresses name the school's own host."""
    addresses = (claims.return_url, claims.line_item, claims.deep_link_url)
    return sorted(set(map(origin_of, (platform.issuer, platform.auth_url, *addresses))) - {""})


def _enter(request: HttpRequest, course: Course, claims: Claims) -> HttpResponse:
    offering = Site.current.offering(claims.assignment)
    frames = _course_origins(course.platform, claims)
    seat = take_seat(offering, course, claims) if claims.is_student else None
    note_link(Connection(offering.key, course.pk), claims, seat)
    if not seat:
        name = instructor_name(claims)
        access.sign_in_instructor(request, name, assignments_of(course), framed_by=frames)
        return HttpResponseRedirect(url("class", offering.id), status=303)
    if not seat.enrolment:
        text = (
            "Your account could not be matched to the class list with certainty. Ask your "
            "instructor to confirm it, under Learning system on this assignment's page, and then "
            "open the assignment again."
        )
        return _notice(request, "Your instructor needs to confirm who you are", text, 403)
    # Their other assignments too, which may be open in other tabs.
    own = seats_in(course).filter(subject=claims.sub).exclude(enrolment=None)
    people = dict(own.values_list("assignment", "enrolment__person"))
    tokens = links_of(list(set(people.values())))
    access.sign_in_student(
        request, {key: tokens[pk] for key, pk in people.items()}, framed_by=frames
    )
    return HttpResponseRedirect(url("work", offering.id), status=303)


def _choices(request: HttpRequest, course: Course, claims: Claims) -> HttpResponse:
    """The course's assignments, and how to connect more."""
    choices = {
        offering.assignment: claims.is_deep_linking
        and _deep_link(course, claims, offering.assignment, _launch_url(request))
        for offering in map(Site.current.offering, assignments_of(course))
    }
    page = render(request, "lti/choose.html", course=course, claims=claims, choices=choices)
    origins = " ".join(_course_origins(course.platform, claims))
    return loosen_policy(page, frame_ancestors=origins, form_action=origins)


def _deep_link(course: Course, claims: Claims, assignment: Assignment, launch_url: str) -> str:
    """The signed message that makes an activity, with a gradebook column, for this assignment."""
    activity = {
        "type": "ltiResourceLink",
        "title": assignment.title,
        "url": launch_url,
        "custom": {"assignment": assignment.id},
        "lineItem": {"scoreMaximum": assignment.max_points, "label": assignment.title},
    }
    message = {
        "iss": course.platform.client_id,
        "aud": [course.platform.issuer],
        "nonce": secrets.token_hex(16),
        f"{SPEC}lti/claim/deployment_id": course.deployment,
        f"{SPEC}lti/claim/message_type": "LtiDeepLinkingResponse",
        f"{SPEC}lti/claim/version": VERSION,
        f"{SPEC}lti-dl/claim/content_items": [activity],
        f"{SPEC}lti-dl/claim/data": claims.deep_link_data,
    }
    return signed(message, seconds=600)
