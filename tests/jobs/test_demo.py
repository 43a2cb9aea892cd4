import csv
import re
from pathlib import Path

from click.testing import CliRunner

from grader.cli import cli


def demo(*arguments):
    return CliRunner().invoke(cli, ["demo", *arguments], catch_exceptions=False)


def test_the_demo_shows_the_whole_job_from_any_folder_and_can_run_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first, again = demo(), demo()
    assert first.exit_code == 0
    assert again.output == first.output
    listed = re.findall(r"^  (out\S+)", first.output, re.MULTILINE)
    assert len(listed) == 7
    assert "earlier run" not in first.output
    assert all(Path(path).exists() for path in listed)
    report = Path("out/demo/instructor/report.html").read_text(encoding="utf-8")
    for section in (
        *("students divided SSE by n − 1", "0.5 times the right value", "Not marked", "Unreadable"),
        *(
            "Sheets that fit other data",
            "Late",
            "Your adjustments",
            "Reissued data",
            "Changed since",
        ),
    ):
        assert section in report
    assert re.findall(r"of (\w+)'s answers match .* of (\w+)", first.output) == [("s027", "s002")]
    with Path("out/demo/instructor/gradebook.csv").open(encoding="utf-8") as file:
        percents = [row["percent"] for row in csv.DictReader(file)]
    assert (len(percents), percents.count("")) == (30, 3)
    assert percents.count("100") == 7  # All whose work is honest, whole and on time.


def test_the_demo_never_replaces_an_assignment(tmp_path):
    (tmp_path / "config.yaml").write_text("id: mine\n", encoding="utf-8")
    result = demo("--out", str(tmp_path))
    assert result.exit_code != 0
    assert [path.name for path in tmp_path.iterdir()] == ["config.yaml"]
