"""The bundled problems. Files are found by looking, so a new one is swept without being named."""

import re

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from grader.assignment import settings as shapes
from grader.assignment.wording import plain_texts
from grader.bundle import BUNDLE, PROBLEMS
from grader.files.config import FileBank, load
from grader.generation.variants import option_order
from grader.jobs.check import check
from grader.marking.answers import option_letters, options_in
from grader.statistics.standard import standard_graph
from tests.authoring import Class, write_config

BANK = FileBank(PROBLEMS)
SCENARIOS, TOPICS = sorted(BANK.files("scenarios")), sorted(BANK.topics)
WORDED = [name for topic in BANK.topics.values() for name, part in topic.parts.items() if part.text]
SETTINGS = [
    "scenario: crime-seriousness",
    "scenario: screen-sleep, alternative: less, null_slope: -0.05, predict_at: [2, 9]",
    "model: {alpha: 3, beta: 0, sigma: 2}, x: {range: [-5, 5]}, significance: 0.1",
]


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_every_scenario_takes_every_part_and_the_key_earns_full_marks(tmp_path, scenario):
    group = Class(tmp_path, f"scenario: {scenario}, ask: {TOPICS + WORDED}", 12)
    written = {part.id for part in group.problem.parts if part.rubric}
    assert {part: own for part, own in group.verdicts().items() if own != {"correct"}} == {
        part: {"pending"} for part in written
    }
    assert not group.problem.left_out


@pytest.mark.parametrize("topic", TOPICS)
def test_every_topic_passes_the_check_alone(tmp_path, topic):
    settings = SETTINGS[TOPICS.index(topic) % 2]
    checked = check(load(write_config(tmp_path, f"{settings}, n: 8, ask: {topic}")), 20)
    (trial,) = checked.trials
    assert checked.errors == []
    assert not [warning for warning in checked.warnings if "shows the answer" in warning]
    assert trial.mistakes_passed.total() <= 0.15 * trial.mistakes_made.total()


@pytest.mark.parametrize("settings", SETTINGS)
@pytest.mark.parametrize("notation", ["ab", "b0b1"])
def test_wording_is_whole_in_either_notation(tmp_path, settings, notation):
    group = Class(tmp_path, f"{settings}, n: 8, ask: {WORDED}", 2, top=f"notation: {notation}")
    texts = [
        plain_texts(group.problem, text, group.key)[0]
        for part in group.problem.parts
        for text in [part.text, *(t for o in part.options for t in (o.text, o.feedback))]
        + [each.text for each in (*part.rubric, *part.model_answer)]
    ]
    foreign = r"b₁|b₀|β₁|β₀" if notation == "ab" else r"α|β(?![₀₁])|\bb(?![₀₁a-z])"
    assert [text for text in texts if re.search(rf"{foreign}|\bnan\b|[{{}}]|^$", text)] == []


@pytest.mark.parametrize("path", sorted((PROBLEMS / "assignments").glob("*.yaml")))
def test_ready_assignments_pass_the_check(path):
    checked = check(load(path), 20)
    assert checked.errors == []
    assert not [w for w in checked.warnings if "shows the answer" in w or "not asked" in w]


def test_every_standard_quantity_has_wording():
    graph = standard_graph(one_level=False)
    askable = {name for name, item in graph.quantities.items() if item.routes and name[0] != "_"}
    assert askable - set(WORDED) == {"reject"}


def test_bundled_ids_are_used_once():
    ids = [name for topic in BANK.topics.values() for name in (*topic.parts, *topic.exhibits)]
    assert len(ids) == len(set(ids))
    assert set(ids).isdisjoint(TOPICS)


def test_the_docs_name_every_scenario_topic_and_part():
    page = (BUNDLE / "docs" / "problem-bank.md").read_text(encoding="utf-8")
    assert [name for name in SCENARIOS + TOPICS + WORDED if f"`{name}`" not in page] == []


def test_weak_and_null_scenarios_do_not_always_reject(tmp_path):
    def share(name):
        return Class(tmp_path, f"scenario: {name}, ask: decision", 200).key["reject"].mean()

    assert share("height-memory") < 0.15
    assert 0.2 < share("screen-sleep") < 0.6
    assert share("used-cars") == 1


@pytest.mark.parametrize("scenario", ["house-prices", "altitude-temperature", "study-marks"])
def test_authored_answers_agree_with_statsmodels(tmp_path, scenario):
    group = Class(tmp_path, f"scenario: {scenario}, ask: {WORDED}", 4)
    for student, (x, y) in enumerate(zip(group.variants.x, group.variants.y, strict=True)):
        at, row = group.variants.predict_at[student, 0], int(group.key["observation"][student]) - 1
        alpha, beta, sigma = group.variants.model[student]
        fit, k = sm.OLS(y, sm.add_constant(x)).fit(), group.key["units_factor"][student]
        rest = stats.linregress(np.delete(x, row), np.delete(y, row))
        s, centre = np.sqrt(fit.scale), fit.params @ [1, at]
        exact = {
            "line_value": alpha + beta * at,
            "line_change": beta * group.key["line_run"][student],
            "model_band_low": alpha + beta * at - sigma,
            "model_band_high": alpha + beta * at + sigma,
            "band_low": centre - s,
            "band_high": centre + s,
            "line_at_mean": fit.params @ [1, x.mean()],
            "unexplained": 1 - fit.rsquared,
            "standardised_slope": stats.linregress(stats.zscore(x), stats.zscore(y)).slope,
            "slope_new_x_units": stats.linregress(k * x, y).slope,
            "slope_new_y_units": stats.linregress(x, k * y).slope,
            "t_from_f": abs(fit.tvalues[1]),
            "standardised_residual": fit.resid[row] / s,
            "slope_without": rest.slope,
            "intercept_without": rest.intercept,
            "row_dxdy_2": (x[1] - x.mean()) * (y[1] - y.mean()),
            "row_e2_3": fit.resid[2] ** 2,
        }
        assert {name: group.key[name][student] for name in exact} == pytest.approx(
            exact, 1e-9, 1e-9
        )
        from_shown_figures = {
            "gap_ssm": fit.ess,
            "gap_f": fit.fvalue,
            "gap_s": s,
            "gap_r_squared": fit.rsquared,
            "output_slope": fit.params[1],
            "output_intercept": fit.params[0],
            "output_se": fit.bse[1],
            "output_t": fit.tvalues[1],
            "output_r": stats.pearsonr(x, y)[0],
            "output_s": s,
        }
        found = {name: group.key[name][student] for name in from_shown_figures}
        assert found == pytest.approx(from_shown_figures, rel=0.02)


def table(group, name):
    """An exhibit as each student reads it: [row][column][student]."""
    (exhibit,) = (each for each in group.problem.exhibits if each.id == name)
    return [
        [
            plain_texts(group.problem, cell, group.key) if isinstance(cell, str) else None
            for cell in row
        ]
        for row in exhibit.rows
    ]


def numbers(texts):
    return np.array(texts, dtype=float)


def written(values, decimals):
    """To so many decimals, but never fewer than three figures."""
    return [f"{v:.{max(decimals, 2 - int(np.floor(np.log10(abs(v) or 1))))}f}" for v in values]


EXTREMES = ["oxygen-uptake", "altitude-temperature", "house-prices", "music-seedlings"]


@pytest.mark.parametrize("scenario", EXTREMES)
@pytest.mark.parametrize("decimals", [2, 6])
def test_work_from_the_printed_output_earns_full_marks(tmp_path, scenario, decimals):
    group = Class(tmp_path, f"scenario: {scenario}, ask: output", 40)
    ((_, r, r_squared, _, s),) = table(group, "model_summary")
    (_, a, *_), (_, b, se, _, t, p) = table(group, "coefficients")
    margin = round(stats.t.ppf(0.975, group.problem.recipe.n - 2), 3) * numbers(se)
    verdicts = group.verdicts(
        output_slope=b,
        output_intercept=a,
        output_prediction=written(numbers(a) + numbers(b) * group.key["predict_at"], decimals),
        output_r=["-" * (slope[0] == "-") + size for slope, size in zip(b, r, strict=True)],
        output_r_squared=r_squared,
        output_s=s,
        output_se=se,
        output_t=t,
        output_p=p,
        output_ci_low=written(numbers(b) - margin, decimals),
        output_ci_high=written(numbers(b) + margin, decimals),
    )
    assert verdicts == {name: {"correct"} for name in group.ids}


@pytest.mark.parametrize("scenario", EXTREMES)
@pytest.mark.parametrize("decimals", [2, 6])
def test_work_from_the_table_with_gaps_earns_full_marks(tmp_path, scenario, decimals):
    group = Class(tmp_path, f"scenario: {scenario}, ask: anova-gaps", 40)
    _, (_, sse, *_), (_, sst, df_total, *_) = table(group, "anova_with_gaps")
    ssm = written(numbers(sst) - numbers(sse), decimals)
    mse = written(numbers(sse) / (numbers(df_total) - 1), decimals)
    verdicts = group.verdicts(
        gap_ssm=ssm,
        gap_msm=ssm,
        gap_mse=mse,
        gap_f=written(numbers(ssm) / numbers(mse), decimals),
        gap_s=written(np.sqrt(numbers(mse)), decimals),
        gap_r_squared=written(numbers(ssm) / numbers(sst), decimals),
    )
    assert verdicts == {name: {"correct"} for name in group.ids}


def test_output_for_the_published_crime_data(tmp_path):
    group = Class(tmp_path, "scenario: crime-seriousness, data: published, ask: output", 1)
    assert [[cell[0] for cell in row] for row in table(group, "coefficients")] == [
        ["(Constant)", "-5.785", "4.210", "", "-1.374", ".207"],
        ["age", "1.197", ".107", ".970", "11.222", "<.001"],
    ]
    assert [cell[0] for cell in table(group, "model_summary")[0]] == [
        *("1", ".970", ".940", ".933", "5.461")
    ]


def test_a_table_of_residuals_worked_from_the_rounded_line_earns_full_marks(tmp_path):
    group = Class(tmp_path, "scenario: crime-seriousness, data: published, ask: residual-table", 1)
    typed = {"slope": [1.197], "intercept": [-5.792], "sse": [238.62], "mse": [29.83], "s": [5.46]}
    for row, (x, y) in enumerate(zip(group.variants.x[0], group.variants.y[0], strict=True), 1):
        fit = round(-5.792 + 1.197 * x, 2)
        cells = {"fit": fit, "e": y - fit, "e2": (y - fit) ** 2}
        typed |= {f"row_{name}_{row}": [f"{value:.2f}"] for name, value in cells.items()}
    assert set().union(*group.verdicts(**typed).values()) == {"correct"}


def test_a_slip_in_one_cell_of_the_grid_costs_that_cell_only(tmp_path):
    group = Class(tmp_path, "scenario: used-cars, n: 6, ask: hand-calculation", 10)
    exact = group.key
    sxy = exact["sxy"] + 7
    slope = sxy / exact["sxx"]
    verdicts = group.verdicts(
        row_dxdy_2=written(exact["row_dxdy_2"] + 7, 4),
        sxy=written(sxy, 4),
        slope=written(slope, 4),
        intercept=written(exact["y_mean"] - slope * exact["x_mean"], 4),
    )
    assert {name: found for name, found in verdicts.items() if found != {"correct"}} == {
        "row_dxdy_2": {"incorrect"},
        **{name: {"follow_through"} for name in ("sxy", "slope", "intercept")},
    }


@pytest.mark.parametrize(
    ("settings", "part", "right"),
    [
        ("scenario: fertiliser-yield", "causation", "assigned nitrogen at random"),
        ("scenario: poverty-crime", "causation", "Not by itself"),
        ("scenario: heating-gas, x: {values: [-4, 0, 3, 5, 9]}", "intercept_meaning", "within"),
        ("scenario: child-height", "intercept_meaning", "outside"),
        (
            "scenario: used-cars",
            "slope_meaning",
            "lower, by the size of the slope, for each rise of one year",
        ),
        ("scenario: used-cars", "hypotheses", "Ha: β ≠ 0"),
        ("scenario: used-cars, alternative: less, null_slope: -1", "hypotheses", "Ha: β < -1"),
        (
            "scenario: used-cars, alternative: less",
            "conclusion",
            "is enough evidence that mean price falls",
        ),
        ("scenario: used-cars, alternative: greater", "conclusion", "not enough evidence"),
        ("scenario: height-memory", "line_direction", "Neither"),
    ],
)
def test_the_right_option_follows_the_problem(tmp_path, settings, part, right):
    group = Class(tmp_path, f"{settings}, ask: {part}")
    (asked,) = group.problem.parts
    ((index,),) = {tuple(options_in(asked, value)) for value in group.key[part]}
    assert right in plain_texts(group.problem, asked.options[index].text, group.key)[0]
    letters = option_letters(
        asked, group.key[part], option_order(group.problem, asked, group.variants)
    )
    assert len(set(letters)) > 1


def test_extrapolation_follows_each_students_range(tmp_path):
    group = Class(tmp_path, "scenario: child-height, ask: extrapolation", 60)
    beyond = group.key["trial_x"] > group.variants.x.max(axis=1)
    assert 0.3 < beyond.mean() < 0.9
    assert (group.key["extrapolation"] == 1 + beyond).all()


@pytest.mark.parametrize("page", ["authoring.md", "config.md"])
def test_the_documented_files_pass_the_check(tmp_path, page):
    text = (BUNDLE / "docs" / page).read_text(encoding="utf-8")
    for name, content in re.findall(r"```yaml\n# (\S+\.yaml)\n(.*?)```", text, re.DOTALL):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content, encoding="utf-8")
    checked = check(load(tmp_path / "config.yaml"), 20)
    assert checked.trials and checked.errors == []


def test_the_docs_name_every_setting():
    pages = [BUNDLE / "docs" / page for page in ("authoring.md", "config.md")]
    words = set(re.findall(r"`(\w+)[`:]|(\w+):", "".join(p.read_text("utf-8") for p in pages)))
    models = [model for model in vars(shapes).values() if isinstance(model, type)]
    keys = {
        name
        for model in models
        if model.__module__ == shapes.__name__
        for name in getattr(model, "model_fields", ())
    }
    assert keys - {word for pair in words for word in pair} == set()


def test_residuals_can_be_plotted_against_fitted_values(tmp_path):
    ask = "{part: residual_pattern, show: residuals_by_fitted}"
    group = Class(tmp_path, f"scenario: used-cars, ask: {ask}", 1)
    (exhibit,) = group.problem.exhibits
    fit = sm.OLS(group.variants.y[0], sm.add_constant(group.variants.x[0])).fit()
    assert group.key.evaluate(exhibit.plot.x)[:, 0] == pytest.approx(fit.fittedvalues)
    assert group.key.evaluate(exhibit.plot.y)[:, 0] == pytest.approx(fit.resid)
