"""Copies a course for another term: its assignments, and none of its people, work or links."""

import json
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
    own = {path.resolve() for each in assignments.values() for path in files_of(each)}
    rosters = {path: _new_roster(each) for path, each in assignments.items()}
    _, files = layout_of(home, own | {(p.parent / way).resolve() for p, way in rosters.items()})
    contents = {
        name: _for_new_term(assignments[path], rosters[path], shift_days)
        if path in assignments
        else path.read_bytes()
        if path in own
        else _EMPTY_ROSTER
        for name, path in files.items()
    }
    for name, content in contents.items():
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        write_durably(target / name, content)
    ignore_private_files(target / ".gitignore")
    return [target / name for name, path in files.items() if path in assignments]


def _new_roster(assignment: Assignment) -> Path:
    """The way from the config to a plain table, which must not lead back to the last class."""
    way = Path(assignment.config.roster)
    return (Path(way.name) if way.anchor else way).with_suffix(".csv")


def _for_new_term(assignment: Assignment, roster: Path, shift_days: int) -> str:
    values: dict[tuple[str, ...], str] = {("seed",): new_seed()}
    if roster != Path(assignment.config.roster):
        values["roster",] = json.dumps(roster.as_posix(), ensure_ascii=False)
    if deadline := assignment.config.deadline:
        values["deadline", "due"] = f"{deadline.due + timedelta(days=shift_days):%Y-%m-%d %H:%M}"
    return with_values(assignment.path, values)
