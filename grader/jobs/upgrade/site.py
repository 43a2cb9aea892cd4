"""The website's database as 0.3.0 left it: in SQLite, in PostgreSQL or in a backup."""

import base64
import json
import sqlite3
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import closing
from datetime import UTC, datetime
from typing import Any

from django.core.management.color import no_style
from django.db import connection

from grader.errors import GraderError
from grader.jobs.upgrade.stores import OLD_SITE, is_on_postgres
from grader.record.database import migrate
from grader.record.folder import RecordFolder
from grader.record.models import lti
from grader.record.models.course import Carried
from grader.record.models.site import Instructor, Secret

type Rows = defaultdict[str, list[dict[str, Any]]]
"""By model, as a backup has them: each row's fields, and its `pk`."""
_TABLES = (
    *("web.secret", "web.instructor", "web.closure", "web.enrolment", "web.upload", "web.attempt"),
    *("web.tally", "lti.platform", "lti.course", "lti.connection", "lti.seat", "lti.score"),
)
_NOT_LINKS = ("student_id", "client_id")
_TIMES = ("arrived", "expires", "tried", "next_try")


def read_site(folder: RecordFolder) -> Rows:
    """Empty if there is none. Call it in the transaction that takes the rows over."""
    path = folder.course / OLD_SITE / "site.sqlite3"
    if is_on_postgres(folder):
        return _replace_tables()
    if not path.exists():
        return defaultdict(list)
    try:
        with closing(sqlite3.connect(path, timeout=1)) as old:
            # Leaving the write-ahead log is possible only when nobody else has the file open.
            old.execute("PRAGMA journal_mode=DELETE")
            return _read_tables(old.cursor())
    except sqlite3.Error as error:
        raise GraderError(
            "The website is still running on release 0.3.0. Stop it, and try again."
            if "locked" in str(error)
            else f"{path}, the website's database, cannot be read ({error}). Put back a good "
            f"copy, or move {path.parent} elsewhere and run `grader restore` on a backup."
        ) from None


def _replace_tables() -> Rows:
    """The record needs some of their names, and a server of the old release must not go on."""
    present, rows = connection.introspection.table_names(), defaultdict[str, Any](list)
    if "web_enrolment" in present:
        tables = ", ".join(model.replace(".", "_") for model in _TABLES)
        with connection.cursor() as cursor:
            cursor.execute(f"LOCK TABLE {tables}")
            rows = _read_tables(cursor)
            cursor.execute(f"DROP TABLE {tables}")
            cursor.execute("DROP FUNCTION IF EXISTS refuse_change")
            cursor.execute("DELETE FROM django_migrations WHERE app IN ('web', 'lti')")
    elif Carried._meta.db_table not in present:
        raise GraderError(
            "This PostgreSQL database does not hold the course's website. Run `grader backup "
            "--database URL` with the address of the one that does."
        )
    migrate()
    return rows


def _read_tables(cursor: Any) -> Rows:
    rows: Rows = defaultdict(list)
    for model in _TABLES:
        cursor.execute(f"SELECT * FROM {model.replace('.', '_')} ORDER BY 1")
        _, *names = (column[0] for column in cursor.description)
        names = ["pk", *(n if n in _NOT_LINKS else n.removesuffix("_id") for n in names)]
        rows[model] = [
            {name: _plain(name, value) for name, value in zip(names, row, strict=True)}
            for row in cursor.fetchall()
        ]
    return rows


def _plain(name: str, value: Any) -> Any:
    if name in _TIMES and value:
        time = value if isinstance(value, datetime) else datetime.fromisoformat(value)
        return time.replace(tzinfo=time.tzinfo or UTC).isoformat()
    return base64.b64encode(value).decode() if name == "content" else value


def from_backup(lines: bytes) -> Rows:
    rows: Rows = defaultdict(list)
    for line in map(json.loads, lines.splitlines()):
        rows[line["model"]].append({"pk": line["pk"], **line["fields"]})
    return rows


def as_backup(rows: Rows) -> str:
    return "".join(
        json.dumps({"model": model, "pk": row["pk"], "fields": _without(row, "pk")}) + "\n"
        for model in _TABLES
        for row in rows[model]
    )


def _without(row: Mapping[str, Any], *names: str) -> dict[str, Any]:
    return {name: value for name, value in row.items() if name not in names}


def take_over_site(rows: Rows) -> None:
    """What belongs to one assignment is carried until its config is at hand."""
    for table, model in ((Secret, "web.secret"), (Instructor, "web.instructor")):
        for row in rows[model]:
            table.objects.update_or_create(_without(row, "pk"), pk=row["pk"])
    for row in rows["lti.platform"]:
        lti.Platform.objects.create(**row)
    for row in rows["lti.course"]:
        lti.Course.objects.create(platform_id=row["platform"], **_without(row, "platform"))
    for row in rows["lti.connection"]:
        lti.Connection.objects.create(pk=row["pk"], course_id=row["course"])
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), [lti.Platform, lti.Course]):
            cursor.execute(statement)
    for assignment in {row["assignment"] for row in rows["web.enrolment"]}:
        Carried.objects.create(assignment=assignment, rows=_of_assignment(rows, assignment))


def _of_assignment(rows: Rows, assignment: str) -> dict[str, Sequence[dict[str, Any]]]:
    own = {
        model: [row for row in rows[model] if assignment == row[field]]
        for model, field in (
            *(("web.enrolment", "assignment"), ("web.upload", "assignment"), ("web.closure", "pk")),
            *(("lti.seat", "assignment"), ("lti.score", "connection")),
        )
    }
    enrolled = {row["pk"] for row in own["web.enrolment"]}
    return {**own, "web.attempt": [r for r in rows["web.attempt"] if r["enrolment"] in enrolled]}


def take_over_seats(rows: Rows, enrolments: Mapping[int, int]) -> None:
    """`enrolments` goes from the old ids to the new."""
    seats = {
        row["pk"]: lti.Seat.objects.create(
            enrolment_id=enrolments.get(row["enrolment"]), **_without(row, "pk", "enrolment")
        )
        for row in rows["lti.seat"]
    }
    for row in rows["lti.score"]:
        if lti.Connection.objects.filter(pk=row["connection"]).exists():
            rest = _without(row, "pk", "connection", "seat")
            lti.Score.objects.create(
                connection_id=row["connection"], seat=seats[row["seat"]], **rest
            )
