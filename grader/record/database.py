"""Opens a record's database, for this thread, and closes it again."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
lazy from importlib.util import find_spec

from django.db import DatabaseError, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.utils import load_backend
from filelock import FileLock
lazy from django.db.migrations.executor import MigrationExecutor
lazy from psycopg import ProgrammingError
lazy from psycopg.conninfo import conninfo_to_dict

from grader.errors import GraderError
from grader.record.folder import RecordFolder

_MIGRATIONS = {path.stem for path in Path(__file__).with_name("migrations").glob("0*.py")}
_WRITING_LOCK = 0x67726164
_LONGEST_WAIT_SECONDS = 600
_IF_DAMAGED = (
    " If it is damaged, move it elsewhere, and run `grader restore` on the latest file in the "
    "folder `backups` beside it."
)
# macOS needs fullfsync to reach the disk itself. secure_delete leaves no trace of an erased person.
_PRAGMAS = ("journal_mode=WAL", "synchronous=FULL", "fullfsync=ON", "secure_delete=ON")


def settings_for(place: Path | str) -> dict[str, Any]:
    """For an SQLite file, or a PostgreSQL URL."""
    if isinstance(place, Path):
        options = {
            "init_command": ";".join(f"PRAGMA {each}" for each in _PRAGMAS),
            "transaction_mode": "IMMEDIATE",
            "timeout": _LONGEST_WAIT_SECONDS,
        }
        chosen = {"ENGINE": "django.db.backends.sqlite3", "NAME": place, "OPTIONS": options}
    else:
        chosen = _postgres(place)
    complete = connections.configure_settings({"default": chosen | {"CONN_MAX_AGE": None}})
    return dict(complete["default"])


def _postgres(url: str) -> dict[str, Any]:
    if not find_spec("psycopg"):
        raise GraderError("PostgreSQL needs its driver: install with the [postgres] extra.")
    try:
        options = conninfo_to_dict(url)
        name = options.pop("dbname")
    except ProgrammingError, KeyError:
        raise GraderError(
            "The database URL must look like postgresql://user:password@host:5432/name."
        ) from None
    return {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": name,
        "CONN_HEALTH_CHECKS": True,
        "OPTIONS": {"connect_timeout": 10, **options},
    }


@contextmanager
def connected(
    place: Path | str, alias: str = "default", *, migrated: bool = True
) -> Iterator[BaseDatabaseWrapper]:
    """Migrated, and closed afterwards, which leaves SQLite's record as one file."""
    settings = settings_for(place)
    before = connections[alias] if alias in connections.settings else None
    connections[alias] = own = load_backend(settings["ENGINE"]).DatabaseWrapper(settings, alias)
    name = place if isinstance(place, Path) else "The PostgreSQL database"
    try:
        try:
            own.ensure_connection()
            if migrated:
                migrate(alias)
        except DatabaseError as error:
            fault = f"{name} cannot be opened: {str(error).strip().rstrip('.')}."
            raise GraderError(fault + _IF_DAMAGED * isinstance(place, Path)) from None
        yield own
    finally:
        own.close()
        if before is None:
            del connections[alias]
        else:
            connections[alias] = before


def migrate(alias: str = "default") -> None:
    """Django's own check loads every migration, which takes longer than most commands' work."""
    database, applied = connections[alias], set()
    with database.cursor() as cursor:
        if "django_migrations" in database.introspection.table_names(cursor):
            cursor.execute("SELECT name FROM django_migrations WHERE app = 'record'")
            applied = {row[0] for row in cursor.fetchall()}
    if applied - _MIGRATIONS:
        raise GraderError("This record was written by a later release. Upgrade regression-grader.")
    if applied != _MIGRATIONS:
        # Django notes a migration after its own transaction, and a kill between them is fatal.
        with database.constraint_checks_disabled(), writing(alias=alias):
            executor = MigrationExecutor(database)
            executor.migrate(executor.loader.graph.leaf_nodes())


@contextmanager
def alone_in(folder: RecordFolder) -> Iterator[None]:
    """Commands wait here for each other. A running site does not, so students never wait long."""
    folder.create()
    with FileLock(folder.path / "lock", is_singleton=True):
        yield


def refuse_in_use(folder: RecordFolder) -> None:
    """Before its SQLite file is given up, since a running site would go on writing to that."""
    log = folder.sqlite.with_name(f"{folder.sqlite.name}-wal")
    if log.exists():
        with connected(folder.sqlite, "probe"):
            pass  # The last to close the file removes its log, even one that a crash left.
    if log.exists():
        raise GraderError(f"The website of {folder.course} is running. Stop it, and try again.")


@contextmanager
def writing(*, keep: bool = True, alias: str = "default") -> Iterator[None]:
    """One change to the course at a time, whole or not at all. Without `keep`, not at all."""
    with transaction.atomic(alias):
        if connections[alias].vendor != "sqlite":
            with connections[alias].cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_WRITING_LOCK])
        yield
        if not keep:
            transaction.set_rollback(True, alias)
