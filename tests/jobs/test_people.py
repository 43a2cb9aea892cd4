"""A person, and an assignment, keep their data and work whatever they are called."""

import re

import pytest

ANN, BO = ("s1", "Ann Lee", "ann@example.edu"), ("s2", "Bo Wu", "bo@example.edu")


def enrol(course, *people):
    columns = ("student_id", "name", "email")
    course.table("roster.csv", [dict(zip(columns, row, strict=False)) for row in people])


@pytest.fixture
def course(make_course):
    course = make_course(size=2)
    enrol(course, ANN, BO)
    course.run("students", "confirm", "--all")
    return course


@pytest.mark.parametrize(
    "roster",
    [
        [("001", *ANN[1:]), BO],
        [("001", "Ann Other", "ANN@example.edu"), BO],
        [("", *ANN[1:]), ("", *BO[1:])],
        [("s2", *ANN[1:]), ("s1", *BO[1:])],
    ],
    ids=["new id", "new id and name", "addresses only", "ids exchanged"],
)
def test_a_known_address_is_the_same_person(course, roster):
    data, sheet, ann = course.data["s1"], course.sheet("s1"), roster[0][0] or ANN[2]
    enrol(course, *roster)
    assert f"s1 is now {ann}" in course.grade([sheet | {"User ID": ann}])
    course.generate()
    assert (course.data[ann], course.totals) == (data, {ann: 10})
    enrol(course, ANN, BO)
    assert re.search(rf"(?m)^s1 +Ann Lee .* formerly {ann}$", course.run("students"))


@pytest.mark.parametrize("row", [("s1", "Ann Other", ANN[2]), ("s1", "Lee, Ann", "a@example.org")])
def test_a_new_name_or_a_new_address_alone_needs_no_question(course, row):
    enrol(course, row, BO)
    assert "Warning" not in course.grade([course.sheet("s1")])
    assert (course.row("s1")["name"], course.totals) == (row[1], {"s1": 10})


@pytest.mark.parametrize(("answer", "is_same"), [(0, True), (1, False)])
def test_a_new_id_with_an_old_name_is_asked_about(course, answer, is_same):
    data = course.data["s1"]
    enrol(course, ("x1", "Ann Lee"), BO)
    before, question = course.files(), course.generate(refused=True)
    assert course.files() == before
    course.run(*re.findall(r"`grader (.*?)`", question)[answer].split())
    course.generate()
    assert (course.data["x1"] == data) == is_same


def test_a_renamed_student_is_found_by_either_id(course):
    sheet = course.sheet("s1")
    assert "s1 is now x1" in course.run("students", "rename", "s1", "x1")
    course.adjust({"student_id": "x1", "part": "t", "points": "0"})
    course.grade([sheet])
    assert course.totals == {"x1": 9}
    assert re.search(r"x1 +Ann Lee +ann@example.edu +in hw; formerly s1", course.run("students"))


def test_an_id_that_passes_to_someone_else_brings_them_nothing(course):
    def link():
        course.run("deliver", "handouts", "--base-url", "https://example.edu")
        return (course.out / "deliver/handouts-links.csv").read_bytes().split(b"\n")[1][-40:]

    course.adjust({"student_id": "s1", "part": "total", "points": "7"})
    course.grade([course.sheet("s1")])
    data, address = course.data["s1"], link()
    enrol(course, ("s1", "Cy Ito", "cy@example.edu"), BO)
    for command in (["generate"], ["grade"], ["deliver", "feedback", "--base-url", "https://a.b"]):
        assert "grader copy-course" in course.run(*command, refused=True)
    course.run("students", "rename", "s1", "s1-before")
    assert link() != address
    assert "it was written for s1-before" in course.run("grade")
    assert (course.totals, course.data["s1"] == data) == ({}, False)


def test_a_wholly_new_class_in_a_used_folder_is_noticed(course):
    course.grade([course.sheet("s1")])
    enrol(course, ("t1", "Cy Ito", "cy@example.edu"))
    assert "grader copy-course" in course.generate(refused=True)
    course.run("students", "confirm", "--all")
    course.generate()
    assert list(course.data) == ["t1"]


def test_someone_who_was_given_second_data_by_mistake_is_merged_and_parted(course):
    data, sheet = course.data["s1"], course.sheet("s1") | {"User ID": "x1"}
    enrol(course, ("x1", "A. Other"), BO)
    assert "grader students merge" in course.generate()
    second = course.data["x1"]
    course.grade([sheet])
    apart = course.totals
    for command, totals, own in [
        (["merge", "s1", "x1"], {"x1": 10}, data),
        (["unmerge", "s1"], apart, second),
    ]:
        course.run("students", *command)
        course.run("grade")
        course.generate()
        assert (course.totals, course.data["x1"]) == (totals, own)
    assert apart["x1"] < 3


def test_work_imported_during_a_mistaken_merge_goes_back_to_its_owners(course):
    rows = [course.sheet("s1", blank=1), course.sheet("s2")]
    course.run("students", "merge", "s1", "s2")
    course.adjust({"student_id": "s1", "part": "minimum", "points": "9.5"})
    course.grade(rows)
    assert list(course.totals) == ["s2"]
    course.run("students", "unmerge", "s2")
    course.run("grade")
    assert course.totals == {"s1": 9.5, "s2": 10}


def test_a_merge_is_given_as_the_reason_for_a_lost_mark(course):
    course.grade(course.everyone())
    course.run("students", "merge", "s1", "s2")
    assert "s1: 10 -> none (-10): merged with another student" in course.run("grade")


def test_an_erased_student_leaves_no_trace_and_the_others_keep_their_marks(course):
    course.run("generate")
    course.grade([course.sheet("s1", t="123456.789", name=ANN[1]), course.sheet("s2")])
    course.run("students", "rename", "s1", "ann-2")
    enrol(course, BO)
    course.run("students", "erase", "Ann Lee", "--yes")
    record = (course.folder / "course-record/record.sqlite3").read_bytes()
    exports = b"".join(path.read_bytes() for path in course.out.rglob("*") if path.is_file())
    assert not re.search(rb"Ann Lee|ann@|ann-2|123456\.789", record + exports)
    course.run("grade")
    assert course.totals == {"s2": 10}


def test_erasing_the_wrong_student_is_mended_by_importing_again(course):
    rows = course.everyone()
    course.grade(rows)
    table = course.out / "instructor/answers.csv"
    table.write_bytes(filled := table.read_bytes()[:-1] + b"9\n")
    assert "Take them off the roster" in course.run("students", "erase", "s1")
    assert table.read_bytes() == filled
    course.generate()
    course.grade(rows)
    assert course.totals == {"s1": 10, "s2": 10}


def test_a_request_that_makes_no_sense_is_refused_and_changes_nothing(course):
    before = course.files()
    for command, message in [
        ("students rename s1 S2", "someone else's id"),
        ("students rename s11 x", "Did you mean 's1'"),
        ("students rename s1 \x1b", "Give the new id"),
        ("students merge s1 ann@example.edu", "both s1 already"),
        ("students unmerge s1", "has not been merged"),
        ("students erase nobody", "Nobody in this course"),
        ("students confirm", "or --all"),
        ("students confirm s9", "not an id in"),
        ("history nobody", "Nobody in this course"),
    ]:
        assert message in course.run(*command.split(" "), refused=True)
    assert course.files() == before


def test_the_history_has_everything_in_order(course):
    course.grade([course.sheet("s1", t="99")])
    course.adjust({"student_id": "s1", "part": "t", "points": "0.5"})
    course.run("grade")
    course.run("students", "rename", "s1", "x1")
    course.generate("--reissue-student", "x1")
    course.run("withdraw", 1)
    expected = [
        *("x1 Ann Lee", "Given data for p", "Import 1 (answers.csv, row 2)", "p.t = 99"),
        *("9 correct, 1 incorrect", "Mark 9 of 10", "p.t set to 0.5 of 1", "Mark 9.5 of 10"),
        *("s1 is now x1", "Given new data", "was withdrawn", "No mark"),
    ]
    assert re.search("(?s)" + ".*".join(map(re.escape, expected)), course.run("history", "s1"))
    assert "Import" not in course.run("history", "s2")


def test_one_person_has_one_identity_in_every_assignment(course):
    first = course.folder / "first.yaml"
    (course.folder / "config.yaml").rename(first)
    course.run("generate", config=first)
    data = course.data["s1"]
    course.configure(id="hw2", seed=12)
    course.generate()
    course.run("students", "rename", "s1", "x1")
    assert "in hw, hw2; formerly s1" in course.run("students")
    course.run("generate", config=first)
    assert course.data["x1"] == data


def test_a_renamed_assignment_is_refused_with_the_line_that_keeps_its_work(course):
    course.adjust({"student_id": "s1", "part": "t", "points": "0.5"})
    course.grade([course.sheet("s1")])
    data = course.data
    for id, former in [("hw1", ["hw"]), ("hw2", ["hw", "hw1"])]:
        course.config.pop("former_ids", None)
        course.configure(id=id)
        for command in ("generate", "grade"):
            assert f"`former_ids: [{', '.join(former)}]`" in course.run(command, refused=True)
        course.configure(former_ids=former)
        course.out = course.out.with_name(id)
        course.generate()
        course.grade([course.sheet("s2", assignment="hw")])
        assert (course.data, course.totals) == (data, {"s1": 9.5, "s2": 10})
    course.configure(former_ids=["hw1"])
    assert "`former_ids: [hw]`" in course.run("grade", refused=True)
