"""Next term gets the assignments, and none of this term's people, work or links."""

import shutil

import openpyxl
import pytest

import grader
from tests.record.courses import ROSTER, hand_in, start, start_with_own_files
from tests.record.folders import contents, edit, graded, links, refused, run, table


def test_a_copy_has_new_seeds_and_dates_and_nothing_of_the_class(tmp_path):
    week1, week2 = (
        start_with_own_files(tmp_path / "old/week1"),
        start(tmp_path / "old/week2", "two"),
    )
    sent = links(week1, "--config", "config.yaml", "--config", "../week2/config.yaml")
    before = hand_in(week1)
    assert "2 assignments" in run(week2, "copy-course", tmp_path / "new", "--shift-days", 364)
    copied = contents(tmp_path / "new")
    assert copied.keys() == {
        *(f"week{n}/{name}" for n in (1, 2) for name in ("config.yaml", "roster.csv")),
        *("week1/problems/scenarios/own.yaml", "week1/problems/topics/extra.yaml"),
        *("week1/data/points.csv", ".gitignore"),
    }
    assert not any(b"Simulated" in content for content in copied.values())
    new = tmp_path / "new/week1"
    seeds = [grader.load(f / "config.yaml").config.seed for f in (week1, new, new / "../week2")]
    assert len(set(seeds)) == 3
    text = (week1 / "config.yaml").read_text(encoding="utf-8").replace(seeds[0], seeds[1])
    assert copied["week1/config.yaml"].decode() == text.replace("2025-03-05", "2026-03-04")
    (new / "roster.csv").write_text(ROSTER, encoding="utf-8")
    assert not set(links(new).values()) & set(sent.values())
    assert "Nothing has been handed in" in refused(new, "grade")
    assert hand_in(new)["marks"] != before["marks"]
    assert graded(week1) == before


@pytest.mark.parametrize("name", ["class.xlsx", "{}/class.xlsx", "../class.xlsx"])
def test_a_workbook_gives_way_to_an_empty_table(tmp_path, name):
    folder, workbook = start(tmp_path / "old"), openpyxl.Workbook()
    for line in ROSTER.splitlines():
        workbook.active.append(line.split(","))
    workbook.save(folder / (name := name.format(tmp_path)))
    edit(folder / "config.yaml", "id: hw\n", f"id: hw\nroster: {name}\n")
    run(folder, "copy-course", tmp_path / "new")
    (config,) = (tmp_path / "new").rglob("config.yaml")
    roster = grader.load(config).roster_path.resolve()
    assert roster.is_relative_to(tmp_path / "new")
    assert (roster.name, table(roster)) == ("class.csv", [])


def test_a_copy_replaces_nothing(tmp_path):
    assert "is not empty" in refused(start(tmp_path / "old"), "copy-course", tmp_path)


@pytest.mark.parametrize(
    "row", ["a1,Simulated Cy,cy@example.edu", "c3,Simulated Cy,cy@example.edu"]
)
def test_a_folder_reused_for_another_class_is_noticed(tmp_path, row):
    hand_in(old := start(tmp_path / "old"))
    reused = shutil.copytree(old, tmp_path / "reused")
    (reused / "roster.csv").write_text(f"student_id,name,email\n{row}\n", encoding="utf-8")
    for command in ("generate", "grade", "links --base-url http://localhost", "serve"):
        assert "copy-course" in refused(reused, *command.split())
    assert "Copied 1 assignment" in run(reused, "copy-course", tmp_path / "new")
