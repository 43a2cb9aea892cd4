"""Copies a whole record: into a backup, out of one, or into another record."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import batched
from pathlib import Path
from typing import Any
lazy import sqlite3
lazy from contextlib import closing

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, connections, transaction
from django.db.models import Max, Model

from grader.record.database import connected

OTHER = "other"
"""The alias of the second database that a copy needs."""


def _tables() -> list[type[Model]]:
    return list(apps.get_app_config("record").get_models())


def save_copy(target: Path) -> None:
    """As an SQLite file, whichever engine the record is on, and as it stood at one moment."""
    if connection.vendor == "sqlite":
        connection.ensure_connection()
        with closing(sqlite3.connect(target)) as copy:
            connection.connection.backup(copy)
            copy.execute("PRAGMA secure_delete=ON")
            with copy:
                copy.execute("DELETE FROM django_session")
    else:
        with connected(target, OTHER), _one_moment():
            copy_rows("default", OTHER)


@contextmanager
def _one_moment() -> Iterator[None]:
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        yield


def clear() -> None:
    tables = [table._meta.db_table for table in _tables()]
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), tables))


def copy_rows(source: str, target: str) -> dict[type[Model], int]:
    """After the target's own rows. Returns what was added to each table's ids.

    Where a table goes by name, as secrets do, the target keeps its own row.
    """
    numbered = [table for table in _tables() if table._meta.auto_field]
    with transaction.atomic(target):
        shifts = {
            table: table._default_manager.using(target).aggregate(last=Max("pk"))["last"] or 0
            for table in numbered
        }
        for table in _tables():
            for rows in batched(_shifted(table, source, shifts), 500, strict=False):
                copies = table._default_manager.using(target)
                copies.bulk_create(rows, ignore_conflicts=table not in shifts)
        with connections[target].cursor() as cursor:
            for statement in connections[target].ops.sequence_reset_sql(no_style(), numbered):
                cursor.execute(statement)
    return shifts


def _shifted(table: type[Model], source: str, shifts: dict[Any, int]) -> Iterator[Model]:
    ids = [f for f in table._meta.concrete_fields if f.is_relation or f is table._meta.auto_field]
    by_column = {field.attname: shifts.get(field.related_model or table, 0) for field in ids}
    for row in table._default_manager.using(source).order_by("pk").values().iterator():
        moved = {name: row[name] + by for name, by in by_column.items() if by and row[name]}
        yield table(**row | moved)
