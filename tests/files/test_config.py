import json
import random
import re

import jsonschema
import pytest
import yaml

from grader.assignment.rules import Marking
from grader.bundle import BUNDLE, PROBLEMS
from grader.errors import GraderError
from grader.files.config import FileBank, load
from grader.files.json_schema import KINDS, json_schema
from tests.authoring import refusal, write_config

MANY_ERRORS = """\
id: week 3
seed: 007
notation: b0b2
problems:
  - id: one
    scenario: used-car
    ask: [slope, intercpt]
  - id: two
    scenario: used-cars
    confidence: 95
    predict: 4
    n: 10
    n: 12
    ask:
      - residual
      - {part: q, formula: slop / 2}
"""


def errors_in(folder, text):
    (folder / "config.yaml").write_text(text, encoding="utf-8")
    with pytest.raises(GraderError) as caught:
        load(folder / "config.yaml")
    return str(caught.value).splitlines()


def test_every_error_is_reported_at_once_with_its_line_and_remedy(tmp_path):
    lines = errors_in(tmp_path, MANY_ERRORS.replace("week 3", "week-3"))
    found = {int(re.search(r"line (\d+)", line)[1]): line for line in lines}
    remedies = {
        3: "Did you mean 'b0b1'?",
        6: "Did you mean 'used-cars'?",
        7: "Did you mean 'intercept'?",
        10: "add the % sign",
        11: "Did you mean 'predict_at'?",
        13: "given twice",
        16: "Did you mean 'slope'?",
    }
    assert sorted(found) == list(remedies) and len(lines) == len(remedies)
    assert [line for line, remedy in remedies.items() if remedy not in found[line]] == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "should hold settings"),
        (MANY_ERRORS, "'week 3' must start with a letter"),
        ("id: a\nproblems:\n\t- id: p", "line 3: this is not valid YAML"),
        ('id: a\ntitle: "$\\hat{y}$"', "single quotes"),
        ("id: a\nn: 10", "does not belong here"),
        ("id: a", "seed: This is missing"),
        ("a: " + "[" * 200_000, "config.yaml"),
        ("a: &a [*a]", "too deeply"),
        (
            "a0: &a0 [x, x]\n"
            + "".join(f"a{i}: &a{i} {[f'*a{i - 1}'] * 9}\n".replace("'", "") for i in range(1, 12)),
            "too many values",
        ),
        ("a: " + "x" * 2_000_001, "over 2 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_is_no_config_is_refused(tmp_path, text, message):
    assert message in "\n".join(errors_in(tmp_path, text))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("x: {range: [0, 9]}", "Give a model"),
        ("model: {alpha: 0, beta: 1, sigma: 1}", "Give x a range"),
        ("scenario: used-cars, model: {sigma: 0}", "sigma must be above 0"),
        ("scenario: used-cars, model: {beta: [2, 1]}", "lower end first"),
        ("scenario: used-cars, x: {range: [1]}", "both ends"),
        ("scenario: used-cars, x: {range: [1.1, 1.4], decimals: 0}", "more decimals"),
        ("scenario: used-cars, x: {values: [1, 2, 3]}, n: 5", "Leave n out"),
        ("scenario: used-cars, observation: 13", "from 1 to 12"),
        ("scenario: used-cars, data: published", "no published pairs"),
        ("scenario: used-cars, data: none.csv", "data: "),
        ("scenario: used-cars, null_slope: nan", "finite"),
        ("scenario: used-cars, title: Cars, old and new", "put quotes"),
        ("scenario: crime-seriousness, data: published, n: 11", "Set n to 10 or less"),
    ],
)
def test_impossible_settings_are_refused(tmp_path, settings, message):
    assert message in refusal(tmp_path, f"{settings}, ask: r")


def test_values_stay_as_typed_and_go_over_the_scenario(tmp_path):
    path = write_config(
        tmp_path, "scenario: used-cars, title: no, model: {sigma: 1e-1}, confidence: 90%, ask: r"
    )
    path.write_text(path.read_text().replace("seed: 1", "seed: 007"), encoding="utf-16")
    (problem,) = load(path).problems
    assert (problem.recipe.seed, problem.title, problem.significance) == ("007", "no", 0.1)
    assert problem.recipe.model == ((25, 28), (-1.8, -1.4), (0.1, 0.1))


def test_a_scenario_beside_the_config_is_found(tmp_path):
    path = tmp_path / "problems" / "scenarios" / "mine.yml"
    path.parent.mkdir(parents=True)
    path.write_text("title: Mine\nmodel: {alpha: 1, beta: 2, sigma: 3}\nx: {range: [0, 9]}\n")
    assert load(write_config(tmp_path, "scenario: mine, ask: r")).problems[0].title == "Mine"
    path.write_text("title: Mine\nmodle: {}\n")
    assert "mine.yml, line 2: modle" in refusal(tmp_path, "scenario: mine, ask: r")


ODD = [
    *(
        "",
        "0",
        "-1",
        "1e400",
        "1e15",
        "true",
        "x",
        "slope",
        "row_dx",
        "row_dx_3",
        "anova",
        "é",
        "?",
    ),
    *("{{", "{{ q }}", "1/0", "sum(x)", "chance", "_sx", "t_multiplier", "\0", None, [], {}),
    *([[]], [None], ["3", "3"], {"part": "r"}, {"a": "b"}),
]


def mutated(data, chance):
    """With one value replaced, dropped or put under another key."""
    parent, keys = data, []
    while True:
        key = chance.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
        keys += list(parent) if isinstance(parent, dict) else []
        if not (isinstance(parent[key], dict | list) and parent[key] and chance.random() < 0.9):
            break
        parent = parent[key]
    if isinstance(parent, dict) and chance.random() < 0.4:
        parent.pop(key) if chance.random() < 0.3 else None
        key = chance.choice([*keys, "given", "each_row", "adds_up_to", "summary", "upper_end_of"])
    parent[key] = chance.choice(ODD)
    return data


@pytest.mark.parametrize("seed", range(4))
def test_a_damaged_config_or_topic_loads_or_is_refused(tmp_path, seed):
    chance, refused = random.Random(seed), 0
    topics = sorted((PROBLEMS / "topics").glob("*.yaml"))
    for _ in range(20):
        source = chance.choice(topics) if seed % 2 else BUNDLE / "config.yaml"
        data = yaml.load(source.read_text(encoding="utf-8"), yaml.BaseLoader)
        text = yaml.safe_dump(mutated(data, chance))
        path = write_config(tmp_path, "scenario: used-cars, n: 4, ask: mine", mine=text)
        if not seed % 2:
            (tmp_path / "problems/topics/mine.yaml").unlink()
            path.write_text(text, encoding="utf-8")
        try:
            load(path)
        except GraderError as error:
            refused += 1
            assert ", line " in str(error)
    assert refused > 5


@pytest.mark.parametrize("kind", KINDS)
def test_the_published_schemas_are_current(kind):
    published = (BUNDLE / "schemas" / f"{kind}.schema.json").read_text(encoding="utf-8")
    assert published == json_schema(kind, FileBank(PROBLEMS)), "Run: grader schema --out schemas"


@pytest.mark.parametrize(
    ("kind", "files"),
    [
        ("config", [BUNDLE / "config.yaml", *PROBLEMS.glob("assignments/*")]),
        ("scenario", list(PROBLEMS.glob("scenarios/*"))),
        ("topic", list(PROBLEMS.glob("topics/*"))),
    ],
)
def test_the_schemas_describe_the_bundled_files_and_reject_unknown_keys(kind, files):
    schema = json.loads(json_schema(kind, FileBank(PROBLEMS)))
    validator = jsonschema.Draft202012Validator(schema)
    assert all("description" in setting for setting in schema["properties"].values())
    for path in files:
        data = yaml.safe_load(path.read_text(encoding="utf-8"))
        validator.validate(data)
        assert not validator.is_valid(data | {"titel": "x"})


def test_a_bare_one_is_refused_as_a_tolerance_and_is_everything_as_a_penalty(tmp_path):
    text = "id: a\nseed: 1\nproblems: [{id: p, scenario: used-cars, ask: slope}]\n"
    text += "deadline: {due: 2099-03-05, zone: UTC, penalty_per_day: 1}\n"
    text += "marking: {tolerance: {relative: ONE}}"
    for one in ("1", "1.0"):
        assert "add the % sign" in errors_in(tmp_path, text.replace("ONE", one))[0]
    for written, share in [("1%", 0.01), ("0.01", 0.01), ("100%", 1)]:
        (tmp_path / "config.yaml").write_text(text.replace("ONE", written), encoding="utf-8")
        config = load(tmp_path / "config.yaml").config
        assert (config.marking.tolerance.relative, config.deadline.penalty_per_day) == (share, 1)


def test_a_bare_one_is_full_credit():
    marking = Marking(follow_through="1", mistakes={"lost_sign": {"credit": "1"}})
    assert marking.follow_through == marking.mistakes["lost_sign"].credit == 1
