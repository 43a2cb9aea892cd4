"""What a handout gives decides what can be asked, and where marking starts."""

import html
import json
import re
from datetime import date

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from grader.assignment.revision import (
    DataForm,
    Revision,
    as_handed_out,
    changed_statements,
    handout_of,
    judged_by,
)
from grader.assignment.students import Student
from grader.documents.handout import handout_pages
from grader.documents.working import steps
from grader.files.config import load
from grader.jobs.check import check
from tests.authoring import Class, refusal, write_config

CARS = "scenario: used-cars"
NUMBER = r"-?\d*\.?\d+(?:[eE][-+]?\d+)?"


def read(group, label, count=1):
    """(numbers, students): those that follow a label on each student's handout."""
    students = [Student(holder, "") for holder in group.variants.holders]
    pages = handout_pages(group.assignment, {"p": group.variants}, students)
    texts = (html.unescape(re.sub("<[^>]*>", " ", page)).replace("−", "-") for page in pages)
    found = (re.search(rf"{label}((?:\s+{NUMBER})+)", text)[1].split()[:count] for text in texts)
    return np.array(list(found), dtype=float).T


def typed(values):
    return [f"{value:.4g}" for value in values]


@pytest.mark.parametrize(
    ("gives", "ask"),
    [
        ("[sums]", "slope, intercept, r, s, se_slope, t, f, pi_low"),
        ("[n, x_mean, y_mean, x_variance, y_variance, covariance]", "slope, intercept, r, s, f"),
        ("[n, sxx, sxy, syy]", "slope, r, s, se_slope, t, f"),
        ("[n, r]", "t, f"),
        ("[output], software: ti84", "se_slope, f, sst"),
        ("[output], software: r, blank: [slope, s]", "slope, r"),
        ("[anova_table], software: excel, blank: [sse, sst, f]", "sst, s, f"),
        ("[download, slope]", "intercept, r, s"),
    ],
)
def test_keys_from_figures_agree_with_statsmodels(tmp_path, gives, ask):
    group = Class(tmp_path, f"scenario: study-marks, gives: {gives}, ask: [{ask}]", 3)
    for row, (x, y) in enumerate(zip(group.variants.x, group.variants.y, strict=True)):
        fit = sm.OLS(y, sm.add_constant(x)).fit()
        band = fit.get_prediction([1, group.variants.predict_at[row, 0]]).conf_int(obs=True)
        exact = dict(zip(("intercept", "slope"), fit.params, strict=True)) | {
            **{"r": stats.pearsonr(x, y)[0], "s": fit.scale**0.5, "se_slope": fit.bse[1]},
            **{"t": fit.tvalues[1], "f": fit.fvalue, "sst": fit.centered_tss, "pi_low": band[0, 0]},
        }
        found = {name: group.key[name][row] for name in group.ids}
        assert found == pytest.approx({name: exact[name] for name in found}, rel=0.003)


def test_the_key_follows_the_output_as_shown(tmp_path):
    settings = "gives: [output], software: spss, blank: [t], ask: [t, prediction, slope_ci_low]"
    group = Class(tmp_path, f"scenario: oxygen-uptake, {settings}", 8)
    (a,), (b, se) = read(group, r"\(Constant\)"), read(group, "heart rate", 2)
    worked = {
        "t": b / se,
        "prediction": a + b * group.variants.predict_at[:, 0],
        "slope_ci_low": b - stats.t.ppf(0.975, 10) * se,
    }
    for name, values in worked.items():
        assert group.key[name] == pytest.approx(values, rel=1e-12)
    # SPSS leaves this slope two figures, so the rows would give another answer.
    exact = [stats.linregress(*xy) for xy in zip(group.variants.x, group.variants.y, strict=True)]
    assert worked["t"] != pytest.approx([fit.slope / fit.stderr for fit in exact], rel=0.01)
    verdicts = group.verdicts(**{name: typed(values) for name, values in worked.items()})
    assert set().union(*verdicts.values()) == {"correct"}


def test_either_way_round_a_table_with_gaps_earns_the_marks(tmp_path):
    settings = "gives: [anova_table], blank: [ssm, sse], ask: [ssm, sse]"
    group = Class(tmp_path, f"scenario: oxygen-uptake, {settings}", 12)
    msm, mse = read(group, r"Regression[^R]*?\b1\s+1")[0], read(group, r"Residual\s+2\s+10")[0]
    sst = read(group, "Total")[0]
    for ssm, sse in (msm, sst - msm), (sst - 10 * mse, 10 * mse):
        verdicts = group.verdicts(ssm=ssm.round(3), sse=sse.round(3))
        assert set().union(*verdicts.values()) <= {"correct", "follow_through"}


def test_a_one_sided_p_value_may_be_half_the_one_shown(tmp_path):
    settings = "gives: [output], software: minitab, alternative: less, ask: p_value"
    group = Class(tmp_path, f"scenario: screen-sleep, {settings}", 12)
    b, _, _, p = read(group, r"\s{2}screen time(?=\s+-?0\.)", 4)
    marks = group.marks(p_value=np.where(b < 0, p / 2, 1 - p / 2).round(4))["p_value"]
    assert {mark.verdict for mark, shown in zip(marks, p, strict=True) if shown} == {"correct"}


def test_a_p_value_that_is_printed_as_zero_may_be_copied(tmp_path):
    group = Class(tmp_path, f"{CARS}, gives: [output], software: minitab, ask: p_value", 3)
    marks = group.marks(p_value=["0.000", "p < .001", "0.002"])["p_value"]
    assert [mark.verdict for mark in marks] == ["correct", "correct", "incorrect"]


def test_a_misread_row_is_named(tmp_path):
    settings = "gives: [output], software: excel, ask: se_slope"
    group = Class(tmp_path, f"{CARS}, {settings}", 6)
    marks = group.marks(se_slope=typed(read(group, "Intercept", 2)[1]))["se_slope"]
    assert {(mark.verdict, mark.mistake) for mark in marks} == {("incorrect", "intercept_row")}


def test_a_figure_of_ones_own_is_a_starting_point(tmp_path):
    topic = """
        title: T
        parts:
          cv: {formula: sy / y_mean, name: coefficient of variation}
          spread: {text: Find $s_y$., formula: cv * y_mean}
    """
    group = Class(tmp_path, f"{CARS}, gives: [cv, y_mean], ask: spread", 3, mine=topic)
    cv, mean = read(group, "coefficient of variation[^0-9]*?", 2)
    assert cv == pytest.approx(stats.variation(group.variants.y, axis=1, ddof=1), rel=0.002)
    assert group.key["spread"] == pytest.approx(cv * mean)


def test_the_worked_solution_starts_from_the_figures(tmp_path):
    group = Class(tmp_path, f"{CARS}, gives: [n, x_variance, y_variance, r], ask: slope", 1)
    assert [each.id for each in steps(group.problem)] == ["sx", "sy", "slope"]


def test_a_direction_is_asked_only_of_a_plot_that_shows_it(tmp_path):
    group = Class(tmp_path, "scenario: height-memory, gives: scatterplot, ask: slope_meaning")
    assert np.abs(stats.pearsonr(group.variants.x, group.variants.y, axis=1)[0]).min() > 0.3


@pytest.mark.parametrize(
    ("problem", "message"),
    [
        ("gives: [equation], ask: r", "cannot be answered from what is given: it needs sxy"),
        ("gives: [output], ask: pi_low", "it needs se_prediction"),
        ("gives: [scatterplot], ask: slope", "cannot be answered"),
        ("gives: [scatterplot], ask: decision", "it needs reject"),
        ("gives: [scatterplot], ask: is_influential", "it needs the rows"),
        ("gives: [equation], ask: intercept_meaning", "it needs the rows"),
        ("gives: [sums], ask: row_e", "it needs the rows"),
        ("gives: [r], story: Some cars., ask: t", "cannot be answered"),
        ("gives: [coefficient_table], blank: [slope, t, r], ask: slope", "cannot be answered"),
        ("gives: [rowz], ask: r", "gives[1]: 'rowz' cannot be given. Did you mean 'rows'?"),
        ("gives: [sums], summary: true, ask: r", "add `summary` to the list"),
        ("gives: [sums], blank: [t], ask: r", "There is no output to blank"),
        ("gives: [output], software: ti84, blank: [f], ask: r", "no cell for 'f'. It has: df_e"),
        ("gives: [anova_table], software: ti84, ask: r", "prints no such table"),
        ("gives: [prediction], predict_at: [1, 2], ask: causation", "for one x only"),
        ("software: r, ask: output", "Add `output` to `gives`"),
    ],
)
def test_refusals(tmp_path, problem, message):
    assert message in refusal(tmp_path, f"{CARS}, {problem}")


@pytest.mark.parametrize(
    "problem",
    [
        "gives: [equation, x_min, x_max], ask: [prediction, intercept_meaning, extrapolation]",
        "gives: [fitted_line], ask: [residual_side, {part: slope, tolerance: {relative: 20%}}]",
        "gives: [output], software: excel, null_slope: -1, ask: [output_t, output_p, t, decision]",
        "gives: [residual_plot], ask: [residual_pattern]",
    ],
)
def test_these_can_be_answered(tmp_path, problem):
    group = Class(tmp_path, f"{CARS}, {problem}", 4)
    assert set().union(*group.verdicts().values()) == {"correct"}
    assert len({each.title for each in group.problem.exhibits}) == len(group.problem.exhibits)


@pytest.mark.parametrize(
    ("problem", "warned", "noted"),
    [
        ("gives: [summary], ask: [r, slope]", "r", ""),
        ("gives: [rows, equation], ask: [slope, r]", "slope", ""),
        ("gives: [output], blank: [t], ask: [slope, t]", "", "slope"),
    ],
)
def test_check_tells_of_answers_that_are_shown(tmp_path, problem, warned, noted):
    checked = check(load(write_config(tmp_path, f"{CARS}, {problem}")), 5)
    found = [
        "".join(re.findall(r"given shows the answer to (\w+)[.,] (?:Ask|so)", "".join(lines)))
        for lines in (checked.warnings, checked.notes)
    ]
    assert (checked.errors, found) == ([], [warned, noted])


def test_summary_is_the_same_problem_under_either_key(tmp_path):
    old, new = (
        Class(tmp_path, f"{CARS}, {key}, ask: [slope, s, t]", 4)
        for key in ("summary: true", "gives: [summary]")
    )
    assert (old.variants.y == new.variants.y).all()
    assert (old.key["t"] == new.key["t"]).all()


def test_a_revision_keeps_what_it_gave(tmp_path):
    def loaded(settings):
        return load(write_config(tmp_path, f"{CARS}, {settings}ask: [t]"))

    plain, printed = loaded(""), loaded("gives: [output], software: r, blank: [t], ")
    stored = Revision(1, handout_of(plain)).text()
    assert "gives" not in stored + judged_by(plain, plain.problems[0])
    form = DataForm.of(plain.problems[0].recipe.record())
    for then, now in (plain, printed), (printed, plain):
        handed = Revision.read(1, Revision(1, handout_of(then)).text(), date.max).problems["p"]
        problem = as_handed_out(now, handed, form)
        assert problem.gives.items == then.problems[0].gives.items
        basis = json.loads(judged_by(now, problem))
        assert basis == json.loads(judged_by(then, then.problems[0]))
        assert basis != json.loads(judged_by(now, now.problems[0]))
        changes = changed_statements(now.problems[0], handed)
        assert changes[0] == f"gives was [{', '.join(then.problems[0].gives.items)}]"


def test_the_test_of_a_correlation_agrees_with_scipy(tmp_path):
    settings = "gives: [n, r], alternative: less, ask: correlation-test"
    group = Class(tmp_path, f"scenario: screen-sleep, {settings}", 6)
    test = stats.pearsonr(group.variants.x, group.variants.y, axis=1, alternative="less")
    assert group.key["rho_p"] == pytest.approx(test.pvalue, rel=0.005)
