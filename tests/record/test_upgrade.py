"""Folders that release 0.3.0's commands wrote open whole."""

import shutil
import zipfile

import pytest

from tests.record.folders import (
    EXPECTED,
    assert_same_marks,
    contents,
    edit,
    graded,
    killed,
    points,
    refused,
    released,
    run,
    table,
)

FILES = EXPECTED["files"]
MARKS = "out/hw/instructor/marks.csv"
MARKED = "out/hw/instructor/marked"


@pytest.fixture
def old():
    return released("files")


def old_stores(folder):
    names = ("hw.issued.jsonl", "hw.minimums.csv", "hw.links.key", f"{MARKED}/run.json")
    return [name for name in names if (folder / name).exists()]


def test_marks_data_and_addresses_are_as_they_were(old, caplog):
    data = table(old / "out/hw/instructor/data.csv")
    assert "No mark has changed" in run(old, "grade")
    assert "Upgraded hw from release 0.3.0" in caplog.text
    assert "afresh" not in caplog.text
    assert not old_stores(old)
    shutil.rmtree(old / "out")
    assert_same_marks(graded(old), FILES)
    run(old, "generate")
    assert table(old / "out/hw/instructor/data.csv") == data
    run(old, "grade")
    run(old, "deliver", "feedback", "--base-url", "https://example.edu/hw")
    delivered = (old / "out/hw/deliver/feedback-links.csv").read_text(encoding="utf-8")
    assert all(link in delivered for link in FILES["feedback_links"].values())
    listed = run(old, "imports")
    assert all(name in listed for name in ("class.csv", "correction.csv", "pool.csv", "handed-in"))


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("check", "cars"),
        ("grade --dry-run", "No mark has changed"),
        ("grade class.csv", "Marked 4 of 5"),
        ("explain s002", "3.8"),
        ("generate", "5 students"),
        ("backup", "Saved hw"),
        ("history s003", "as release 0.3.0 last marked it"),
        ("links --base-url http://127.0.0.1:8000", "s005"),
        ("deliver feedback --base-url https://example.edu/hw", "feedback-links.csv"),
        ("copy-course ../next", "Copied 1 assignment"),
    ],
)
def test_any_command_may_be_the_first(old, command, said):
    assert said in run(old, *command.split())
    assert not old_stores(old)
    assert_same_marks(graded(old), FILES)


def test_an_old_verdict_stands_until_remark(old):
    right = "s001,cars,x_mean,6.692,6.69166666667,correct"
    edit(old / MARKS, right, right.replace("correct", "incorrect"))
    assert points(graded(old))["s001"] == "6"
    edit(old / "config.yaml", "ask: [x_mean,", "ask: [{part: x_mean, points: 2},")
    run(old, "grade", "--remark", "--dry-run")
    assert graded(old)["marks"][0]["points"] == "0"
    assert graded(old, "--remark")["marks"][0]["points"] == "2"


def test_a_longer_download_undoes_no_old_correction(old):
    edit(old / MARKED / "2-1/files/correction.csv", "6.692,,", "6.692,13.358,")
    edit(old / "class.csv", "s999,", "s998,")
    assert "11.530" in [row["answer"] for row in graded(old, "class.csv")["marks"][:6]]


def test_an_output_folder_is_adopted_when_it_is_first_named(caplog):
    old = released("elsewhere")
    run(old, "students")
    assert "--out FOLDER" in caplog.text
    assert_same_marks(graded(old, out="results"), EXPECTED["elsewhere"])
    shutil.rmtree(old / "results")
    assert_same_marks(graded(old), EXPECTED["elsewhere"])


def test_files_may_have_been_saved_on_windows(old):
    for name in ("hw.issued.jsonl", "hw.minimums.csv", MARKS, f"{MARKED}/run.json"):
        (old / name).write_bytes(
            b"\xef\xbb\xbf" + (old / name).read_bytes().replace(b"\n", b"\r\n")
        )
    assert_same_marks(graded(old), FILES)


def test_without_the_output_the_data_and_adjustments_stay(old):
    shutil.rmtree(old / "out")
    now = graded(old, "class.csv")
    keys = {(row["student_id"], row["part"]): row["expected"] for row in FILES["marks"]}
    assert all(keys[row["student_id"], row["part"]] == row["expected"] for row in now["marks"])
    assert now["gradebook"][3]["status"] == "excused"
    assert float(points(now)["s002"]) >= 3.8


def test_answers_whose_file_is_gone_come_from_the_table_of_marks(old):
    shutil.rmtree(old / MARKED / "1-1")
    assert points(graded(old)) == points(FILES)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[x_mean, y_mean,", "[y_mean, sxx, x_mean,"),
        ("deadline:", "  - {id: more, scenario: used-cars, ask: [sxx]}\ndeadline:"),
        ("scenario: used-cars", "scenario: used-cars\n    n: 15"),
    ],
)
def test_an_edit_since_the_last_run_moves_no_mark(old, before, after, caplog):
    edit(old / "config.yaml", before, after)
    assert points(graded(old)) == points(FILES)
    assert "afresh" not in caplog.text


def test_a_problem_that_was_taken_out_can_come_back(old):
    config, crime = old / "config.yaml", "  - id: crime\n    scenario: crime-seriousness\n"
    text = config.read_text(encoding="utf-8")
    edit(config, f"{crime}    ask: [t, decision]\n", "")
    adjustments = (old / "hw.adjustments.csv").read_bytes()
    assert "hw.adjustments.csv, row 2" in refused(old, "grade")
    edit(old / "hw.adjustments.csv", "s003,crime.t,0.5,,,,,Your", "s003,,,,,,,Your")
    assert points(graded(old))["s001"] == "5"
    config.write_text(text, encoding="utf-8")
    (old / "hw.adjustments.csv").write_bytes(adjustments)
    assert points(graded(old))["s001"] == "7"


@pytest.mark.parametrize("has_record", [False, True])
def test_a_renamed_assignment_is_asked_about_and_keeps_its_work(old, has_record):
    if has_record:
        config = "id: two\nseed: 70315522\nproblems: [{id: p, scenario: used-cars, ask: [sxx]}]\n"
        (old / "two.yaml").write_text(config, encoding="utf-8")
        run(old, "generate", "--config", "two.yaml")
    edit(old / "config.yaml", "id: hw\n", "id: first\n")
    assert "former_ids: [hw]" in refused(old, "generate")
    edit(old / "config.yaml", "id: first\n", "id: first\nformer_ids: [hw]\n")
    assert_same_marks(graded(old, out="out/first"), FILES)


def test_someone_off_the_roster_keeps_their_old_verdicts(old):
    right = "s001,cars,x_mean,6.692,6.69166666667,correct"
    edit(old / MARKS, right, right.replace("correct", "incorrect"))
    edit(old / "roster.csv", row := "s001,Simulated Student 1,s001@example.edu", "s009,Nine,")
    assert "s001" not in points(graded(old))
    edit(old / "roster.csv", "s009,Nine,", row)
    assert points(graded(old))["s001"] == "6"


def test_an_id_changed_since_the_last_run_is_asked_about(old):
    edit(old / "roster.csv", "s001,", "1001,")
    assert "grader students rename s001 1001" in refused(old, "generate")
    run(old, "students", "rename", "s001", "1001")
    assert points(graded(old))["1001"] == "7"


def test_an_old_folder_with_a_new_class_is_noticed(old):
    edit(old / "roster.csv", "Simulated Student 1,s001", "Another Learner,another")
    assert "copy-course" in refused(old, "grade")


@pytest.mark.parametrize(
    ("name", "damage", "said"),
    [
        ("hw.issued.jsonl", lambda data: data[:-200], "hw.issued.jsonl is damaged"),
        (f"{MARKED}/run.json", lambda data: data[:50], "is damaged"),
        (f"{MARKED}/cells.npy", lambda data: data[:150], "is damaged"),
        (MARKS, lambda data: data.replace(b"verdict", b"result"), "has been edited"),
        ("hw.minimums.csv", lambda _: b"\x00\x01", "hw.minimums.csv"),
    ],
)
def test_damage_is_refused_and_changes_nothing(old, name, damage, said):
    whole = (old / name).read_bytes()
    (old / name).write_bytes(damage(whole))
    before = contents(old)
    assert said in refused(old, "grade")
    assert contents(old) == before
    (old / name).write_bytes(whole)
    assert_same_marks(graded(old), FILES)


def test_the_backup_from_before_has_the_old_files_and_restores(old, tmp_path):
    (old / "roster.csv").rename(tmp_path / "class list.csv")
    edit(old / "config.yaml", "id: hw\n", "id: hw\nroster: ../class list.csv\n")
    before = contents(tmp_path)
    run(old, "imports")
    (backup,) = old.glob("course-record/backups/before-upgrade-*.zip")
    with zipfile.ZipFile(backup) as archive:
        for name in before.keys() - contents(tmp_path).keys():
            assert name.endswith(".lock") or archive.read(name) == before[name]
        assert "files/out/hw/.grader-output" in archive.namelist()
    run(tmp_path / "empty", "restore", backup)
    assert_same_marks(graded(tmp_path / "empty/files"), FILES)


@pytest.mark.parametrize(
    "moment",
    [
        r"INSERT INTO .django_migrations.*0001_initial.*",
        r"INSERT INTO .record_standing",
        r"os.remove.*correction.csv",
    ],
)
def test_a_killed_upgrade_is_finished_by_the_next_command(old, moment):
    killed(old, moment, "grade")
    assert_same_marks(graded(old), FILES)
    assert run(old, "imports").count("class.csv") == 1
    assert not old_stores(old)
    assert not [path for path in old.glob("out/hw/instructor/*") if path.is_dir()]
