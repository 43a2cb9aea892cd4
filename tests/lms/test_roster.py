# ruff: noqa: E501  (a row of a sample file stays on one line)
import openpyxl
import pytest

from grader.errors import GraderError
from grader.files.uploads import Upload
from grader.lms.gradebooks import Grade, gradebook_files
from grader.lms.roster import read_roster

ROSTERS = {
    "plain": "student_id,name,email\n007,Ann Lee,ann@example.edu\ns2,Bo Wu,\n2 students in all,,\n",
    "webct": "Last Name,First Name,User ID,Role\nLee,Ann,007,Student\nWu,Bo,s2,Student\n"
    "Ito,Tom,t1,Section Instructor\n",
    "blackboard": "Last Name\tFirst Name\tUsername\tStudent ID\tLast Access\tAvailability\t"
    "Homework 1 [Total Pts: 100 Score] |9001\nLee\tAnn\t007\t555\t\tYes\t\nWu\tBo\ts2\t\t\tYes\t80\n"
    "Ito_PreviewUser\tTom\tt1_previewuser\t\t\tYes\t\n",
    "canvas": "Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (9001),Current Score\n"
    ",,,,,Manual Posting,\n    Points Possible,,,,,10.00,(read only)\n"
    'Ann Lee,101,007,alee,A,,\n"Wu, Bo",102,s2,bwu,A,8,80\n"Student, Test",103,,f00d,A,,\n',
    "moodle": "First name,Last name,ID number,Institution,Email address,Course total (Real)\n"
    "Ann,Lee,007,,ann@example.edu,-\nBo,Wu,s2,,bo@example.edu,8\n",
    "d2l": "OrgDefinedId,Username,Last Name,First Name,"
    "Homework 1 Points Grade <Numeric MaxPoints:8 Weight:10>,End-of-Line Indicator\n"
    "#007,#alee,Lee,Ann,,#\n#,#s2,Wu,Bo,8,#\n",
}
WORKSHEET = (
    "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (grade)\n"
    "Participant 5,Ann Lee,ann@example.edu,Submitted,,100.00,-\n"
)


def read(text):
    return read_roster(Upload("roster.csv", text.encode()))


def books(text, title="Homework 1", comment="Q2: 1 < 2"):
    roster = read(text)
    files = gradebook_files(roster, title, 4, {roster.students[0].key: Grade(3, comment)})
    return {name: content.decode().splitlines() for name, content in files.items()}


@pytest.mark.parametrize("system", ROSTERS)
def test_each_systems_export_gives_its_students_and_nobody_else(system):
    students = read(ROSTERS[system]).students
    assert [student.id for student in students] == ["007", "s2"]
    assert students[0].name == "Ann Lee"


def test_every_identifier_is_kept_and_those_left_out_are_named():
    roster = read(ROSTERS["canvas"])
    assert roster.students[0].aliases == ("alee", "101")
    assert "'Student, Test'" in roster.notes[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,year\nAnn,1\n", "no column of student ids.*'name', 'year'"),
        ("student_id\ns1\nS1\n", "row 3: the id 'S1' is a duplicate of the one in row 2"),
        ("student_id,name\n,Ann\n", "row 2: 'Ann' has no id"),
        ("student_id\n1.23457E+11\n", "a spreadsheet has rounded the id"),
        ("student_id,name\n", "lists no students"),
    ],
)
def test_a_refusal_names_the_cause(text, cause):
    with pytest.raises(GraderError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("system", "lines"),
    [
        ("webct", ["User ID,Homework 1", "007,3"]),
        (
            "blackboard",
            [
                "Last Name,First Name,Username,Homework 1 [Total Pts: 100 Score] |9001,"
                "Grading Notes,Notes Format,Feedback to Learner,Feedback Format",
                "Lee,Ann,007,75,,,Q2: 1 &lt; 2,HTML",
            ],
        ),
        (
            "canvas",
            [
                "Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (9001)",
                "Points Possible,,,,,10.00",
                "Ann Lee,101,007,alee,A,7.5",
            ],
        ),
        (
            "moodle",
            [
                "Email address,ID number,Homework 1,Homework 1 feedback",
                "ann@example.edu,007,3,Q2: 1 &lt; 2",
            ],
        ),
        (
            "d2l",
            ["OrgDefinedId,Username,Homework 1 Points Grade,End-of-Line Indicator", "007,alee,6,#"],
        ),
    ],
)
def test_grades_go_back_to_the_systems_own_column_and_the_absent_get_no_row(system, lines):
    assert books(ROSTERS[system])[f"{system}.csv"] == lines


def test_another_title_makes_a_new_column_with_the_assignments_own_points():
    assert books(ROSTERS["canvas"], "Homework 2")["canvas.csv"][1:] == [
        "Points Possible,,,,,4",
        "Ann Lee,101,007,alee,A,3",
    ]


def test_a_moodle_worksheet_is_filled_in():
    assert (
        books(WORKSHEET, comment="=cmd")["moodle-worksheet.csv"][1]
        == "Participant 5,Ann Lee,75,-,'=cmd"
    )


@pytest.mark.parametrize("header", [["Username", "Group"], ["Matricule", "Nom"]])
def test_a_sheet_that_is_left_out_is_named(tmp_path, header):
    book = openpyxl.Workbook()
    second = book.create_sheet("Section B")
    for sheet, rows in [(book.active, ["student_id", "name"]), (second, header)]:
        sheet.append(rows)
        sheet.append(["s1", "A"])
    book.save(path := tmp_path / "roster.xlsx")
    (note,) = read_roster(path).notes
    assert "'Section B' was left out" in note
