"""A 23-part assignment on disk, with a simulated class's answers in each layout that is read."""

import io
import zipfile
from functools import cached_property
from pathlib import Path
from random import Random

import yaml

import grader
from benchmarks.simulated_students import answer
from benchmarks.student_mistakes import MISTAKES
from benchmarks.student_working import Task
from benchmarks.trial_classes import ALL_STEPS
from grader.files.tables import csv_text
from grader.jobs.export import export
from tests.lms.simulated_systems import SYSTEMS

DOWNLOADS = ("moodle", "canvas", "blackboard", "d2l", "webct")
LAYOUTS = (*DOWNLOADS, "long table", "forms", "workbook", "answer files")
_SUFFIXES = {"blackboard": "xls", "workbook": "xlsx", "answer files": "zip"}


class SimulatedClass:
    def __init__(self, folder: Path, size: int, n: int = 10, scenario: str = "used-cars") -> None:
        self.folder, self.ids = folder, [f"s{number}" for number in range(size)]
        problem = {"id": "p", "scenario": scenario, "n": n, "ask": list(ALL_STEPS)}
        config = {"id": "timed", "seed": 1, "problems": [problem]}
        self.write("config.yaml", yaml.safe_dump(config))
        people = ([id, f"Simulated {id}", f"{id}@example.edu"] for id in self.ids)
        self.write("roster.csv", csv_text(["student_id", "name", "email"], people))
        self.assignment = grader.load(folder / "config.yaml")

    def write(self, name: str, content: str | bytes) -> str:
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    @cached_property
    def sheets(self) -> dict[str, dict[str, str]]:
        """Everyone's answers, to data that this issues. Every third sheet has a mistake."""
        data = grader.generate(self.assignment, formats=()).issued["p"]
        rng, sheets = Random(1), {}
        for row, id in enumerate(self.ids):
            x, y = data.x[row].tolist(), data.y[row].tolist()
            task = Task(x, y, float(data.predict_at[row, 0]), int(data.observation[row]))
            mistake = None if row % 3 else rng.choice(MISTAKES)
            typed = answer(task, ALL_STEPS, rng, mistake=mistake).answers
            sheets[id] = {f"p.{part}": text for part, text in typed.items()}
        return sheets

    def answers(self, layout: str = "table") -> str:
        """The name of a file of everyone's answers."""
        name = f"{layout}.{_SUFFIXES.get(layout, 'csv')}"
        return name if (self.folder / name).exists() else self.write(name, self._content(layout))

    def _content(self, layout: str) -> str | bytes:
        columns = list(self.sheets[self.ids[0]])
        rows = [[id, *sheet.values()] for id, sheet in self.sheets.items()]
        match layout:
            case "table":
                return csv_text(["User ID", *columns], rows)
            case "long table":
                cells = ((id, *cell) for id, own in self.sheets.items() for cell in own.items())
                return csv_text(["User ID", "Part", "Answer"], cells)
            case "forms":
                stamped = (["2027/01/15 9:30:00 AM EST", "0 / 0", *row] for row in rows)
                return csv_text(["Timestamp", "Total score", "Username", *columns], stamped)
            case "workbook":
                return _workbook([["User ID", *columns], *rows])
            case "answer files":
                return _zipped(self.sheets)
        importer, download = SYSTEMS[layout]
        (quiz,) = importer(*export(self.assignment, layout, answer_sheet=True).files)
        return download({id: list(zip(quiz, typed, strict=True)) for id, *typed in rows})

    def worksheet(self) -> str:
        """The name of a Moodle assignment's grading worksheet."""
        rows = ([f"Participant {id[1:]}", id, f"{id}@example.edu", ""] for id in self.ids)
        header = ["Identifier", "Full name", "Email address", "Grade"]
        return self.write("worksheet.csv", csv_text(header, rows))


def _workbook(rows: list[list[str]]) -> bytes:
    import openpyxl

    sheet = (book := openpyxl.Workbook(write_only=True)).create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def _zipped(sheets: dict[str, dict[str, str]]) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for id, sheet in sheets.items():
            archive.writestr(f"{id}.txt", "".join(f"{c}: {text}\n" for c, text in sheet.items()))
    return buffer.getvalue()
