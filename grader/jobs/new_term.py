"""Copies a course for another term: its assignments, and none of its people, work or links."""

from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path

from grader.assignment.model import Assignment
from grader.errors import GraderError
from grader.files.config import files_of, load
from grader.files.output import write_durably
from grader.files.yaml_file import with_values
from grader.jobs.backup import layout_of
from grader.jobs.opening import has_record, opened
from grader.jobs.start import ignore_private_files, new_seed
from grader.jobs.upgrade.stores import record_folder
from grader.record.models import course

_EMPTY_ROSTER = "student_id,name,email\n"


def copy_course(given: Sequence[Assignment], target: Path, shift_days: int) -> list[Path]:
    """With every other assignment in the record. Returns the new configs."""
    if target.exists() and any(target.iterdir()):
        raise GraderError(f"{target} is not empty. Choose a new folder.")
    home = record_folder(given[0].path)
    assignments = {each.path.resolve(): each for each in given}
    if has_record(given[0]):
        with opened(given[:1]):
            paths = [
                (home.course / row.config).resolve() for row in course.Assignment.objects.all()
            ]
        assignments = {path: load(path) for path in paths if path.exists()} | assignments
    rosters = {each.roster_path.resolve() for each in assignments.values()}
    own = {path.resolve() for each in assignments.values() for path in files_of(each)}
    _, files = layout_of(home, own | rosters)
    contents = {
        name: _for_new_term(assignments[path], shift_days)
        if path in assignments
        else path.read_bytes()
        for name, path in files.items()
        if path not in rosters
    }
    contents |= {n: _EMPTY_ROSTER for n, p in files.items() if p in rosters and p.suffix == ".csv"}
    for name, content in contents.items():
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        write_durably(target / name, content)
    ignore_private_files(target / ".gitignore")
    return [target / name for name, path in files.items() if path in assignments]


def _for_new_term(assignment: Assignment, shift_days: int) -> str:
    values: dict[tuple[str, ...], str] = {("seed",): new_seed()}
    if deadline := assignment.config.deadline:
        values["deadline", "due"] = f"{deadline.due + timedelta(days=shift_days):%Y-%m-%d %H:%M}"
    return with_values(assignment.path, values)
