import re
from random import Random

import numpy as np
import pytest
from scipy import stats

import grader
from benchmarks import copies
from grader.documents.report import report_body
from grader.jobs.offering import offered
from grader.review.overview import review_of


def reviewed(course, rows):
    assignment = grader.load(course.folder / "config.yaml")
    return grader.grade(assignment, [course.table("answers.csv", rows)], feedback=False).review


def test_a_copied_sheet_is_reported_without_changing_a_mark_or_naming_anyone_to_students(course):
    course.grade([course.sheet("s1", on="s2")])
    alone = course.totals["s1"]
    output = course.grade([course.sheet("s1", on="s2"), *course.everyone()[1:]])
    assert re.search(r"of s1's answers match the sheet or data of s2 \(by chance: under", output)
    assert "Follow-through withheld: s1." in output
    assert course.totals == dict.fromkeys(course.ids, 10) | {"s1": alone}
    assert "The evidence" in course.report
    assert "S2" not in course.page("s1")


def test_the_evidence_gives_the_precision(course):
    rounded = {
        part: f"{value:#.3g}" for part, value in course.solved("s2").items() if part != "sxx"
    }
    (copy,) = reviewed(course, [course.sheet("s1", on="s2", **rounded)]).copies
    slope = next(one for one in copy.evidence if one.part.id == "slope")
    assert (copy.holder.id, slope.answer, slope.figures) == ("s2", rounded["slope"], 3)
    assert (slope.other, slope.own) == pytest.approx(
        [course.solved(s)["slope"] for s in ("s2", "s1")]
    )


def test_answers_that_are_rightly_the_same_are_no_evidence(make_course, tmp_path):
    (tmp_path / "t.csv").write_text("age,score\n1,2\n2,5\n3,5\n4,9\n6,10\n9,21\n", encoding="utf-8")
    variables = {"x": {"name": "age"}, "y": {"name": "score"}}
    course = make_course(problem={"data": "t.csv", "model": None, "n": None, **variables})
    assert not reviewed(course, course.everyone(slope="7.5", intercept="1.25", t="3")).copies


def test_sheets_of_zeros_are_not_copies(course):
    zeros = dict.fromkeys(course.problem["ask"], "0")
    assert not reviewed(course, course.everyone(**zeros)).copies


@pytest.mark.parametrize("layout", ["all steps", "final results, shared x"])
def test_simulated_students_are_told_from_copies(layout):
    tally = copies.one_class("textbook", layout, 150, seed=3)
    assert tally["false"] == 0
    assert tally["verbatim found"] == tally["verbatim"] == 6
    assert tally["reworked found"] >= 4


@pytest.mark.parametrize(
    ("wrong", "text"),
    [
        (lambda key: key["t"] * 0.37, "gave about 0.37 times the right value"),
        (lambda key: key["y_mean"], "gave another quantity: mean"),
        (lambda key: 777, "all gave 777"),
    ],
)
def test_a_shared_wrong_answer_is_discovered(course, wrong, text):
    rows = [course.sheet(s, t=f"{wrong(course.solved(s)):.3f}") for s in course.ids[:4]]
    (pattern,) = reviewed(course, [*rows, course.sheet("s5", t="99.5")]).patterns
    assert text in pattern.text
    assert (pattern.part.id, [s.id for s in pattern.students]) == ("t", course.ids[:4])


def test_scattered_wrong_answers_show_no_pattern(make_course):
    course, rng = make_course(size=120), Random(5)
    rows = course.everyone()
    for row in rows:
        row["t"] = f"{float(row['t']) * rng.uniform(1.3, 3):.2f}"
    assert not reviewed(course, rows).patterns


def test_shares_and_discrimination(course):
    blanks = [0, 0, 1, 3, 2, 0]
    rows = [course.sheet(s, blank=b) for s, b in zip(course.ids, blanks, strict=True)]
    parts = reviewed(course, rows).parts
    right = np.array(blanks) < 2
    assert parts[8].shares == pytest.approx([4 / 6, 0, 0, 2 / 6, 0, 0, 0])
    rest = 10 - np.array(blanks) - right
    assert parts[8].discrimination == pytest.approx(stats.pointbiserialr(right, rest).statistic)
    assert parts[0].discrimination is None
    assert "from the lowest to the highest: 0, 0, 0, 0, 0, 0, 0, 1, 1, 4." in course.report


def test_the_body_suits_a_strict_content_policy_even_before_any_work(course):
    assignment = grader.load(course.folder / "config.yaml")
    with offered(assignment) as offering:
        empty = offering.results(offering.works())
    roster = reviewed(course, [course.sheet("s1", on="s2"), course.sheet("s3", t="?!")])
    bodies = [report_body(one, lambda s: f"/s/{s.id}") for one in (roster, review_of(empty))]
    assert '<a href="/s/s3">' in bodies[0]
    assert "of 6 have a mark" in bodies[1]
    assert not re.search(r"<script|<style|style=|https?:", "".join(bodies))
