"""Writing that either happens whole or leaves everything as it was."""

import json
import os
import secrets
import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from grader.errors import GraderError

_STAGING = ".grader-unfinished-"
_PLAN = "moves.json"
_LONGEST_SWAP = 2
_MARKER = ".grader-output"
"""Lists the paths beside it that this program writes."""


class Stage:
    """A private folder in which output is built, under the paths that it will have."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._made: set[str] = set()

    def write(self, name: str, content: str | bytes | Iterable[str]) -> None:
        """`name` has forward slashes. Text is written as UTF-8, with its line ends as they are."""
        parent = name.rpartition("/")[0]
        if parent not in self._made:
            (self.folder / parent).mkdir(parents=True, exist_ok=True)
            self._made.add(parent)
        # A plain string, because building a Path costs as much as writing a small file.
        with open(f"{self.folder}/{name}", "wb") as file:  # noqa: PTH123
            for piece in [content] if isinstance(content, str | bytes) else content:
                file.write(piece if isinstance(piece, bytes) else piece.encode(errors="replace"))


@contextmanager
def replacing(out: Path, owned: Sequence[str]) -> Iterator[Stage]:
    """On success, each `owned` file or folder under `out` is what was staged, or is gone."""
    undo_killed_swap(out)
    try:
        _claim(out, owned)
        with tempfile.TemporaryDirectory(prefix=_STAGING, dir=out) as scratch:
            stage = Stage(Path(scratch, "new"))
            yield stage
            _swap(out, owned, stage.folder, Path(scratch))
    except OSError as error:
        raise _cannot_write(out, error) from None
    # What a killed run left behind. A recent one may belong to a run that is still going.
    for leftover in out.glob(f"{_STAGING}*"):
        with suppress(OSError):
            if leftover.stat().st_mtime < out.stat().st_mtime - 3600:
                shutil.rmtree(leftover)


def _claim(out: Path, owned: Sequence[str]) -> None:
    """Folders are replaced whole, so they must never be ones that somebody else made."""
    marker = out / _MARKER
    claimed = marker.read_text(encoding="utf-8").splitlines() if marker.exists() else []
    new = [name for name in owned if name not in claimed]
    for name in new:
        if (out / name).is_dir() and any((out / name).iterdir()):
            raise GraderError(
                f"{out / name} was not written by grader, and would be replaced. "
                "Move it, or choose another folder with --out."
            )
    if new:
        out.mkdir(parents=True, exist_ok=True)
        with marker.open("a", encoding="utf-8") as file:
            file.writelines(f"{name}\n" for name in new)


def _swap(out: Path, owned: Sequence[str], new: Path, scratch: Path) -> None:
    moves = [(out / name, scratch / f"old{at}") for at, name in enumerate(owned)]
    moves += [(new / name, out / name) for name in owned]
    moves = [(source, target) for source, target in moves if source.exists()]
    plan = [[os.path.relpath(path, out) for path in move] for move in moves]
    (scratch / "plan").write_text(json.dumps(plan), encoding="utf-8")
    (scratch / "plan").replace(scratch / _PLAN)
    try:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            source.rename(target)
    except BaseException:
        # Windows will not move a file that a spreadsheet has open.
        _undo(out, scratch / _PLAN)
        raise
    (scratch / _PLAN).unlink()


def undo_killed_swap(out: Path) -> None:
    """Puts back the earlier results, if a run was killed while it was moving them aside."""
    for plan in out.glob(f"{_STAGING}*/{_PLAN}"):
        time.sleep(_LONGEST_SWAP)  # The run may be alive.
        if plan.exists():
            _undo(out, plan)


def _undo(out: Path, plan: Path) -> None:
    for source, target in reversed(json.loads(plan.read_bytes())):
        if (out / target).exists() and not (out / source).exists():
            (out / target).rename(out / source)
    plan.unlink()


def write_durably(path: Path, content: str | bytes, *, private: bool = False) -> None:
    """Replace one file, such that a crash or a power cut leaves the old one or the new."""
    temporary = path.with_name(f"{_STAGING}{secrets.token_hex(8)}")
    try:
        temporary.touch(0o600 if private else 0o666)
        with temporary.open("wb") as file:
            with suppress(OSError):
                shutil.copymode(path, temporary)
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    except OSError as error:
        raise _cannot_write(path, error) from None
    finally:
        with suppress(OSError):
            temporary.unlink()


def _cannot_write(path: Path, error: OSError) -> GraderError:
    return GraderError(
        f"Cannot write to {path}: {error.strerror}. Close any of its files that are open, and "
        "check the free space. Earlier results are unchanged."
    )
