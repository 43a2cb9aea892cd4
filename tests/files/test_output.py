import errno
import os
import shutil
from pathlib import Path

import pytest

from grader.errors import GraderError
from grader.files import output
from grader.files.output import replacing, write_durably

OWNED = ["pages", "instructor/marks.csv", "instructor/extra.csv"]


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8")
        for path in folder.rglob("*")
        if path.is_file() and path.name != ".grader-output"
    }


def write(out, text, *names, then=None):
    with replacing(out, OWNED) as stage:
        for name in names:
            stage.write(name, text)
        if then:
            raise then


@pytest.fixture
def out(tmp_path):
    write(tmp_path, "old", "pages/a", "pages/b", "instructor/marks.csv", "instructor/extra.csv")
    (tmp_path / "instructor/mine.txt").write_text("mine", encoding="utf-8")
    return tmp_path


def test_a_run_leaves_nothing_stale_and_touches_nothing_else(out):
    write(out, "β", "pages/a", "instructor/marks.csv")
    assert contents(out) == {
        "pages/a": "β",
        "instructor/marks.csv": "β",
        "instructor/mine.txt": "mine",
    }


FULL_DISK = OSError(errno.ENOSPC, "No space left on device")
FAILURES = [(KeyboardInterrupt(), KeyboardInterrupt), (FULL_DISK, GraderError)]


@pytest.mark.parametrize(("failure", "raised"), FAILURES)
def test_a_failure_while_writing_changes_nothing(out, failure, raised):
    before = contents(out)
    with pytest.raises(raised):
        write(out, "new", "pages/a", then=failure)
    assert contents(out) == before


@pytest.mark.parametrize(("failure", "raised"), FAILURES)
@pytest.mark.parametrize("failing_move", range(5))
def test_a_failure_at_any_move_changes_nothing(out, monkeypatch, failure, raised, failing_move):
    before, moves, rename = contents(out), iter(range(99)), Path.rename

    def unreliable(source, target):
        if next(moves) == failing_move:
            raise failure
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", unreliable)
    with pytest.raises(raised):
        write(out, "new", "pages/a", "instructor/marks.csv")
    assert contents(out) == before


def test_somebody_elses_files_stay_among_those_that_are_replaced(out):
    (out / "pages/notes").write_text("mine", encoding="utf-8")
    for _ in range(2):
        write(out, "new", "pages/a")
        assert contents(out / "pages") == {"a": "new", "notes": "mine"}


def test_somebody_elses_file_is_never_written_over(out):
    (out / "pages/c").write_text("mine", encoding="utf-8")
    before = contents(out)
    with pytest.raises(GraderError, match="not written by grader"):
        write(out, "new", "pages/a", "pages/c")
    assert contents(out) == before


def test_what_a_killed_run_left_is_cleared_once_it_is_old(out):
    old, recent = out / ".grader-unfinished-old", out / ".grader-unfinished-recent"
    old.mkdir()
    recent.mkdir()
    os.utime(old, (0, 0))
    write(out, "new", "pages/a")
    assert (old.exists(), recent.exists()) == (False, True)


def test_a_single_file_survives_a_full_disk(out, monkeypatch):
    def full(descriptor):
        raise FULL_DISK

    before = contents(out)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(GraderError, match="No space left"):
        write_durably(out / "pages/a", "new")
    assert contents(out) == before


def test_a_file_in_place_of_a_folder_is_a_refusal(out):
    with pytest.raises(GraderError, match="Cannot write"):
        write_durably(out / "pages/a/below", "new")
    with pytest.raises(GraderError, match="Cannot write"):
        write(out / "pages/a", "new", "pages/a")


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
def test_a_private_file_stays_private(out):
    write_durably(out / "secret", "old", private=True)
    assert (out / "secret").stat().st_mode & 0o777 == 0o600
    write_durably(out / "secret", "new")
    assert (out / "secret").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("last_move", range(5))
def test_a_run_killed_between_two_moves_is_undone_by_the_next(
    out, tmp_path_factory, monkeypatch, last_move
):
    before, moves, rename = contents(out), iter(range(99)), Path.rename
    as_killed = tmp_path_factory.mktemp("killed") / "out"

    def photographed(source, target):
        rename(source, target)
        if next(moves) == last_move:
            shutil.copytree(out, as_killed)

    monkeypatch.setattr(Path, "rename", photographed)
    write(out, "new", "pages/a", "instructor/marks.csv")
    monkeypatch.setattr(output, "_LONGEST_SWAP", 0)
    output.undo_killed_swap(as_killed)
    for scratch in as_killed.glob(".grader-unfinished-*"):
        shutil.rmtree(scratch)
    assert contents(as_killed) == before
