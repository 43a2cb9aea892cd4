"""The data that 0.3.0 issued: its `.issued.jsonl`, and those that its website drew."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from grader.assignment.model import Assignment
from grader.assignment.revision import HandedOut, Revision, handout_of
from grader.errors import GraderError
from grader.generation.variants import ARRAYS, Variants
from grader.record.register import hand_out, register_of
from grader.record.storing import add_variants


class Edition(NamedTuple):
    problem: str
    holder: str
    recipe: Mapping[str, Any]
    numbers: Mapping[str, Any]
    """By the names in ARRAYS."""
    retired: str = ""


@dataclass
class OldIssue:
    editions: list[Edition] = field(default_factory=list)
    """Each holder's in the order of issue."""
    options: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    written: datetime = field(default_factory=lambda: datetime.now(UTC))


def read_issued(path: Path) -> OldIssue:
    if not path.exists():
        return OldIssue()
    try:
        texts = filter(str.strip, path.read_text(encoding="utf-8-sig").split("\n"))
        head, *lines = map(json.loads, texts)
        if head["format"] != 1 or len(lines) != head["variants"]:
            raise ValueError
        lines.sort(key=lambda line: "retired" not in line)
        editions = [edition_of(line, head["recipes"][line["problem"]]) for line in lines]
    except ValueError, KeyError, TypeError, AttributeError:
        raise GraderError(
            f"{path} is damaged. It records the data that students were given: restore it from "
            "a backup. Failing that, move it away and run `grader generate` with the config as it "
            "was, then compare the new handouts with those that students have."
        ) from None
    written = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    return OldIssue(editions, head.get("options", {}), written)


def edition_of(line: Mapping[str, Any], recipe: Mapping[str, Any]) -> Edition:
    """Only the latest recipe was kept, so one for replaced data is made to fit their shape."""
    numbers = {name: line[name] for name in ARRAYS}
    x, y, predict_at = (np.array(line[name], dtype=float) for name in ("x", "y", "predict_at"))
    if x.shape != y.shape or not np.isfinite(np.hstack([x, y, predict_at])).all():
        raise ValueError
    if retired := line.get("retired", ""):
        recipe = {**recipe, "n": len(x), "replaced": True}
        if len(predict_at) != len(recipe.get("predict_at", [None])):
            recipe = {**recipe, "predict_at": predict_at.tolist()}
    elif len(x) != recipe["n"] or not 1 <= line["observation"] <= len(x):
        raise ValueError
    return Edition(line["problem"], line["holder"], recipe, numbers, retired)


def drawn_by_site(enrolment: Mapping[str, Any]) -> Iterator[Edition]:
    for problem, kept in json.loads(enrolment["variants"] or "{}").items():
        history = []
        while kept:
            numbers = {name: kept[name][0] for name in ARRAYS}
            retired = kept.get("retired", "")
            history.append(Edition(problem, enrolment["key"], kept["recipe"], numbers, retired))
            kept = kept["before"]
        yield from reversed(history)


def take_over_variants(
    pk: int, by_site: Sequence[Edition], issue: OldIssue, enrolments: Mapping[str, int]
) -> None:
    """The file's data come last, since they had the last word."""
    times = (datetime.fromisoformat(e.retired) for e in (*by_site, *issue.editions) if e.retired)
    began = min([issue.written, *times])
    history: dict[tuple[str, str], list[Edition]] = {}
    steps = []
    for rank, edition in [*((0, e) for e in by_site), *((1, e) for e in issue.editions)]:
        earlier = history.setdefault((edition.problem, edition.holder), [])
        if earlier and not earlier[-1].retired and earlier[-1].numbers["y"] == edition.numbers["y"]:
            continue
        when = (
            datetime.fromisoformat(earlier[-1].retired)
            if earlier and earlier[-1].retired
            else began
        )
        order = (rank, not edition.retired, len(earlier), when)
        steps.append(((*order, edition.problem, json.dumps(edition.recipe)), edition))
        earlier.append(edition)
    steps.sort(key=lambda step: step[0])
    for (*_, when, problem, recipe), group in groupby(steps, key=lambda step: step[0]):
        editions = [edition for _, edition in group]
        holders = tuple(edition.holder for edition in editions)
        arrays = (np.array([e.numbers[name] for e in editions], dtype=float) for name in ARRAYS)
        variants = Variants(editions[0].recipe["seed"], holders, *arrays)
        add_variants(
            pk, problem, json.loads(recipe), variants, list(map(enrolments.get, holders)), when
        )


def revision_with(
    pk: int,
    assignment: Assignment,
    columns: Sequence[str],
    options: Mapping[str, Mapping[str, Any]],
) -> Revision:
    """The handout that had these parts in this order. Only its options were kept besides."""
    today, numbers = handout_of(assignment), dict[str, list[tuple[str, int]]]()
    for number, column in enumerate(columns, 1):
        problem, _, part = column.partition(".")
        numbers.setdefault(problem, []).append((part, number))
    problems = {}
    for name, own in numbers.items():
        now = today.get(name, HandedOut(name, (), (), ()))
        listed = dict(now.options) | {p: tuple(texts) for p, texts in options.get(name, {}).items()}
        choices = tuple((part, listed[part]) for part, _ in own if part in listed)
        problems[name] = replace(now, numbers=tuple(own), options=choices)
    known = register_of(pk).revisions.values()
    return next((each for each in known if each.problems == problems), None) or hand_out(
        pk, problems
    )
