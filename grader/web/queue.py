"""The order in which one written part's answers come up for marking.

It is only a guide, kept in this process. What is shown and saved is read from the record each time.
"""

import threading
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from grader.jobs.offering import Offering
from grader.jobs.written import answers_of
from grader.review.suggestions import Precedents
from grader.review.written import Answer


class Suggestion(NamedTuple):
    is_met: bool
    reason: str = ""
    """Empty where it is a person's own tick, or nothing is known."""


class Queue:
    def __init__(self, offering: Offering, column: str) -> None:
        self._offering, self._column = offering, column
        self._groups: list[list[int]] = []
        """The enrolments of answers that say the same. The largest group is first."""
        self._waiting: set[int] = set()
        self._precedents: dict[object, Precedents] = {}
        self._lock = threading.Lock()

    def __len__(self) -> int:
        """The answers that wait."""
        return len(self._waiting)

    def fill(self, answers: Sequence[Answer]) -> None:
        groups: dict[object, list[int]] = {}
        for answer in answers:
            groups.setdefault(answer.gist, []).append(answer.piece.work.id)
        self._groups, self._waiting = sorted(groups.values(), key=len, reverse=True), set()
        self._note(answers)

    def _note(self, answers: Iterable[Answer]) -> None:
        with self._lock:
            for answer in answers:
                if answer.points is None:
                    self._waiting.add(answer.piece.work.id)
                elif None not in (ticks := answer.ticks):
                    precedents = self._precedents.setdefault(answer.case, Precedents())
                    precedents.add(answer.words, list(map(bool, ticks)))

    def _read(self, enrolments: Sequence[int]) -> list[Answer]:
        answers = answers_of(self._offering, self._column, set(enrolments))
        self._waiting.difference_update(enrolments)
        self._note(answers)
        return answers

    def _place(self, enrolment: int | None) -> int | None:
        return next((at for at, group in enumerate(self._groups) if enrolment in group), None)

    def like(self, enrolment: int) -> list[Answer]:
        """That answer, then those that say the same and have the same mark."""
        if self._place(enrolment) is None:
            self.fill(answers_of(self._offering, self._column))
        at = self._place(enrolment)
        answers = self._read(self._groups[at]) if at is not None else []
        return _alike([one for one in answers if one.piece.work.id == enrolment], answers)

    def after(self, enrolment: int | None) -> list[Answer]:
        """The next answers that wait and say the same. Empty only when none is left."""
        if (at := self._place(enrolment)) is not None:
            self._read(self._groups[at])
            if found := self._first_waiting([*self._groups[at + 1 :], *self._groups[: at + 1]]):
                return found
        self.fill(answers_of(self._offering, self._column))
        return self._first_waiting(self._groups)

    def _first_waiting(self, groups: Iterable[Sequence[int]]) -> list[Answer]:
        for group in (group for group in groups if not self._waiting.isdisjoint(group)):
            if waiting := [one for one in self._read(group) if one.points is None]:
                return _alike(waiting[:1], waiting)
        return []

    def suggest(self, answer: Answer) -> list[Suggestion]:
        with self._lock:
            likely = self._precedents.get(answer.case, Precedents()).suggest(answer.words)
        is_same = self._precedents.get(answer.case, Precedents()).has(answer.words)
        quoted, found = {span.formula for span in answer.spans}, []
        for at, (item, tick) in enumerate(zip(answer.part.rubric, answer.ticks, strict=True)):
            if tick is not None or answer.points is not None:
                found.append(Suggestion(bool(tick)))
            elif item.quotes and item.quotes not in quoted and not is_same:
                found.append(Suggestion(False, "it does not quote that number"))
            elif likely:
                found.append(
                    Suggestion(likely[at], f"as for {'the same' if is_same else 'similar'} answers")
                )
            else:
                found.append(
                    Suggestion(bool(item.quotes), "it quotes that number" * bool(item.quotes))
                )
        return found


def _alike(first: list[Answer], answers: Sequence[Answer]) -> list[Answer]:
    return first + [
        one for own in first for one in answers if one is not own and one.standing == own.standing
    ]


@lru_cache(maxsize=32)
def queue_of(offering: Offering, column: str) -> Queue:
    return Queue(offering, column)
