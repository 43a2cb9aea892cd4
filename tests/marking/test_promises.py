"""The promises to students, on simulated sheets of every kind."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.trial_classes import TrialClass
from grader.generation.variants import key
from grader.marking import spread, verdicts
from grader.marking.mark import judge, mark_sheets
from grader.marking.marks import BLANK, CORRECT, FOLLOW_THROUGH, INCORRECT, UNREADABLE
from grader.marking.priors import BAND, FAR, TO_THE_DIGIT
from grader.statistics.formula import Formula

KINDS = ("honest", "mistake", "misentry", "slip", "mistake", "two slips", "honest", "copied line")
FEW = settings(max_examples=3, deadline=None, derandomize=True)


class Sheets:
    def __init__(self, model, layout):
        group = TrialClass(model, layout, 24, seed=11)
        work = {kind: group.work(kind) for kind in set(KINDS)}
        answers = [work[KINDS[row % len(KINDS)]][row].attempt.answers for row in range(24)]
        self.assignment, self.variants = group.assignment, group.issued["p"]
        self.problem = group.assignment.problems[0]
        self.texts = [[sheet[part] for sheet in answers] for part in group.asked]
        self.judged = judge(self.problem, self.variants, self.texts)
        moved = spread.moves(self.problem, self.variants)
        self.band = spread.band(self.problem, moved, self.judged.expected)

    def with_part(self, at, texts):
        return judge(self.problem, self.variants, [*self.texts[:at], texts, *self.texts[at + 1 :]])


@pytest.fixture(scope="module", params=[("marks", "other results"), ("gas", "five results")])
def sheets(request):
    return Sheets(*request.param)


@FEW
@given(part=st.integers(0, 4), share=st.floats(-0.95, 0.95))
def test_an_answer_in_the_band_about_the_key_is_right_whatever_else_is_wrong(sheets, part, share):
    near = sheets.judged.expected[part] * (1 + share * sheets.band[part])
    judged = sheets.with_part(part, [f"{value:.8g}" for value in near])
    assert (judged.verdicts[part] == CORRECT).all()


@FEW
@given(part=st.integers(1, 4), share=st.floats(-0.9, 0.9))
def test_so_is_one_that_follows_from_earlier_answers_on_the_students_own_data(sheets, part, share):
    own = sheets.judged.own_numbers[sheets.problem.parts[part].id]
    near = own * (1 + share * sheets.band[part])
    judged = sheets.with_part(part, [f"{value:.8g}" for value in near])
    counts = np.isfinite(near) & ~judged.withheld[part] & ~judged.impossible[part]
    assert counts.sum() > 12
    assert np.isin(judged.verdicts[part, counts], [CORRECT, FOLLOW_THROUGH]).all()


def test_the_band_is_half_a_per_cent_unless_students_hardly_differ():
    group = TrialClass("far-from-zero", "all steps", 5, seed=1)
    problem, variants = group.assignment.problems[0], group.issued["p"]
    expected = key(problem, variants).table(group.asked)
    bands = spread.band(problem, spread.moves(problem, variants), expected)
    band = dict(zip(group.asked, bands, strict=True))
    assert (band["s"] == BAND).all()
    assert (band["x_mean"] < BAND / 10).all()


def test_any_other_accepted_answer_has_a_stored_working_that_gives_it(sheets):
    judged, seen = sheets.judged, 0
    value, reach = judged.answers.value, judged.answers.reach
    own = judged.own_numbers.table([part.id for part in sheets.problem.parts])
    miss = np.fmin(np.abs(value - judged.expected), np.abs(value - own))
    is_outside = miss > np.fmax(1.01 * BAND * np.abs(value), 1.11 * reach)
    for at, sheet in np.argwhere(is_outside & (judged.verdicts <= FOLLOW_THROUGH)).tolist():
        last, seen = judged.story(sheet).workings[at].steps[-1], seen + 1
        size, is_far = abs(value[at, sheet]), miss[at, sheet] > 2 * FAR * abs(value[at, sheet])
        room = TO_THE_DIGIT if is_far and sheet not in judged.findings else BAND
        assert abs(last.found - value[at, sheet]) <= 2 * reach[at, sheet] + room * size
        formula = Formula(last.formula)
        if not last.inner and last.inputs.keys() == set(formula.parents):
            assert formula.evaluate(Stored(last.inputs)) == pytest.approx(last.found, rel=1e-4)
    assert seen > 5


class Stored:
    def __init__(self, inputs):
        self.value = inputs.__getitem__

    def jot(self, step, value):
        return value


def test_one_cause_costs_one_part(sheets):
    judged = sheets.judged
    assert len(judged.findings) > 5
    for sheet, findings in judged.findings.items():
        for found in findings:
            first, *others = judged.verdicts[list(found.parts), sheet] == INCORRECT
            assert first
            assert others == judged.impossible[list(found.parts[1:]), sheet].tolist()


@pytest.mark.parametrize(("text", "verdict"), [("", BLANK), ("?", UNREADABLE), ("-2.5", INCORRECT)])
def test_blank_unreadable_and_impossible_stay_apart_and_earn_nothing(sheets, text, verdict):
    at = [part.id for part in sheets.problem.parts].index("s")
    assert (sheets.with_part(at, [text] * 24).verdicts[at] == verdict).all()


def test_an_internal_fault_is_raised_and_never_marked(sheets, monkeypatch):
    monkeypatch.setattr(verdicts.Search, "best", lambda search: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        judge(sheets.problem, sheets.variants, sheets.texts)


@FEW
@given(seed=st.integers(0, 999))
def test_a_sheet_is_judged_alike_in_any_company(sheets, seed):
    some = Random(seed).sample(range(24), 4)
    texts = [[column[row] for row in some] for column in sheets.texts]
    judged = judge(sheets.problem, sheets.variants.take(some), texts)
    assert (judged.verdicts == sheets.judged.verdicts[:, some]).all()
    for at, row in enumerate(some):
        assert judged.findings.get(at) == sheets.judged.findings.get(row)
        assert judged.story(at) == sheets.judged.story(row)


def test_a_sheet_with_a_blank_is_judged_alike_beside_sheets_without(sheets):
    alone = sheets.with_part(1, [""] * 24)
    mixed = sheets.with_part(
        1, ["" if row % 4 else text for row, text in enumerate(sheets.texts[1])]
    )
    assert all(mixed.story(row) == alone.story(row) for row in range(24) if row % 4)


@pytest.mark.parametrize("added", [("sxx",), ("sse", "p_value"), ("sx", "ssm", "pi_low")])
def test_a_blank_part_changes_no_verdict(sheets, added):
    problem, first = sheets.problem, sheets.problem.parts[0]
    blank = [
        replace(first, box=replace(first.box, part=name), quantity=problem.graph[name])
        for name in added
    ]
    longer = replace(problem, parts=(*blank, *problem.parts))
    judged = judge(longer, sheets.variants, [*[[""] * 24] * len(added), *sheets.texts])
    assert (judged.verdicts[len(added) :] == sheets.judged.verdicts).all()


def test_another_problem_changes_no_verdict(sheets):
    other = replace(sheets.problem, settings=sheets.problem.settings.model_copy(update={"id": "q"}))
    both = replace(sheets.assignment, problems=(other, sheets.problem))
    rows = [["1"] * len(sheets.texts) + list(row) for row in zip(*sheets.texts, strict=True)]
    marks = mark_sheets(both, dict.fromkeys("qp", sheets.variants), rows)
    assert (marks.problems[1].verdicts == sheets.judged.verdicts).all()
