"""Where release 0.3.0 kept things."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from grader.assignment.model import Assignment
from grader.errors import GraderError
from grader.files.uploads import Upload
from grader.record.folder import RecordFolder
from grader.record.models.course import Carried

OLD_SITE = "site-data"
OLD_MARKED = "instructor/marked"
OLD_LISTING = ".grader-output"
"""Without it, 0.3.0 takes an output folder for somebody else's."""
OLD_ROWS = "database.jsonl"
"""The website's database, in a backup."""
_ISSUED = ".issued.jsonl"


def record_folder(config: Path) -> RecordFolder:
    """Assignments that shared a website share a record."""
    folder = RecordFolder.of(config)
    pointer = folder.course / OLD_SITE / "shared-with"
    if folder.exists() or not pointer.exists():
        return folder
    site = (pointer.parent / pointer.read_text(encoding="utf-8")).resolve()
    if not (site.exists() or RecordFolder.of(site).exists()):
        raise GraderError(
            f"{config} shares the website in {site}, which is gone. Put that folder back, or "
            f"delete {pointer.parent} to go on without that site's work."
        )
    return RecordFolder.of(site)


def url_of(folder: RecordFolder) -> str:
    old = folder.course / OLD_SITE / "database-url"
    return folder.url or (old.read_text(encoding="utf-8").strip() if old.exists() else "")


def is_on_postgres(folder: RecordFolder) -> bool:
    """The record's tables are then made by the upgrade, in place of the old ones."""
    return (folder.course / OLD_SITE / "database-url").exists()


def has_site(folder: RecordFolder) -> bool:
    return any(
        (folder.course / OLD_SITE / name).exists() for name in ("site.sqlite3", "database-url")
    )


def old_files(assignment: Assignment) -> list[Path]:
    """Its issued data, its minimums, and the secret of its delivered pages."""
    endings = (_ISSUED, ".minimums.csv", ".links.key")
    return [assignment.path.with_name(assignment.ids[0] + ending) for ending in endings]


def outs_of(assignment: Assignment, out: Path | None) -> list[Path]:
    usual = assignment.default_out.with_name(assignment.ids[0])
    return list(dict.fromkeys(path.resolve() for path in (usual, out) if path))


def marked_in(assignment: Assignment, out: Path | None) -> list[Path]:
    """The output folders that hold work marked for this assignment."""
    found = []
    for folder in outs_of(assignment, out):
        if (run := folder / OLD_MARKED / "run.json").exists():
            with suppress(ValueError, KeyError, TypeError):  # Damage is refused when it is read.
                if json.loads(run.read_bytes())["assignment"] != assignment.ids[0]:
                    continue
            found.append(folder)
    return found


def on_disk(folder: RecordFolder, assignments: Sequence[Assignment], out: Path | None) -> bool:
    return has_site(folder) or any(
        any(map(Path.exists, [*old_files(each), each.path.parent / OLD_SITE / "shared-with"]))
        or marked_in(each, out)
        for each in assignments
    )


def any_left(folder: RecordFolder, assignments: Sequence[Assignment], out: Path | None) -> bool:
    carried = Carried.objects.filter(pk__in=[each.ids[0] for each in assignments])
    return on_disk(folder, assignments, out) or carried.exists()


def earlier_id(assignment: Assignment) -> tuple[str, str] | None:
    """An id that has data from this seed and no config any more, with the file that says so."""
    folder = assignment.path.parent
    for path in [] if old_files(assignment)[0].exists() else sorted(folder.glob(f"*{_ISSUED}")):
        name, head = path.name.removesuffix(_ISSUED), path.read_bytes().partition(b"\n")[0]
        others = (p for p in folder.glob("*.y*ml") if p.resolve() != assignment.path.resolve())
        is_claimed = any(name in Upload.read(other).text().split() for other in others)
        if json.dumps(assignment.config.seed).encode() in head and not is_claimed:
            return name, path.name
    return None
