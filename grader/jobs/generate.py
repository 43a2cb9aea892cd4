"""Issues a variant to each student on the roster, and writes the handouts and the key."""

import codecs
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from grader.assignment.model import Assignment
from grader.assignment.students import Student
from grader.errors import GraderError
from grader.files.output import Stage, replacing
from grader.files.tables import csv_text, quoted
from grader.generation.unseen import unseen_mistakes
from grader.generation.variants import Issued, key
from grader.gradebook.work import present_data
from grader.jobs.backup import keep_daily_backup
from grader.jobs.issue import changed_recipes, issue_to_class
from grader.jobs.offering import offer, stored_assignment
from grader.jobs.opening import opened
from grader.lms.submissions import answer_file
from grader.marking.marks import full_key_texts
from grader.progress import Progress, silently
from grader.record.database import writing
from grader.statistics.numbers import format_datum
lazy from grader.documents.handout import data_csv, handout_pages
lazy from grader.documents.paper import pdf_files
lazy from grader.documents.typesetter import without_font

FORMATS = ("html", "pdf")
ANSWER_TABLE = "instructor/answers.csv"
_WRITTEN = ("data.csv", "key.csv", "answers.csv", "handouts.pdf", "key.pdf")
_TYPED_ANSWER = re.compile(rb"(?m)^Q\d+ [^:\n]*:[ \t]*\S")


@dataclass(frozen=True)
class Generated:
    out: Path
    students: tuple[Student, ...]
    issued: Issued
    """By problem id, in the students' order."""
    warnings: list[str]
    notes: list[str]
    """Limits of marking that are worth knowing, and need no action."""


def generate(
    assignment: Assignment,
    out: str | Path | None = None,
    *,
    formats: Collection[str] = ("html",),
    reissue: bool = False,
    reissue_students: Collection[str] = (),
    progress: Progress = silently,
) -> Generated:
    """Students who already have data keep it. With no `formats`, no student's files are written.

    `reissue` gives everyone new data for problems whose recipe has changed since they were issued.
    """
    for name in set(formats).difference(FORMATS):
        raise GraderError(f"There is no format '{name}'. Choose html, pdf, html,pdf or none.")
    folder = Path(out or assignment.default_out)
    with opened([assignment], may_start=True, out=folder, is_new=reissue) as home:
        with writing():
            stored = stored_assignment(assignment, home, may_start=True, is_new=reissue)
            offering = offer(assignment, home, stored)
            warnings, state = [*offering.notes], offering.register
            if reissue and state.draws and not any(changed_recipes(assignment, state)):
                warnings.append(
                    "No problem's model has changed, so --reissue left issued data as they are. "
                    "To give everyone new data, change the seed as well."
                )
            again, members = list(map(offering.member, reissue_students)), offering.members()
            warnings += issue_to_class(
                assignment, stored.pk, members, reissue_changed=reissue, reissue=again
            )
            students = tuple(member.student for member in members)
            issued = present_data(assignment, offering.works(members))
            if formats:  # A handout that cannot be made must not leave data issued.
                next(
                    handout_pages(
                        assignment, {p: v.take([0]) for p, v in issued.items()}, students[:1]
                    )
                )
        with replacing(folder, ["students", *(f"instructor/{name}" for name in _WRITTEN)]) as stage:
            _write_instructor_files(stage, assignment, issued, students)
            if formats:
                _write_student_files(stage, assignment, issued, students, formats, progress)
            filled = list(filled_in(folder))
            for name in filled:
                stage.keep(name, folder / name)
        warnings += keep_daily_backup(home, is_changed=offering.register is not state)
    if "pdf" in formats:
        warnings += _unprintable(students)
    if filled:
        more = f" and {len(filled) - 1} more" * (len(filled) > 1)
        warnings.append(
            f"Left as it is, because it has been filled in: {folder / filled[0]}{more}. "
            "For a blank one with today's students and parts, move it away and generate again."
        )
    return Generated(folder, students, issued, warnings, list(unseen_mistakes(assignment)))


def last_formats(out: Path) -> set[str]:
    """A run for a late student must not take away the class's PDFs."""
    return {"html", "pdf"} if (out / "instructor/handouts.pdf").exists() else {"html"}


def _unprintable(students: Sequence[Student]) -> Iterator[str]:
    if names := without_font(student.name for student in students):
        yield (
            f"No font on this computer has all the letters of {quoted(names)}, so the PDFs show "
            "boxes for them. Install a font for that script, such as Noto, and generate again."
        )


def filled_in(folder: Path) -> Iterator[str]:
    """The blank forms of an earlier run that somebody has since typed in, where they lie."""
    if (folder / ANSWER_TABLE).is_file():
        content = (folder / ANSWER_TABLE).read_bytes().removeprefix(codecs.BOM_UTF8)
        header, *rows = content.splitlines() or [b""]
        empty_cells = b"," * (header.count(b",") - 1)
        # One that a spreadsheet saved in another form counts as filled in.
        if not (header.startswith(b"User ID,Name,") and all(r.endswith(empty_cells) for r in rows)):
            yield ANSWER_TABLE
    for path in sorted(folder.glob("students/*/answers.txt")):
        content = path.read_bytes()
        if _TYPED_ANSWER.search(content) or not content.startswith(b"# "):
            yield path.relative_to(folder).as_posix()


def _write_instructor_files(
    stage: Stage, assignment: Assignment, issued: Issued, students: Sequence[Student]
) -> None:
    stage.write_table("instructor/data.csv", _data_csv(issued, students))
    expected = []
    for problem in assignment.problems:
        exact = key(problem, issued[problem.id])
        values = np.array([exact[part.id] for part in problem.parts])
        expected += full_key_texts(problem, issued[problem.id], values)
    rows = (
        (student.id, box.problem, box.part, text)
        for student, texts in zip(students, zip(*expected, strict=True), strict=True)
        for box, text in zip(assignment.boxes, texts, strict=True)
    )
    stage.write_table(
        "instructor/key.csv", csv_text(["student_id", "problem", "part", "expected"], rows)
    )
    columns = [box.column for box in assignment.boxes]
    blanks = ([student.id, student.name, *[""] * len(columns)] for student in students)
    stage.write_table(ANSWER_TABLE, csv_text(["User ID", "Name", *columns], blanks))


def _data_csv(issued: Issued, students: Sequence[Student]) -> Iterator[str]:
    """Numbers need no quoting, and a class has few different ones, so each is written once."""
    yield csv_text(["student_id", "problem", "observation", "x", "y"], [])
    written = cache(format_datum)
    numbers = [str(row + 1) for row in range(max(each.x.shape[1] for each in issued.values()))]
    for row, student in enumerate(students):
        for name, variants in issued.items():
            start = csv_text([student.id, name, ""], []).removesuffix("\n")
            x, y = (map(written, axis[row].tolist()) for axis in (variants.x, variants.y))
            yield start + f"\n{start}".join(map(",".join, zip(numbers, x, y, strict=False))) + "\n"


def _write_student_files(
    stage: Stage,
    assignment: Assignment,
    issued: Issued,
    students: Sequence[Student],
    formats: Collection[str],
    progress: Progress,
) -> None:
    folders = [f"students/{student.file_name}" for student in students]
    for folder, student in zip(folders, students, strict=True):
        blank = answer_file(assignment.boxes, assignment_id=assignment.id, student_id=student.id)
        stage.write(f"{folder}/answers.txt", blank)
    for problem in assignment.problems:
        if problem.gives.data:
            for folder, text in zip(folders, data_csv(problem, issued[problem.id]), strict=True):
                stage.write_table(f"{folder}/{problem.id}.csv", text)
    if "html" in formats:
        pages = progress(handout_pages(assignment, issued, students), len(students), "Handouts")
        for folder, page in zip(folders, pages, strict=True):
            stage.write(f"{folder}/handout.html", page)
    if "pdf" in formats:
        for name, pdf in progress(
            pdf_files(assignment, issued, students), len(students) + 2, "PDF"
        ):
            stage.write(name, pdf)
