import csv
import errno
import re
import shutil
import subprocess

import pytest
from click.testing import CliRunner

import grader
from grader.bundle import BUNDLE
from grader.cli import cli
from grader.files.output import Stage


def run(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


def test_the_key_and_each_students_file_are_of_the_same_data(course):
    course.run("generate")
    for id in course.ids:
        key = {r["part"]: float(r["expected"]) for r in course.rows("key") if r["student_id"] == id}
        assert key == pytest.approx(course.solved(id), rel=1e-9)
        own = (course.out / "students" / id / "p.csv").read_text(encoding="utf-8").split()
        rows = [f"{r['x']},{r['y']}" for r in course.rows("data") if r["student_id"] == id]
        assert own == ["age,score", *rows]


def test_a_student_who_left_has_no_stale_folder(course):
    course.run("generate")
    course.enrol(["s2"])
    course.run("generate")
    assert [path.name for path in (course.out / "students").iterdir()] == ["s2"]
    assert [row["User ID"] for row in course.rows("answers")] == ["s2"]


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left")])
def test_a_run_that_fails_replaces_no_file_and_the_next_finishes_it(course, monkeypatch, failure):
    course.run("generate")
    course.enrol([*course.ids, "late"])
    before, data, write = course.files(), course.data, Stage.write

    def unreliable(stage, name, content):
        if name == "students/s3/handout.html":
            raise failure
        write(stage, name, content)

    with monkeypatch.context() as patch:
        patch.setattr(Stage, "write", unreliable)
        course.run("generate", refused=True)
    assert course.files() | {"record": None} == before | {"record": None}
    course.run("generate")
    assert course.data == data | {"late": course.data["late"]}


@pytest.mark.parametrize(
    ("name", "fill"),
    [
        ("instructor/answers.csv", lambda text: text.replace(b"S3,,", b"S3,41.5,")),
        ("instructor/answers.csv", lambda text: text[:-1] + b"9\r\n"),
        ("instructor/answers.csv", lambda text: (text[:-1] + b"9").replace(b",", b";")),
        ("students/s2/answers.txt", lambda text: text.replace(b"slope: ", b"slope: 1.2")),
    ],
)
def test_a_form_that_was_filled_in_is_never_overwritten(course, name, fill):
    course.run("generate")
    path = course.out / name
    assert "filled in" not in course.run("generate")
    filled = fill(path.read_bytes())
    path.write_bytes(filled)
    course.enrol([*course.ids, "late"])
    assert "filled in" in course.run("generate")
    assert path.read_bytes() == filled


def test_odd_ids_get_folders_that_any_system_can_hold(course):
    ids = [
        "007",
        "7",
        "../up",
        "a/b",
        "a\\b",
        "a_b",
        "..",
        "CON",
        "nul.txt",
        "dot.",
        "a:b?",
        "李明",
    ]
    ids += ["王芳", "x" * 300, "x" * 301, "Ann@example.edu", "=1+1", ".hidden", 'say "hi", Jo']
    course.table("roster.csv", [{"student_id": id} for id in ids])
    course.run("generate")
    names = [path.parent.name for path in course.folder.rglob("handout.html")]
    assert len({name.casefold() for name in names}) == len(ids)
    assert set(names) == {path.name for path in (course.out / "students").iterdir()}
    assert {"007", "7", "Ann@example.edu"} <= set(names) and not {"CON", "nul.txt"} & set(names)
    assert all(re.fullmatch(r"[\w~][\w.@+~-]{0,80}(?<!\.)", name, re.ASCII) for name in names)
    table = course.rows("answers")
    course.grade([row | {"p.slope": "1"} for row in table])
    assert len(course.totals) == len(ids)


def test_an_unknown_format_is_refused(course):
    assert "no format 'docx'" in course.run("generate", "--format", "html,docx", refused=True)


def test_mistakes_that_will_go_unseen_are_told(make_course):
    said = make_course(problem={"n": 200}).run("generate")
    assert "divided SSE by n − 1" in said and "Warning" not in said


@pytest.mark.parametrize("example", [[], ["--example", "chapter-9"], ["--example", "chapter-10"]])
def test_a_new_folder_generates_without_a_warning(tmp_path, example):
    assert run("init", tmp_path / "new", *example).exit_code == 0
    result = run("generate", "--config", tmp_path / "new/config.yaml")
    assert result.exit_code == 0 and "Warning" not in result.output
    assert len(list(tmp_path.glob("new/out/*/students/*/handout.html"))) == 3


def test_init_gives_a_fresh_seed_and_replaces_nothing(tmp_path):
    (tmp_path / "roster.csv").write_bytes(b"student_id\nmine\n")
    (tmp_path / ".gitignore").write_bytes(b"notes.txt")
    run("init", tmp_path)
    run("init", tmp_path / "other")
    seeds = [grader.load(path).config.seed for path in tmp_path.rglob("config.yaml")]
    assert len(set(seeds)) == 2
    assert (tmp_path / "roster.csv").read_bytes() == b"student_id\nmine\n"
    assert (tmp_path / ".gitignore").read_bytes().startswith(b"notes.txt\n")
    assert "exists already" in run("init", tmp_path).output
    assert "chapter-9" in run("init", tmp_path / "third", "--example", "chapter9").output


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_git_sees_no_student_data_in_a_new_folder(tmp_path):
    config = tmp_path / "config.yaml"
    run("init", tmp_path)
    run("generate", "--config", config)
    answers = tmp_path / "out/answers.csv"
    with answers.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["User ID", "Q1"], ["s001", "1"]])
    assert run("grade", answers, "--config", config).exit_code == 0
    link = ["handouts", "--base-url", "https://example.edu"]
    assert run("deliver", *link, "--config", config).exit_code == 0
    for name in ("links.csv", "answers.csv", "a.adjustments.xlsx", "a.adjustments.ods", "b.zip"):
        (tmp_path / name).touch()
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    status = subprocess.check_output(["git", "status", "-suall"], cwd=tmp_path, encoding="utf-8")
    assert status.split() == ["??", ".gitignore", "??", "config.yaml"]


def test_drawing_and_marking_need_no_files(course):
    assignment, before = grader.load(course.folder / "config.yaml"), course.files()
    issued = grader.draw(assignment, ["S2", "s1"])
    answers = {"S1": {"p.slope": course.solved("s1")["slope"], "p.x_mean": None}}
    sheet = grader.mark(assignment, issued, answers)["S1"]
    assert (sheet.points, sheet.marks[0].verdict) == (1, "blank")
    assert grader.mark(assignment, issued, {}) == {}
    assert course.files() == before
    with pytest.raises(grader.GraderError, match="Did you mean"):
        grader.mark(assignment, issued, {"s1": {"slope": "1"}})
    with pytest.raises(grader.GraderError, match="No data were issued to 's3'"):
        grader.mark(assignment, issued, {"s3": {}})


def test_adding_a_student_keeps_the_class_in_pdf(make_course):
    course = make_course(size=1)
    course.run("generate", "--format", "pdf")
    course.enrol(["s1", "s2"])
    course.run("generate")
    assert len(list(course.out.glob("students/*/handout.pdf"))) == 2


def test_formats_can_be_named_one_by_one(make_course):
    course = make_course(size=1)
    course.run("generate", "--format", "html", "--format", "none")
    assert (course.out / "students/s1/handout.html").exists()


def test_the_published_seed_starts_no_real_class(tmp_path):
    for name in ("config.yaml", "roster.csv"):
        shutil.copy(BUNDLE / name, tmp_path)
    config = ("--config", tmp_path / "config.yaml")
    sample = run("generate", "--format", "none", *config)
    assert (sample.exit_code, "Warning" in sample.output) == (0, False)
    (tmp_path / "roster.csv").write_bytes(b"student_id,name\ns001,Ann Lee\n")
    for command in (["generate"], ["export", "moodle"]):
        result = run(*command, *config)
        assert (result.exit_code, "seed 2027 is published" in result.output) == (1, True)
    assert "seed 2027 is published" in run("check", "--variants", 20, *config).output
    text = config[1].read_text(encoding="utf-8").replace("seed: 2027", "seed: 918273645")
    config[1].write_text(text, encoding="utf-8")
    assert run("generate", "--format", "none", "--reissue", *config).exit_code == 0
