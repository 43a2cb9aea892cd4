"""Tests that ask for `database` run on SQLite and again on PostgreSQL."""

import os
import secrets
from urllib.parse import urlsplit

import psycopg
import pytest

from grader.web.startup import close_site


def skip_without(what):
    if os.environ.get("GRADER_TEST_NO_SKIPS"):
        pytest.fail(f"GRADER_TEST_NO_SKIPS is set, and this test needs {what}.")
    pytest.skip(f"needs {what}")


@pytest.fixture
def new_postgres():
    """Makes empty databases, and gives their URLs."""
    if not (server := os.environ.get("GRADER_TEST_POSTGRES")):
        skip_without("GRADER_TEST_POSTGRES, the URL of a PostgreSQL where it may create databases")
    names = []
    with psycopg.connect(server, autocommit=True) as connection:

        def create():
            names.append(f"grader_test_{secrets.token_hex(4)}")
            connection.execute(f"CREATE DATABASE {names[-1]}")
            return urlsplit(server)._replace(path=f"/{names[-1]}").geturl()

        yield create
        close_site()
        for name in names:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request):
    return "" if request.param == "sqlite" else request.getfixturevalue("new_postgres")()
