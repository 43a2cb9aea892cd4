"""How far a workbook's cells reach, found before it is loaded.

The reader holds a sheet as a full rectangle, so one far-off cell would use up all memory.
"""

import io
import re
import struct
from collections.abc import Iterable, Iterator
from functools import cache

lazy import olefile

from grader.errors import GraderError
from grader.files.uploads import Upload

MAX_CELLS = 20_000_000
_ALWAYS_ALLOWED = 1_000_000
_CELLS_FOR_EACH_FILLED = 20

# Cells that only carry formatting close themselves, and take no memory.
_XLSX_CELL = re.compile(rb'<(?:\w++:)?c\s(?>[^<>]*?\br="([A-Z]{1,3})(\d{1,9})")[^<>/]*+>')
_ODS_TAG = re.compile(rb"<table:(?:covered-)?table(-row|-cell|)(?![\w-])([^<>]*+)>")
_XLS_SHEET, _XLS_PASSWORD, _XLS_RUN_OF_NUMBERS = 0x809, 0x2F, 0xBD
_XLS_CELLS = {0x6, 0xD6, 0xFD, 0x203, 0x204, 0x205, 0x27E}

type _Cell = tuple[int, int, int]
"""The sheet, row and column of a filled cell. The last two count from 1."""


def check_extent(upload: Upload) -> None:
    """Refuse a workbook that is too large, or large and nearly all empty."""
    filled = 0
    sizes: dict[int, tuple[int, int]] = {}
    for sheet, row, column in _zipped_cells(upload) if upload.is_zip else _xls_cells(upload):
        filled += 1
        height, width = sizes.get(sheet, (0, 0))
        if row > height or column > width:
            sizes[sheet] = max(height, row), max(width, column)
    limit = min(MAX_CELLS, max(_ALWAYS_ALLOWED, _CELLS_FOR_EACH_FILLED * filled))
    if sum(height * width for height, width in sizes.values()) > limit:
        height, width = max(sizes.values(), key=lambda size: size[0] * size[1])
        raise GraderError(
            f"{upload.name} has a sheet that reaches row {height:,} and column {width:,}, which "
            f"takes it over the limit of {limit:,} cells. Delete any stray cell out there, or "
            "copy the table to a new workbook."
        )


def _zipped_cells(upload: Upload) -> Iterator[_Cell]:
    for sheet, member in enumerate(upload.members((".xml",))):
        if member.name == "content.xml":
            yield from _ods_cells(member.data)
        else:
            for cell in _XLSX_CELL.finditer(member.data):
                yield sheet, int(cell[2]), _column_number(cell[1])


@cache
def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _ods_cells(xml: bytes) -> Iterator[_Cell]:
    """A repeated cell is given once, at its last place."""
    sheet = row = column = 0
    for kind, attributes in map(re.Match.groups, _ODS_TAG.finditer(xml)):
        repeats = re.search(rb'-repeated="(\d{1,12})"', attributes)
        count = int(repeats[1]) if repeats else 1
        if kind == b"-cell":
            column += count
            if b"value-type" in attributes:
                yield sheet, row, column
        elif kind == b"-row":
            row, column = row + count, 0
        else:
            sheet, row = sheet + 1, 0


def _xls_cells(upload: Upload) -> Iterable[_Cell]:
    """A record is its type, its length and its content. A cell's begins with row and column."""
    stream, sheet, at = _xls_stream(upload), 0, 0
    while at + 8 <= len(stream):
        kind, length, row, column = struct.unpack_from("<4H", stream, at)
        at += 4 + length
        if kind == _XLS_PASSWORD:
            return
        if kind == _XLS_SHEET:
            sheet += 1
        elif kind in _XLS_CELLS:
            yield sheet, row + 1, column + 1
        elif kind == _XLS_RUN_OF_NUMBERS:
            yield from ((sheet, row + 1, column + step) for step in range(1, length // 6))


def _xls_stream(upload: Upload) -> bytes:
    """Empty for a damaged file, which the reader then refuses in its own words."""
    try:
        with olefile.OleFileIO(io.BytesIO(upload.data)) as file:
            return file.openstream("Workbook" if file.exists("Workbook") else "Book").read()
    except OSError, ValueError, IndexError, OverflowError, struct.error:
        return b""
