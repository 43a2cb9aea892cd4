"""The assignments on offer, as their files now stand."""

import logging
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from django.http import Http404

from grader.assignment.model import Assignment
from grader.errors import GraderError
from grader.files.config import load
from grader.web.enrolment import enrol_roster
from grader.web.offering import Offering, read_offering, source_files

_log = logging.getLogger(__name__)


class Site:
    current: ClassVar[Site]

    def __init__(self, assignments: Sequence[Assignment]) -> None:
        self._offerings = {assignment.id: _offer(assignment) for assignment in assignments}
        self._seen = {assignment.id: _file_times(assignment) for assignment in assignments}
        self._reloading = threading.Lock()
        self.faults: dict[str, str] = {}
        """By assignment, why an edit to its files has not been taken up."""

    def __contains__(self, assignment_id: str) -> bool:
        return assignment_id in self._offerings

    @property
    def offerings(self) -> list[Offering]:
        return list(map(self.offering, self._offerings))

    def offering(self, assignment_id: str) -> Offering:
        """Edited files are read again. If they are refused, the last good ones stay in use."""
        if assignment_id not in self:
            raise Http404
        assignment = self._offerings[assignment_id].assignment
        if _file_times(assignment) != self._seen[assignment_id]:
            with self._reloading:
                if (times := _file_times(assignment)) != self._seen[assignment_id]:
                    self._reload(assignment)
                    self._seen[assignment_id] = times
        return self._offerings[assignment_id]

    def _reload(self, old: Assignment) -> None:
        try:
            assignment = load(old.path)
            if assignment.id != old.id:
                raise GraderError(f"{old.path}: the id cannot change while the site is running.")
            self._offerings[old.id] = _offer(assignment)
            self.faults.pop(old.id, None)
        except (GraderError, OSError) as error:
            self.faults[old.id] = str(error)
            _log.warning("Still serving %s as it was. %s", old.id, error)


def _offer(assignment: Assignment) -> Offering:
    offering = read_offering(assignment, issuing=True)
    enrol_roster(offering)
    return offering


def _file_times(assignment: Assignment) -> list[int]:
    return list(map(_time_of, source_files(assignment)))


def _time_of(path: Path) -> int:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return 0
