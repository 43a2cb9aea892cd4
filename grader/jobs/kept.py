"""What a run leaves in the output folder for the next: the work that it marked, and its marks.

Files are kept as they came and are read again on every run, so that marks stay a function of
the config and the files.
"""

import io
import json
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from grader.assignment.adjustments import Adjustment, Adjustments
from grader.assignment.model import Assignment
from grader.assignment.students import Student
from grader.assignment.submission import Submission
from grader.errors import GraderError
from grader.files.output import Stage, undo_killed_swap
from grader.generation.variants import ARRAYS, Issued, Variants
from grader.lms.submissions.answer_files import folder_files
from grader.review.changes import Snapshot
from grader.review.results import Retired

FORMAT = 1
FOLDER = "instructor/marked"


@dataclass(frozen=True)
class ServerWork:
    submissions: Sequence[Submission] = ()
    """Every attempt, with its time in ISO 8601."""
    students: Sequence[Student] = ()
    """Those whom the site enrolled."""
    variants: Issued = field(default_factory=dict)
    """Those that the issued file does not have."""
    adjustments: Adjustments = ()
    notes: Sequence[str] = ()
    retired: Sequence[Retired] = ()
    """Those of `variants` that were replaced."""


class Batch(NamedTuple):
    """The files that were named in one run."""

    files: dict[str, Path]
    """From where each was, to where it can be read now."""
    students: list[str]
    """The ids that have answers in them."""

    @property
    def name(self) -> str:
        names = [path.name for path in self.files.values()]
        return ", ".join(names[:3]) + ", ..." * (len(names) > 3)


class Kept(NamedTuple):
    batches: Sequence[Batch] = ()
    """Later ones take precedence."""
    server: ServerWork = ServerWork()
    marks: Snapshot | None = None


def read_kept(assignment: Assignment, out: Path) -> Kept:
    undo_killed_swap(out)
    folder = out / FOLDER
    if not folder.exists():
        return Kept()
    remedy = "To start again, name all the files of answers and add --fresh."
    try:
        run = json.loads((folder / "run.json").read_bytes())
        if run["format"] > FORMAT:
            raise GraderError(
                f"{folder} was written by a later release. Upgrade regression-grader."
            )
        if run["assignment"] != assignment.id:
            raise GraderError(
                f"{out} holds the marks of '{run['assignment']}'. Choose another --out. {remedy}"
            )
        batches = [
            Batch({origin: folder / copy for origin, copy in files.items()}, students)
            for files, students in run["batches"]
        ]
        marks = Snapshot(**run["marks"], cells=np.load(folder / "cells.npy"))
        return Kept(batches, _server_work(run["server"]), marks)
    except ValueError, KeyError, TypeError, EOFError, FileNotFoundError:
        raise GraderError(f"{folder}, the record of earlier runs, is damaged. {remedy}") from None


def write_kept(stage: Stage, assignment: Assignment, kept: Kept, marks: Snapshot) -> None:
    batches = []
    for number, batch in enumerate(kept.batches, 1):
        copies = {}
        for place, (origin, path) in enumerate(batch.files.items(), 1):
            # Learning systems say whose a file is in the name of its folder.
            copies[origin] = copy = f"{number}-{place}/{path.parent.name or 'files'}/{path.name}"
            if path.is_dir():
                for file in folder_files(path):
                    stage.write(f"{FOLDER}/{copy}/{file.name}", file.data)
            else:
                stage.write(f"{FOLDER}/{copy}", path.read_bytes())
        batches.append((copies, batch.students))
    run = {
        "format": FORMAT,
        "assignment": assignment.id,
        "batches": batches,
        "server": kept.server,
        "marks": {"parts": marks.parts, "standing": marks.standing, "sheets": marks.sheets},
    }
    stage.write(f"{FOLDER}/run.json", json.dumps(run, default=_plain))
    np.save(cells := io.BytesIO(), marks.cells)
    stage.write(f"{FOLDER}/cells.npy", cells.getvalue())


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.tolist()
    if isinstance(value, datetime):
        return value.isoformat()
    return {one.name: getattr(value, one.name) for one in fields(value)}


def _server_work(stored: dict[str, Any]) -> ServerWork:
    def with_tuples(record: dict[str, Any]) -> dict[str, Any]:
        return {name: tuple(v) if isinstance(v, list) else v for name, v in record.items()}

    def variants(record: dict[str, Any]) -> Variants:
        arrays = (np.array(record[name], dtype=float) for name in ARRAYS)
        return Variants(record["seed"], tuple(record["holders"]), *arrays)

    adjustments = [Adjustment(*row) for row in stored["adjustments"]]
    return ServerWork(
        [Submission(**with_tuples(record)) for record in stored["submissions"]],
        [Student(**with_tuples(record)) for record in stored["students"]],
        {problem: variants(record) for problem, record in stored["variants"].items()},
        [row._replace(due=row.due and datetime.fromisoformat(str(row.due))) for row in adjustments],
        retired=[Retired(problem, when, variants(v)) for problem, when, v in stored["retired"]],
    )
