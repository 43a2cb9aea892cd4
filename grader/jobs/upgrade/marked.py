"""The files that 0.3.0 kept under `instructor/marked/`."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np

from grader.assignment.revision import Revision
from grader.assignment.students import normalise_id
from grader.assignment.submission import Submission
from grader.errors import GraderError
from grader.files.tables import heading_key, read_table
from grader.files.times import read_times
from grader.generation.variants import ARRAYS
from grader.gradebook.work import Work
from grader.jobs.imports import add_import, digest_of, whole_file
from grader.jobs.offering import Offering
from grader.jobs.reading import Row, read_rows
from grader.jobs.upgrade.site import Rows
from grader.jobs.upgrade.site_work import AUTHOR
from grader.jobs.upgrade.stores import OLD_MARKED
from grader.marking.marks import Verdict

_MARKS = {"problem", "part", "answer", "expected", "verdict", "mistake", "correctedfrom"}
_ADJUSTMENT = ("student", "part", "points", "answer", "excused", "due", "data", "comment", "source")


def rows_by_student(path: Path, heading: str) -> dict[str, list[dict[str, str]]]:
    """One of the instructor's tables, with its headings as keys. Empty if it is gone."""
    rows: dict[str, list[dict[str, str]]] = {}
    if path.exists():
        table = read_table(path, {heading})
        keys = list(map(heading_key, table.header))
        for row in (dict(zip(keys, cells, strict=True)) for _, cells in table.rows):
            if student := normalise_id(row.get(heading, "")):
                rows.setdefault(student, []).append(row)
    return rows


class OldRun:
    def __init__(self, out: Path) -> None:
        self.out, self.folder = out, out / OLD_MARKED
        try:
            run = json.loads((self.folder / "run.json").read_bytes())
            self.batches = [
                [self.folder / copy for copy in files.values()] for files, _ in run["batches"]
            ]
            self.server, self.marks = run["server"], run["marks"]
            self.columns = list(self.marks["parts"])
            self.cells = np.load(self.folder / "cells.npy")
            if self.cells.shape[1:] != (len(self.columns), len(self.marks["sheets"])):
                raise ValueError
        except ValueError, KeyError, TypeError, EOFError, FileNotFoundError:
            raise GraderError(
                f"{self.folder}, which holds the work that release 0.3.0 marked, is damaged. "
                "Put back a good copy. Failing that, move it elsewhere, and give the students' "
                "files in it to `grader grade`, which will mark them afresh."
            ) from None
        self.when = datetime.fromtimestamp((self.folder / "run.json").stat().st_mtime, UTC)
        self.tables = [out / "instructor" / name for name in ("marks.csv", "gradebook.csv")]
        self.verdicts, self.totals = (rows_by_student(path, "studentid") for path in self.tables)
        rows = (row for own in self.verdicts.values() for row in own)
        if not all(row.keys() >= _MARKS and row["verdict"] in Verdict for row in rows):
            raise GraderError(
                f"{self.tables[0]} has been edited, so the marks that release 0.3.0 gave cannot be "
                "read from it. Put back the file as it was written. Failing that, move it "
                "elsewhere, and the work will be marked afresh."
            )

    def site_rows(self, recipes: Mapping[str, Any]) -> Rows:
        """Its copy of the website's work, as that site's own rows, for where the site is gone."""
        people = {normalise_id(each["id"]): each for each in self.server["students"]}
        work = [(normalise_id(each["identifiers"][0]), each) for each in self.server["submissions"]]
        ruled = [dict(zip(_ADJUSTMENT, row, strict=True)) for row in self.server["adjustments"]]
        keys = {
            *people,
            *(key for key, _ in work),
            *(normalise_id(row["student"]) for row in ruled),
        }
        rows: Rows = defaultdict(list)
        for key in sorted(keys):
            person = people.get(key, {"id": key, "name": "", "email": ""})
            own = {row["part"]: row for row in ruled if normalise_id(row["student"]) == key}
            rows["web.enrolment"].append(
                {"pk": key, "key": key, "student_id": person["id"], "name": person["name"]}
                | {"email": person["email"], "token": "", "draft": "{}", "finished_on": ""}
                | {
                    "variants": self._drawn(key, recipes),
                    "adjustments": json.dumps(own),
                    "extra_attempts": 0,
                }
            )
        for key, each in work:
            typed = dict(zip(self.columns, each["answers"], strict=False))
            origin = {name: each[name] for name in ("source", "submitted", "variant_codes")}
            row = {
                "enrolment": key,
                "upload": 0,
                "answers": json.dumps(typed),
                "origin": json.dumps(origin),
            }
            rows["web.attempt"].append(row)
        upload = {
            "pk": 0,
            "name": "the website's work",
            "content": "",
            "notes": "[]",
            "withdrawn": False,
        }
        rows["web.upload"].append(upload | {"arrived": self.when.isoformat()})
        return rows

    def _drawn(self, key: str, recipes: Mapping[str, Any]) -> str:
        drawn = {
            problem: {name: [each[name][each["holders"].index(key)]] for name in ARRAYS}
            | {"recipe": recipes[problem], "before": None}
            for problem, each in self.server["variants"].items()
            if key in each["holders"] and problem in recipes
        }
        return json.dumps(drawn) if drawn else ""


def take_over_files(offering: Offering, run: OldRun, revision: Revision) -> None:
    """Each run's files are one import. Rows that a later run had replaced whole stay replaced."""
    works, batches = offering.works(), []
    for paths in run.batches:
        try:
            files, notes = read_rows(offering, paths, works, revision.number)
        except GraderError as error:
            files, notes = [], [f"Its rows could not be read again: {error}"]
        batches.append((paths, [row for rows in files for row in rows], notes))
    for at, (paths, rows, notes) in enumerate(batches):
        standing = _not_replaced(rows, [later for _, later, _ in batches[at + 1 :]])
        name, there = ", ".join(path.name for path in paths[:3]), [p for p in paths if p.exists()]
        stored = add_import(offering, name, whole_file(there), standing, AUTHOR, notes, run.when)
        stored.digest = digest_of(rows)  # So that the same file is known if it comes again.
        stored.save(update_fields=["digest"])
    if rows := list(_only_in_marks(run, works, revision)):
        add_import(
            offering,
            "marks.csv",
            whole_file(run.tables[:1]),
            rows,
            AUTHOR,
            (),
            run.when,
        )


def _not_replaced(rows: Sequence[Row], later: Sequence[Sequence[Row]]) -> list[Row]:
    """In 0.3.0 even a later row's blanks took the place of answers."""
    times = read_times(row.submission.submitted for batch in (rows, *later) for row in batch)

    def minutes(row: Row) -> set[str]:
        return {f"{time:%F %H%M}" for each in times if (time := each.get(row.submission.submitted))}

    newer: dict[Work | None, list[tuple[Row, set[str]]]] = {}
    for batch in later:
        problems = {column.partition(".")[0] for row in batch for column in row.typed()}
        for row in (row for row in batch if row.work and row.typed()):
            newer.setdefault(row.work, []).append((row, problems))
    standing, counts = [], Counter(row.work for row in rows)
    for row in rows:
        over = [
            (new, problems)
            for new, problems in newer.get(row.work, ())
            if not (minutes(row) and minutes(new) and minutes(row).isdisjoint(minutes(new)))
        ]
        # Kept where that moves no mark, since a later download then cannot undo the correction.
        is_hidden = counts[row.work] == 1 and all(_hides(new, row) for new, _ in over)
        replaced = set() if is_hidden else {name for _, problems in over for name in problems}
        pairs = zip(row.revision.boxes, row.submission.answers, strict=True)
        answers = tuple("" if box.problem in replaced else answer for box, answer in pairs)
        if any(answers) or not replaced:
            codes = {
                p: code for p, code in row.submission.variant_codes.items() if p not in replaced
            }
            standing.append(
                row._replace(
                    submission=replace(row.submission, answers=answers, variant_codes=codes)
                )
            )
    return standing


def _hides(new: Row, old: Row) -> bool:
    """Whether this release's own rule leaves nothing of the old row."""
    later, earlier = new.submission, old.submission
    return (
        old.typed().keys() <= new.typed().keys()
        and later.variant_codes == earlier.variant_codes
        and bool(later.submitted or not earlier.submitted)
    )


def _only_in_marks(run: OldRun, works: Sequence[Work], revision: Revision) -> Iterator[Row]:
    """The answers of students whose file can no longer be read."""
    for work in (work for work in works if not work.entries):
        typed = {
            f"{row['problem']}.{row['part']}": (row["correctedfrom"] or row["answer"]).replace(
                "(blank)", ""
            )
            for row in run.verdicts.get(work.student.key, ())
        }
        if any(answers := tuple(typed.get(box.column, "") for box in revision.boxes)):
            submitted = run.totals.get(work.student.key, [{}])[0].get("submitted", "")
            yield Row(
                work,
                revision,
                Submission((work.student.id,), answers, "marks.csv", submitted=submitted),
            )
