"""Opens a site. Modules that use the database can be imported only after this."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection, connections
from filelock import FileLock

from grader.assignment.model import Assignment
from grader.errors import GraderError
from grader.files.config import load
from grader.web.folder import SQLITE, remember_sources, remember_url, remembered_url, site_folder
from grader.web.offering import source_files
from grader.web.settings import FIXED, for_address, for_database, site_address
lazy from grader.web.models import secret
lazy from grader.web.site import Site

_MIGRATION_LOCK = 0x67726164


def open_site(
    configs: Sequence[Path], *, database: str = "", host: str = "127.0.0.1", base_url: str = ""
) -> Site:
    """Make the site if need be, and give everyone on the rosters their data and a link.

    A process has one site at a time: the last that it opened.
    """
    address = for_address(host, base_url and site_address(base_url))
    assignments = load_all(configs)
    open_database(folder := site_folder(configs), database)
    for assignment in assignments:
        remember_sources(folder, assignment.id, source_files(assignment))
    for name, value in address.items():
        setattr(settings, name, value)
    Site.current = Site(assignments)
    return Site.current


def load_all(configs: Sequence[Path]) -> list[Assignment]:
    by_id: dict[str, Assignment] = {}
    for assignment in map(load, configs):
        if (other := by_id.setdefault(assignment.id, assignment)) is not assignment:
            raise GraderError(
                f"{other.path} and {assignment.path} both have the id '{assignment.id}'. "
                "Assignments on one site need different ids."
            )
    return list(by_id.values())


def open_database(folder: Path, url: str = "", *, moving: bool = False) -> None:
    """Start Django on the folder's database, and migrate it. `moving` may leave SQLite behind."""
    if url and not moving and not remembered_url(folder) and (folder / SQLITE).exists():
        raise GraderError(
            f"This site's links and work are in {folder / SQLITE}. To move them to PostgreSQL, "
            "run `grader backup`, then `grader restore FILE --database URL`."
        )
    url = url or remembered_url(folder)
    _connect({"default": for_database(folder, url)})
    try:
        with _alone(folder):
            call_command("migrate", verbosity=0, skip_checks=True)
    except DatabaseError as error:
        where = "The PostgreSQL database" if url else folder / SQLITE
        raise GraderError(f"{where} cannot be opened: {str(error).strip()}") from None
    if url and not moving:
        remember_url(folder, url)
    settings.SECRET_KEY = secret("django")
    # Browsers share cookies between the ports of one host.
    settings.SESSION_COOKIE_NAME = f"session-{secret('cookie name')[:8]}"


def _connect(databases: dict[str, dict[str, object]]) -> None:
    if not settings.configured:
        settings.configure(**FIXED, DATABASES=databases)
        django.setup()
        return
    connection.close()
    del connections["default"]
    connections.settings.update(connections.configure_settings(databases))


@contextmanager
def _alone(folder: Path) -> Iterator[None]:
    """Processes that start together must not all migrate."""
    if connection.vendor == "sqlite":
        with FileLock(folder / "migration.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_MIGRATION_LOCK])
