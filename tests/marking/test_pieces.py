"""A large class is marked in pieces, on several threads."""

import gc

import pytest

import grader
from benchmarks.simulated_class import SimulatedClass
from grader.marking import batch


@pytest.fixture
def group(tmp_path):
    return SimulatedClass(tmp_path, 45)


def test_marks_do_not_depend_on_how_the_class_is_cut(group, monkeypatch):
    issued = grader.draw(group.assignment, group.ids)
    whole = grader.mark(group.assignment, issued, group.sheets)
    assert any(mark.mistake for sheet in whole.values() for mark in sheet.marks)
    monkeypatch.setattr(batch, "_NUMBERS_AT_ONCE", 128)
    assert grader.mark(group.assignment, issued, group.sheets) == whole


def test_marking_reports_its_progress_to_the_end(group):
    steps = {}

    def progress(items, total, doing):
        for count, item in enumerate(items, 1):
            steps[doing] = count / total
            yield item

    grader.grade(group.assignment, [group.folder / group.answers()], progress=progress)
    assert steps["Marking p"] == 1


def test_a_refusal_leaves_the_callers_garbage_collector_on(group):
    with pytest.raises(grader.GraderError):
        grader.grade(group.assignment)
    assert gc.isenabled()
