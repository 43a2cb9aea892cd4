import sqlite3
from contextlib import closing

import pytest
from django.db import connections

from grader.record import database
from grader.web.startup import close_site

pytest.register_assert_rewrite("tests.record.folders")


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.delenv("GRADER_DATABASE_URL", raising=False)
    monkeypatch.chdir(tmp_path)
    yield
    close_site()


@pytest.fixture(scope="session")
def empty_record(tmp_path_factory):
    with database.connected(path := tmp_path_factory.mktemp("empty") / "record.sqlite3"):
        return path


@pytest.fixture(autouse=True)
def _tables_are_copied(empty_record, monkeypatch):
    """Making them anew would be a third of these tests' time."""
    migrate = database.migrate

    def copy_first(alias="default"):
        own = connections[alias]
        if own.vendor == "sqlite" and not own.introspection.table_names():
            with closing(sqlite3.connect(empty_record)) as empty:
                empty.backup(own.connection)
        migrate(alias)

    monkeypatch.setattr(database, "migrate", copy_first)
