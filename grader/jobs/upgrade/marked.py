"""The files that 0.3.0 kept under `instructor/marked/`, and the marks that it gave them."""

import json
from collections import defaultdict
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
from grader.files.tables import read_table
from grader.files.times import read_times
from grader.generation.variants import ARRAYS
from grader.gradebook.counting import class_results
from grader.gradebook.marker import Judgement, Marker, Piece
from grader.gradebook.results import Status
from grader.gradebook.work import Work
from grader.jobs.imports import add_import, whole_file
from grader.jobs.offering import Offering
from grader.jobs.reading import Row, read_rows
from grader.jobs.upgrade.site import Rows
from grader.jobs.upgrade.site_work import AUTHOR
from grader.jobs.upgrade.stores import OLD_MARKED
from grader.marking.judgements import bare_judgement
from grader.marking.marks import Marks, ProblemMarks, full_key_texts
from grader.record import storing
from grader.review.changes import Standing

_MARKER = "0.3.0"
_ADJUSTMENT = ("student", "part", "points", "answer", "excused", "due", "data", "comment", "source")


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
        except ValueError, KeyError, TypeError, EOFError, FileNotFoundError:
            raise GraderError(
                f"{self.folder}, which holds the work that release 0.3.0 marked, is damaged. "
                "Restore it. Failing that, move it away, and name its files to `grader grade`."
            ) from None
        self.when = datetime.fromtimestamp((self.folder / "run.json").stat().st_mtime, UTC)

    def table(self, name: str) -> dict[str, list[dict[str, str]]]:
        """One of the instructor's tables, by student's key. Empty if it is gone."""
        rows: dict[str, list[dict[str, str]]] = {}
        if (path := self.out / "instructor" / name).exists():
            table = read_table(path, {"studentid"})
            for row in (dict(zip(table.header, cells, strict=True)) for _, cells in table.rows):
                rows.setdefault(normalise_id(row.get("student_id", "")), []).append(row)
        return rows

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
        add_import(offering, name, whole_file(there), standing, AUTHOR, notes, run.when)
    if rows := list(_only_in_marks(run, works, revision)):
        add_import(
            offering,
            "marks.csv",
            whole_file([run.out / "instructor/marks.csv"]),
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
    standing = []
    for row in rows:
        replaced = {
            problem
            for new, problems in newer.get(row.work, ())
            if not (minutes(row) and minutes(new) and minutes(row).isdisjoint(minutes(new)))
            for problem in problems
        }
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


def _only_in_marks(run: OldRun, works: Sequence[Work], revision: Revision) -> Iterator[Row]:
    """The answers of students whose file can no longer be read."""
    marks, totals = run.table("marks.csv"), run.table("gradebook.csv")
    for work in (work for work in works if not work.entries):
        typed = {
            f"{row['problem']}.{row['part']}": (row["corrected_from"] or row["answer"]).replace(
                "(blank)", ""
            )
            for row in marks.get(work.student.key, ())
        }
        if any(answers := tuple(typed.get(box.column, "") for box in revision.boxes)):
            submitted = totals.get(work.student.key, [{}])[0].get("submitted", "")
            yield Row(
                work,
                revision,
                Submission((work.student.id,), answers, "marks.csv", submitted=submitted),
            )


def take_over_marks(offering: Offering, run: OldRun) -> None:
    """Its verdicts become the judgements on record, and its totals those of the last run."""
    works, table = offering.works(), run.table("marks.csv")
    marker, adopted = Marker(offering.assignment, {}), {}
    for group in class_results(marker, works).groups:
        for at, marks in enumerate(group.marks.problems):
            pieces = [sheet.pieces[at] for sheet in group.sheets]
            expected = zip(
                *full_key_texts(marks.problem, marks.variants, marks.expected), strict=True
            )
            for sheet, (piece, key, own) in enumerate(
                zip(pieces, marker.keys(pieces), expected, strict=True)
            ):
                if rows := _rows_for(piece, own, table.get(piece.work.student.key, ())):
                    text = _judgement(marks, sheet, rows) or marker.new[key][1].text
                    adopted[key] = piece, Judgement(text, _MARKER)
    storing.add_marks(adopted)
    storing.add_standings(_standings(run, works))


def _rows_for(
    piece: Piece, expected: Sequence[str], rows: Sequence[Mapping[str, str]]
) -> list[Mapping[str, str]]:
    """Empty unless the table's marks are for these very answers and this key."""
    by_part = {row["part"]: row for row in rows if row["problem"] == piece.problem.id}
    found = [by_part.get(part.id, {}) for part in piece.problem.parts]
    pairs = zip(found, piece.answers, expected, strict=True)
    is_same = all(
        row and _alike(row["answer"], typed) and _alike(row["expected"], key)
        for row, typed, key in pairs
    )
    return found if is_same else []


def _alike(one: str, other: str) -> bool:
    """A spreadsheet may have saved the table, with its numbers respelt."""
    try:
        return bool(np.isclose(float(one), float(other), rtol=1e-7, atol=1e-9))
    except ValueError:
        return one.split() == other.split()


def _judgement(marks: ProblemMarks, sheet: int, rows: Sequence[Mapping[str, str]]) -> str:
    """Empty where today's marker agrees, since its judgement also has the working."""
    then = ([row["verdict"] for row in rows], [row["mistake"] for row in rows])
    now = Marks([marks])[sheet].marks
    is_agreed = then == ([mark.verdict for mark in now], [mark.mistake for mark in now])
    return "" if is_agreed else bare_judgement(*then)


def _standings(run: OldRun, works: Sequence[Work]) -> Iterator[tuple[int, Standing, str]]:
    parts = tuple((column, points, all_) for column, (points, all_) in run.marks["parts"].items())
    most = round(sum(points for _, points, _ in parts), 9)
    sheets = {key: at for at, key in enumerate(run.marks["sheets"])}
    for work in works:
        if figures := run.marks["standing"].get(key := work.student.key):
            status = Status.EXCUSED if figures[0] is None else Status.MARKED
            standing = Standing(status, figures[0], most, *figures[1:])
            if key in sheets:
                cells = run.cells[:, :, sheets[key]].astype("<f4").T.tobytes()
                standing = standing._replace(parts=parts, cells=cells)
            yield work.id, standing, f"as {AUTHOR} last marked it"
