"""Brings a course back from a backup, whichever release made it."""

import json
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import NamedTuple

from grader.errors import GraderError
from grader.files.config import load
from grader.files.output import write_durably
from grader.jobs.backup import CONTENTS, FORMAT, RECORD, write_backup
from grader.jobs.opening import opened
from grader.jobs.upgrade import site, stores
from grader.jobs.upgrade.backups import old_places
from grader.lms.roster import read_roster
from grader.record import copying
from grader.record.database import alone_in, connected, refuse_in_use, writing
from grader.record.folder import RecordFolder
from grader.record.models.course import Assignment, Carried
from grader.record.models.work import Adjustment, Attempt
from grader.record.register import touch


class Restored(NamedTuple):
    configs: list[Path]
    attempts: int
    warnings: list[str]


def restore(source: Path, configs: Sequence[Path], url: str = "") -> Restored:
    """Into a folder with no work in its record. `configs` need not exist yet.

    Files that are there already stay as they are.
    """
    try:
        members = _members(source)
        record = members.pop(RECORD, b"")
        old_rows = None if record else site.from_backup(members.pop(stores.OLD_ROWS))
        folder, found, files = (_places if CONTENTS in members else old_places)(members, configs)
    except zipfile.BadZipFile, zlib.error, EOFError, ValueError, KeyError, TypeError, RuntimeError:
        raise GraderError(f"{source} is damaged, or was not made by `grader backup`.") from None
    with _emptied(folder, url):
        if old_rows is None:
            _copy_in(record)
        else:
            site.take_over_site(old_rows)
        for path, content in files.items():
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                write_durably(path, content)
        for config in found:
            RecordFolder(config.parent / RecordFolder.NAME).point_to(folder)
    warnings = [warning for config in found for warning in _try_out(config)]
    with connected(folder.url or folder.sqlite):
        return Restored(found, Attempt.objects.count(), warnings)


def _members(source: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(source) as archive:
        return {_inside(n): archive.read(n) for n in archive.namelist() if not n.endswith("/")}


def _inside(name: str) -> str:
    if (path := PureWindowsPath(name)).anchor or ".." in path.parts:
        raise ValueError(name)
    return name


def _places(
    members: Mapping[str, bytes], configs: Sequence[Path]
) -> tuple[RecordFolder, list[Path], dict[Path, bytes]]:
    """Where its record, its configs and all of its files go."""
    contents = json.loads(members[CONTENTS])
    if contents["format"] > FORMAT:
        raise GraderError("This backup was made by a later release. Upgrade regression-grader.")
    root = _root(configs[0].resolve(), contents["configs"])
    return (
        RecordFolder((root / _inside(contents["course"]) / RecordFolder.NAME).resolve()),
        [root / _inside(name) for name in contents["configs"]],
        {root / name: content for name, content in members.items() if name != CONTENTS},
    )


def _root(config: Path, names: Sequence[str]) -> Path:
    """The backup's top folder: around a config that exists, or else the config's folder."""
    for parts in sorted((PurePosixPath(name).parts for name in names), key=len, reverse=True):
        if config.exists() and config.parts[-len(parts) :] == parts:
            return config.parents[len(parts) - 1]
    return config.parent


@contextmanager
def _emptied(folder: RecordFolder, url: str) -> Iterator[None]:
    """Opens a record to be filled. Only then does the course change to another database."""
    if stores.has_site(folder):
        raise GraderError(
            f"{folder.course / stores.OLD_SITE} holds a website of release 0.3.0, whose work "
            "restoring would replace. Restore into an empty folder, or move that one elsewhere."
        )
    with alone_in(folder):
        if url:
            refuse_in_use(folder)
        with connected(url or folder.url or folder.sqlite):
            if Assignment.objects.exists() and not _holds_work():  # It may have data and links.
                name = f"before-restore-{datetime.now():%Y-%m-%d-%H%M%S}.zip"
                write_backup(folder, folder.backups / name)
            with writing():
                if _holds_work():
                    raise GraderError(
                        "This course's record already holds work, which restoring would replace. "
                        "Restore into an empty folder. On PostgreSQL, give an empty --database too."
                    )
                copying.clear()
                yield
        if url:
            folder.remember_url(url)
            folder.set_sqlite_aside()


def _holds_work() -> bool:
    return any(table.objects.exists() for table in (Attempt, Adjustment, Carried))


def _copy_in(record: bytes) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        (path := Path(scratch, RECORD)).write_bytes(record)
        with connected(path, copying.OTHER):
            copying.copy_rows(copying.OTHER, "default")
    touch()


def _try_out(config: Path) -> Iterator[str]:
    """Opening also upgrades what release 0.3.0 saved, whose backups left some files out."""
    try:
        read_roster((assignment := load(config)).roster_path)
        with opened([assignment]):
            pass
    except GraderError as error:
        yield f"The work is restored, but {config} cannot be used until this is put right.\n{error}"
