"""The OpenID Connect exchange that proves who has arrived."""

import secrets
from functools import cache
from typing import Any
from urllib.parse import urlencode

import jwt
import requests
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.utils.crypto import salted_hmac
from pydantic import ValidationError

from grader.errors import GraderError
from grader.record.models.lti import Platform
from grader.web.limits import is_over_limit
from grader.web.lti.claims import Claims
from grader.web.lti.platforms import HEADERS, TIMEOUT_SECONDS
from grader.web.lti.signing import ALGORITHM

SPEC = "https://purl.imsglobal.org/spec/"
VERSION = "1.3.0"
_STATE_SECONDS = 600
_CLOCK_DRIFT_SECONDS = 30
_MESSAGES = ("LtiResourceLinkRequest", "LtiDeepLinkingRequest")


def platform_of(login: QueryDict) -> Platform:
    """A login need not name its client, so long as the issuer has only one."""
    found = [
        platform
        for platform in Platform.objects.all()
        if platform.issuer == login.get("iss")
        and login.get("client_id") in (None, "", platform.client_id)
    ]
    if len(found) != 1 or not login.get("login_hint"):
        raise GraderError(
            "The request does not name a user and one registered learning system. The site's "
            "owner can compare its issuer and client id with `grader lti status`."
        )
    return found[0]


def ask_platform(platform: Platform, login: QueryDict, launch_url: str) -> HttpResponse:
    """Sends the browser to fetch a token. Nothing is stored for a visitor who is not yet known."""
    state = secrets.token_hex(16)
    query = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": platform.client_id,
        "redirect_uri": launch_url,
        "state": state,
        "nonce": _nonce_of(state),
    } | {hint: login[hint] for hint in ("login_hint", "lti_message_hint") if hint in login}
    joint = "&" if "?" in platform.auth_url else "?"
    response = HttpResponseRedirect(platform.auth_url + joint + urlencode(query))
    # The token comes back in a POST from another site, which carries no other kind of cookie.
    response.set_signed_cookie(
        f"lti-{state}",
        str(platform.pk),
        max_age=_STATE_SECONDS,
        path="/lti/",
        secure=True,
        httponly=True,
        samesite="None",
    )
    return response


def _nonce_of(state: str) -> str:
    return salted_hmac("lti nonce", state, algorithm="sha256").hexdigest()


def verified_launch(request: HttpRequest) -> tuple[Platform, Claims]:
    """Raises GraderError unless it is the first answer to a login that this browser began."""
    state = request.POST.get("state", "")
    asked = request.get_signed_cookie(f"lti-{state}", None, max_age=_STATE_SECONDS)
    if not (platform := asked and Platform.objects.filter(pk=asked).first()):
        raise GraderError("It did not start in this browser, or it took too long.")
    if error := request.POST.get("error"):
        raise GraderError(f"The learning system would not sign you in ({error[:100]}).")
    token = _decoded(request.POST.get("id_token", ""), platform)
    if token["nonce"] != _nonce_of(state):
        raise GraderError("Its nonce belongs to another launch.")
    claims = _message(token)
    if claims.deployment not in platform.deployments.splitlines():
        raise GraderError(f"Its deployment, '{claims.deployment}', is not registered on this site.")
    if is_over_limit(f"lti nonce {state}", 1, 2 * _STATE_SECONDS):
        raise GraderError("It has been used already.")
    return platform, claims


class _KeySet(jwt.PyJWKClient):
    def fetch_data(self) -> Any:
        """By the library, and so with the certificates, that scores are sent with."""
        response = requests.get(self.uri, headers=HEADERS, timeout=TIMEOUT_SECONDS)
        response.raise_for_status()
        return response.json()


_key_set = cache(_KeySet)


def _decoded(id_token: str, platform: Platform) -> dict[str, Any]:
    try:
        key = _key_set(platform.keys_url).get_signing_key_from_jwt(id_token).key
        token: dict[str, Any] = jwt.decode(
            id_token,
            jwt.Key.load(key, ALGORITHM),  # The key set's own word for it is not taken.
            issuer=[platform.issuer],
            audience=platform.client_id,
            leeway=_CLOCK_DRIFT_SECONDS,
            options={"require": ["exp", "iat", "sub", "nonce"]},
        )
    except requests.RequestException:
        raise GraderError("The learning system's public keys could not be fetched.") from None
    except (jwt.PyJWTError, TypeError) as error:
        raise GraderError(f"Its token is not valid: {str(error)[:200].rstrip('.')}.") from None
    audience = token["aud"] if isinstance(token["aud"], list) else [token["aud"]]
    if ([token["azp"]] if token.get("azp") else audience) != [platform.client_id]:
        raise GraderError("Its token was made for another tool.")
    return token


def _message(token: dict[str, Any]) -> Claims:
    try:
        claims = Claims.model_validate(token)
    except ValidationError as error:
        claim = ".".join(map(str, error.errors()[0]["loc"])).rpartition("/")[2]
        raise GraderError(f"Its {claim} claim is missing or malformed.") from None
    if claims.message_type not in _MESSAGES:
        raise GraderError("It is a kind of message that this site does not take.")
    if token.get(f"{SPEC}lti/claim/version") != VERSION:
        raise GraderError(f"It is for another version of LTI, and this site expected {VERSION}.")
    if not (claims.deep_link_url if claims.is_deep_linking else claims.link):
        raise GraderError("It names neither an activity nor a safe address to return to.")
    if claims.is_deep_linking:
        accepted = token[f"{SPEC}lti-dl/claim/deep_linking_settings"].get("accept_types")
        if not isinstance(accepted, list) or "ltiResourceLink" not in accepted:
            raise GraderError("It comes from a place in the course that takes no activity.")
    return claims
