import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.diagnostic import het_goldfeldquandt

from grader.assignment.settings import Pattern
from grader.bundle import PROBLEMS
from grader.generation.draw import draw_variants
from tests.authoring import Class, refusal

SCENARIOS = ["study-marks", "house-prices", "altitude-temperature, n: 150", "height-memory"]


def planted(folder, scenario, pattern):
    group = Class(folder, f"scenario: {scenario}, plant: {pattern}, ask: diagnostics", 15)
    low, high = group.problem.recipe.y_limits
    assert low <= group.variants.y.min() and group.variants.y.max() <= high
    rows = group.variants.observation.astype(int) - 1
    data = zip(group.variants.x, group.variants.y, rows, strict=True)
    return group.key, [(x, y, row, sm.OLS(y, sm.add_constant(x)).fit()) for x, y, row in data]


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_an_outlier_passes_three_and_barely_moves_the_slope(tmp_path, scenario):
    key, data = planted(tmp_path, scenario, "outlier")
    for _, _, row, fit in data:
        assert np.flatnonzero(abs(fit.resid) > 3 * np.sqrt(fit.scale)).tolist() == [row]
        assert abs(fit.get_influence().dfbeta[row, 1]) < 0.5 * fit.bse[1]
    assert set(key["is_outlier"]) == {1} and set(key["is_influential"]) == {2}
    assert set(key["residual_pattern"]) == {4} and set(key["normal_plot"]) == {2}


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_an_influential_point_has_a_large_cooks_distance(tmp_path, scenario):
    key, data = planted(tmp_path, scenario, "influential")
    for _, _, row, fit in data:
        distances = fit.get_influence().cooks_distance[0]
        assert distances[row] > 2 and distances.argmax() == row
    assert set(key["is_influential"]) == {1}


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_curvature_has_a_highly_significant_square_term(tmp_path, scenario):
    key, data = planted(tmp_path, scenario, "curvature")
    for x, y, _, _ in data:
        assert sm.OLS(y, np.vander(x - x.mean(), 3)).fit().pvalues[0] < 0.002
    assert set(key["residual_pattern"]) == {2}


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_fan_fails_a_test_of_equal_variance(tmp_path, scenario):
    key, data = planted(tmp_path, scenario, "fan")
    for x, y, _, _ in data:
        order = x.argsort()
        third = len(x) // 3
        test = het_goldfeldquandt(
            y[order],
            sm.add_constant(x[order]),
            split=third,
            drop=len(x) - 2 * third,
            result_object=True,
        )
        assert test.pval < 0.02
    assert set(key["residual_pattern"]) == {3}


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_no_relationship_is_far_from_significant(tmp_path, scenario):
    key, data = planted(tmp_path, scenario, "no-relationship")
    assert min(stats.linregress(x, y).pvalue for x, y, _, _ in data) > 0.2
    assert set(key["residual_pattern"]) == {1}


def test_a_list_shares_patterns_out_evenly_whatever_the_roster(tmp_path):
    settings = "scenario: used-cars, plant: [none, fan, curvature], ask: residual-plots"
    group = Class(tmp_path, settings, 240)
    _, counts = np.unique(group.key["residual_pattern"], return_counts=True)
    assert len(counts) == 3 and counts.min() > 60
    assert (draw_variants(group.problem, ["s7"]).y == group.variants.y[7]).all()
    assert group.problem.recipe.record()["plant"] == ["none", "fan", "curvature"]


def test_an_outlier_among_fixed_x_is_put_near_their_mean(tmp_path):
    values = list(range(1, 22))
    group = Class(
        tmp_path, f"scenario: study-marks, x: {{values: {values}}}, plant: outlier, ask: outliers"
    )
    assert set(group.key["x_observed"]) == {11} and set(group.key["is_outlier"]) == {1}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("n: 10, plant: outlier", "at least 20 rows"),
        ("data: published, plant: fan", "real data"),
        (f"x: {{values: {list(range(20, 40))}}}, plant: influential", "Give x a range"),
        ("plant: curvatur", "Did you mean 'curvature'?"),
    ],
)
def test_a_pattern_that_cannot_show_is_refused(tmp_path, settings, message):
    assert message in refusal(tmp_path, f"scenario: crime-seriousness, {settings}, ask: slope")


@pytest.mark.parametrize("n", [24, 40, 70, 400])
def test_every_pattern_can_be_drawn_clearly_at_any_size(tmp_path, n):
    every = [pattern.value for pattern in Pattern]
    settings = f"scenario: used-cars, n: {n}, plant: {every}, ask: [diagnostics, interpretation]"
    assert set(Class(tmp_path, settings, 40).key["residual_pattern"]) == {1, 2, 3, 4}


@pytest.mark.parametrize(
    "scenario", sorted(path.stem for path in (PROBLEMS / "scenarios").glob("*.yaml"))
)
def test_a_curve_keeps_the_direction_of_its_scenario(tmp_path, scenario):
    group = Class(tmp_path, f"scenario: {scenario}, plant: curvature, ask: residual_pattern", 30)
    data = group.variants
    for x, y, (_, beta, _) in zip(data.x, data.y, data.model, strict=True):
        heights = np.sign(beta) * np.polyval(np.polyfit(x, y, 2), np.sort(x))
        assert (np.maximum.accumulate(heights) - heights).max() <= 0.03 * np.ptp(y)


def test_a_fan_is_filled_and_not_two_arms(tmp_path):
    data = Class(tmp_path, "scenario: study-marks, plant: fan, ask: residual_pattern", 100).variants
    sizes = []
    for x, y in zip(data.x, data.y, strict=True):
        wide = (y - np.polyval(np.polyfit(x, y, 1), x))[x >= np.quantile(x, 2 / 3)]
        sizes += list(abs(wide) / wide.std(ddof=1))
    assert np.mean(np.array(sizes) < 0.25) > 0.13
    assert np.mean(np.array(sizes) < 0.5) > 0.3


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_far_point_on_the_line_has_leverage_and_no_influence(tmp_path, scenario):
    key, data = planted(tmp_path, scenario, "leverage")
    for _, _, row, fit in data:
        influence = fit.get_influence()
        assert influence.hat_matrix_diag[row] > 2 * influence.hat_matrix_diag.mean()
        assert influence.cooks_distance[0][row] < 0.5
    assert set(key["is_influential"]) == set(key["is_outlier"]) == {2}
