"""Opens a course's record for one command."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from grader.assignment.model import Assignment
from grader.errors import GraderError
from grader.jobs.upgrade import stores
from grader.record.database import alone_in, connected
from grader.record.folder import RecordFolder
from grader.record.models import course
lazy from grader.jobs.upgrade.adopting import upgrade
lazy from grader.record.joining import take_in


@contextmanager
def opened(
    assignments: Sequence[Assignment],
    *,
    may_start: bool = False,
    url: str = "",
    out: Path | None = None,
    is_new: bool = False,
) -> Iterator[RecordFolder]:
    """Other commands wait meanwhile. Assignments with separate records are joined into one.

    With `url`, the record is in that PostgreSQL database from now on. `out` may hold the work that
    release 0.3.0 marked. `is_new` says that no earlier assignment has only changed its id.
    """
    by_folder: dict[RecordFolder, list[Assignment]] = {}
    for assignment in assignments:
        by_folder.setdefault(stores.record_folder(assignment.path), []).append(assignment)
    home, *others = sorted(by_folder, key=lambda folder: not stores.url_of(folder))
    for assignment in () if is_new or home.exists() else assignments:
        if earlier := stores.earlier_id(assignment):
            raise renamed(assignment, earlier[0], *earlier)
    if not (may_start or has_record(assignments[0])):
        raise nothing_issued(assignments[0])
    with alone_in(home):
        known_url, is_old = stores.url_of(home), stores.is_on_postgres(home)
        with connected(url or known_url or home.sqlite, migrated=not is_old):
            is_other = known_url and url not in ("", known_url) and not is_old
            if is_other and not course.Assignment.objects.exists():
                raise GraderError(
                    "This course's record is in another PostgreSQL database. To move it, run "
                    "`grader backup`, then `grader restore FILE --database URL`."
                )
            if url and not known_url and home.sqlite.exists():
                take_in(home, home)
            if url or known_url:
                home.remember_url(url or known_url)
                home.set_sqlite_aside()
            if stores.any_left(home, by_folder[home], out):
                upgrade(home, by_folder[home], out)
            for other in others:
                _join(home, other, by_folder[other])
            yield home


def has_record(assignment: Assignment) -> bool:
    folder = stores.record_folder(assignment.path)
    return folder.exists() or stores.on_disk(folder, [assignment], None)


def nothing_issued(assignment: Assignment) -> GraderError:
    return GraderError(
        f"No data have been issued for '{assignment.id}' in this folder. Run `grader generate` "
        "first. If the folder course-record has been lost, run `grader restore` on a backup."
    )


def renamed(assignment: Assignment, first_id: str, last_id: str, where: str) -> GraderError:
    former = ", ".join(dict.fromkeys(id for id in (first_id, last_id) if id != assignment.id))
    return GraderError(
        f"{assignment.path}: the id is '{assignment.id}', but the data in {where} were issued "
        f"under '{first_id}'. If you renamed the assignment, use the line "
        f"`former_ids: [{former}]`, and its data and work stay. If it is a new one, run "
        "`grader generate --reissue`."
    )


def _join(home: RecordFolder, other: RecordFolder, assignments: Sequence[Assignment]) -> None:
    if has_record(assignments[0]):
        with opened(assignments):
            pass  # Upgraded, if need be.
        with alone_in(other):
            if not (other.url and other.url == home.url):
                take_in(home, other)
            other.point_to(home)
            other.set_sqlite_aside()
    else:
        other.point_to(home)
