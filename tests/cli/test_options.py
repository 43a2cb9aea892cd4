import pytest
from click.testing import CliRunner

from grader.cli import cli


@pytest.mark.parametrize(
    "command",
    [
        *("generate", "check", "grade", "preview", "explain s1", "export moodle", "imports"),
        *("deliver handouts", "withdraw 1", "history s1", "students", "students erase s1"),
    ],
)
def test_a_second_config_is_refused(command):
    result = CliRunner().invoke(cli, [*command.split(), "--config", "a", "--config", "b"])
    assert (result.exit_code, "takes one config" in result.output) == (2, True)


@pytest.mark.parametrize("command", ["grade", "imports", "withdraw 1", "students", "history s001"])
def test_a_command_that_needs_a_record_starts_none(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    CliRunner().invoke(cli, ["init", "."])
    before = set(tmp_path.rglob("*"))
    assert "Run `grader generate` first" in CliRunner().invoke(cli, command.split()).output
    assert set(tmp_path.rglob("*")) == before
