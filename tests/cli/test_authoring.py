import json

import pytest
from click.testing import CliRunner

from grader.cli import cli
from tests.authoring import write_config

CARS = "scenario: used-cars"


def run(*arguments, config):
    runner = CliRunner(env={"COLUMNS": "200"})
    return runner.invoke(cli, [*arguments, "--config", str(config)], catch_exceptions=False)


def checked(folder, problem, **more):
    return run("check", "--variants", "40", config=write_config(folder, problem, **more))


def test_list_shows_the_bank_and_the_instructors_own_topics(tmp_path):
    mine = "{title: Mine, parts: {twice: {text: 'Double {{ slope.symbol }}.', formula: 2 * slope}}}"
    config = write_config(tmp_path, "not even valid", mine=mine)
    assert {"used-cars", "anova-gaps", "twice"} <= set(run("list", config=config).stdout.split())
    assert "twice  Double b." in run("list", "mine", config=config).stdout
    assert run("list", "hand-calculation", config=config).stdout.count("row_dxdy") == 1
    assert "association_as_cause" in run("list", "mistakes", config=config).stdout
    assert "Did you mean 'anova'?" in run("list", "anva", config=config).stderr


def test_preview_shows_a_solution_and_issues_nothing(tmp_path):
    config, folder = write_config(tmp_path, f"{CARS}, ask: [slope]"), tmp_path / "out/a/preview"
    assert run("preview", config=config).exit_code == 0
    handout, solution = (
        (folder / f"{name}.html").read_text("utf-8") for name in ("handout", "solution")
    )
    assert "Worked solution" in solution and "Worked solution" not in handout
    assert sorted(path.name for path in tmp_path.iterdir()) == ["config.yaml", "out"]
    run("preview", "--variant", "2", config=config)
    assert (folder / "solution.html").read_text("utf-8") != solution


def test_check_reports_the_key_mistakes_redraws_and_conclusions(tmp_path):
    result = checked(tmp_path, "scenario: screen-sleep, ask: [s, decision]")
    assert result.exit_code == 0
    for words in (
        "full marks on 40 of 40",
        "lose marks",
        "redraws",
        "% Reject H₀",
        "% Do not reject",
    ):
        assert words in result.stdout
    assert [path.name for path in tmp_path.iterdir()] == ["config.yaml"]


def test_check_notices_mistakes_that_a_wide_tolerance_lets_through(tmp_path):
    result = checked(tmp_path, f"{CARS}, ask: s", top="marking: {tolerance: {relative: 20%}}")
    assert "n_minus_1 (" in " ".join(result.stdout.split())


@pytest.mark.parametrize(
    ("problem", "warning"),
    [
        (f"{CARS}, ask: [output_s, slope]", "exhibit 'coefficients' shows the answer to slope."),
        (f"{CARS}, ask: [gap_f, sse]", "exhibit 'anova_with_gaps' shows the answer to sse."),
        (f"{CARS}, ask: [gap_f, df_total]", "shows the answer to df_total."),
        (f"{CARS}, ask: [r, {{part: s, text: '{{{{ r }}}}'}}]", "part 's' shows the answer to r."),
        ("scenario: crime-seriousness, data: published, ask: [output_s, t]", "answer to t."),
        (f"{CARS}, summary: true, ask: correlation", "part 'sx' is not asked"),
    ],
)
def test_check_warns(tmp_path, problem, warning):
    assert warning in checked(tmp_path, problem).stderr


def test_check_places_bad_tex_in_its_file(tmp_path):
    mine = "title: Mine\nparts:\n  r:\n    text: Find $\\rhoo$ for {{ x.name }}.\n"
    result = checked(tmp_path, f"{CARS}, ask: mine, story: '$x^{{2$'", mine=mine)
    assert result.exit_code == 1
    assert "mine.yaml, line 4: parts.r.text" in result.stderr
    assert "config.yaml, line 4: problems[1].story" in result.stderr


@pytest.mark.parametrize(
    ("problem", "error"),
    [
        (f"{CARS}, y: {{limits: [0, 1]}}, ask: r", "outside its limits"),
        (f"{CARS}, ask: {{part: q, formula: slope, exact: true}}", "key to part 'q'"),
    ],
)
def test_check_fails_a_problem_that_cannot_be_drawn_or_marked(tmp_path, problem, error):
    result = checked(tmp_path, problem)
    assert result.exit_code == 1 and error in result.stderr


def test_check_says_when_a_part_added_after_issue_is_in_doubt(tmp_path):
    (tmp_path / "roster.csv").write_text("student_id\n" + "".join(f"s{i}\n" for i in range(20)))
    run("generate", "--format", "none", config=write_config(tmp_path, f"{CARS}, ask: r"))
    assert "already issued" in checked(tmp_path, f"{CARS}, ask: [r, residual_pattern]").stderr


def test_schema_is_printed_or_written(tmp_path):
    printed = json.loads(run("schema", "topic", config=tmp_path / "none").stdout)
    run("schema", "--out", str(tmp_path), config=tmp_path / "none")
    assert printed == json.loads((tmp_path / "topic.schema.json").read_text("utf-8"))
    assert "parts" in printed["properties"]


def test_check_passes_options_that_moved_after_issue(tmp_path):
    def asking(*options):
        return f"{CARS}, ask: {{part: q, options: [{', '.join(options)}]}}"

    right, wrong = "{text: Down, when: true}", "{text: Up}"
    (tmp_path / "roster.csv").write_text("student_id\ns1\n")
    run("generate", "--format", "none", config=write_config(tmp_path, asking(right, wrong)))
    assert checked(tmp_path, asking(wrong, right)).exit_code == 0
