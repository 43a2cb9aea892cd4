"""The private folder, beside the configs, that holds a course's record and its backups."""

import os
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import ClassVar

from grader.errors import GraderError
from grader.files.output import write_durably

_POINTER = "shared-with"


@dataclass(frozen=True)
class RecordFolder:
    NAME: ClassVar[str] = "course-record"
    path: Path

    @classmethod
    def of(cls, config: Path) -> RecordFolder:
        """Where this config's record is, or would be."""
        own = config.resolve().parent / cls.NAME
        if not (own / _POINTER).exists():
            return cls(own)
        home = (own / (own / _POINTER).read_text(encoding="utf-8")).resolve()
        if not home.is_dir():
            raise GraderError(
                f"{config} has its record in {home}, which is gone. Put that folder back, or "
                f"delete {own} and run `grader restore` on a backup."
            )
        return cls.of(home)

    @property
    def course(self) -> Path:
        return self.path.parent

    @property
    def sqlite(self) -> Path:
        return self.path / "record.sqlite3"

    @property
    def backups(self) -> Path:
        return self.path / "backups"

    @property
    def url(self) -> str:
        """Of its PostgreSQL database, so that no command quietly uses an empty SQLite file."""
        file = self.path / "database-url"
        return file.read_text(encoding="utf-8").strip() if file.exists() else ""

    def remember_url(self, url: str) -> None:
        if url != self.url:
            write_durably(self.path / "database-url", url, private=True)

    def set_sqlite_aside(self) -> None:
        """Once its rows are in another database."""
        if self.sqlite.exists():
            self.backups.mkdir(exist_ok=True)
            self.sqlite.rename(self.backups / f"moved-{datetime.now():%Y-%m-%d-%H%M%S}.sqlite3")

    def exists(self) -> bool:
        return self.sqlite.exists() or bool(self.url)

    def create(self) -> None:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not (self.path / ".gitignore").exists():
            write_durably(self.path / ".gitignore", "*\n")

    def point_to(self, home: RecordFolder) -> None:
        if home != self:
            self.create()
            write_durably(self.path / _POINTER, way_to(home.path, self.path))


def way_to(path: Path, folder: Path) -> str:
    """Relative, so that it survives a move. Windows has no such way from one drive to another."""
    path = path.resolve()
    return Path(os.path.relpath(path, folder) if path.anchor == folder.anchor else path).as_posix()
