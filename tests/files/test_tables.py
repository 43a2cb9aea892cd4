import csv
import io
import zipfile

import openpyxl
import pytest
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.errors import GraderError
from grader.files import tables, uploads
from grader.files.tables import csv_text, read_table
from grader.files.uploads import Upload

EXPECTED = {"id", "name", "score"}
ROWS = [["007", "José Núñez", "1,5"], ["s2", "Wu, Mei", "-2"]]


def read(content, name="t.csv"):
    data = content.encode() if isinstance(content, str) else content
    return read_table(Upload(name, data), EXPECTED)


def cells(table):
    return [row for _, row in table.rows]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book)


def saved(book):
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def ods(rows_xml):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="A">{rows_xml}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return buffer.getvalue()


def ods_row(text, rows=1, columns=1):
    return (
        f'<table:table-row table:number-rows-repeated="{rows}"><table:table-cell '
        f'table:number-columns-repeated="{columns}" office:value-type="string">'
        f"<text:p>{text}</text:p></table:table-cell></table:table-row>"
    )


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(separator, encoding, line_end):
    writer = csv.writer(text := io.StringIO(), delimiter=separator, lineterminator=line_end)
    header = [" ID ", "NAME", "Score"]
    writer.writerows([["Class list, term 1; all"], [], header, ROWS[0], ["", "", ""], header])
    writer.writerows([[*ROWS[1], ""], ["Total", "", "3"]])
    table = read(text.getvalue().encode(encoding), "download.xls")
    assert table.keys == ["id", "name", "score"]
    assert table.rows == [(4, ROWS[0]), (7, ROWS[1])]


def test_a_lone_minus_sign_is_not_taken_for_windows_text():
    text = "name,age,score,income\nAnn Lee,20,21.5,1200.5\nDi Eng,30,−3.5,980\n"
    assert cells(read(text))[1][2] == "−3.5"


def test_a_workbook_gives_numbers_as_its_cells_show_them():
    rows = [["Marks"], [], ["id", "score"], [12345, 0.1 + 0.2], [123456789012, 0.94]]
    table = read(workbook(Notes=[["Read me"]], Marks=rows), "t.xlsx")
    assert table.rows == [(4, ["12345", "0.3"]), (5, ["123456789012", "0.94"])]


def test_an_ods_workbook_is_read():
    assert cells(read(ods(ods_row("id") + ods_row("s1")), "t.ods")) == [["s1"]]


def test_a_web_page_table_is_read():
    page = "<!DOCTYPE html><table><tr><th>id<th>score<tr><td>s1</td><td>&lt;0.001</td></table>"
    assert cells(read(page, "t.html")) == [["s1", "<0.001"]]


def far_off_cell(place):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active[place] = "id"
    return saved(book)


def xls(*places, sheets=1):
    book = xlwt.Workbook()
    for number in range(sheets):
        sheet = book.add_sheet(str(number))
        sheet.write(0, 0, "id")
        for row, column in places:
            sheet.write(row, column, 7)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def test_an_xls_workbook_is_read_with_its_row_numbers():
    assert read(xls((60_000, 0)), "t.xls").rows == [(60_001, ["7"])]


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("\n\n", "t.csv", "is empty"),
        ("id,score\ns1,1,5\n", "t.csv", "row 2 has more cells"),
        ('id,score\ns1,"1\ns2,2\n', "t.csv", "row 2: a quotation mark"),
        (bytes(range(256)), "t.csv", "not text"),
        (workbook(A=[["id"], [1]], B=[["id"], [2]]), "t.xlsx", "sheets 'A', 'B'"),
        (workbook(A=[["id"], [1]])[:900], "t.xlsx", "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "t.xls", "cannot be opened"),
        (workbook(A=[["id", "score"]], B=[["id", "name", "score"]]), "t.xlsx", "sheets 'B', 'A'"),
        (far_off_cell("S1000000"), "t.xlsx", "row 1,000,000 and column 19,.*over the limit"),
        (xls((65_535, 254), (65_535, 255)), "t.xls", "row 65,536 and column 256,"),
        (xls((60_000, 9), sheets=2), "t.xls", "over the limit"),
        (ods(ods_row("id", rows=1_000_000, columns=19)), "t.ods", "over the limit"),
        (ods(ods_row("id", rows=1_000_000, columns=1000)), "t.ods", "over the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_file_and_the_cause(content, name, cause):
    with pytest.raises(GraderError, match=f"{name}.*{cause}"):
        read(content, name)


@pytest.mark.parametrize(
    ("module", "limit", "name"),
    [
        (uploads, "MAX_BYTES", "t.csv"),
        (tables, "MAX_ROWS", "t.csv"),
        (uploads, "MAX_UNZIPPED_BYTES", "t.xlsx"),
        (uploads, "MAX_MEMBERS", "t.xlsx"),
    ],
)
def test_input_past_a_limit_is_refused(module, limit, name, monkeypatch, tmp_path):
    (tmp_path / "t.csv").write_bytes(b"id\n1\n2\n3\n")
    (tmp_path / "t.xlsx").write_bytes(workbook(A=[["id"], [1]]))
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(GraderError, match="limit"):
        read_table(tmp_path / name, EXPECTED)


@pytest.mark.parametrize(
    ("cell", "written"),
    [
        *[(text, "'" + text) for text in ("=1+1", "+1", "@A1", "-1+A1", "-A1", " =1", "'=1")],
        *[(text, text) for text in ("-5.79", "-.5", "-1e-05", "-", "a=b", "'tis")],
    ],
)
def test_text_is_inert_in_a_spreadsheet_and_numbers_stay_numbers(cell, written):
    text = csv_text(["a", "b"], [[cell, "x"], ["x", cell]])
    assert list(csv.reader(io.StringIO(text)))[1:] == [[written, "x"], ["x", written]]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(*[st.text("=+-@',\"; \t\r\n1.eé", max_size=5)] * 2), max_size=4))
def test_our_own_files_read_back(pairs):
    rows = [["s1", *(cell.strip() for cell in pair)] for pair in pairs]
    assert cells(read(csv_text(["id", "name", "score"], rows))) == rows
