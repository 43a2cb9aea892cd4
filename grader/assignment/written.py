"""Parts that are answered in words, and marked by a person against a rubric."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from grader.assignment.authored import as_formula
from grader.assignment.model import Part, Problem
from grader.assignment.revision import places_of
from grader.assignment.settings import RubricItem
from grader.assignment.wording import plain_texts
from grader.statistics.formula import Formula
from grader.statistics.walk import Walk

LONGEST_ANSWER = 5000
"""Characters that the website takes."""
type Ticks = Sequence[bool | None]
"""For each item of a rubric, whether it was met. None for an item added since the marking."""


def model_wordings(part: Part, numbers: Walk) -> list[str]:
    """For each student, the prose of those sentences of the model answer that hold for them."""
    holds = [
        numbers.evaluate(Formula(as_formula(each.when))).tolist() for each in part.model_answer
    ]
    return [
        " ".join(
            each.text.strip()
            for each, own in zip(part.model_answer, holds, strict=True)
            if own[row]
        )
        for row in range(numbers.students)
    ]


def model_answers(problem: Problem, part: Part, numbers: Walk) -> list[str]:
    """As plain text, in each student's own numbers."""
    wordings = model_wordings(part, numbers)
    texts = {wording: plain_texts(problem, wording, numbers) for wording in set(wordings)}
    return [texts[wording][row] for row, wording in enumerate(wordings)]


def ticks_on(rubric: Sequence[RubricItem], marked: Mapping[str, bool]) -> Ticks:
    """From ticks by each item's text at the time. They follow items that move or are reworded."""
    then = list(marked.values())
    origins = _origins(tuple(marked), tuple(item.text for item in rubric))
    return [None if at is None else then[at] for at in origins]


@lru_cache(maxsize=512)
def _origins(then: tuple[str, ...], now: tuple[str, ...]) -> list[int | None]:
    origins = {at: was for was, at in places_of(then, now).items()}
    return list(map(origins.get, range(len(now))))


def points_for(part: Part, ticks: Ticks) -> float | None:
    """None until every item has been judged."""
    if None in ticks:
        return None
    earned = sum(item.points for item, is_met in zip(part.rubric, ticks, strict=True) if is_met)
    return round(part.points * earned / sum(item.points for item in part.rubric), 9)
