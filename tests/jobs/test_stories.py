"""What the instructor and the student are told of a sheet's story."""

import pytest

from grader.errors import GraderError
from grader.files.adjustments import read_row

NINE = "slope intercept prediction s r_squared t slope_ci_low slope_ci_high f"
TYPED = "1.076 -4.341 49.46 10.54 0.7776 5.290 0.6070 1.545 27.98"
AGE_52 = dict(zip(NINE.split(), TYPED.split(), strict=True))


@pytest.fixture
def textbook(make_course):
    problem = {"id": "p", "scenario": "crime-seriousness", "data": "published", "predict_at": 50}
    return make_course(problems=[problem | {"observation": 7, "ask": [*AGE_52, "residual"]}])


def test_a_mistyped_value_is_named_on_the_page_and_in_the_report(textbook):
    textbook.grade([{"User ID": "s1", **AGE_52}])
    assert "for the age in row 2" in textbook.page("s1")
    assert "may have" not in textbook.page("s1")
    assert "1 student mistyped one value of the data" in textbook.report


def test_a_doubtful_cause_is_hedged_and_is_not_one_to_reteach(textbook):
    textbook.grade([{"User ID": "s1", "residual": "-6.3"}])
    assert "You may have done this." in textbook.page("s1")
    assert "measured from the mean" not in textbook.report


def test_a_close_call_is_listed_with_both_readings_until_it_is_settled(textbook):
    rows = [{"User ID": "s1", "s": "5.1"}, {"User ID": "s2", "s": "5.461"}]
    assert "Close calls: s1." in textbook.grade(rows)
    for text in (textbook.report, textbook.run("explain", "s1")):
        assert "an error at part 4 (divided SSE by n − 1)" in text
        assert "sound work with rounding" in text
    textbook.adjust({"student_id": "s1", "part": "s", "points": "1"})
    assert "Close calls" not in textbook.run("grade")


@pytest.mark.parametrize("part", ["", "slope"])
def test_follow_through_is_restored_or_withheld_by_one_row(course, part):
    assert "Follow-through withheld: s1" in course.grade([course.sheet("s1", on="s2")])
    withheld = course.totals["s1"]
    course.adjust({"student_id": "s1", "part": part, "follow_through": "restored"})
    assert "Follow-through withheld" not in course.run("grade")
    assert course.totals["s1"] >= withheld + 3
    assert course.mark("s1", "t")["verdict"] == "follow_through"
    course.adjust({"student_id": "s1", "part": part, "follow_through": "Withheld"})
    assert "Follow-through withheld" not in course.run("grade")
    assert course.totals["s1"] == withheld


def test_any_other_word_for_follow_through_is_refused():
    with pytest.raises(GraderError, match="Write withheld or restored"):
        read_row({"follow_through": "yes"}, "row 2")
