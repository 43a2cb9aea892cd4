import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import pytest
import statsmodels.api as sm

from benchmarks.simulated_students import answer
from benchmarks.student_habits import Habit, Student
from benchmarks.student_mistakes import MISTAKES
from benchmarks.student_working import QUANTITIES, ROUTES, Task, Working

CRIME = Task(
    (20, 25, 26, 25, 30, 34, 40, 40, 40, 80), (21, 28, 27, 26, 33, 36, 31, 35, 41, 95), 50, 7
)

# By mistake number: a step, and the values that the mistake's forms must give it between them.
WORKED = [
    *[(1, "slope", 0.78566), (1, "intercept", 6.6949), (2, "slope", -5.7847)],
    *[(2, "intercept", 1.1968), (3, "slope", 0.78566), (4, "slope", 0.83556)],
    *[(5, "slope", 0.96968), (6, "slope", 1.0631), (7, "slope", 1.2333)],
    *[(8, "slope", 1.0771, 1.3298), (9, "intercept", 5.7847), (10, "intercept", 80.385)],
    *[(11, "intercept", -8.6405), (12, "slope", 1.2185, 0.67343), (13, "slope", 1.2117)],
    *[(14, "r_squared", 0.96968), (15, "r", 0.94027), (17, "r_squared", 0.93281)],
    *[(18, "r_squared", 0.059726), (19, "r", 0.00029964), (20, "r", 348.67)],
    *[(21, "r_squared", 94.027), (22, "sx", 16.193), (23, "prediction", 59.84)],
    *[(24, "prediction", 46.612), (25, "residual", 11.087), (26, "residual", -6.3)],
    *[(26, "sse", 3994.1), (27, "sse", 0, 38.523), (28, "sse", 3755.5), (29, "s", 5.1484)],
    *[(30, "s", 4.8842), (31, "s", 29.819), (32, "s", 21.066), (33, "se_slope", 5.4607)],
    *[(34, "se_slope", 1.7268), (35, "se_slope", 0.0020826, 0.31993), (36, "se_slope", 4.2096)],
    *[(36, "t", -1.3742), (36, "p_value", 0.20666), (37, "t_critical", 2.2622, 2.2281)],
    *[(38, "p_value", 1.783e-06, 7.1318e-06), (39, "p_value", 0.9999982), (41, "t", 125.94)],
    *[(42, "f", 15.743, 0.00794), (43, "p_value", 0), (44, "slope_margin", 0.20902)],
    *[(45, "slope_margin", 0.19831), (46, "slope_margin", 0.10664, 1.1968)],
    *[(47, "pi_margin", 5.264), (48, "pi_margin", 13.207, 12.592)],
]


def unrounded(task, mistake):
    student = task.exact.student
    return answer(task, QUANTITIES, Random(0), mistake=mistake, student=student)


@pytest.mark.parametrize("row", WORKED, ids=str)
def test_mistakes_give_their_worked_values(row):
    number, step, *values = row
    forms = [mistake for mistake in MISTAKES if mistake.number == number]
    found = [unrounded(CRIME, mistake).working.result(step) for mistake in forms]
    for value in values:
        assert pytest.approx(value, rel=1e-4) in found


def test_an_unsigned_r_shows_only_when_r_is_negative():
    mistake = next(mistake for mistake in MISTAKES if mistake.id == "unsigned_r")
    assert unrounded(CRIME, mistake).first is None
    assert unrounded(replace(CRIME, y=[-y for y in CRIME.y]), mistake).first == "r"


def test_exact_work_agrees_with_statsmodels():
    fit = sm.OLS(np.array(CRIME.y), sm.add_constant(CRIME.x)).fit()
    at_50 = fit.get_prediction([1, 50])
    expected = {
        "intercept slope se_intercept se_slope": [*fit.params, *fit.bse],
        "sse ssm r_squared f": [fit.ssr, fit.ess, fit.rsquared, fit.fvalue],
        "t p_value residual": [fit.tvalues[1], fit.pvalues[1], fit.resid[6]],
        "slope_ci_low slope_ci_high": fit.conf_int()[1],
        "mean_ci_low mean_ci_high": at_50.conf_int()[0],
        "pi_low pi_high": at_50.conf_int(obs=True)[0],
    }
    for steps, values in expected.items():
        assert [CRIME.exact.result(step) for step in steps.split()] == pytest.approx(values)


def test_every_route_gives_the_same_result_until_something_is_rounded():
    for step, routes in ROUTES.items():
        values = [route(CRIME.exact) for route in routes]
        assert values == pytest.approx([values[0]] * len(routes)), step


def test_rounding_early_gives_the_textbooks_t():
    student = Student(Random(0), "hand")
    student.usual_habit, student.mixes_habits, student.carry = Habit(2), False, 1
    student.routes = dict.fromkeys(ROUTES, 0)
    assert Working(CRIME, student).t == 10.91  # 1.20 / 0.11, where the exact value is 11.22


@pytest.mark.parametrize(
    ("habit", "value", "text"),
    [
        (Habit(2), 2.675, "2.68"),
        (Habit(2), -0.125, "-0.13"),
        (Habit(2), 0.00234, "0.0023"),
        (Habit(3, True), 3994.1, "3990"),
        (Habit(3, True), 9.996, "10.0"),
        (Habit(4, True), 3.56591e-8, "3.566e-08"),
    ],
)
def test_rounding_is_half_up_and_keeps_two_figures(habit, value, text):
    assert habit.write(value) == text


def test_a_mistake_changes_nothing_worked_before_it():
    rng = Random(1)
    mistake = next(mistake for mistake in MISTAKES if mistake.id == "distance_ignored")
    changed = {answer(CRIME, QUANTITIES, rng, mistake=mistake).changed for _ in range(100)}
    assert {part for parts in changed for part in parts} == {"pi_low", "pi_high"}


def test_a_slip_is_carried_on_from_where_it_was_made():
    rng = Random(2)
    attempts = [answer(CRIME, QUANTITIES, rng, slips=1) for _ in range(300)]
    in_slope = [attempt for attempt in attempts if attempt.cause.startswith("slip in slope:")]
    assert {attempt.first for attempt in in_slope} == {"slope"}
    assert all("prediction" in attempt.changed for attempt in in_slope)


def test_the_students_load_nothing_of_the_grader():
    code = "import sys, benchmarks.simulated_students; sys.exit('grader' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[2])
