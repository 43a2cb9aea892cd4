"""The upgrade itself: a backup, then one transaction, and only then are the old stores removed.

Each store is noted in the record as it is taken over, so a run that was killed can be repeated.
"""

import hashlib
import json
import logging
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from grader.assignment.model import Assignment
from grader.errors import GraderError
from grader.files.adjustments import tables_beside
from grader.files.config import files_of, load
from grader.jobs.backup import write_archive
from grader.jobs.upgrade import site, stores
from grader.jobs.upgrade.assignments import take_over
from grader.jobs.upgrade.issued import OldIssue, read_issued
from grader.jobs.upgrade.marked import OldRun
from grader.lms.roster import read_roster
from grader.record.database import writing
from grader.record.folder import RecordFolder
from grader.record.models import course
from grader.record.models.site import Secret

_log = logging.getLogger(__name__)
# What shows that there is a site goes last, so that a run that was killed comes back for the rest.
_SITE_FILES = (
    *("*.sources", "migration.lock", "site.sqlite3.lti", ".gitignore"),
    *("site.sqlite3", "database-url", "shared-with"),
)


class _Waiting(NamedTuple):
    assignment: Assignment
    issue: OldIssue
    runs: Sequence[OldRun]


def upgrade(folder: RecordFolder, given: Sequence[Assignment], out: Path | None) -> None:
    """With the other assignments of the same website, as far as their configs can be read."""
    assignments = {each.ids[0]: each for each in (*_neighbours(folder), *given)}
    outs = {
        key: stores.marked_in(each, out if each in given else None)
        for key, each in assignments.items()
    }
    with writing():
        rows = _new_site(folder)
        waiting = [w for key, each in assignments.items() for w in _waiting(each, outs[key], rows)]
        said = []
        if rows or waiting:
            said.append(_announcement(_back_up(folder, rows, waiting), waiting))
        if rows:
            site.take_over_site(rows)
        for assignment, issue, runs in waiting:
            own = [] if _is_stored(assignment) else stores.old_files(assignment)
            said += take_over(folder, assignment, issue, runs, out if assignment in given else None)
            for path in filter(Path.exists, [*own, *(_run_of(run.out) for run in runs)]):
                _note(path.read_bytes())
    for line in said:
        _log.warning(line)
    for key, assignment in assignments.items():
        _remove_old(folder, assignment, outs[key])
    _remove_site(folder.course)


def _neighbours(folder: RecordFolder) -> Iterator[Assignment]:
    old = folder.course / stores.OLD_SITE
    for listing in sorted(old.glob("*.sources")):
        with suppress(GraderError, ValueError):
            assignment = load((old / json.loads(listing.read_bytes())[0]).resolve())
            read_roster(assignment.roster_path)
            if assignment.ids[0] == listing.stem:
                yield assignment


def _name_of(content: bytes) -> str:
    return f"taken over {hashlib.sha256(content).hexdigest()}"


def _note(content: bytes) -> None:
    Secret.objects.get_or_create(name=_name_of(content))


def _was_seen(content: bytes) -> bool:
    return Secret.objects.filter(name=_name_of(content)).exists()


def _run_of(out: Path) -> Path:
    return out / stores.OLD_MARKED / "run.json"


def _is_stored(assignment: Assignment) -> bool:
    return course.Assignment.objects.filter(key=assignment.ids[0]).exists()


def _new_site(folder: RecordFolder) -> site.Rows | None:
    """The old website's rows, unless the record has them."""
    rows = site.read_site(folder)
    if not any(rows.values()) or _was_seen(content := site.as_backup(rows).encode()):
        return None
    served = {row["assignment"] for row in rows["web.enrolment"]}
    if course.Assignment.objects.filter(key__in=served).exists():
        raise GraderError(
            f"{folder.course / stores.OLD_SITE} holds a website of release 0.3.0, but this course "
            "has already been upgraded without it. Nothing was changed. To go on, move that folder "
            "elsewhere. If students handed in work there, collect it first with release 0.3.0's "
            "`grader grade --from-server`, and this release will take it over."
        )
    _note(content)
    return rows


def _waiting(
    assignment: Assignment, outs: Sequence[Path], rows: site.Rows | None
) -> Iterator[_Waiting]:
    """If it has anything that the record lacks. Damaged files are refused here, before any step."""
    key, issued_path = assignment.ids[0], stores.old_files(assignment)[0]
    runs = [OldRun(out) for out in outs if not _was_seen(_run_of(out).read_bytes())]
    runs.sort(key=lambda run: run.when)
    on_site = rows and any(row["assignment"] == key for row in rows["web.enrolment"])
    if _is_stored(assignment):
        if runs:
            yield _Waiting(assignment, OldIssue(), runs)
    elif on_site or issued_path.exists() or course.Carried.objects.filter(pk=key).exists():
        yield _Waiting(assignment, read_issued(issued_path), runs)


def _back_up(folder: RecordFolder, rows: site.Rows | None, waiting: Sequence[_Waiting]) -> Path:
    """With the old files as they lie, and the website in the form that 0.3.0 can restore."""
    paths = []
    for each, _, runs in waiting:
        paths += [*files_of(each), each.roster_path, *stores.old_files(each)]
        paths += tables_beside(each.path, each.ids)
        for run in runs:
            paths += [*run.tables, *run.folder.rglob("*"), run.out / stores.OLD_LISTING]
    target = folder.backups / f"before-upgrade-{datetime.now():%Y-%m-%d-%H%M%S-%f}.zip"
    configs = [each.assignment.path.resolve() for each in waiting]
    database = {stores.OLD_ROWS: site.as_backup(rows).encode() if rows else b""}
    write_archive(folder, target, configs, {p.resolve() for p in paths if p.is_file()}, database)
    return target


def _announcement(backup: Path, waiting: Sequence[_Waiting]) -> str:
    ids = ", ".join(each.assignment.id for each in waiting) or "the website"
    return (
        f"Upgraded {ids} from release 0.3.0. Students' data and work are now in the folder "
        f"{RecordFolder.NAME}, which you must keep. The old files are saved in {backup}."
    )


def _remove_old(folder: RecordFolder, assignment: Assignment, outs: Sequence[Path]) -> None:
    for run in (run for run in map(_run_of, outs) if _was_seen(run.read_bytes())):
        for path in sorted(run.parent.iterdir(), key=lambda path: path == run):
            (shutil.rmtree if path.is_dir() else Path.unlink)(path)
        run.parent.rmdir()
    for path in stores.old_files(assignment):
        if path.exists() and _was_seen(path.read_bytes()):
            path.with_name(f".{path.name}.lock").unlink(missing_ok=True)
            path.unlink()
    if (assignment.path.parent / stores.OLD_SITE / "shared-with").exists():
        RecordFolder.of(assignment.path).point_to(folder)
        _remove_site(assignment.path.parent)


def _remove_site(course_folder: Path) -> None:
    """The instructor's own files in it stay, and so does the folder that holds them."""
    old = course_folder / stores.OLD_SITE
    own = [path for pattern in _SITE_FILES for path in sorted(old.glob(pattern))]
    has_others = len(list(old.glob("*"))) > len(own)
    for path in own:
        if not (has_others and path.name == ".gitignore"):
            path.unlink()
    with suppress(OSError):
        old.rmdir()
