import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import jwt

from grader.record.models.site import secret
from grader.web.lti.signing import signed
from tests.web.browsing import Visitor

RELEASED = Path(__file__).parents[2] / "record" / "released"


def test_a_key_made_by_release_0_3_0_keeps_its_id_and_signs(course, tmp_path):
    with zipfile.ZipFile(RELEASED / "site.zip") as archive:
        database = archive.extract("week1/site-data/site.sqlite3", tmp_path / "released")
    with closing(sqlite3.connect(database)) as old:
        (pem,) = old.execute("SELECT value FROM web_secret WHERE name = 'lti key'").fetchone()
    served = json.loads((RELEASED / "expected.json").read_bytes())["site"]["lti"]["jwks"]
    course()
    secret("lti key", lambda: pem)
    assert Visitor().get("/lti/keys").json() == served
    token = signed({"sub": "client", "data": None}, seconds=60)
    key = jwt.PyJWKSet.from_dict(served)[jwt.get_unverified_header(token)["kid"]]
    assert jwt.decode(token, key, ["RS256"]).keys() == {"sub", "iat", "exp"}
