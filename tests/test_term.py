"""A term of ordinary actions in any order, beside a small model that shares no code with them.

Two courses get the same actions: one by commands alone, and one through the website wherever that
has a way. Only students' own attempts go through the site in both.
"""

import csv
import io
import os
import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean, linear_regression

import pytest
import yaml
from click.testing import CliRunner
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule, run_state_machine_as_test

from grader.cli import cli
from grader.web.passwords import set_password
from grader.web.startup import close_site, open_site
from tests.web.browsing import FILES, PASSWORD, Visitor, touch

PARTS = ("x_mean", "y_mean", "slope")
ALLOWED = 2
PEOPLE = st.integers(0, 2)
SHEETS = st.tuples(*[st.sampled_from(["right", "wrong", ""])] * len(PARTS)).filter(any)


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\N{BYTE ORDER MARK}"))))


@dataclass
class Pupil:
    id: str
    name: str
    email: str
    data: list = field(default_factory=list)
    """Each edition, as (x, y)."""
    handed_in: list = field(default_factory=list)
    """(step, edition, answers) for each attempt on the site."""
    total: float | None = None

    def answers(self, sheet, step):
        x, y = self.data[-1]
        right = dict(zip(PARTS, (fmean(x), fmean(y), linear_regression(x, y).slope), strict=True))
        texts = {"right": lambda p: f"{right[p]:.5f}", "wrong": lambda p: f"9{step}99.{len(p)}"}
        return {p: texts[how](p) for p, how in zip(PARTS, sheet, strict=True) if how}


class Model:
    """The manual's rules, for files with no times and a course in which the last attempt counts."""

    def __init__(self):
        self.pupils = [
            Pupil(f"s{n}", f"Pupil {'ABC'[n] * 3}", f"p{n}@example.edu") for n in range(3)
        ]
        self.imports, self.withdrawn, self.slope_points = [], set(), 1

    def imported(self, who):
        """All of a student's rows are one attempt, dated by the first."""
        rows = [
            (s, own[who])
            for n, (s, own) in enumerate(self.imports)
            if who in own and n not in self.withdrawn
        ]
        merged, seen = {}, []
        for _, answers in rows:
            merged |= {} if answers in seen else answers
            seen.append(answers)
        return [(rows[0][0], 0, merged)] if rows else []

    def attempts(self, who):
        return sorted([*self.imported(who), *self.pupils[who].handed_in], key=lambda a: a[0])

    def may_hand_in(self, who):
        present = len(self.pupils[who].data) - 1
        return sum(edition == present for _, edition, _ in self.attempts(who)) < ALLOWED

    def counted(self, who):
        attempts = self.attempts(who)
        present = [one for one in attempts if one[1] == len(self.pupils[who].data) - 1]
        return (present or attempts)[-1][2] if attempts else None

    def points(self, who):
        if (total := self.pupils[who].total) is not None:
            return total * (2 + self.slope_points)
        if (answers := self.counted(who)) is None:
            return None
        right = [part for part, text in answers.items() if float(text) < 9000]
        return sum(self.slope_points if part == "slope" else 1 for part in right)


class Folder:
    def __init__(self, path, *, by_site):
        self.path, self.by_site = path, by_site
        path.mkdir()

    def write(self, name, text):
        (self.path / name).write_text(text, encoding="utf-8")
        touch(self.path / name)

    def run(self, *words):
        words = [*map(str, words), "--config", str(self.path / "config.yaml")]
        done = CliRunner().invoke(cli, words, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.stdout

    def table(self, name):
        return rows_of((self.path / "out/hw/instructor" / name).read_text(encoding="utf-8"))

    def open(self):
        return open_site([self.path / "config.yaml"]).offerings[0]

    def teacher(self):
        self.open()
        set_password("instructor", PASSWORD)
        visitor = Visitor()
        visitor.submit(visitor.open("/instructor/"), {"password": PASSWORD})
        return visitor

    def do(self, words, student=None, **fields):
        """By the command, or by the site's form."""
        if not self.by_site:
            return self.run(*words)
        page = (
            f"/instructor/a/hw/students/{self.open().member(student).enrolment}/"
            if student
            else FILES
        )
        answer = self.teacher().send(page, fields)
        assert answer.status_code == 200, answer.text
        return answer.text

    def data(self):
        self.run("generate", "--format", "none")
        data = {}
        for row in self.table("data.csv"):
            x, y = data.setdefault(row["student_id"], ([], []))
            x.append(float(row["x"])), y.append(float(row["y"]))
        return data

    def tables(self):
        if not self.by_site:
            self.run("grade", "--no-feedback")
            return self.table("gradebook.csv"), self.table("marks.csv")
        teacher = self.teacher()
        return [rows_of(teacher.get(FILES + name).text) for name in ("gradebook.csv", "marks.csv")]


class Term(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch, self.model, self.step = Path(tempfile.mkdtemp()), Model(), 0
        self.folders = [Folder(self.scratch / str(way), by_site=way) for way in (False, True)]
        self.order, self.acknowledged = list(PARTS), []
        self.write_files()
        data = [folder.data() for folder in self.folders]
        for pupil in self.model.pupils:
            pupil.data.append(data[0][pupil.id])
        self.import_rows({0: ("right", "wrong", "right")})

    def teardown(self):
        try:
            self.check()
            for folder in self.folders:
                assert folder.data() == {each.id: each.data[-1] for each in self.model.pupils}
                told = [folder.run("history", each.id) for each in self.model.pupils]
                for who, answers in self.acknowledged:
                    assert all(f"cars.{p} = {text}" in told[who] for p, text in answers.items())
        finally:
            close_site()
            shutil.rmtree(self.scratch)

    def write_files(self):
        ask = [
            {"part": p, "points": self.model.slope_points if p == "slope" else 1}
            for p in self.order
        ]
        problem = {"id": "cars", "scenario": "used-cars", "ask": ask}
        config = {"id": "hw", "seed": 5, "problems": [problem], "attempts": {"allowed": ALLOWED}}
        config["website"] = {"solutions": "closed"}
        people = "".join(f"{each.id},{each.name},{each.email}\n" for each in self.model.pupils)
        for folder in self.folders:
            folder.write("config.yaml", yaml.safe_dump(config))
            folder.write("roster.csv", f"student_id,name,email\n{people}")

    def next_step(self):
        self.step += 1
        return self.step

    @rule()
    def check(self):
        for folder in self.folders:
            totals, marks = folder.tables()
            assert [row["student_id"] for row in totals] == [each.id for each in self.model.pupils]
            for who, row in enumerate(totals):
                own = (each for each in marks if each["student_id"] == row["student_id"])
                typed = {each["part"]: each["answer"] for each in own if each["answer"]}
                assert typed == (self.model.counted(who) or {})
                points = float(row["points"]) if row["points"] else None
                assert points == pytest.approx(self.model.points(who))

    @rule(sheets=st.dictionaries(PEOPLE, SHEETS, min_size=1))
    def import_rows(self, sheets):
        """Always under one name. Imported work is on students' first data."""
        step, pupils = self.next_step(), self.model.pupils
        rows = {
            who: pupils[who].answers(s, step)
            for who, s in sheets.items()
            if not pupils[who].data[1:]
        }
        if rows:
            self.bring_in(step, rows)

    @rule(choice=st.integers(0, 9))
    def import_an_old_file_again(self, choice):
        rows = self.model.imports[choice % len(self.model.imports)][1]
        if not any(self.model.pupils[who].data[1:] for who in rows):
            self.bring_in(self.next_step(), rows)

    def bring_in(self, step, rows):
        lines = (
            ",".join([self.model.pupils[who].id, *(own.get(p, "") for p in PARTS)])
            for who, own in rows.items()
        )
        text = "\n".join([f"student_id,{','.join(PARTS)}", *lines])
        for folder in self.folders:
            folder.write("answers.csv", text)
            upload = SimpleUploadedFile("answers.csv", text.encode())
            said = folder.do(["grade", folder.path / "answers.csv", "--no-feedback"], file=upload)
        if "nothing is new" not in said:
            self.model.imports.append((step, rows))
            self.acknowledged += rows.items()

    @rule(choice=st.integers(0, 9))
    def withdraw_or_put_back(self, choice):
        undo = (at := choice % len(self.model.imports)) in self.model.withdrawn
        self.model.withdrawn ^= {at}
        fields = {"import": at + 1, "restore" if undo else "withdraw": ""}
        for folder in self.folders:
            folder.do(["withdraw", at + 1, *["--undo"] * undo], **fields)

    @rule(who=PEOPLE, sheet=SHEETS)
    def hand_in(self, who, sheet):
        pupil, step, is_open = self.model.pupils[who], self.next_step(), self.model.may_hand_in(who)
        answers = pupil.answers(sheet, step)
        for folder in self.folders:
            links = rows_of(folder.run("links", "--base-url", "http://127.0.0.1"))
            folder.open()
            form = (visitor := Visitor()).open(links[who]["url"])
            assert ('id="answers"' in form.text) == is_open
            if is_open:
                typed = {f"cars.{part}": answers.get(part, "") for part in PARTS}
                assert "Your receipt" in visitor.insist(form, typed).text
        if is_open:
            pupil.handed_in.append((step, len(pupil.data) - 1, answers))
            self.acknowledged.append((who, answers))

    @rule(who=PEOPLE, by_roster=st.booleans())
    def rename(self, who, by_roster):
        pupil, new = self.model.pupils[who], f"r{self.next_step()}"
        for folder in [] if by_roster else self.folders:
            folder.do(["students", "rename", pupil.id, new], pupil.id, action="rename", other=new)
        pupil.id = new
        self.write_files()
        for folder in self.folders:
            folder.run("students")

    @rule(who=PEOPLE)
    def come_back_as_a_stranger_and_be_merged(self, who):
        pupil, step = self.model.pupils[who], self.next_step()
        old, pupil.id, pupil.name, pupil.email = (
            pupil.id,
            f"n{step}",
            f"Stranger {step}",
            f"{step}@example.org",
        )
        self.write_files()
        for folder in self.folders:
            folder.data()
            folder.do(["students", "merge", old, pupil.id], pupil.id, action="merge", other=old)

    @rule(points=st.integers(1, 3), order=st.permutations(PARTS))
    def edit_the_config(self, points, order):
        self.model.slope_points, self.order = points, order
        self.write_files()

    @rule(who=PEOPLE)
    def reissue(self, who):
        pupil = self.model.pupils[who]
        for folder in self.folders:
            words = ["generate", "--format", "none", "--reissue-student", pupil.id]
            folder.do(words, pupil.id, action="reissue")
        pupil.data.append(self.folders[0].data()[pupil.id])
        assert pupil.data[-1] not in pupil.data[:-1]

    @precondition(lambda self: all(each.total is None for each in self.model.pupils))
    @rule(who=PEOPLE)
    def set_a_total(self, who):
        pupil = self.model.pupils[who]
        pupil.total = 1.5 / (2 + self.model.slope_points)
        self.folders[0].write("hw.adjustments.csv", f"student_id,part,points\n{pupil.id},total,1.5")
        for folder in self.folders:
            folder.do(
                ["grade", "--no-feedback"], pupil.id, action="adjust", part="total", points=1.5
            )

    @rule()
    def delete_the_output(self):
        for folder in self.folders:
            shutil.rmtree(folder.path / "out", ignore_errors=True)

    @rule()
    def lose_the_folder_and_restore_it(self):
        close_site()
        for folder in self.folders:
            folder.run("backup", backup := self.scratch / f"{folder.by_site}{self.next_step()}.zip")
            shutil.rmtree(folder.path)
            folder.path.mkdir()
            folder.run("restore", backup)


def test_no_answer_is_lost_no_data_move_and_both_routes_agree(monkeypatch):
    monkeypatch.delenv("GRADER_DATABASE_URL", raising=False)
    monkeypatch.setattr("django.contrib.auth.hashers.PBKDF2PasswordHasher.iterations", 1)
    terms = int(os.environ.get("GRADER_TEST_TERMS", 0))
    how = settings(
        max_examples=terms or 5,
        stateful_step_count=20,
        derandomize=not terms,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(Term, settings=how)
