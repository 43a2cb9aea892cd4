"""A new assignment folder."""

import re
import secrets
from pathlib import Path

from grader.bundle import BUNDLE, PROBLEMS
from grader.errors import GraderError
from grader.files.output import write_durably
from grader.jobs.samples import SAMPLE_ROSTER

_PRIVATE = (
    "*.csv",
    "*.tsv",
    "*.xlsx",
    "*.xls",
    "*.ods",
    "*.zip",
    "*.adjustments.*",
    "out/",
    "course-record/",
)
_WHY_IGNORED = """\
# Rosters, answers, links and the record stay out of git: `grader backup` saves them.
# Any table may hold those, so add a file of real data by name: `git add -f points.csv`.
# The seed in config.yaml gives everyone's data, so keep the repository itself private.
"""


def start_assignment(folder: Path, example: str | None = None) -> Path:
    """Write a config with a fresh seed, and a sample roster unless there is one already."""
    examples = {path.stem: path for path in sorted((PROBLEMS / "assignments").glob("*.yaml"))}
    if example and example not in examples:
        raise GraderError(f"There is no example '{example}'. Choose from: {', '.join(examples)}.")
    config = folder / "config.yaml"
    if config.exists():
        raise GraderError(f"{config} exists already. Choose another folder.")
    text = (examples[example] if example else BUNDLE / "config.yaml").read_text(encoding="utf-8")
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "roster.csv").exists():
        write_durably(folder / "roster.csv", SAMPLE_ROSTER)
    ignore_private_files(folder / ".gitignore")
    write_durably(config, re.sub(r"(?m)^seed: \S+ {0,15}", f"seed: {new_seed()} ", text, count=1))
    return config


def new_seed() -> str:
    return str(10**17 + secrets.randbelow(9 * 10**17))


def ignore_private_files(path: Path) -> None:
    earlier = path.read_bytes() if path.exists() else b""
    if missing := [name for name in _PRIVATE if name.encode() not in earlier.splitlines()]:
        added = _WHY_IGNORED + "".join(f"{name}\n" for name in missing)
        write_durably(path, earlier + b"\n" * bool(earlier) + added.encode())
