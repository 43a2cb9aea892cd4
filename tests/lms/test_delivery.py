import csv
import zipfile

import pytest
from click.testing import CliRunner

import grader
from grader.cli import cli
from grader.errors import GraderError
from grader.jobs.deliver import deliver_by_link, deliver_to_moodle

URL = "https://example.edu/stats/"
WORKSHEET = (
    "Identifier,Full name,Email address,Grade\nParticipant 9,Bo_Wu/..,S2@example.edu,\n"
    "Participant 4,Ann Lee,s1@example.edu,\nParticipant 5,Di Fox,s4@example.edu,\n"
)


@pytest.fixture
def assignment(make):
    grader.generate(assignment := make())
    return assignment


def links(assignment, kind="handouts"):
    site, table = deliver_by_link(assignment, kind, URL).files
    rows = csv.DictReader(table.read_text("utf-8-sig").splitlines())
    return {row["student_id"]: site / row["url"].removeprefix(URL) for row in rows}


def test_each_link_leads_to_that_students_files_and_no_others(assignment):
    pages = links(assignment)
    assert list(pages) == ["s1", "s2", "s3"]
    for student, page in pages.items():
        own = assignment.default_out / "students" / student
        assert page.read_bytes() == (own / "handout.html").read_bytes()
        assert {p.name for p in page.parent.iterdir()} == {p.name for p in own.iterdir()}
    site = pages["s1"].parent.parent
    assert [path.name for path in site.iterdir() if path.is_file()] == ["index.html"]


def test_links_stay_the_same_but_do_not_follow_from_the_seed(assignment):
    first = links(assignment)
    assert links(assignment) == first
    command = ["deliver", "handouts", "--base-url", URL, "--new-links"]
    assert not CliRunner().invoke(cli, [*command, "--config", str(assignment.path)]).exit_code
    assert set(links(assignment).values()).isdisjoint(first.values())
    assert not first["s1"].exists()


def test_feedback_has_addresses_of_its_own_for_those_who_handed_in(assignment):
    answers = assignment.path.with_name("answers.csv")
    answers.write_text("User ID,Q1\ns2,1.2\n", encoding="utf-8")
    grader.grade(assignment, [answers])
    ((student, page),) = links(assignment, "feedback").items()
    assert (student, "Bo Wu" in page.read_text("utf-8-sig")) == ("s2", True)
    assert page.parent.name != links(assignment)["s2"].parent.name


def test_a_moodle_zip_uses_the_worksheets_participant_numbers(assignment):
    worksheet = assignment.path.with_name("worksheet.csv")
    worksheet.write_text(WORKSHEET, encoding="utf-8")
    delivered = deliver_to_moodle(assignment, "handouts", worksheet)
    with zipfile.ZipFile(*delivered.files) as archive:
        folders = {name.split("/")[0] for name in archive.namelist()}
        assert b"student: s2" in archive.read("Bo Wu_9_assignsubmission_file/answers.txt")
    assert folders == {"Bo Wu_9_assignsubmission_file", "Ann Lee_4_assignsubmission_file"}
    assert "left out: 's3'" in delivered.warnings[0]


def test_a_refusal_names_the_cause(assignment):
    with pytest.raises(GraderError, match="Nothing has been handed in"):
        deliver_by_link(assignment, "feedback", URL)
    with pytest.raises(GraderError, match="not a web address"):
        deliver_by_link(assignment, "handouts", "example.edu")
    with pytest.raises(GraderError, match="not a Moodle grading worksheet"):
        deliver_to_moodle(assignment, "handouts", assignment.roster_path)


def test_the_command_needs_one_route(assignment):
    command = ["deliver", "handouts", "--config", str(assignment.path)]
    assert "Give either" in CliRunner().invoke(cli, command).stderr
    assert "for 3 students" in CliRunner().invoke(cli, [*command, "--base-url", URL]).stdout


def test_the_mail_merge_table_tells_word_its_encoding(assignment):
    assignment.roster_path.write_text(
        "student_id,name,email\ns1,Zoë,s1@example.edu\n", encoding="utf-8"
    )
    _, table = deliver_by_link(assignment, "handouts", URL).files
    assert table.read_bytes().startswith("\ufeffstudent_id,name,email,url\ns1,Zoë".encode())
