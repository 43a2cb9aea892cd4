"""A whole course in one zip file, which restores into SQLite or PostgreSQL alike."""

import json
import os
import tempfile
import zipfile
from collections.abc import Mapping, Sequence
from datetime import date, datetime
from pathlib import Path

from grader.assignment import model
from grader.errors import GraderError
from grader.files.adjustments import tables_beside
from grader.files.output import durably
from grader.jobs.offering import stored_assignment
from grader.jobs.opening import opened
from grader.record import copying
from grader.record.database import writing
from grader.record.folder import RecordFolder
from grader.record.models.course import Assignment
from grader.record.models.work import Attempt

FORMAT = 2
CONTENTS, RECORD = "backup.json", "record.sqlite3"
_DAILY_BACKUPS = 30
_FAR = "elsewhere"
_FARTHEST = 2
"""A file more folders above the course's than this is not the course's own."""


def back_up(
    given: Sequence[model.Assignment], target: Path | None, url: str = ""
) -> tuple[Path, list[str], int]:
    """Of their whole course. Returns where it is, its assignments, and its count of attempts."""
    if target and target.exists():
        raise GraderError(f"{target} exists already. Choose another name.")
    with opened(given, url=url) as folder:
        with writing():
            for assignment in given:
                stored_assignment(assignment, folder, may_start=True)  # Notes its present files.
        target = target or folder.backups / f"backup-{datetime.now():%Y-%m-%d-%H%M%S}.zip"
        write_backup(folder, target)
        ids = list(Assignment.objects.order_by("pk").values_list("name", flat=True))
        return target, ids, Attempt.objects.count()


def keep_daily_backup(folder: RecordFolder, *, is_changed: bool = True) -> list[str]:
    """Today's is brought up to date, and the oldest go. Returns a warning if that fails."""
    target = folder.backups / f"daily-{date.today()}.zip"
    try:
        if is_changed or not target.exists():
            write_backup(folder, target)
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
    """The folder above them all, and each file by its name there. Far ones go in `elsewhere`."""
    top = [folder.course, *folder.course.parents][: _FARTHEST + 1][-1]
    near = {path for path in files if path.is_relative_to(top)}
    root = Path(os.path.commonpath([folder.course, *near]))
    return root, {
        (path.relative_to(root) if path in near else Path(_FAR, *path.parts[1:])).as_posix(): path
        for path in sorted(files)
    }


def write_backup(folder: RecordFolder, target: Path) -> None:
    configs = [(folder.course / row.config).resolve() for row in Assignment.objects.order_by("pk")]
    with tempfile.TemporaryDirectory() as scratch:
        copying.save_copy(record := Path(scratch, RECORD))
        write_archive(folder, target, configs, course_files(folder), {RECORD: record.read_bytes()})


def write_archive(
    folder: RecordFolder,
    target: Path,
    configs: Sequence[Path],
    files: set[Path],
    database: Mapping[str, bytes],
) -> None:
    root, named = layout_of(folder, files)
    names = {path: name for name, path in named.items()}
    contents = {
        "format": FORMAT,
        "course": folder.course.relative_to(root).as_posix(),
        "configs": [names[config] for config in configs if config in names],
    }
    folder.backups.mkdir(exist_ok=True)
    with (
        durably(target, private=True) as file,
        zipfile.ZipFile(
            file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
        ) as archive,
    ):
        for name, content in {CONTENTS: json.dumps(contents).encode(), **database}.items():
            archive.writestr(name, content)
        for name, path in named.items():
            archive.write(path, name)
