"""Making a record's tables takes longer than most tests, so it is done once."""

import tempfile
from functools import cache
from pathlib import Path

from grader.record.database import connected
from grader.record.folder import RecordFolder


@cache
def _empty_record() -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        with connected(path := Path(scratch, "empty.sqlite3")):
            pass
        return path.read_bytes()


def start_record(course: Path) -> None:
    folder = RecordFolder(course / RecordFolder.NAME)
    folder.create()
    folder.sqlite.write_bytes(_empty_record())
