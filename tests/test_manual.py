"""The manual's commands and examples run, and its links lead somewhere."""

import re
import shlex
import textwrap
from pathlib import Path

import click
import pytest
import yaml
from click.testing import CliRunner

import grader
from grader.assignment.settings import Config
from grader.bundle import BUNDLE
from grader.cli import cli

PAGES = [BUNDLE / "README.md", BUNDLE / "CHANGELOG.md", *sorted(BUNDLE.glob("docs/**/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(BUNDLE)))


def blocks(page, language):
    found = re.findall(rf"(?ms)^ *```{language}\n(.*?)^ *```", page.read_text(encoding="utf-8"))
    return [textwrap.dedent(block) for block in found]


@pytest.fixture
def first_assignment(tmp_path, monkeypatch):
    """Follows the first page, and leaves us in the assignment's folder."""
    page, printed = BUNDLE / "docs" / "first-assignment.md", {}
    monkeypatch.chdir(tmp_path)
    for line in "".join(blocks(page, "sh")).splitlines():
        program, *arguments = shlex.split(line, comments=True)
        if program == "cd":
            monkeypatch.chdir(*arguments)
            Path("answers.csv").write_text(blocks(page, "csv")[0], encoding="utf-8")
        else:
            result = CliRunner().invoke(cli, arguments, catch_exceptions=False)
            assert result.exit_code == 0, result.output
            printed[arguments[0]] = result.output
    return printed


def test_the_first_assignment_and_the_python_examples(first_assignment):
    assert "Marked 1 of 3" in first_assignment["grade"]
    assert list(Path("out").glob("*/feedback/s001.html"))
    examples = blocks(BUNDLE / "docs" / "python.md", "python")
    assert examples
    for example in examples:
        exec(example, {})


def test_every_documented_command_and_option_exists():
    text = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
    lines = re.findall(r"(?m)(?:^ *|`|run )grader ([a-z][^`#>|\n]*)", text.replace("\\\n", " "))
    assert len(lines) > 50
    for line in lines:
        command, words = cli, line.split()
        while isinstance(command, click.Group) and words and re.fullmatch("[a-z][a-z-]+", words[0]):
            command = command.get_command(click.Context(command), words.pop(0))
            assert command, line
        known = {name for option in command.params for name in option.opts + option.secondary_opts}
        assert {word for word in words if word.startswith("--")} <= known | {"--help"}, line


def test_every_example_of_settings_loads(tmp_path):
    base = yaml.safe_load((BUNDLE / "config.yaml").read_text(encoding="utf-8"))
    examples = [block for page in PAGES for block in blocks(page, "yaml")]
    # Whole files, which may need others beside them, are run with the bank's tests.
    sections = Config.model_fields.keys() - {"id", "title", "problems"}
    examples = [
        block for block in examples if set(re.findall(r"(?m)^(\S[^:]*):", block)) <= sections
    ]
    assert len(examples) >= 3
    for example in examples:
        rest = {key: value for key, value in base.items() if key not in yaml.safe_load(example)}
        (tmp_path / "config.yaml").write_text(yaml.safe_dump(rest) + example, encoding="utf-8")
        assert grader.load(tmp_path / "config.yaml").parts


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
    ):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8"))
            slugs = {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}
            assert anchor in slugs, f"{target}#{anchor}"
