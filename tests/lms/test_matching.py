import pytest

from grader.assignment.students import Student
from grader.lms.matching import Directory

CLASS = [
    Student("s001", "Ann Lee", "ann@example.edu", ("alee", "101", "Participant 5")),
    Student("00742", "Bo Wu", "bo@example.edu"),
    Student("055", "Cy Ito", aliases=("Participant 6",)),
    Student("0055", "Cy Ito"),
    Student("101", "Di Fox"),
]


def attempt(*identifiers, name=""):
    return identifiers, name


@pytest.mark.parametrize(
    ("submission", "key", "note"),
    [
        (attempt(" S001"), "s001", ""),
        (attempt("ANN@example.edu"), "s001", ""),
        (attempt("unknown", "alee"), "s001", ""),
        (attempt("s001", "101"), "s001", ""),
        (attempt("101"), "101", ""),
        (attempt("101", name="Lee, Ann"), "s001", ""),
        (attempt("s001", name="Annie Li"), "s001", ""),
        (attempt("Cy Ito", "Participant 6"), "055", ""),
        (attempt("742"), "00742", "leading zeros: '742 as 00742'"),
        (attempt("wubo"), "00742", "by name alone"),
    ],
)
def test_a_student_is_found_by_any_identifier(submission, key, note):
    directory = Directory(CLASS)
    assert directory.find(*submission).key == key
    assert note in "".join(directory.notes)
    assert bool(note) == bool(directory.notes)


@pytest.mark.parametrize(
    "submission",
    [
        attempt("55"),
        attempt("Cy Ito"),
        attempt("s001", "bo@example.edu"),
        attempt("s001", name="Bo Wu"),
        attempt("Bo Wu", "Participant 5"),
        attempt("s999", "00742", name="Eve Stranger"),
    ],
)
def test_a_doubtful_submission_is_set_aside(submission):
    directory = Directory(CLASS)
    assert directory.find(*submission) is None
    assert "Set aside" in directory.notes[0]


@pytest.mark.parametrize(
    ("submission", "nearest"),
    [
        (attempt("s010"), CLASS[0]),
        (attempt("so01"), CLASS[0]),
        (attempt("x", name="Bo Wu"), CLASS[1]),
        (attempt("stranger"), None),
        (attempt(), None),
    ],
)
def test_the_nearest_student_is_suggested_and_not_given_the_work(submission, nearest):
    directory = Directory(CLASS)
    assert (directory.find(*submission), directory.nearest(*submission)) == (None, nearest)
