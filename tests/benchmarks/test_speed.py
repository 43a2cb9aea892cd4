from argparse import Namespace

import pytest

import grader
from benchmarks import speed
from benchmarks.simulated_class import LAYOUTS, SimulatedClass
from benchmarks.speed import Cell
from benchmarks.speed_jobs import Timing
from grader.cli import _COMMANDS
from grader.lms.exports import FORMATS


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_that_is_timed_gives_the_same_marks(tmp_path, layout):
    group = SimulatedClass(tmp_path, 6)

    def grades(name):
        file = tmp_path / group.answers(name)
        return grader.grade(group.assignment, [file], dry_run=True).results.scores

    assert len(grades("table")) == 6
    assert grades(layout) == grades("table")


def test_the_grid_has_every_command_and_format():
    cells = speed.choose(Namespace(all=True, only=[""], students=None, n=None))
    words = {word for cell in cells if speed.is_sensible(cell) for word in cell.job.split()}
    assert {*_COMMANDS, *FORMATS} - words == {
        "serve",
        "lti",
        "written",
    }  # The first is "web start".


@pytest.mark.parametrize(("wall", "verdict"), [(4.9, "| yes |"), (5.1, "| **no** |")])
def test_a_row_is_judged_by_wall_time_in_fits(wall, verdict):
    row = speed.row(Cell("grade marks", 20_000), Timing(wall, 1, 1e8), fit=0.0000625, imports=1)
    assert row.endswith(verdict)
