"""A whole course in one zip file, which restores into SQLite or PostgreSQL alike."""

import json
import os
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from pathlib import Path, PurePosixPath, PureWindowsPath

from grader.assignment import model
from grader.errors import GraderError
from grader.files.adjustments import tables_beside
from grader.files.output import durably, write_durably
from grader.jobs.offering import stored_assignment
from grader.jobs.opening import opened
from grader.jobs.upgrade import stores
from grader.plurals import count_of
from grader.record import copying
from grader.record.database import alone_in, connected, writing
from grader.record.folder import RecordFolder
from grader.record.models.course import Assignment
from grader.record.models.work import Adjustment, Attempt
from grader.record.register import touch
lazy from grader.jobs.upgrade.backups import restore_old_backup

FORMAT = 2
_CONTENTS, _RECORD = "backup.json", "record.sqlite3"
_DAILY_BACKUPS = 30
_FARTHEST = 2
"""A file more folders above the course's than this is not the course's own."""


def back_up(
    given: Sequence[model.Assignment], target: Path | None, url: str = ""
) -> tuple[Path, int]:
    """Of their whole course. Returns where it was written, and how many attempts it holds."""
    if target and target.exists():
        raise GraderError(f"{target} exists already. Choose another name.")
    with opened(given, url=url) as folder:
        with writing():
            for assignment in given:
                stored_assignment(assignment, folder, may_start=True)  # Notes its present files.
        target = target or folder.backups / f"backup-{datetime.now():%Y-%m-%d-%H%M%S}.zip"
        _write(folder, target)
        return target, Attempt.objects.count()


def keep_daily_backup(folder: RecordFolder, *, is_changed: bool = True) -> list[str]:
    """Today's is brought up to date, and the oldest go. Returns a warning if that fails."""
    target = folder.backups / f"daily-{date.today()}.zip"
    try:
        if is_changed or not target.exists():
            _write(folder, target)
            for old in sorted(folder.backups.glob("daily-????-??-??.zip"))[:-_DAILY_BACKUPS]:
                old.unlink()
    except (GraderError, OSError) as error:
        return [f"Today's backup could not be made. {error}"]
    return []


def course_files(folder: RecordFolder) -> set[Path]:
    """The instructor's own files that the record's assignments need."""
    paths = set()
    for row in Assignment.objects.all():
        paths |= {(folder.course / way).resolve() for way in (row.roster, *row.files)}
        if (config := (folder.course / row.config).resolve()).exists():
            paths.update(tables_beside(config, [row.key, row.name]))
    return {path for path in paths if path.is_file()}


def layout_of(folder: RecordFolder, files: set[Path]) -> tuple[Path, dict[str, Path]]:
    """The folder above them all, and by its name there each file, or by its bare name a far one."""
    top = [folder.course, *folder.course.parents][: _FARTHEST + 1][-1]
    near = {path for path in files if path.is_relative_to(top)}
    root = Path(os.path.commonpath([folder.course, *near]))
    return root, {
        path.relative_to(root).as_posix() if path in near else f"elsewhere/{path.name}": path
        for path in sorted(files)
    }


def _write(folder: RecordFolder, target: Path) -> None:
    root, files = layout_of(folder, course_files(folder))
    names = {path: name for name, path in files.items()}
    configs = ((folder.course / row.config).resolve() for row in Assignment.objects.order_by("pk"))
    contents = {
        "format": FORMAT,
        "course": folder.course.relative_to(root).as_posix(),
        "configs": [names[config] for config in configs if config in names],
    }
    folder.backups.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, durably(target, private=True) as file:
        copying.save_copy(record := Path(scratch, _RECORD))
        with zipfile.ZipFile(
            file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
        ) as archive:
            archive.writestr(_CONTENTS, json.dumps(contents))
            for name, path in (files | {_RECORD: record}).items():
                archive.write(path, name)


def restore(source: Path, configs: Sequence[Path], url: str = "") -> tuple[list[Path], int]:
    """Into a folder with no work in its record. Returns the configs, and the count of attempts.

    Files that are there already stay as they are. `configs` need not exist yet.
    """
    members = _members(source)
    if _CONTENTS not in members:
        return restore_old_backup(source, members, configs, url)
    contents = json.loads(members.pop(_CONTENTS))
    if contents["format"] > FORMAT:
        raise GraderError(f"{source} was written by a later release. Upgrade regression-grader.")
    root = _root(configs[0].resolve(), contents["configs"])
    folder = RecordFolder((root / contents["course"] / RecordFolder.NAME).resolve())
    with tempfile.TemporaryDirectory() as scratch:
        (record := Path(scratch, _RECORD)).write_bytes(members.pop(_RECORD))
        with connected(record, copying.OTHER), emptied(folder, url):
            copying.copy_rows(copying.OTHER, "default")
            touch()
            attempts = Attempt.objects.count()
            put_back({root / name: content for name, content in members.items()})
    for config in contents["configs"]:
        RecordFolder((root / config).parent / RecordFolder.NAME).point_to(folder)
    return [root / config for config in contents["configs"]], attempts


def _members(source: Path) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(source) as archive:
            members = {name: archive.read(name) for name in archive.namelist() if name[-1] != "/"}
    except zipfile.BadZipFile, zlib.error, EOFError:
        members = {}
    paths = map(PureWindowsPath, members)
    is_whole = {_CONTENTS, _RECORD} <= members.keys() or stores.OLD_ROWS in members
    if not is_whole or any(path.anchor or ".." in path.parts for path in paths):
        raise GraderError(f"{source} is damaged, or was not made by `grader backup`.")
    return members


def _root(config: Path, names: Sequence[str]) -> Path:
    """The backup's top folder: around a config that exists, or else the config's folder."""
    for parts in sorted((PurePosixPath(name).parts for name in names), key=len, reverse=True):
        if config.exists() and config.parts[-len(parts) :] == parts:
            return config.parents[len(parts) - 1]
    return config.parent


@contextmanager
def emptied(folder: RecordFolder, url: str) -> Iterator[None]:
    """Opens a record to be filled. Only then does the course change to another database."""
    with alone_in(folder):
        with connected(url or stores.url_of(folder) or folder.sqlite), writing():
            if held := Attempt.objects.count() + Adjustment.objects.count():
                raise GraderError(
                    f"This course's record already holds work ({count_of(held, 'item')}), which "
                    "restoring would replace. Restore into an empty folder, or stop the server "
                    f"and move {folder.path} away, or give an empty --database."
                )
            copying.clear()
            yield
        if url:
            folder.remember_url(url)
            folder.set_sqlite_aside()


def put_back(files: Mapping[Path, bytes]) -> None:
    for path, content in files.items():
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            write_durably(path, content)
