"""Posts marks to one platform, through Assignment and Grade Services."""

import time
from datetime import datetime
from typing import Any

import requests
from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.exception import LtiServiceException
from pylti1p3.grade import Grade
from pylti1p3.service_connector import ServiceConnector

from grader.web.lti.claims import SCORE_SCOPE
from grader.web.lti.models import Platform, Score
from grader.web.lti.platforms import HEADERS, TIMEOUT_SECONDS, registration_of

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


class _Session(requests.Session):
    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        # A redirect would turn the POST into a GET, whose success means nothing.
        self.max_redirects = 0
        options["timeout"] = TIMEOUT_SECONDS
        return super().send(request, **options)


class Gradebook(ServiceConnector):
    def __init__(self, platform: Platform) -> None:
        self.session = _Session()
        self.session.headers.update(HEADERS)
        super().__init__(registration_of(platform), self.session)
        self._token, self._expires = "", 0.0

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        return self._token if time.monotonic() < self._expires else None

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        self._token, self._expires = access_token, time.monotonic() + float(expires_in or 600) / 2

    def post(self, score: Score, now: datetime) -> None:
        """A score without points empties the cell."""
        service = AssignmentsGradesService(
            self, {"scope": [SCORE_SCOPE], "lineitem": score.line_item}
        )
        try:
            self._sign_in()
            service.put_grade(_grade(score, now))
        except LtiServiceException as error:
            status = error.response.status_code
            if status in _BUSY:
                raise Unavailable(f"The learning system is busy or down (HTTP {status}).") from None
            cause = _CAUSES.get(status, "The grade may be locked there.")
            raise NotSent(f"The learning system refused it (HTTP {status}). {cause}") from None
        except requests.JSONDecodeError, requests.TooManyRedirects:
            raise Unavailable("The learning system answered with some other page.") from None
        except requests.exceptions.SSLError:
            raise Unavailable("The learning system's certificate is not trusted.") from None
        except requests.RequestException:
            raise Unavailable("The learning system could not be reached.") from None

    def _sign_in(self) -> None:
        try:
            self.get_access_token([SCORE_SCOPE])
        except LtiServiceException as error:
            status = error.response.status_code
            cause = "It may be down." if status >= 500 else _CAUSES[401]
            raise Unavailable(
                f"The learning system gave no access token (HTTP {status}). {cause}"
            ) from None
        except KeyError, TypeError:
            raise Unavailable("The learning system gave no access token.") from None


def _grade(score: Score, now: datetime) -> Grade:
    grade = Grade().set_user_id(score.seat.subject).set_score_maximum(score.max_points)
    grade.set_timestamp(now.isoformat(timespec="milliseconds"))
    if score.points is None:
        return grade.set_activity_progress("Initialized").set_grading_progress("NotReady")
    grade.set_score_given(score.points)
    return grade.set_activity_progress("Completed").set_grading_progress("FullyGraded")
