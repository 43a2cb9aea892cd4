"""Limits on how often something may be tried, shared by all server processes."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone

from grader.record.models.site import Tally


def is_over_limit(name: str, most: int, seconds: int) -> bool:
    """Counts one more try. The count starts again `seconds` after the first."""
    now = timezone.now()
    with transaction.atomic():
        Tally.objects.filter(expires__lte=now).delete()
        tally, _ = Tally.objects.select_for_update().get_or_create(
            name=name, defaults={"expires": now + timedelta(seconds=seconds)}
        )
        if tally.count < most:
            Tally.objects.filter(name=name).update(count=F("count") + 1)
    return tally.count >= most


def forget(name: str) -> None:
    Tally.objects.filter(name=name).delete()


def client_address(request: HttpRequest) -> str:
    """Behind the HTTPS proxy, the address that it added. Earlier ones are only claims."""
    is_proxied = settings.SESSION_COOKIE_SECURE
    forwarded = request.headers.get("X-Forwarded-For", "") if is_proxied else ""
    return forwarded.rpartition(",")[2].strip()[:50] or str(request.META.get("REMOTE_ADDR"))
