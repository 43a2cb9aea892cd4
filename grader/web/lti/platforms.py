"""Registrations, and the addresses that may be used for them."""

import re
from collections.abc import Sequence
from urllib.parse import urlsplit

from django.urls import reverse

from grader.errors import GraderError
from grader.record.models.lti import Platform
from grader.web.settings import LOOPBACK

TIMEOUT_SECONDS = 10
HEADERS = {"User-Agent": "regression-grader"}
_ORIGIN = re.compile(r"(https?://(?:[a-z0-9.-]+|\[::1\])(?::\d{1,5})?)(?:[/?][!-~]*)?", re.I | re.A)


def origin_of(url: str) -> str:
    """Fit for a header. Empty unless the address is HTTPS or on this machine."""
    origin = match[1].lower() if (match := _ORIGIN.fullmatch(url)) else ""
    return origin if origin.startswith("https:") or urlsplit(origin).hostname in LOOPBACK else ""


def check_address(url: str) -> None:
    if not origin_of(url):
        raise GraderError(
            f"'{url}' cannot be used for LTI. It must be a whole address that starts with "
            "https:// (or http:// on this machine, for a trial)."
        )


def register(
    issuer: str,
    client_id: str,
    deployments: Sequence[str],
    *,
    auth_url: str,
    token_url: str,
    keys_url: str,
    token_audience: str = "",
) -> Platform:
    """Registering again replaces the details, and keeps the courses and their students."""
    addresses = {"auth_url": auth_url, "token_url": token_url, "keys_url": keys_url}
    for url in addresses.values():
        check_address(url)
    if not (issuer and client_id and deployments and all(deployments)):
        raise GraderError("The issuer, the client id and the deployment id cannot be empty.")
    details = addresses | {"deployments": "\n".join(deployments), "token_audience": token_audience}
    return Platform.objects.update_or_create(details, issuer=issuer, client_id=client_id)[0]


def tool_settings(base_url: str) -> dict[str, str]:
    """What a platform's form asks for."""
    launch = base_url + reverse("lti-launch")
    return {
        "Tool URL (target link URI)": launch,
        "Initiate login URL": base_url + reverse("lti-login"),
        "Redirection URI": launch,
        "Deep linking (content selection) URL": launch,
        "Public keyset URL": base_url + reverse("lti-keys"),
    }
