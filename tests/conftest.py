"""Tests that ask for `database` run on SQLite and again on PostgreSQL."""

import os
import secrets
import sqlite3
from contextlib import closing
from urllib.parse import urlsplit

import psycopg
import pytest
from django.db import connections

from grader.record import database as record_database
from grader.web.startup import close_site

# Otherwise each command that a test starts would first spend seconds compiling its libraries.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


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


@pytest.fixture(scope="session")
def empty_record(tmp_path_factory):
    with record_database.connected(path := tmp_path_factory.mktemp("empty") / "record.sqlite3"):
        return path


@pytest.fixture(autouse=True)
def _tables_are_copied(empty_record, monkeypatch):
    """Making them anew would be a third of most tests' time."""
    migrate = record_database.migrate

    def copy_first(alias="default"):
        own = connections[alias]
        if own.vendor == "sqlite" and not own.introspection.table_names():
            with closing(sqlite3.connect(empty_record)) as empty:
                empty.backup(own.connection)
        migrate(alias)

    monkeypatch.setattr(record_database, "migrate", copy_first)
