"""Course folders for these tests, and commands run in them."""

import csv
import gzip
import json
import signal
import subprocess
import sys
import zipfile
from contextlib import chdir
from pathlib import Path

import psycopg
from click.testing import CliRunner

from grader.cli import cli
from tests.conftest import skip_without

RELEASED = Path(__file__).with_name("released")
EXPECTED = json.loads((RELEASED / "expected.json").read_bytes())
BASE_URL = "http://127.0.0.1:8000"


def released(name, folder=None):
    """As release 0.3.0 left it."""
    folder = Path(folder or name).resolve()
    with zipfile.ZipFile(RELEASED / f"{name}.zip") as archive:
        archive.extractall(folder)
    return folder


def released_site(url=""):
    """Its two folders, on SQLite or in that PostgreSQL database."""
    top = released("site")
    if url:
        with psycopg.connect(url) as connection:
            connection.execute(gzip.decompress((RELEASED / "site-postgres.sql.gz").read_bytes()))
        (top / "week1/site-data/site.sqlite3").unlink()
        (top / "week1/site-data/database-url").write_text(url, encoding="utf-8")
    return top / "week1", top / "week2"


def _invoke(folder, arguments, status):
    Path(folder).mkdir(parents=True, exist_ok=True)
    with chdir(folder):
        done = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done.output


def run(folder, *arguments):
    return _invoke(folder, arguments, 0)


def refused(folder, *arguments):
    return _invoke(folder, arguments, 1)


def killed(folder, moment, *arguments):
    """Runs a command in a process that gets SIGKILL at that moment. See `killing.py`."""
    if not hasattr(signal, "SIGKILL"):
        skip_without("SIGKILL")
    command = [sys.executable, Path(__file__).with_name("killing.py"), moment, *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == -signal.SIGKILL, done.stderr


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def graded(folder, *more, out=None):
    """Runs `grade`, and gives the two tables that it wrote."""
    run(folder, "grade", "--no-feedback", *more, *(("--out", out) if out else ()))
    (out,) = [folder / out] if out else (folder / "out").iterdir()
    return {name: table(out / f"instructor/{name}.csv") for name in ("gradebook", "marks")}


def points(tables):
    return {row["student_id"]: row["points"] for row in tables["gradebook"]}


def assert_same_marks(tables, expected):
    """Later releases may add columns."""
    for name in ("gradebook", "marks"):
        columns = list(expected[name][0])
        assert [{c: row[c] for c in columns} for row in tables[name]] == expected[name]


def links(folder, *more):
    lines = run(folder, "links", "--base-url", BASE_URL, *more).splitlines()
    return {line.partition(",")[0]: line.rpartition(",")[2] for line in lines if BASE_URL in line}


def contents(folder):
    """Of every file outside the record."""
    paths = (p for p in folder.rglob("*") if p.is_file() and "course-record" not in p.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
