import numpy as np
import pytest

from grader.statistics.misentries import mistypings, sums_after


@pytest.mark.parametrize(
    ("value", "decimals", "slips"),
    [(25, 0, {52, 2, 5, 225, 255, 35, 28}), (-3.7, 1, {3.7, -37, -7.3, -33.7, -3.77, -3, -3.9})],
)
def test_every_kind_of_slip_is_listed_and_the_value_itself_is_not(value, decimals, slips):
    listed = set(mistypings(np.array([float(value)]), decimals)[0].round(6).ravel().tolist())
    assert slips <= listed
    assert value not in listed


@pytest.mark.parametrize(("removed", "added"), [(1, 0), (0, 1), (1, 1)])
def test_updated_sums_are_those_of_the_changed_table(removed, added):
    x, y = np.random.default_rng(1).normal(50, 9, (2, 6, 1))
    sums = sums_after(x, y, removed, x + 7, y, added)
    for row in range(6):
        rows = [(x[i, 0], y[i, 0]) for i in range(6) if i != row or not removed]
        rows += [(x[row, 0] + 7, y[row, 0])] * added
        (sxx, sxy), (_, syy) = np.cov(np.array(rows).T) * (len(rows) - 1)
        found = [sums[name][row, 0] for name in ("sxx", "sxy", "syy")]
        assert found == pytest.approx([sxx, sxy, syy])
