"""Each program's output, against R's own and against statsmodels."""

import html
import re
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm

from grader.documents.handout import solution_page
from tests.authoring import Class

PRINTED_BY_R = (Path(__file__).parent / "data" / "printed-by-r.txt").read_text(encoding="utf-8")
CARS = "scenario: used-cars, gives: [output]"


def page_of(group):
    return solution_page(group.assignment, {"p": group.variants})


def listings(page):
    return [html.unescape(text) for text in re.findall(r"(?s)<pre[^>]*>(.*?)</pre>", page)]


def rows(page):
    """Each table row as its cells, without the empty ones."""
    cells = (re.findall(r"(?s)<t[hd][^>]*>(.*?)</t[hd]>", row) for row in page.split("<tr")[1:])
    return [[html.unescape(cell) for cell in row if cell] for row in cells]


def on_data(tmp_path, x, y, settings):
    table = "".join(f"{a},{b}\n" for a, b in zip(x, y, strict=True))
    (tmp_path / "d.csv").write_text(f"floor area,y\n{table}")
    return Class(tmp_path, f"data: d.csv, x: {{name: floor area}}, {settings}, ask: slope", 1)


@pytest.mark.parametrize("case", PRINTED_BY_R.split("@x")[1:], ids=range(4))
def test_r_is_printed_as_r_prints_it(tmp_path, case):
    x, y, printed = case.split("\n", 2)
    settings = "gives: [output, anova_table], software: r"
    ours = "\n\n".join(listings(page_of(on_data(tmp_path, x.split(), y.split()[1:], settings))))
    assert ours.splitlines() == [line.rstrip() for line in printed.strip().splitlines()]


@pytest.mark.parametrize(
    ("software", "intercept", "slope", "error"),
    [("spss", "(Constant)", "age", "Residual"), ("minitab", "Constant", "age", "Error")],
)
def test_tables_hold_the_fit_to_their_last_digit(tmp_path, software, intercept, slope, error):
    group = Class(tmp_path, f"{CARS}, software: {software}, ask: slope", 1)
    fit = sm.OLS(group.variants.y[0], sm.add_constant(group.variants.x[0])).fit()
    table = {row[0]: row[1:] for row in rows(page_of(group))}
    sums = [fit.ssr, fit.df_resid] if software == "spss" else [fit.df_resid, fit.ssr]
    for name, values in {
        intercept: [fit.params[0], fit.bse[0], fit.tvalues[0]],
        slope: [fit.params[1], fit.bse[1]],
        error: [*sums, fit.mse_resid],
    }.items():
        for text, value in zip(table[name], values, strict=False):
            assert float(text) == round(value, len(text.partition(".")[2]))


def test_minitab_predicts_each_row_from_the_others(tmp_path):
    group = Class(tmp_path, f"{CARS}, software: minitab, ask: slope", 1)
    fit = sm.OLS(group.variants.y[0], sm.add_constant(group.variants.x[0])).fit()
    press = np.sum(fit.get_influence().resid_press ** 2)
    shares = (fit.rsquared, fit.rsquared_adj, 1 - press / fit.centered_tss)
    table = rows(page := page_of(group))
    summary = table[table.index(["S", "R-sq", "R-sq(adj)", "R-sq(pred)"]) + 1]
    assert summary == [f"{fit.scale**0.5:#.6g}", *(f"{share:.2%}" for share in shares)]
    assert re.search(r"price = \d+\.\d+ - \d\.\d+ age", page)


def test_excel_has_ten_digits_and_both_intervals(tmp_path):
    group = Class(tmp_path, f"{CARS}, software: excel, confidence: 90%, ask: slope", 1)
    fit = sm.OLS(group.variants.y[0], sm.add_constant(group.variants.x[0])).fit()
    table = {row[0]: row[1:] for row in rows(page_of(group))}
    assert table["Coefficients"][-4:] == ["Lower 95%", "Upper 95%", "Lower 90.0%", "Upper 90.0%"]
    assert table["Multiple R"] == [f"{fit.rsquared**0.5:.9g}"]
    assert re.fullmatch(r"\d\.\d{1,5}E-0\d", table["age"].pop(3))
    expected = [fit.params, fit.bse, fit.tvalues, *fit.conf_int().T, *fit.conf_int(0.1).T]
    assert list(map(float, table["age"])) == pytest.approx([v[1] for v in expected], abs=6e-9)


def test_the_ti84_tests_the_side_that_is_asked(tmp_path):
    group = Class(tmp_path, f"{CARS}, software: ti84, alternative: less, ask: slope", 1)
    fit = sm.OLS(group.variants.y[0], sm.add_constant(group.variants.x[0])).fit()
    lines = listings(page_of(group))[0].splitlines()
    assert lines[:3] == ["LinRegTTest", "y=a+bx", "β<0 and ρ<0"]
    shown = dict(line.split("=") for line in lines[3:])
    assert list(shown) == ["t", "p", "df", "a", "b", "s", "r²", "r"]
    assert shown["r"] == f"{-(fit.rsquared**0.5):.10g}".replace("0.", ".", 1)
    assert float(shown["p"]) == pytest.approx(fit.pvalues[1] / 2, rel=1e-7)


def test_a_blank_hides_the_same_number_elsewhere(tmp_path):
    settings = "gives: [output, anova_table], software: r, blank: [p_value, s]"
    group = Class(tmp_path, f"scenario: used-cars, {settings}, ask: p_value", 1)
    summary, anova = listings(page_of(group))
    assert re.search(r"(?m)^age .*\d +\[Q1\]$", summary)
    assert "error: ? on 10 degrees" in summary
    assert summary.endswith("p-value: ?")
    assert "*" not in anova


def test_an_asked_blank_in_a_table_is_its_one_answer_box(tmp_path):
    group = Class(tmp_path, f"{CARS}, software: minitab, blank: [f], ask: [slope, f]", 1)
    assert [box.part for each in group.problem.exhibits for box in each.boxes] == ["f"]
    assert "[Q2]" in next(row for row in rows(page_of(group)) if row[0] == "\xa0\xa0age")


@pytest.mark.parametrize("software", ["r", "minitab", "excel"])
def test_names_stay_text(tmp_path, software):
    name = "<b>{slope}$x$"
    group = Class(tmp_path, f"{CARS}, software: {software}, x: {{name: '{name}'}}, ask: s", 1)
    output = page_of(group).split('class="exhibit', 1)[1]
    assert html.escape(name) in output
    assert name not in output
