"""The record of who was given which data: `<assignment id>.issued.jsonl`, beside the config.

The first line has the format's version and each problem's recipe. Every other line is one
variant. A variant that was replaced stays in the file, with the time at which it was retired.
"""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
lazy from filelock import FileLock

from grader.assignment.model import Assignment, Problem
from grader.errors import GraderError
from grader.files.output import write_durably
from grader.generation.variants import ARRAYS, Variants

FORMAT = 1
type Line = dict[str, Any]


@dataclass
class Record:
    recipes: dict[str, dict[str, Any]] = field(default_factory=dict)
    variants: dict[str, Variants] = field(default_factory=dict)
    """By problem id, also of problems that have since left the config."""
    retired: list[Line] = field(default_factory=list)
    options: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    """By problem and part, a choice's options as issued, on which students' letters depend."""

    def changed_settings(self, problem: Problem) -> list[str]:
        """How the problem's recipe differs from the one under which its data were issued."""
        now = problem.recipe.record()
        then = self.recipes[problem.id] if self.variants.get(problem.id) else now
        return [
            "the data file's rows" if name == "table" else f"{name} was {then.get(name, 'not set')}"
            for name in now | then
            if now.get(name) != then.get(name)
        ]

    def add(self, problem: Problem, variants: Variants) -> None:
        earlier = self.variants.get(problem.id)
        self.recipes[problem.id] = problem.recipe.record()
        self.variants[problem.id] = earlier + variants if earlier else variants

    def retire(self, problem: Problem, holders: Collection[str]) -> None:
        variants, now = self.variants[problem.id], datetime.now(UTC).isoformat(timespec="seconds")
        self.retired += [
            line | {"retired": now}
            for line in _lines(problem.id, variants)
            if line["holder"] in holders
        ]
        self.variants[problem.id] = variants.of([h for h in variants.holders if h not in holders])


def record_path(assignment: Assignment) -> Path:
    return assignment.path.with_name(f"{assignment.id}.issued.jsonl")


def read_record(assignment: Assignment) -> Record:
    path = record_path(assignment)
    if not path.exists():
        return Record()
    try:
        texts = filter(str.strip, path.read_text(encoding="utf-8-sig").split("\n"))
        head, *lines = json.loads(f"[{','.join(texts)}]")
        if head["format"] > FORMAT:
            raise GraderError(f"{path} was written by a later release. Upgrade regression-grader.")
        if len(lines) != head["variants"]:
            raise ValueError
        current: dict[str, list[Line]] = {}
        for line in lines:
            if "retired" not in line:
                current.setdefault(line["problem"], []).append(line)
        recipes = head["recipes"]
        return Record(
            recipes,
            {name: _variants(recipes[name]["seed"], group) for name, group in current.items()},
            [line for line in lines if "retired" in line],
            head.get("options", {}),
        )
    except ValueError, KeyError, TypeError:
        raise GraderError(
            f"{path} is damaged. It records the data that students were given: restore it from "
            "a backup. Failing that, move it away and run `grader generate` with the config as it "
            "was, then compare the new handouts with those that students have."
        ) from None


@contextmanager
def updating_record(assignment: Assignment) -> Iterator[Record]:
    """Saves the record, if it has changed, when the block ends without an error."""
    path = record_path(assignment)
    with FileLock(path.with_name(f".{path.name}.lock")):
        record = read_record(assignment)
        before = (dict(record.variants), dict(record.options))
        yield record
        if (record.variants, record.options) != before:
            lines = record.retired + [
                line
                for name, variants in record.variants.items()
                for line in _lines(name, variants)
            ]
            head = {
                "format": FORMAT,
                "assignment": assignment.id,
                "variants": len(lines),
                "recipes": record.recipes,
                "options": record.options,
            }
            encode = json.JSONEncoder(separators=(",", ":")).encode
            write_durably(path, "".join(f"{encode(line)}\n" for line in [head, *lines]))


def _lines(problem: str, variants: Variants) -> Iterator[Line]:
    columns = {name: getattr(variants, name).tolist() for name in ARRAYS}
    columns["observation"] = variants.observation.astype(int).tolist()
    if np.isnan(variants.model).any():
        columns["model"] = [[None] * 3] * len(variants)
    for holder, *values in zip(variants.holders, *columns.values(), strict=True):
        yield {"problem": problem, "holder": holder, **dict(zip(ARRAYS, values, strict=True))}


def _variants(seed: str, lines: list[Line]) -> Variants:
    """Raises ValueError for lines that this program cannot have written."""
    arrays = (np.array([line[name] for line in lines], dtype=float) for name in ARRAYS)
    variants = Variants(seed, tuple(line["holder"] for line in lines), *arrays)
    x, y = variants.x, variants.y
    if not (
        len(variants.rows) == len(lines)
        and x.shape == y.shape
        and x.ndim == variants.predict_at.ndim == 2
        and variants.model.shape == (len(lines), 3)
        and np.isfinite(np.hstack([x, y, variants.predict_at])).all()
        and ((variants.observation >= 1) & (variants.observation <= x.shape[1])).all()
    ):
        raise ValueError
    return variants
