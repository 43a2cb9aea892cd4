import pytest
import yaml

import grader
from grader.marking.mark import mark_sheets


class Marker:
    """Marks typed answers on chapter 10's data, or on whatever problem the settings describe."""

    def __init__(self, folder):
        self.path, self.id = folder / "config.yaml", "a"

    def load(self, ask, marking=None, **settings):
        problem = {"id": "p", "scenario": "crime-seriousness", "ask": list(ask)}
        problem |= settings or {"data": "published", "predict_at": 50, "observation": 7}
        config = {"id": self.id, "seed": 1, "problems": [problem], "marking": marking or {}}
        self.path.write_text(yaml.safe_dump(config), encoding="utf-8")
        return grader.load(self.path)

    def __call__(self, answers, ask=None, marking=None, student="s", **settings):
        assignment = self.load(ask or answers, marking, **settings)
        typed = [answers.get(part.id, "") for part in assignment.parts]
        marks = mark_sheets(assignment, grader.draw(assignment, [student]), [typed])
        self.sheet, self.judged = marks[0], marks.problems[0]
        return {mark.part: mark for mark in self.sheet.marks}


@pytest.fixture
def mark(tmp_path):
    return Marker(tmp_path)
