"""Renders the site's templates, and serves the few files that its pages load."""

import hashlib
from collections.abc import Sequence
from datetime import datetime
from functools import cache, lru_cache, partial
from typing import Any
from zoneinfo import ZoneInfo

from django.http import Http404, HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.urls import reverse
from django.views.decorators.http import require_safe

from grader.assignment.model import Assignment
from grader.bundle import TEMPLATES
from grader.documents.figures import points_text
from grader.documents.page import student_label
from grader.documents.report import report_css
from grader.documents.skeleton import environment, stylesheet

_MOST_WARNINGS = 20
_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


def render(request: HttpRequest, template: str, status: int = 200, **context: Any) -> HttpResponse:
    """`template` is a name under templates/web/."""
    session: Any = getattr(request, "session", {})
    page = (
        environment()
        .get_template(f"web/{template}")
        .render(
            context,
            url=url,
            asset_url=asset_url,
            points=points_text,
            when=when,
            zip=zip,
            student_label=student_label,
            csrf_token=partial(get_token, request),
            session=session,
            said=session.pop("said", ((), ())),
        )
    )
    return HttpResponse(page.encode(errors="replace"), status=status)


def say(request: HttpRequest, lines: Sequence[str], warnings: Sequence[str] = ()) -> None:
    """On the next page that is shown."""
    request.session["said"] = (lines, warnings[:_MOST_WARNINGS])


def number_in(request: HttpRequest, name: str) -> int | None:
    """From a form's field, or else from the query."""
    text = request.POST.get(name, request.GET.get(name, ""))[:15]
    return int(text) if text.isdecimal() else None


def message(request: HttpRequest, title: str, text: str, status: int) -> HttpResponse:
    return render(request, "message.html", status, title=title, text=text, typed={})


def download(name: str, content: str | bytes) -> HttpResponse:
    """`name` is ours, never a user's."""
    kind = "text/csv; charset=utf-8" if name.endswith(".csv") else "application/octet-stream"
    disposition = {"Content-Disposition": f'attachment; filename="{name}"'}
    return HttpResponse(content, content_type=kind, headers=disposition)


def when(moment: datetime, assignment: Assignment) -> str:
    """On the deadline's clock, or else the server's."""
    deadline = assignment.config.deadline
    local = moment.astimezone(ZoneInfo(deadline.zone) if deadline else None)
    return f"{local:%a} {local.day} {local:%b %Y, %H:%M %Z}"


@lru_cache(maxsize=4096)
def url(name: str, *arguments: object) -> str:
    return reverse(name, args=arguments)


@cache
def _assets() -> dict[str, str]:
    folder = TEMPLATES / "web" / "assets"
    files = {path.name: path.read_text(encoding="utf-8") for path in folder.glob("[!.]*")}
    return files | {
        "site.css": str(stylesheet()) + files["site.css"],
        "report.css": str(report_css()),
    }


@cache
def asset_url(name: str) -> str:
    """It changes with the content, so browsers may keep the file for good."""
    return f"{url('asset', name)}?{hashlib.sha256(_assets()[name].encode()).hexdigest()[:10]}"


@require_safe
def asset(request: HttpRequest, name: str) -> HttpResponse:
    if name not in _assets():
        raise Http404
    return HttpResponse(
        _assets()[name],
        content_type=f"{_TYPES[name.rpartition('.')[2]]}; charset=utf-8",
        headers={"Cache-Control": "public, max-age=31536000, immutable"},
    )
