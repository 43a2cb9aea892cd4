"""What every request must pass, and what every response carries."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest, HttpResponse

from grader.web.pages import message
from grader.web.settings import MAX_FORM_BYTES, MAX_UPLOAD_BYTES

_POLICY = {
    "default-src": "'none'",
    "style-src": "'self'",
    "script-src": "'self'",
    "img-src": "'self'",
    "connect-src": "'self'",
    "form-action": "'self'",
    "base-uri": "'none'",
    "frame-ancestors": "'none'",
}


def loosen_policy(response: HttpResponse, **directives: str) -> HttpResponse:
    """For this response alone, such as `frame_ancestors="https://lms.example.edu"`."""
    changes = {name.replace("_", "-"): sources for name, sources in directives.items()}
    vars(response).setdefault("policy", {}).update(changes)
    return response


def guard(respond: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def guarded(request: HttpRequest) -> HttpResponse:
        request.get_host()  # Refuses a name that is not ours, which stops DNS rebinding.
        if _is_too_large(request):
            response = message(request, "Too large", "That is more than this page takes.", 413)
        else:
            response = respond(request)
        _protect(response, getattr(request, "session", {}))
        return response

    return guarded


def _is_too_large(request: HttpRequest) -> bool:
    length = request.META.get("CONTENT_LENGTH") or "0"
    if not length.isdecimal() or int(length) > MAX_UPLOAD_BYTES:
        return True
    if int(length) <= MAX_FORM_BYTES:
        return False
    return "instructor" not in SessionStore(request.COOKIES.get(settings.SESSION_COOKIE_NAME))


def _protect(response: HttpResponse, session: Any) -> None:
    policy = dict(_POLICY)
    if framed_by := session.get("framed_by"):
        policy["frame-ancestors"] = " ".join(framed_by)
    policy |= getattr(response, "policy", {})
    response["Content-Security-Policy"] = "; ".join(map(" ".join, policy.items()))
    response.headers.setdefault("Cache-Control", "no-store")
    response.headers.setdefault("Content-Length", str(len(response.content)))
    if settings.SESSION_COOKIE_SECURE:
        response["Strict-Transport-Security"] = "max-age=31536000"
        is_framed = policy["frame-ancestors"] != "'none'"
        # A frame gets only partitioned cookies. So all are, or a browser could hold two of a name.
        for cookie in response.cookies.values():
            reach = "None" if is_framed else cookie["samesite"] or "Lax"
            cookie.update({"samesite": reach, "partitioned": "true", "secure": "true"})
