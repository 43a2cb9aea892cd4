import pytest

from grader.assignment.revision import DataForm, HandedOut, as_handed_out
from grader.files.config import load
from tests.authoring import Class, refusal, write_config

CARS = "scenario: used-cars"
LEVERAGE = r"""
    title: Mine
    parts:
      distance: {formula: (x_observed - x_mean)^2 / sxx}
      leverage:
        text: Find the leverage of row {{ observation }}.
        formula: 1 / n + distance
        wrong: [{formula: distance, mistake: no_constant}]
      slope: {text: How steep is it?}
    misconceptions:
      no_constant: {title: left out 1/n, lesson: Add $1/n$.}
"""


def problem(folder, settings, **topics):
    return load(write_config(folder, settings, **topics)).problems[0]


def ids(found):
    return [part.id for part in found.parts]


def test_a_part_stands_where_it_is_first_named_and_later_entries_change_it(tmp_path):
    ask = "[s, intercept-inference, {part: s, points: 3}, {part: intercept, drop: true}]"
    found = problem(tmp_path, f"{CARS}, ask: {ask}, leave_out: se_intercept")
    assert [(part.id, part.points, part.box.number) for part in found.parts] == [
        ("s", 3, 1),
        ("intercept", 0, 2),
        ("intercept_ci_low", 1, 3),
        ("intercept_ci_high", 1, 4),
    ]


def test_parts_at_a_given_x_are_repeated_for_each_x(tmp_path):
    group = Class(tmp_path, f"{CARS}, predict_at: [2, 8], ask: [band_low, r]")
    assert group.ids == ["band_low", "r", "band_low_2"]
    assert group.key["band_low_2"] - group.key["band_low"] == pytest.approx(6 * group.key["slope"])
    assert "predict_at_2" in group.problem.parts[2].text


@pytest.mark.parametrize(
    ("settings", "name"), [("", "t_critical"), ("alternative: less,", "t_multiplier")]
)
def test_the_multiplier_can_always_be_asked(tmp_path, settings, name):
    group = Class(tmp_path, f"{CARS}, {settings} ask: t_multiplier", 1)
    assert group.ids == [name] and "multiplier" in group.problem.parts[0].text
    assert group.key[name][0] == pytest.approx(2.228, abs=5e-4)


def test_an_authors_formula_gets_replay_follow_through_and_named_mistakes(tmp_path):
    group = Class(tmp_path, f"{CARS}, ask: [sxx, mine]", mine=LEVERAGE)
    exact = group.key
    assert group.ids == ["sxx", "leverage", "slope"]
    assert group.problem.parts[2].text == "How steep is it?"

    def leverage(mean, sxx):
        return (1 / 12 + (exact["x_observed"] - mean) ** 2 / sxx).round(5)

    rounded = leverage(exact["x_mean"].round(2), exact["sxx"].round(2))
    assert group.verdicts(leverage=rounded)["leverage"] == {"correct"}
    slip = (1.7 * exact["sxx"]).round(2)
    verdicts = group.verdicts(sxx=slip, leverage=leverage(exact["x_mean"], slip))
    assert "follow_through" in verdicts["leverage"] <= {"follow_through", "correct"}
    marks = group.marks(leverage=[f"{value:.5g}" for value in exact["distance"]])
    assert {mark.mistake for mark in marks["leverage"]} == {"no_constant"}


def test_a_topic_keeps_the_parts_that_can_work(tmp_path):
    found = problem(tmp_path, f"{CARS}, summary: true, ask: correlation")
    assert set(found.left_out) == {"sx", "sy", "r"} and "r_squared" in ids(found)
    found = problem(tmp_path, "scenario: crime-seriousness, data: published, ask: model")
    assert set(found.left_out) == {"model_mean", "model_band_low", "model_band_high"}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("data: published, ask: model_mean", "real data have none"),
        ("data: published, ask: linear-functions", "real data have none"),
        ("plant: curvature, ask: model_mean", "`plant` makes untrue"),
        ("summary: true, ask: slope_without", "it needs the rows"),
        ("summary: true, ask: hand-calculation", "Part 'x_mean' is a figure"),
        ("summary: true, ask: r", "nothing to work out"),
        ("n: 26, ask: hand-calculation", "Set n to 25 or less"),
        ("ask: n", "nothing to work out"),
        ("ask: slop", "Did you mean 'slope'?"),
        ("ask: r, leave_out: r", "Nothing is left"),
        ("ask: anova, leave_out: msee", "Did you mean 'mse'?"),
        ("ask: {part: q, formula: y - y_mean}", "a value for each row"),
        ("ask: {part: q, formula: 1 + sum(slope)}", "needs a column"),
        ("ask: {part: q, formula: 'at(x, y)'}", "a row's number"),
        ("ask: {part: q, formula: row_dx}", "such as row_dx_1"),
        ("ask: {part: q, formula: slop * 2}", "Did you mean 'slope'?"),
        ("ask: {part: q, formula: q + 1}", "depend on each other"),
        ("ask: {part: q, formula: '__import__(1)'}", "no function"),
        ("ask: {part: q, formula: slope.real}", "not allowed"),
        ("ask: {part: Q 1, formula: slope}", "small letters"),
        ("ask: {part: slope, formula: r}", "standard quantity"),
        ("ask: {part: decision, formula: r}", "both a formula and options"),
        ("ask: {part: r, text: '{{ x }}'}", "a value for each row"),
        ("ask: {part: r, text: '{{ x.nam }}'}", "put one of: name"),
        ("ask: {part: r, text: '{{ x.name.upper() }}'}", "not allowed"),
        ("ask: {part: r, text: '{{ n }'}", "both pairs"),
        ("ask: {part: r, show: coeficients}", "Did you mean 'coefficients'?"),
        ("ask: {part: q, several: true, options: [{text: a}, {text: b}]}", "No option is right"),
        ("ask: {part: q, options: [{text: a, when: true}]}", "at least two"),
        ("ask: {part: q, options: [{text: a, when: true}, {text: a}]}", "same text"),
        ("ask: {part: q, options: [{text: a, when: true}, {text: b, mistake: z}]}", "no mistake"),
        ("predict_at: [1, 2], ask: {part: prediction_2, formula: r}", "further x"),
        ("story: '{{ rows }}', ask: r", "story: 'rows' is not a quantity"),
    ],
)
def test_what_cannot_work_is_refused(tmp_path, settings, message):
    found = refusal(tmp_path, f"scenario: crime-seriousness, {settings}")
    assert message in found and "config.yaml, line 4: problems[1]" in found


def test_an_error_in_a_topic_gives_that_file_and_line(tmp_path):
    found = refusal(tmp_path, f"{CARS}, ask: mine", mine=LEVERAGE.replace("/ sxx", "/ sx2"))
    assert "mine.yaml, line 3: parts.distance.formula: 'sx2' is not a quantity" in found


def test_two_own_topics_cannot_share_an_id(tmp_path):
    assert "has this id" in refusal(tmp_path, f"{CARS}, ask: r", one=LEVERAGE, two=LEVERAGE)


def test_topics_that_ask_each_other_are_refused(tmp_path):
    topics = {"one": "{title: A, ask: [two]}", "two": "{title: B, ask: [one]}"}
    assert "two.yaml, line 1: ask[1]" in refusal(tmp_path, f"{CARS}, ask: one", **topics)


def test_a_grid_is_numbered_as_it_is_read(tmp_path):
    (grid,) = problem(tmp_path, f"{CARS}, n: 4, ask: hand-calculation").exhibits
    assert grid.before == 3 and len(grid.rows) == 5
    assert [box.number for box in grid.boxes] == list(range(3, 26))
    assert grid.rows[1][:3] == ("{{ 2 }}", "{{ at(x, 2) }}", "{{ at(y, 2) }}")


def test_a_part_has_one_box_and_other_cells_point_to_it_or_stay_empty(tmp_path):
    (table,) = problem(tmp_path, f"{CARS}, ask: [sse, anova], leave_out: mse").exhibits
    assert table.before == 2
    assert table.rows[1][1] == "see Q1" and table.rows[1][3] == ""


def test_a_ragged_table_is_refused(tmp_path):
    topic = "{title: T, ask: [r], show: t, exhibits: {t: {head: [a, b], rows: [[c]]}}}"
    assert "exhibits.t: Each row needs 2" in refusal(tmp_path, f"{CARS}, ask: mine", mine=topic)


@pytest.mark.parametrize(
    ("texts", "places"),
    [
        (["The line rises", "The line falls", "It is level"], (0, 1, 2)),
        (["It rises", "Downhill", "It is flat"], (0, 1, 2)),
        (["It falls", "It rises", "It is flat"], (1, 0, 2)),
        (["The line falls", "The line rises", "It is flat"], (1, 0, 2)),
        (["It falls", "It rises"], (1, 0, 2)),
        (["It bends", "It rises", "It falls", "It is flat"], (1, 2, 3)),
    ],
)
def test_an_option_is_followed_when_it_is_reworded_or_moved(tmp_path, texts, places):
    def with_options(texts):
        options = [{"text": text, "when": "rises" in text} for text in texts]
        return load(write_config(tmp_path, f"{CARS}, ask: {{part: q, options: {options}}}"))

    (then,) = with_options(["It rises", "It falls", "It is flat"]).problems
    form = DataForm.of(then.recipe.record())
    (part,) = as_handed_out(with_options(texts), HandedOut.of(then), form).parts
    assert part.listed == places
