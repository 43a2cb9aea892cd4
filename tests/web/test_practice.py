import random
import re

import numpy as np
import pytest

from grader.documents.handout import handout_form
from grader.generation.draw import draw_variants
from grader.generation.variants import key
from grader.web.practice import only, practice_for
from tests.web.browsing import PROBLEM, Form, right_answers

ASKED = ["x_mean", "sxx", "slope", "sse", "df_error", "t_critical"]
CRIME = {"id": "crime", "scenario": "crime-seriousness"}


def practice_of(site):
    assignment = site.offering.assignment
    return practice_for(assignment, assignment.problems[0])


@pytest.mark.parametrize(
    "settings",
    [
        {"ask": ASKED},
        {"ask": ASKED, "data": "published"},
        {"ask": ASKED, "data": "published", "n": 4},
        {"ask": ASKED, "x": {"values": [20, 30, 45, 50, 60, 75]}},
        {"ask": ["model"], "predict_at": 50},
        {"ask": ["correlation", "diagnostics"], "n": 12},
    ],
)
def test_no_part_of_practice_keeps_giving_a_graded_answer(course, settings):
    site = course(problems=[CRIME | settings])
    (graded,), (practice,) = site.offering.assignment.problems, practice_of(site).problems
    fresh = draw_variants(practice, [f"draw {number}" for number in range(100)])
    assert fresh.x.shape[1] != graded.recipe.n
    ours, theirs = key(practice, fresh), key(graded, site.data()["crime"])
    for part in {part.id for part in practice.parts} & {part.id for part in graded.parts}:
        assert not np.allclose(ours[part], theirs[part][0], rtol=0.002), part


def test_practice_is_fresh_marked_in_full_and_not_recorded(course):
    site = course()
    visitor, _ = site.student()
    first, second = (visitor.open("/a/hw/practice/crime/") for _ in range(2))
    assert first.request["PATH_INFO"] != second.request["PATH_INFO"]
    practice, draw = practice_of(site), first.request["PATH_INFO"].rpartition("/")[2]
    right = right_answers(practice, {"crime": draw_variants(practice.problems[0], [draw])})
    marked = visitor.submit(first, right | {"crime.t_critical": "1.96"})
    assert "<strong>4</strong> out of 5" in marked.text
    assert "Worked solution" in marked.text
    assert not site.stored()
    again = visitor.open(re.search(r'href="([^"]*\?parts=[^"]*)"', marked.text)[1])
    assert [name for name in Form(again.text).fields if "." in name] == ["crime.t_critical"]
    assert "<strong>1</strong> out of 1" in visitor.submit(again, right).text


def test_practice_cannot_be_pointed_at_a_students_own_variant(course):
    site = course()
    visitor, form = site.student()
    data = re.compile(r"base64,([^\"]*)")
    assert data.search(visitor.open("/a/hw/practice/crime/s1").text)[1] != data.search(form.text)[1]


def test_practice_data_download_under_another_name(course):
    visitor, form = course().student()
    assert 'download="crime.csv"' in form.text
    assert 'download="practice-crime-abc.csv"' in visitor.open("/a/hw/practice/crime/abc").text


def test_missed_cells_of_a_grid_are_practised_in_their_table(course):
    site = course(problems=[PROBLEM | {"n": 5, "ask": ["hand-calculation"]}])
    page = site.student()[0].open("/a/hw/practice/crime/?parts=row_dx_3,slope")
    names = [name for name in Form(page.text).fields if "." in name]
    assert names == ["crime.row_dx_3", "crime.slope"]


def test_one_students_rate_does_not_limit_another_at_the_same_address(course, monkeypatch):
    site = course()
    monkeypatch.setattr("grader.web.views.practice._MOST_PAGES", 2)
    eager, other = site.student("s1")[0], site.student("s2")[0]
    assert [eager.open("/a/hw/practice/crime/").status_code for _ in range(3)] == [200, 200, 429]
    assert other.open("/a/hw/practice/crime/").status_code == 200
    assert "(100%)" in site.hand_in("s1").text


def test_practice_can_be_turned_off(course):
    visitor, form = course(website={"practice": False}).student()
    assert "Practice" not in form.text
    for address in ("", "crime/", "crime/abc"):
        assert visitor.open(f"/a/hw/practice/{address}").status_code == 404


def test_practice_gives_what_the_graded_problem_gives(course):
    settings = {"gives": ["output"], "blank": ["t", "df_model"], "ask": ["t", "df_model", "r"]}
    practice = practice_of(course(problems=[CRIME | settings]))
    variants = draw_variants(practice.problems[0], ["someone"])
    form = handout_form(only(practice, ["r"]), {"crime": variants})
    assert "Sum of Squares" in form
    assert "Unstandardized B" in form
    assert form.count("<input") == 1
    assert not re.search("<svg|text/csv", form)


@pytest.mark.parametrize(
    "topic", ["hand-calculation", "anova", "anova-gaps", "output", "residual-table"]
)
def test_every_part_that_was_missed_is_offered_again(course, topic):
    site = course(problems=[PROBLEM | {"n": 6, "ask": [topic]}])
    visitor, rng = site.student()[0], random.Random(1)

    def boxes(query=""):
        page = visitor.open(f"/a/hw/practice/crime/abc{query}").text
        return sorted(set(re.findall(r'name="crime\.(\w+)"', page)))

    every = boxes()
    for size in (1, 1, 2, 2, 3, 3, len(every) - 1):
        missed = sorted(rng.sample(every, size))
        assert boxes(f"?parts={','.join(missed)}") == missed
