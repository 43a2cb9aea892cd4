"""Whatever is handed to a reader, it is read or refused with a message."""

import io
import math
import os
import zipfile
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import grader
from grader.assignment.submission import Box
from grader.bundle import BUNDLE
from grader.errors import GraderError
from grader.files.adjustments import COLUMNS, read_adjustments
from grader.files.tables import csv_text, read_table
from grader.files.uploads import Upload
from grader.lms.matching import Directory
from grader.lms.roster import read_roster
from grader.lms.submissions import read_submissions

EXAMPLES = int(os.environ.get("GRADER_FUZZ_EXAMPLES", "60"))
seeded = settings(derandomize=True, deadline=None, max_examples=EXAMPLES, database=None)

ROWS = [
    ["User ID", "Name", "Submitted", "crime.slope", "crime.intercept"],
    ["s001", "Zoë", "2027-03-05 10:00", "1.2", "-5.8"],
    ["s002", "Two, B", "5/3/2027 11:00 PM", "1,3", "<.001"],
]
PIECES = [
    *'",;\t\n\r\x00<>=/:-.&',
    *("\ufeff", "²", "٣", "9" * 30, "9" * 5000, "1e999", "nan", "<![", "<!x", "&#x110000;"),
    *(
        "s001",
        "total",
        "minimum",
        "Q1",
        "crime.slope",
        "yes",
        "earlier",
        "0.5",
        "+99:99",
        " GMT+25",
    ),
    *("2027-03-05", "9999-12-31 23:59:59.9", "0001-01-01", " 23:59", "3/5/27", "46000", "part: "),
]
texts = st.lists(st.sampled_from(PIECES), max_size=3).map("".join)
splices = st.lists(
    st.tuples(
        st.integers(0, 10_000),
        st.integers(0, 4),
        st.binary(max_size=4) | texts.map(str.encode),
    ),
    min_size=1,
    max_size=3,
)


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, method)
    return buffer.getvalue()


def workbook_members():
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    book.save(buffer := io.BytesIO())
    with zipfile.ZipFile(buffer) as archive:
        return {name: archive.read(name) for name in archive.namelist() if "docProps" not in name}


def spliced(data, changes):
    for place, length, insert in changes:
        at = place % (len(data) + 1)
        data = data[:at] + insert + data[at + length :]
    return data


BOXES = [Box("crime", "slope", 1), Box("crime", "intercept", 2)]
CSV = csv_text(ROWS[0], ROWS[1:])
WORKBOOK = workbook_members()
ASSIGNMENT = grader.load(BUNDLE / "config.yaml")
STUDENTS = read_roster(ASSIGNMENT.roster_path).students
ANSWERS = {"s001/answers.txt": "student: s001\ncrime.slope: 1.2\n", "s002.csv": "Q1,1.3\n"}
FILES = {
    "a.csv": CSV.encode(),
    "a.xls": CSV.replace(",", "\t").encode("utf-16"),
    "a.html": ("<table><tr><td>" + CSV.replace(",", "<td>").replace("\n", "<tr><td>")).encode(),
    "a.xlsx": zipped(WORKBOOK),
    "a.zip": zipped(ANSWERS),
    "b.zip": zipped(ANSWERS, zipfile.ZIP_BZIP2),
    "l.zip": zipped(ANSWERS, zipfile.ZIP_LZMA),
    "s001.txt": ANSWERS["s001/answers.txt"].encode(),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("damaged")


def submissions_in(path):
    inbox = read_submissions([path], assignment_ids=["a"], boxes=BOXES, columns={})
    directory = Directory(STUDENTS)
    for one in inbox.submissions:
        directory.find(one.identifiers, one.name)
        directory.hint(one.identifiers, one.name)
    return inbox.submissions


@pytest.mark.parametrize("name", FILES)
@seeded
@given(changes=splices)
def test_a_damaged_file_is_read_or_refused(folder, name, changes):
    (folder / name).write_bytes(spliced(FILES[name], changes))
    with suppress(GraderError):
        assert all(len(one.answers) == 2 for one in submissions_in(folder / name))
    with suppress(GraderError):
        assert all(student.id for student in read_roster(folder / name).students)


@seeded
@given(st.sampled_from(sorted(name for name in WORKBOOK if "theme" not in name)), splices)
def test_a_workbook_that_is_damaged_inside_is_read_or_refused(member, changes):
    data = zipped(WORKBOOK | {member: spliced(WORKBOOK[member], changes)})
    with suppress(GraderError):
        table = read_table(Upload("a.xlsx", data), {"userid"})
        assert all(len(cells) == len(table.header) for _, cells in table.rows)


@seeded
@given(changes=st.dictionaries(st.sampled_from(COLUMNS), texts, min_size=1, max_size=2))
def test_any_adjustment_is_read_or_refused(folder, changes):
    row = dict.fromkeys(COLUMNS, "") | {"student_id": "s001", "part": "Q1"} | changes
    (folder / "adjustments.csv").write_bytes(csv_text(COLUMNS, [list(row.values())]).encode())
    with suppress(GraderError):
        for _, adjustment in read_adjustments(folder / "adjustments.csv"):
            assert adjustment.kind != "points" or 0 <= adjustment.value < math.inf


def test_two_lines_in_a_cell_of_a_web_page_do_not_run_together():
    page = b"<table><tr><td>User ID<td>a<tr><td><p>s1</p><td>1<br>2</table>"
    assert read_table(Upload("a.html", page), {"userid"}).rows == [(2, ["s1", "1 2"])]


def test_a_stray_marked_section_in_a_web_page_is_passed_over():
    page = b"<table><![if x><tr><td>User ID<td>a<![ 1]><tr><td>s1<td>2</table>"
    assert read_table(Upload("a.html", page), {"userid"}).rows == [(2, ["s1", "2"])]


@pytest.mark.parametrize("name", ["a.zip", "b.zip", "l.zip"])
def test_a_zip_with_any_one_byte_lost_or_changed_is_read_or_refused(name):
    refused = 0
    for at in range(len(FILES[name])):
        for insert in (b"", b"\xff"):
            try:
                list(Upload(name, spliced(FILES[name], [(at, 1, insert)])).members())
            except GraderError:
                refused += 1
    assert refused > len(FILES[name])


def test_a_zip_member_with_no_name_is_passed_over():
    upload = Upload("a.zip", zipped({"": "x", "s1.txt": "y"}))
    assert [member.name for member in upload.members()] == ["s1.txt"]
