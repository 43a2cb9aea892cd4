"""The one table reader (CSV, TSV, xlsx, xls, ods, HTML) and the one table writer."""

import csv
import io
import re
import unicodedata
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from pathlib import Path

from grader.errors import GraderError
from grader.files.extents import MAX_CELLS
from grader.files.html_tables import is_web_page, page_rows
from grader.files.output import BYTE_ORDER_MARK
from grader.files.uploads import Upload
from grader.files.workbooks import is_workbook, read_sheets

MAX_ROWS = 3_000_000
_HEADER_WITHIN = 50
_SEPARATORS = ",\t;|"
_UNIT = re.compile(r"([(\[]\D*[)\]]|[-–—=:]+)?")
_FOOTER = re.compile(r"```|(grand )?totals?:?|(overall )?average:?", re.IGNORECASE)

_NUMBER = r"(?:\d++(?:\.\d++)?|\.\d++)(?:[eE][-+]?\d+)?"
_FORMULA = re.compile(rf"'*\s*(?:[=+@]|-(?!(?:{_NUMBER})?\Z))")
_NEEDS_QUOTES = re.compile(r'[,"\r\n]')
_RISKY_START = re.compile(rf",(?:[=+@'\s]|-(?!{_NUMBER},))")

type Row = tuple[int, list[str]]
"""A row's number in its file, from 1, and its cells."""


def heading_key(heading: str) -> str:
    """What is left of a heading without case, spaces and punctuation: `User ID` is `userid`."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", heading).casefold())


@dataclass(frozen=True)
class Table:
    name: str
    header: list[str]
    rows: list[Row]
    """The rows that hold anything, each as wide as the header, with cells stripped."""
    other_sheets: Mapping[str, bool] = field(default_factory=dict)
    """The workbook's tables that were not read, and whether each has a known heading."""

    @cached_property
    def keys(self) -> list[str]:
        return [heading_key(heading) for heading in self.header]

    @cached_property
    def _found(self) -> dict[tuple[str, ...], list[int]]:
        return {}

    def columns(self, *keys: str) -> list[int]:
        """Where the headings with these keys are, in the order of `keys`."""
        if keys not in self._found:
            self._found[keys] = [i for key in keys for i, k in enumerate(self.keys) if k == key]
        return self._found[keys]

    def has(self, *keys: str) -> bool:
        return all(key in self.keys for key in keys)

    def cell(self, cells: Sequence[str], *keys: str) -> str:
        """The first of a row's cells under these headings that is not empty."""
        for index in self.columns(*keys):
            if cells[index]:
                return cells[index]
        return ""

    def place(self, row_number: int) -> str:
        return f"{self.name}, row {row_number}"

    def unread(self, *, only_likely: bool = False) -> list[str]:
        """The warning about `other_sheets`, if there are any."""
        names = [
            name for name, is_known in self.other_sheets.items() if is_known or not only_likely
        ]
        text = (
            f"{self.name}: only one sheet is read, and {quoted(names)} was left out. If it is "
            "needed, copy its rows to the sheet that is read. If not, hide it."
        )
        return [text] if names else []

    def headings(self) -> str:
        """The header, for a message."""
        return quoted(heading for heading in self.header if heading)


def quoted(texts: Iterable[str], limit: int = 12) -> str:
    """A short list of users' texts, for a message."""
    shown = [repr(text if len(text) <= 60 else text[:57] + "...") for text in texts]
    more = f" and {len(shown) - limit} more" if len(shown) > limit else ""
    return ", ".join(shown[:limit]) + more


def read_table(source: Path | Upload, expected: Container[str]) -> Table:
    """Read a table whose header has some of the `expected` heading keys.

    The header is the row with most of them, which also settles the separator and the sheet.
    Where no row has any it is the widest, so that the caller can say what it found instead.
    """
    upload = Upload.read(source) if isinstance(source, Path) else source
    others: dict[str, bool] = {}
    if is_workbook(upload):
        rows, others = _best_sheet(upload, expected)
    elif is_web_page(upload):
        rows = list(_filled(page_rows(upload)))
    else:
        rows = _best_split(upload, expected)
    while rows and _FOOTER.fullmatch(next(filter(None, rows[-1][1]))):
        rows.pop()
    if not rows:
        raise GraderError(f"{upload.name} is empty.")
    start = _header_index(rows, expected)
    header = rows[start][1]
    while not header[-1]:
        header.pop()
    _check_size(upload, len(rows), len(header))
    body = rows[start + 1 :]
    if body and all(map(_UNIT.fullmatch, body[0][1])):
        del body[0]
    return Table(upload.name, header, list(_body(upload.name, header, body)), others)


def _header_index(rows: list[Row], expected: Container[str]) -> int:
    return max(range(min(len(rows), _HEADER_WITHIN)), key=lambda at: _fit([rows[at]], expected))


def _check_size(upload: Upload, rows: int, columns: int) -> None:
    if rows > MAX_ROWS or rows * columns > MAX_CELLS:
        raise GraderError(
            f"{upload.name} is over the limit of {MAX_ROWS:,} rows or {MAX_CELLS:,} cells. "
            "Split it."
        )


def _fit(rows: Iterable[Row], expected: Container[str]) -> tuple[int, int]:
    """How well the best of the top rows would do as the header."""
    fits = [(0, 0)]
    for _, cells in islice(rows, _HEADER_WITHIN):
        known = sum(heading_key(cell) in expected for cell in set(cells) if 0 < len(cell) < 2000)
        width = sum(map(bool, cells))
        fits.append((known, min(width, 2) if known else width))
    return max(fits)


def _filled(rows: Iterable[Iterable[str]]) -> Iterator[Row]:
    seen: dict[str, str] = {}  # Answers and question texts repeat, and one copy of each will do.
    for number, row in enumerate(rows, 1):
        if any(cells := list(map(str.strip, row))):
            yield number, list(map(seen.setdefault, cells, cells))


def _best_sheet(upload: Upload, expected: Container[str]) -> tuple[list[Row], dict[str, bool]]:
    """Its rows, and the table's `other_sheets`."""
    filled = ((name, list(_filled(rows))) for name, rows in read_sheets(upload).items())
    if not (sheets := {name: rows for name, rows in filled if rows}):
        return [], {}
    fits = {name: _fit(rows, expected) for name, rows in sheets.items()}
    best = max(fits, key=fits.__getitem__)
    known = {
        name: {
            key
            for key in map(heading_key, rows[_header_index(rows, expected)][1])
            if key in expected
        }
        for name, rows in sheets.items()
    }
    others = {
        name: bool(known[name])
        for name, rows in sheets.items()
        if name != best and (known[name] or min(len(rows), fits[name][1]) > 1)
    }
    if rivals := [
        name
        for name in others
        if known[name]
        if fits[name] == fits[best] or 2 * len(known[name] & known[best]) > len(known[best])
    ]:
        raise GraderError(
            f"{upload.name}: the sheets {quoted([best, *rivals])} could each be the one meant. "
            "Save each sheet that you need as a file of its own, or hide the others."
        )
    return sheets[best], others


def _best_split(upload: Upload, expected: Container[str]) -> list[Row]:
    _check_size(upload, upload.data.count(b"\n"), 1)
    text = upload.text().replace("\xa0", " ").replace("\u200b", "")
    sample = text[: csv.field_size_limit()]

    def split(text: str, separator: str, *, strict: bool) -> Iterator[Row]:
        lines = io.StringIO(text, newline="")
        return _filled(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict))

    separator = max(_SEPARATORS, key=lambda s: _fit(split(sample, s, strict=False), expected))
    rows: list[Row] = []
    try:
        rows.extend(islice(split(text, separator, strict=True), MAX_ROWS + 1))
    except csv.Error as error:
        raise GraderError(
            f'{upload.name}, row {rows[-1][0] + 1 if rows else 1}: a quotation mark (") is out '
            f"of place or never closed ({error}). Remove it, or download the file again."
        ) from error
    if "'" in text:
        for _, cells in rows:
            cells[:] = [c[1:] if c[:1] == "'" and _FORMULA.match(c) else c for c in cells]
    return rows


def _body(name: str, header: list[str], rows: Iterable[Row]) -> Iterator[Row]:
    width = len(header)
    for number, cells in rows:
        if len(cells) != width:
            if any(cells[width:]):
                raise GraderError(
                    f"{name}, row {number} has more cells than the header ({quoted(header)}). "
                    "Give every column a heading, and put a value that holds the separator, "
                    'such as "1,5", in quotation marks.'
                )
            cells = cells[:width] + [""] * (width - len(cells))
        if cells != header:  # Files pasted together repeat it.
            yield number, cells


def csv_text(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """CSV with `\\n` line ends, in which nothing is a formula to a spreadsheet.

    Such cells get a leading apostrophe, which `read_table` takes off. Numbers stay as they are.
    """
    lines = []
    for row in chain([header], rows):
        line = ",".join(row)
        # Most rows need nothing done, and checking a whole line is far faster than each cell.
        if (
            line.count(",") >= len(row)
            or '"' in line
            or not line.isprintable()
            or _RISKY_START.search(f",{line},")
        ):
            line = ",".join(map(_inert, row))
        lines.append(line)
    return "\n".join(lines) + "\n"


def for_office(table: str) -> str:
    return table if table.isascii() else BYTE_ORDER_MARK + table


def _inert(cell: str) -> str:
    if _FORMULA.match(cell):
        cell = "'" + cell
    return '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell
