"""A whole site in one zip file, which restores into SQLite or PostgreSQL alike."""

import io
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from itertools import chain, groupby
from pathlib import Path
from typing import Any

from django.apps import apps
from django.core import serializers
from django.core.management.color import no_style
from django.core.serializers.base import DeserializationError
from django.core.serializers.json import DjangoJSONEncoder
from django.db import connection, transaction
from django.db.models import Model

from grader.errors import GraderError
from grader.files.output import write_durably
from grader.plurals import count_of
from grader.web.folder import (
    existing_folder,
    remember_url,
    remembered_sources,
    remembered_url,
    site_folder,
)
from grader.web.offering import source_files
from grader.web.startup import load_all, open_database

_ROWS = "database.jsonl"


class _ExactTimes(DjangoJSONEncoder):
    """Django's own drops microseconds."""

    def default(self, o: Any) -> Any:
        return o.isoformat() if isinstance(o, datetime) else super().default(o)


def back_up(configs: Sequence[Path], target: Path | None, url: str) -> tuple[Path, int]:
    """Where it was written, and how many attempts it holds."""
    assignments = load_all(configs)
    if not (url or any(map(existing_folder, configs))):
        raise GraderError(f"{configs[0]} has no website yet, so there is nothing to back up.")
    folder = site_folder(configs)
    target = target or folder / f"backup-{datetime.now():%Y-%m-%d-%H%M%S}.zip"
    if target.exists():
        raise GraderError(f"{target} exists already. Choose another name.")
    is_still_sqlite = existing_folder(configs[0]) and not remembered_url(folder)
    open_database(folder, "" if is_still_sqlite else url)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive, _snapshot():
        rows = chain.from_iterable(model._default_manager.order_by("pk") for model in _models())
        archive.writestr(_ROWS, serializers.serialize("jsonl", rows, cls=_ExactTimes))
        attempts = apps.get_model("web", "Attempt").objects.count()
        sources = remembered_sources(folder) | {each.id: source_files(each) for each in assignments}
        for assignment, paths in sources.items():
            for path in filter(Path.exists, paths):
                archive.write(path, f"{assignment}/{path.name}")
    write_durably(target, content.getvalue(), private=True)
    return target, attempts


def _models() -> list[type[Model]]:
    return list(apps.get_models())


@contextmanager
def _snapshot() -> Iterator[None]:
    """Every read sees one moment. Django's own transaction would hold SQLite's write lock."""
    level = "" if connection.vendor == "sqlite" else " ISOLATION LEVEL REPEATABLE READ"
    with connection.cursor() as cursor:
        cursor.execute(f"BEGIN{level}")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def restore_backup(configs: Sequence[Path], source: Path, url: str) -> int:
    """Into a database with no work in it. Of the assignments' files, the missing are put back."""
    assignments, folder = load_all(configs), site_folder(configs)
    try:
        with zipfile.ZipFile(source) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
        rows = members[_ROWS]
    except zipfile.BadZipFile, zlib.error, KeyError:
        raise GraderError(f"{source} is damaged, or was not made by `grader backup`.") from None
    with _moving(folder, url):
        attempts = apps.get_model("web", "Attempt").objects
        if held := attempts.count():
            raise GraderError(
                f"This site already holds {count_of(held, 'attempt')}, which restoring would "
                f"replace. Stop the server and move {folder} away, or give an empty --database."
            )
        try:
            _load(rows)
        except DeserializationError as error:
            raise GraderError(
                f"{source} does not fit this release ({error}). Use the one that made it."
            ) from None
    for assignment in assignments:
        for path in source_files(assignment):
            if not path.exists() and (content := members.get(f"{assignment.id}/{path.name}")):
                write_durably(path, content)
    return int(attempts.count())


@contextmanager
def _moving(folder: Path, url: str) -> Iterator[None]:
    """A site changes to another database only once that has been filled."""
    open_database(folder, url, moving=True)
    yield
    if url:
        remember_url(folder, url)


@transaction.atomic
def _load(rows: bytes) -> None:
    with connection.cursor() as cursor:
        for model in _models():
            if model._default_manager.exists():
                cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
        objects = (each.object for each in serializers.deserialize("jsonl", io.BytesIO(rows)))
        for model, group in groupby(objects, type):
            model._default_manager.bulk_create(group, batch_size=500)
        for statement in connection.ops.sequence_reset_sql(no_style(), _models()):
            cursor.execute(statement)
