"""What marking found on one sheet's problem, as text to be stored.

Every later release must read what this one writes, so keys are added and never reused.
"""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from grader.assignment.model import Problem
from grader.generation.variants import Variants, key
from grader.marking.answers import read_answers
from grader.marking.marks import VERDICTS, Finding, ProblemMarks, Verdict

MARKER = "0.4.0"
"""The last release that changed how answers are judged."""
_FLAGS = ("impossible", "withheld")


def judgements(judged: ProblemMarks) -> list[str]:
    """One for each sheet. They hold no points, and none of the instructor's wording."""
    sheets: list[dict[str, Any]] = [{"verdicts": row} for row in judged.verdicts.T.tolist()]
    for name in _FLAGS:
        for position, sheet in np.argwhere(getattr(judged, name)).tolist():
            sheets[sheet].setdefault(name, []).append(position)
    for sheet, findings in judged.findings.items():
        sheets[sheet]["findings"] = [
            found._asdict()
            | {"mistake": found.mistake.id, "alternative": getattr(found.alternative, "id", None)}
            for found in findings
        ]
    for sheet, story in judged.stories.items():
        sheets[sheet]["story"] = story
    return list(map(json.JSONEncoder(separators=(",", ":")).encode, sheets))


def bare_judgement(verdicts: Sequence[str], mistakes: Sequence[str]) -> str:
    """From a table of marks, which has only each part's verdict and mistake."""
    seen_at = {name: [at for at, n in enumerate(mistakes) if n == name] for name in mistakes}
    findings = [{"mistake": n, "parts": at, "seen_at": at} for n, at in seen_at.items() if n]
    codes = [VERDICTS.index(Verdict(verdict)) for verdict in verdicts]
    return json.dumps({"verdicts": codes, "findings": findings})


def as_judged(
    problem: Problem, variants: Variants, texts: Sequence[Sequence[str]], stored: Sequence[str]
) -> ProblemMarks:
    """What `judge` returned, from each sheet's stored judgement. Nothing is judged again."""
    expected = key(problem, variants).table([part.id for part in problem.parts])
    # Most sheets share their judgement with many others.
    read = {text: json.loads(text) for text in set(stored)}
    sheets = list(map(read.__getitem__, stored))
    verdicts = np.array([sheet["verdicts"] for sheet in sheets], dtype=np.int8)
    flags = {name: np.zeros(expected.shape, dtype=bool) for name in _FLAGS}
    findings = {}
    for at, sheet in enumerate(sheets):
        for name in sheet.keys() & flags.keys():
            flags[name][sheet[name], at] = True
        known = [f for f in sheet.get("findings", ()) if f["mistake"] in problem.graph.mistakes]
        if known:
            findings[at] = [_finding(problem, found) for found in known]
    return ProblemMarks(
        problem,
        variants,
        read_answers(problem, variants, texts, expected),
        expected,
        verdicts.reshape(expected.shape[::-1]).T,
        np.zeros(expected.shape),
        flags["impossible"],
        flags["withheld"],
        findings,
        stories={at: sheet["story"] for at, sheet in enumerate(sheets) if "story" in sheet},
    )


def _finding(problem: Problem, stored: dict[str, Any]) -> Finding:
    mistakes = problem.graph.mistakes
    return Finding(
        mistake := mistakes[stored["mistake"]],
        stored.get("explanation", mistake.lesson),
        tuple(stored["parts"]),
        tuple(stored["seen_at"]),
        mistakes.get(stored.get("alternative", "")),
        stored.get("hedged", False),
        tuple(stored.get("made_in", ())),
        stored.get("row", 0),
    )
