"""Writing that either happens whole or leaves everything as it was."""

import filecmp
import json
import os
import secrets
import shutil
import tempfile
import time
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from grader.errors import GraderError

BYTE_ORDER_MARK = "\ufeff"
"""Word and Excel read UTF-8 only after one."""
_STAGING = ".grader-unfinished-"
_PLAN = "moves.json"
_LONGEST_SWAP = 2
_MARKER = ".grader-output"
"""Lists the files under its folder that this program wrote."""


class Stage:
    """A private folder in which output is built, under the paths that it will have."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.names: set[str] = set()
        self._made: set[str] = set()

    def write(self, name: str, content: str | bytes | Iterable[str]) -> None:
        """`name` has forward slashes. Text is written as UTF-8, with its line ends as they are."""
        # A plain string, because building a Path costs as much as writing a small file.
        with open(self._place(name), "wb") as file:  # noqa: PTH123
            for piece in [content] if isinstance(content, str | bytes) else content:
                file.write(piece if isinstance(piece, bytes) else piece.encode(errors="replace"))
        self.names.add(name)

    def write_table(self, name: str, content: str | Iterable[str]) -> None:
        """CSV for a spreadsheet."""
        pieces = [content] if isinstance(content, str) else list(content)
        self.write(name, [BYTE_ORDER_MARK * (not all(map(str.isascii, pieces))), *pieces])

    def keep(self, name: str, file: Path) -> None:
        """A file of somebody else's, which goes where it was."""
        shutil.copy2(file, self._place(name), follow_symlinks=False)
        self.names.discard(name)

    def _place(self, name: str) -> str:
        parent = name.rpartition("/")[0]
        if parent not in self._made:
            (self.folder / parent).mkdir(parents=True, exist_ok=True)
            self._made.add(parent)
        return f"{self.folder}/{name}"


@contextmanager
def replacing(out: Path, owned: Sequence[str]) -> Iterator[Stage]:
    """On success, this program's files at or under each `owned` path are what was staged.

    Other people's files there stay as they are.
    """
    undo_killed_swap(out)
    try:
        out.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=_STAGING, dir=out) as scratch:
            stage = Stage(Path(scratch, "new"))
            yield stage
            written = _keep_others_files(out, owned, stage)
            stage.write(_MARKER, "".join(f"{name}\n" for name in sorted(written | stage.names)))
            _swap(out, [*owned, _MARKER], stage.folder, Path(scratch))
    except OSError as error:
        raise _cannot_write(out, error) from None
    # What a killed run left behind. A recent one may belong to a run that is still going.
    for leftover in out.glob(f"{_STAGING}*"):
        with suppress(OSError):
            if leftover.stat().st_mtime < out.stat().st_mtime - 3600:
                shutil.rmtree(leftover)


def written_in(out: Path) -> set[str]:
    marker = out / _MARKER
    return set(marker.read_text(encoding="utf-8").splitlines() if marker.exists() else ())


def _keep_others_files(out: Path, owned: Sequence[str], stage: Stage) -> set[str]:
    """Returns this program's files that lie elsewhere in `out`."""
    written, shared = written_in(out), set()
    for top in owned:
        for name in (name for name in _files_at(out, top) if name not in written):
            if name not in stage.names:
                stage.keep(name, out / name)
                shared.add(top)
            # Release 0.3.0 listed whole folders.
            elif top not in written and not filecmp.cmp(out / name, stage.folder / name, False):
                raise GraderError(
                    f"{out / name} was not written by grader, and would be replaced. "
                    "Move it, or choose another folder with --out."
                )
    folders = tuple(f"{top}/" for top in owned)
    return {name for name in written if name in shared or not f"{name}/".startswith(folders)}


def _files_at(out: Path, top: str) -> Iterator[str]:
    if (out / top).is_file():
        yield top
        return
    for folder, _, names in (out / top).walk():
        yield from map(f"{folder.relative_to(out).as_posix()}/".__add__, names)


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


def remove_written(out: Path, starts: Sequence[str], keep: Container[str] = ()) -> None:
    """Those of this program's files in `out` whose paths begin so."""
    written = written_in(out)
    gone = {name for name in written if name.startswith(tuple(starts)) and name not in keep}
    for name in gone:
        with suppress(OSError):
            (out / name).unlink()
            (out / name).parent.rmdir()
    if gone:
        write_durably(out / _MARKER, "".join(f"{name}\n" for name in sorted(written - gone)))


def write_durably(path: Path, content: str | bytes, *, private: bool = False) -> None:
    with durably(path, private=private) as file:
        file.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def durably(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """Replaces one file, such that a crash or a power cut leaves the old one or the new."""
    temporary = path.with_name(f"{_STAGING}{secrets.token_hex(8)}")
    try:
        temporary.touch(0o600 if private else 0o666)
        with temporary.open("wb") as file:
            with suppress(OSError):
                shutil.copymode(path, temporary)
            yield file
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
