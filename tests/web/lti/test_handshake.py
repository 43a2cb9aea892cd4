import time
from urllib.parse import parse_qs, urlsplit

import jwt
import pytest

from grader.web.lti.platforms import register
from tests.web.browsing import Visitor
from tests.web.lti.simulated_platform import LTI, key_pair

ABSENT = object()
DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings"


def signed_again(fields, changes=(), key=None, algorithm="RS256", kid=None):
    claims = jwt.decode(fields["id_token"], options={"verify_signature": False}) | dict(changes)
    claims = {name: value for name, value in claims.items() if value is not ABSENT}
    key = key or key_pair("platform").private
    key = None if algorithm == "none" else jwt.Key.load(key, algorithm)
    token = jwt.encode(claims, key, algorithm, {"kid": kid or key_pair("platform").kid})
    return fields | {"id_token": token}


def refusal(visitor, fields):
    page = visitor.post("/lti/launch", fields)
    assert page.status_code == 403
    assert visitor.get("/a/hw/").status_code == 403
    return page.text


def test_a_launch_lands_on_the_students_own_form_in_the_platforms_frame(school, database):
    lms = school(database)
    _, page = lms.launch("u1", "S1")
    assert page.request["PATH_INFO"] == "/a/hw/"
    assert "Simulated Student 1" in page.text
    assert page["Content-Security-Policy"].endswith(f"frame-ancestors {lms.platform.url}")


def test_each_bad_claim_is_refused_for_its_own_reason(school):
    lms, now = school(), int(time.time())
    cases = [
        ({"iss": lms.platform.url[:-1]}, "Invalid issuer"),
        ({"aud": "other"}, "Audience"),
        ({"aud": ["client", "other"], "azp": ABSENT}, "another tool"),
        ({"aud": ["client", "other"], "azp": "other"}, "another tool"),
        ({"exp": now - 60}, "expired"),
        ({"iat": now + 600}, "not yet valid"),
        *(
            ({name: ABSENT}, f"&#34;{name}&#34;")
            for name in ("exp", "iat", "iss", "aud", "sub", "nonce")
        ),
        ({"sub": ""}, "sub claim"),
        ({"sub": "a\0b"}, "sub claim"),
        ({"nonce": "guess"}, "nonce belongs"),
        ({f"{LTI}deployment_id": "12"}, "is not registered"),
        ({f"{LTI}deployment_id": ABSENT}, "deployment_id claim"),
        ({f"{LTI}version": "1.1"}, "expected 1.3.0"),
        ({f"{LTI}message_type": "DataPrivacyLaunchRequest"}, "kind of message"),
        ({f"{LTI}message_type": "LtiDeepLinkingRequest"}, "names neither"),
        ({f"{LTI}resource_link": "text"}, "names neither"),
        ({f"{LTI}roles": ABSENT}, "roles claim"),
        ({f"{LTI}roles": "Learner"}, "roles claim"),
        ({f"{LTI}context": ABSENT}, "context.id claim"),
    ]
    visitor, fields = lms.begin("u1")
    for changes, reason in cases:
        assert reason in refusal(visitor, signed_again(fields, changes)), changes
    harmless = {"aud": ["other", "client"], "iat": now + 10, "email": None, "name": "A\0\ud800"}
    assert visitor.post("/lti/launch", signed_again(fields, harmless)).status_code == 303


@pytest.mark.parametrize("accepted", [["file"], "ltiResourceLink", None])
def test_deep_linking_must_accept_an_activity(school, accepted):
    lms = school()
    visitor, fields = lms.begin("t", role="Instructor", choose=True)
    settings = {"deep_link_return_url": f"{lms.platform.url}/chosen", "accept_types": accepted}
    assert "takes no activity" in refusal(visitor, signed_again(fields, {DEEP_LINKING: settings}))


def test_only_the_platforms_rs256_signature_will_do(school):
    visitor, fields = school().begin("u1")
    stranger = key_pair("tool")
    for forged, reason in [
        (signed_again(fields, key=stranger.private), "Signature verification failed"),
        (signed_again(fields, key=stranger.private, kid=stranger.kid), "signing key"),
        (signed_again(fields, algorithm="none"), "alg value"),
        (signed_again(fields, algorithm="RS512"), "alg value"),
        (signed_again(fields, algorithm="HS256", key="k" * 32), "alg value"),
        (fields | {"id_token": "a.b.c"}, "not valid"),
        ({"state": fields["state"]}, "not valid"),
        ({"state": fields["state"], "error": "<login_required>"}, "&lt;login_required"),
    ]:
        assert reason in refusal(visitor, forged)


def test_a_launch_belongs_to_one_browser_one_login_and_one_use(school, database):
    lms = school(database)
    (visitor, fields), (other, others_fields) = lms.begin("u1"), lms.begin("u2")
    assert "this browser" in refusal(other, fields)
    assert "this browser" in refusal(visitor, {"id_token": fields["id_token"]})
    assert "nonce belongs" in refusal(other, fields | {"state": others_fields["state"]})
    twin = Visitor()
    twin.cookies.update(visitor.cookies)
    assert visitor.post("/lti/launch", fields).status_code == 303
    assert "used already" in refusal(twin, fields)


def test_a_login_goes_stale(school, monkeypatch):
    visitor, fields = school().begin("u1")
    later = time.time() + 601
    monkeypatch.setattr(time, "time", lambda: later)
    assert "too long" in refusal(visitor, fields)


def test_keys_are_fetched_once_and_their_absence_is_explained(school):
    lms = school()
    moved = lms.platform.addresses | {"keys_url": f"{lms.platform.url}/keys?new"}
    register(lms.platform.url, "client", ["1"], **moved)
    visitor, fields = lms.begin("u1")
    lms.platform.stop()
    assert "could not be fetched" in refusal(visitor, fields)
    lms.platform.start()
    lms.platform.paths.clear()
    assert visitor.post("/lti/launch", fields).status_code == 303
    assert lms.launch("u2")[1].status_code == 200
    assert lms.platform.paths.count("/keys") == 1


@pytest.mark.parametrize("method", ["get", "post"])
def test_a_login_goes_to_the_registration_of_its_issuer_and_client(school, method):
    lms = school()

    def login(**fields):
        visitor, given = Visitor(), {"iss": lms.platform.url, "login_hint": "a&b"} | fields
        response = getattr(visitor, method)("/lti/login", given)
        if response.status_code != 303:
            return response.status_code
        query = parse_qs(urlsplit(visitor.get(response["Location"])["Location"]).query)
        assert query["login_hint"] == ["a&b"]
        return query["client_id"]

    assert login() == ["client"]
    register(lms.platform.url, "second", ["1"], **lms.platform.addresses)
    assert login(client_id="second") == ["second"]
    assert login() == login(client_id="third") == login(iss="\0", client_id="client") == 403


def test_without_cookies_a_new_window_is_offered_before_the_platform_is_asked(school):
    lms = school()
    again = Visitor().get(lms.platform.login_url("u1"))["Location"]
    page = Visitor().get(again)
    assert 'target="_blank"' in page.text
    assert "probed" not in page.text
