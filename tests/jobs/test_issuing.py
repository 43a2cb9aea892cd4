"""Issued data stay as they were handed out."""

import gc

import pytest

from grader.generation import candidates

MODEL = {"alpha": -5.8, "beta": 1.3, "sigma": 5.5}


@pytest.mark.parametrize(
    "change",
    [
        {"story": "Other words.", "title": "Another title"},
        {"x": {"name": "years", "unit": "y", "range": [18, 80], "decimals": 0}},
        {"ask": [{"part": "slope", "points": 3}, "residual", "p_value", "r_squared"]},
        {"confidence": 0.9},
    ],
)
def test_other_words_or_questions_keep_the_data_even_as_students_join(course, change):
    before = course.data
    course.enrol(["late", *course.ids[::-1]])
    course.generate(**change)
    after = course.data
    assert after.pop("late") not in before.values()
    assert after == before


def test_a_release_that_draws_differently_changes_only_newcomers(course, monkeypatch):
    before, uniforms = course.data, candidates.uniforms
    monkeypatch.setattr(candidates, "uniforms", lambda *arguments: 1 - uniforms(*arguments))
    course.enrol([*course.ids, "late"])
    course.generate()
    assert course.data == before | {"late": course.data["late"]}


def test_a_student_who_leaves_and_returns_keeps_their_data(course):
    course.generate("--reissue-student", "s1")
    before = course.data
    for ids in (course.ids[1:], course.ids):
        course.enrol(ids)
        course.generate()
        assert course.data == {id: before[id] for id in ids}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"model": MODEL}, "model was"),
        ({"n": 12}, "n was 10"),
        ({"y": {"name": "score", "decimals": 1}}, "y_decimals was 0"),
        ({"id": "renamed"}, "put its id back"),
    ],
)
def test_a_change_to_the_data_is_refused_until_reissue(course, change, message):
    before, issued = course.data, course.record()
    refusal = course.generate(refused=True, **change)
    assert message in refusal and "--reissue" in refusal
    assert (course.data, course.record()) == (before, issued)
    course.generate("--reissue")
    after = course.data
    assert all(after[id] != before[id] for id in course.ids)
    course.generate()
    assert course.data == after


def test_marking_uses_the_data_as_issued_after_the_model_has_changed(course):
    sheets = course.everyone()
    course.generate(refused=True, model=MODEL)
    assert "as issued" in course.grade(sheets)
    assert set(course.totals.values()) == {10}


def test_reissue_says_when_it_has_nothing_to_do(course):
    before = course.data
    assert "change the seed" in course.generate("--reissue")
    assert course.data == before


def test_one_student_is_reissued_alone_and_anew_each_time(course):
    editions = [course.data]
    for _ in range(2):
        course.generate("--reissue-student", "S2", "--reissue-student", "s2")
        editions.append(course.data)
    assert len({tuple(edition.pop("s2")) for edition in editions}) == 3
    assert editions[0] == editions[1] == editions[2]
    assert course.run("history", "s2").count("Given new data") == 2
    assert "The nearest match is s2" in course.generate("--reissue-student", "s22", refused=True)


# Django leaves a connection open when its first statement fails.
@pytest.mark.filterwarnings("ignore:unclosed database:ResourceWarning")
def test_a_damaged_record_is_refused_and_left_alone(course):
    sheets, path = course.everyone(), course.folder / "course-record/record.sqlite3"
    path.write_bytes(damaged := b"x" * 200 + path.read_bytes()[200:])
    assert "cannot be opened" in course.generate(refused=True)
    assert "cannot be opened" in course.grade(sheets, refused=True)
    assert path.read_bytes() == damaged
    gc.collect()
