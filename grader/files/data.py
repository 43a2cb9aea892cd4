"""Two columns of numbers from an instructor's or a student's own table."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from grader.errors import GraderError
from grader.files.tables import Table, heading_key, read_table
from grader.files.uploads import Upload

_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "missing", ".", "-", "–", "—", "?"}
_SUMMARY = re.compile(r"(sums?|means?|sd|Σ):?", re.IGNORECASE)
_UNIT = re.compile(r"[$€£¥%]")


def _number_pattern(point: str, group: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+|\d+"
    return re.compile(rf"[-+]?(?:(?:{whole})(?:[{point}]\d*)?|[{point}]\d+)(?:e[-+]?\d+)?")


_SPELLINGS = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}


@dataclass(frozen=True)
class DataSet:
    x: NDArray[np.float64]
    y: NDArray[np.float64]
    x_name: str
    y_name: str
    dropped: int
    """How many rows lacked x or y."""


def read_data(path: Path | Upload, x: str, y: str) -> DataSet:
    """The complete rows of the columns headed `x` and `y`; enough of them to fit a line."""
    table = read_table(path, {heading_key(x), heading_key(y)})
    columns = _find(table, x), _find(table, y)
    x_name, y_name = (table.header[column] for column in columns)
    if columns[0] == columns[1]:
        raise GraderError(f"{table.name}: x and y are both {x_name!r}. Name two different columns.")
    xs, ys = (_numbers(table, column, other) for column, other in (columns, columns[::-1]))
    if table.rows:
        _check_last_row(table, xs, ys)
    complete = ~(np.isnan(xs) | np.isnan(ys))
    xs, ys = xs[complete], ys[complete]
    if len(xs) < 3:
        raise GraderError(
            f"{table.name}: a regression needs at least three rows with both {x_name!r} and "
            f"{y_name!r}, and this table has {len(xs)}."
        )
    if xs.min() == xs.max():
        raise GraderError(
            f"{table.name}: {x_name!r} is constant ({xs[0]:g} in every row), so there is no "
            "slope to estimate. Choose an x that varies."
        )
    return DataSet(xs, ys, x_name, y_name, dropped=len(table.rows) - len(xs))


def _find(table: Table, name: str) -> int:
    exact = [index for index, heading in enumerate(table.header) if heading == name]
    found = exact or table.columns(heading_key(name))
    if len(found) != 1:
        problem = "more than one column" if found else "no column"
        raise GraderError(
            f"{table.name} has {problem} named {name!r}. Its columns are {table.headings()}."
        )
    return found[0]


def _tidy(cell: str) -> str:
    if not cell.isascii():
        cell = "".join(
            # Superscripts stay, or 10² would become 102.
            sign if unicodedata.category(sign) == "No" else unicodedata.normalize("NFKC", sign)
            for sign in cell.replace("−", "-")
        )
    return _UNIT.sub("", cell).strip().lower()


def _decimal_marks(text: str) -> set[str]:
    """The decimal marks under which a text is a number: both for `12` and for `1,234`."""
    return {mark for mark, pattern in _SPELLINGS.items() if pattern.fullmatch(text)}


def _refusal(table: Table, index: int, column: int, problem: str) -> GraderError:
    number, cells = table.rows[index]
    place = f"{table.place(number)}, column {table.header[column]!r}"
    return GraderError(f"{place}: {cells[column][:60]!r} {problem}")


def _numbers(table: Table, column: int, other: int) -> NDArray[np.float64]:
    """A column's values, NaN where missing."""
    cells = [row[column] for _, row in table.rows]
    # Long columns repeat themselves, so each cell is read only where it first stands.
    first: dict[str, int] = {}
    places = list(map(first.setdefault, cells, range(len(cells))))
    texts = ((index, _tidy(cell)) for cell, index in first.items())
    present = {index: text for index, text in texts if text not in _MISSING}
    mark = _column_mark(table, column, other, present)
    plain = str.maketrans({" ": "", "'": "", "’": "", ".": "", ",": ""} | {mark: "."})
    values = np.full(len(table.rows), np.nan)
    values[list(present)] = [float(text.translate(plain)) for text in present.values()]
    if (huge := np.flatnonzero(np.abs(values) > 1e50)).size:
        raise _refusal(
            table, int(huge[0]), column, "is too large to compute with. Rescale the column."
        )
    return values[places]


def _column_mark(table: Table, column: int, other: int, present: dict[int, str]) -> str:
    """The one decimal mark that fits a whole column."""
    marks, units = {".", ","}, set()
    for index, text in present.items():
        units.add("".join(_UNIT.findall(table.rows[index][1][column])))
        if not (fitting := _decimal_marks(text)):
            problem = "is not a number. Correct it, or empty it to leave the row out."
        elif not (marks := marks & fitting):
            problem = "has another decimal mark than the rows above. Use the same throughout."
        elif len(units - {""}) > 1 or {"", "%"} <= units:
            problem = "is not in the same unit as the rows above. Use plain numbers."
        else:
            continue
        raise _refusal(table, index, column, problem)
    if len(marks) == 1:
        return marks.pop()
    beside = map(_decimal_marks, map(_tidy, dict.fromkeys(row[other] for _, row in table.rows)))
    shown = next((marks.pop() for marks in beside if len(marks) == 1), "")
    # Reading 1.234 as over a thousand takes better evidence than the other column's commas.
    doubtful = {"": ",", ",": ".", ".": None}[shown]
    for index, text in present.items():
        if doubtful and doubtful in text:
            raise _refusal(
                table,
                index,
                column,
                "could have a decimal mark or a thousands separator. Save the numbers without "
                "thousands separators and with a decimal point, or as an Excel workbook.",
            )
    return shown or "."


def _check_last_row(table: Table, xs: NDArray[np.float64], ys: NDArray[np.float64]) -> None:
    """A row of sums under the data would pass for an outlier."""
    number, cells = table.rows[-1]
    labelled = any(_SUMMARY.fullmatch(cell) for cell in cells)
    summed = len(xs) > 4 and np.allclose(
        [xs[-1], ys[-1]], [np.nansum(xs[:-1]), np.nansum(ys[:-1])], rtol=1e-9, atol=0
    )
    if (labelled or summed) and not np.isnan(xs[-1] + ys[-1]):
        raise GraderError(
            f"{table.place(number)} looks like a total or summary of the rows above. "
            "Delete it, or move it up if it is an observation."
        )
