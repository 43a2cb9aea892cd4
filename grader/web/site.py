"""The assignments on offer, as their files now stand."""

import logging
import threading
import time
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import ClassVar

from django.http import Http404

from grader.assignment.model import Assignment
from grader.errors import GraderError
from grader.files.adjustments import tables_beside
from grader.files.config import files_of, load
from grader.jobs.offering import Offering
from grader.jobs.publishing import publish
from grader.record.folder import RecordFolder

_RETRY_SECONDS = 30
_log = logging.getLogger(__name__)


class Site:
    current: ClassVar[Site]

    def __init__(self, assignments: Sequence[Assignment], folder: RecordFolder) -> None:
        self.folder = folder
        self.faults: dict[str, str] = {}
        """By an assignment's key, why an edit to its files has not been taken up."""
        self._seen: dict[str, object] = {each.ids[0]: _file_times(each) for each in assignments}
        self._offerings = {each.ids[0]: publish(each, folder) for each in assignments}
        self._reloading = threading.Lock()

    def key_of(self, assignment_id: str) -> str | None:
        """Addresses and activities that were made under a former id go on working."""
        return next(
            (k for k, o in self._offerings.items() if assignment_id in o.assignment.ids), None
        )

    @property
    def offerings(self) -> list[Offering]:
        return list(map(self.offering, self._offerings))

    def offering(self, assignment_id: str) -> Offering:
        """Edited files are read again. If they are refused, the last good ones stay in use."""
        known = self.key_of(assignment_id)
        for key in [known] if known else list(self._offerings):
            if self._sources(key) != self._seen[key]:
                with self._reloading:
                    if self._sources(key) != self._seen[key]:
                        self._reload(key)
        if not (known := self.key_of(assignment_id)):
            raise Http404
        return self._offerings[known]

    def _sources(self, key: str, times: object = None) -> object:
        """A command may mend a fault without touching the files, and so may a file that is new."""
        offering = self._offerings[key]
        times = times or _file_times(offering.assignment)
        if key not in self.faults:
            return times
        return times, offering.register, time.monotonic() // _RETRY_SECONDS

    def _reload(self, key: str) -> None:
        old = self._offerings[key].assignment
        times = _file_times(old)
        try:
            assignment = load(old.path)
            if assignment.ids[0] != key:
                raise GraderError(
                    f"{old.path}: the id has changed. If this is the same assignment, add the line "
                    f"`former_ids: [{key}]`. If it is another, start the site again."
                )
            self._offerings[key] = publish(assignment, self.folder)
            self.faults.pop(key, None)
        except (GraderError, OSError) as error:
            if self.faults.get(key) != str(error):
                _log.warning("Still serving %s as it was. %s", old.id, error)
            self.faults[key] = str(error)
        self._seen[key] = self._sources(key, times)


@lru_cache(maxsize=256)
def _files(assignment: Assignment) -> list[Path]:
    return [*files_of(assignment), assignment.roster_path]


def _file_times(assignment: Assignment) -> dict[Path, int]:
    paths = (*_files(assignment), *tables_beside(assignment.path, assignment.ids))
    return {path: _time_of(path) for path in paths}


def _time_of(path: Path) -> int:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return 0
