"""Posts marks to one platform, through Assignment and Grade Services."""

import secrets
import time
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

import requests

from grader.record.models.lti import Platform, Score
from grader.web.lti.claims import SCORE_SCOPE
from grader.web.lti.platforms import HEADERS, TIMEOUT_SECONDS
from grader.web.lti.signing import signed

_BUSY = (429, 502, 503, 504)
_NOT_A_STUDENT = "The account may not be a student in the course, or its grade may be newer."
_CAUSES = {
    400: _NOT_A_STUDENT,
    401: "Check the public key, and that the tool may send grades.",
    403: "Check that the tool may send grades, and that the course is open.",
    404: "The activity or its gradebook column may have been deleted.",
    409: "It holds a newer grade, or its clock is ahead of this site's.",
    422: _NOT_A_STUDENT,
}


class NotSent(Exception):
    """Its text is for the instructor."""


class Unavailable(NotSent):
    """The platform would take no other mark just now either."""


class Gradebook:
    def __init__(self, platform: Platform) -> None:
        self.session = requests.Session()
        self.session.headers.update(HEADERS | {"Accept": "application/json"})
        # A redirect would turn the POST into a GET, whose success means nothing.
        self.session.max_redirects = 0
        self._platform, self._token, self._expires = platform, "", 0.0

    def post(self, score: Score, now: datetime) -> None:
        """A score without points empties the cell."""
        if time.monotonic() >= self._expires:
            self._sign_in()
        column = urlsplit(score.line_item)
        address = column._replace(path=f"{column.path.removesuffix('/')}/scores").geturl()
        headers = {
            "Authorization": f"Bearer {self._token}",
            "Content-Type": "application/vnd.ims.lis.v1.score+json",
        }
        status, _ = self._send(address, json=_message(score, now), headers=headers)
        if status in _BUSY:
            raise Unavailable(f"The learning system is busy or down (HTTP {status}).")
        if status >= 400:
            cause = _CAUSES.get(status, "The grade may be locked there.")
            raise NotSent(f"The learning system refused it (HTTP {status}). {cause}")

    def _sign_in(self) -> None:
        platform = self._platform
        assertion = {
            "iss": platform.client_id,
            "sub": platform.client_id,
            "aud": platform.token_audience or platform.token_url,
            "jti": secrets.token_hex(16),
        }
        form = {
            "grant_type": "client_credentials",
            "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
            "client_assertion": signed(assertion, seconds=60),
            "scope": SCORE_SCOPE,
        }
        status, grant = self._send(platform.token_url, data=form)
        if status >= 400:
            cause = "It may be down." if status >= 500 else _CAUSES[401]
            raise Unavailable(f"The learning system gave no access token (HTTP {status}). {cause}")
        try:
            self._token = grant["access_token"]
            self._expires = time.monotonic() + float(grant.get("expires_in") or 600) / 2
        except KeyError, TypeError, ValueError:
            raise Unavailable("The learning system gave no access token.") from None

    def _send(self, address: str, **content: Any) -> tuple[int, Any]:
        """The status, and the JSON of a success. A sign-in page is no success."""
        try:
            response = self.session.post(address, timeout=TIMEOUT_SECONDS, **content)
            has_json = response.ok and response.content
            return response.status_code, response.json() if has_json else None
        except requests.JSONDecodeError, requests.TooManyRedirects:
            raise Unavailable("The learning system answered with some other page.") from None
        except requests.exceptions.SSLError:
            raise Unavailable("The learning system's certificate is not trusted.") from None
        except requests.RequestException:
            raise Unavailable("The learning system could not be reached.") from None


def _message(score: Score, now: datetime) -> dict[str, object]:
    cell: dict[str, object] = {
        "userId": score.seat.subject,
        "scoreMaximum": score.max_points,
        "timestamp": now.isoformat(timespec="milliseconds"),
    }
    if score.points is None:
        return cell | {"activityProgress": "Initialized", "gradingProgress": "NotReady"}
    progress = {"activityProgress": "Completed", "gradingProgress": "FullyGraded"}
    return cell | progress | {"scoreGiven": score.points}
