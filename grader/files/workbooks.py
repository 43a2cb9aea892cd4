"""The sheets of an xlsx, xls or ods workbook, as text."""

import io
from collections.abc import Sequence

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from grader.errors import GraderError
from grader.files.extents import check_extent
from grader.files.uploads import Upload

_XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"


def is_workbook(upload: Upload) -> bool:
    """Judged by content, because Blackboard names its text files `.xls`."""
    if not upload.is_zip:
        return upload.data.startswith(_XLS_SIGNATURE)
    return not upload.name.lower().endswith(".zip")


def read_sheets(upload: Upload) -> dict[str, list[Sequence[str]]]:
    """The rows of each visible sheet, by its name."""
    check_extent(upload)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(upload.data))
        return {
            sheet.name: [
                list(map(_as_text, row)) if row.count("") < len(row) else ()
                for row in book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                    skip_empty_area=False
                )
            ]
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        }
    except BaseException as error:
        # A damaged file can make the Rust library panic, and that class cannot be imported.
        if not isinstance(error, CalamineError) and type(error).__name__ != "PanicException":
            raise
        raise GraderError(
            f"{upload.name} cannot be opened as a workbook ({error}). "
            "Save it again as .xlsx or CSV, without a password."
        ) from error


def _as_text(value: object) -> str:
    # Fifteen figures are what a spreadsheet shows, and turn the id 12345.0 back into 12345.
    return f"{value:.15g}" if isinstance(value, float) else str(value)
