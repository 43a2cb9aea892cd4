"""A student's attempts, from all that they handed in and all that was imported for them.

An attempt on the website stands by itself. A later import's row goes over the student's earlier
imported answers, unless their times or variants show them to be separate attempts.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import groupby
from typing import NamedTuple

from grader.assignment.revision import HandedOut, Revision

_PLAIN_NUMBER = re.compile(r"[-+]?(\d++\.?\d*+|\.\d++)([eE][-+]?\d\d?)?")


class Answered(NamedTuple):
    """One problem of an attempt."""

    handed: HandedOut
    answers: Sequence[str]
    """One for each of its parts, as typed."""
    data: str = ""
    """The digest of the variant, or a pool's code. Empty where a file does not say."""

    def typed(self) -> dict[str, str]:
        """By part, where there is anything."""
        return {p: a for p, a in zip(self.handed.parts, self.answers, strict=True) if a}


@dataclass(frozen=True, slots=True, eq=False)
class Attempt:
    ids: tuple[int, ...]
    """Of the record's entries that it is made of, oldest first."""
    revision: Revision
    problems: Mapping[str, Answered]
    """Those that it is an attempt at."""
    arrived: datetime
    source: str
    """Where to find it again, such as `answers.csv, row 7`."""
    submitted: str = ""
    """The time of handing in as it was spelt, or empty."""
    times: tuple[datetime, ...] = ()
    """Each way to read that, with a zone only if it had one."""
    import_number: int = 0
    """0 for the website."""
    receipt: str = ""
    set_aside: str = ""
    """Why its file does not let it be marked."""
    corrected: datetime | None = None
    """When a later import last went over it."""

    @property
    def latest(self) -> datetime:
        return self.corrected or self.arrived

    @property
    def is_empty(self) -> bool:
        return not any(any(each.answers) for each in self.problems.values())

    def numbered(self) -> list[tuple[int, str]]:
        """Each answer, with its part's number on the handout."""
        return [
            (number, answer)
            for each in self.problems.values()
            for (_, number), answer in zip(each.handed.numbers, each.answers, strict=True)
        ]

    def typed_for(self, column: str) -> str:
        problem, _, part = column.partition(".")
        return self.problems[problem].typed().get(part, "") if problem in self.problems else ""


type Reissues = Mapping[str, Sequence[datetime]]
"""By problem, when the student's data were replaced."""


def attempts_from(entries: Sequence[Attempt], reissues: Reissues) -> list[Attempt]:
    """Oldest first: by time where all have one, and otherwise as they came."""
    if len(entries) < 2:
        return list(entries)
    imported: list[Attempt] = []
    earlier_rows: list[Attempt] = []
    for _, group in groupby((e for e in entries if e.import_number), lambda e: e.import_number):
        rows = list(group)
        imported = _with_import(imported, rows, earlier_rows, reissues)
        earlier_rows += rows
    attempts = sorted(
        [*imported, *(entry for entry in entries if not entry.import_number)],
        key=lambda attempt: attempt.ids[0],
    )
    if any(not attempt.is_empty for attempt in attempts):
        attempts = [one for one in attempts if not (one.is_empty and one.import_number)]
    return in_order(attempts, 0)


def in_order(attempts: Sequence[Attempt], reading: int) -> list[Attempt]:
    """By the first or the last reading of their times."""
    if not all(attempt.times for attempt in attempts):
        return list(attempts)
    return sorted(attempts, key=lambda a: (t := a.times[reading]).replace(tzinfo=t.tzinfo or UTC))


def _with_import(
    attempts: list[Attempt],
    rows: list[Attempt],
    earlier_rows: Iterable[Attempt],
    reissues: Reissues,
) -> list[Attempt]:
    """The rows of one import are separate attempts, so no two go over the same one."""
    attempts, free, new = list(attempts), list(range(len(attempts))), []
    for row in rows:
        if same := next((old for old in earlier_rows if _is_repeat(row, old)), None):
            for at in [at for at in free if same.ids[0] in attempts[at].ids]:
                attempts[at] = _timed_by(attempts[at], row)
                free.remove(at)
        else:
            new.append(row)
    for row in new:
        under = [at for at in free if _is_same_attempt(attempts[at], row, reissues)]
        # The attempt that it is most like, and of those the latest, unless rows pair off in order.
        under.sort(key=lambda at: (-_in_common(attempts[at], row), at if rows[1:] else -at))
        rest = dict(row.problems)
        for at in under:
            if covered := {name: rest.pop(name) for name in attempts[at].problems if name in rest}:
                attempts[at] = _over(attempts[at], replace(row, problems=covered))
                free.remove(at)
        if rest or not under:
            attempts.append(replace(row, problems=rest))
    return attempts


def _minutes(attempt: Attempt) -> set[str]:
    """A spreadsheet drops the seconds, and the zone, when it saves a file."""
    return {f"{time:%F %H%M}" for time in attempt.times}


def however_saved(answer: str) -> str:
    """A spreadsheet also respells a number: 0.50 and .5 are both saved as 0.5."""
    return repr(float(answer)) if _PLAIN_NUMBER.fullmatch(answer) else answer


def _contents(attempt: Attempt) -> set[tuple[str, ...]]:
    return {
        (name, part, each.data, however_saved(answer))
        for name, each in attempt.problems.items()
        for part, answer in each.typed().items()
    }


def _in_common(old: Attempt, row: Attempt) -> int:
    return len(_contents(old) & _contents(row))


def _may_be_at_one_time(old: Attempt, row: Attempt) -> bool:
    return not (old.times and row.times and _minutes(old).isdisjoint(_minutes(row)))


def _is_repeat(row: Attempt, old: Attempt) -> bool:
    return _may_be_at_one_time(old, row) and _contents(row) == _contents(old)


def _timed_by(old: Attempt, row: Attempt) -> Attempt:
    """A repeated row may still say more exactly when it was handed in."""
    is_clearer = row.times and (not old.times or _minutes(row) < _minutes(old))
    return replace(old, submitted=row.submitted, times=row.times) if is_clearer else old


def _is_same_attempt(old: Attempt, row: Attempt, reissues: Reissues) -> bool:
    shared = [name for name in row.problems if name in old.problems]
    data = ((old.problems[name].data, row.problems[name].data) for name in shared)
    if row.set_aside or not shared or any(one and other and one != other for one, other in data):
        return False
    is_reissued = any(
        old.latest < t < row.arrived for name in shared for t in reissues.get(name, ())
    )
    if is_reissued and not (old.times and row.times):
        # Work on the new data has few of the old answers, and a correction has most.
        return 2 * _in_common(old, row) >= len(_contents(row))
    return _may_be_at_one_time(old, row)


def _over(old: Attempt, row: Attempt) -> Attempt:
    if row.is_empty:
        return old
    problems = {
        name: _answers_over(each, row.problems[name]) if name in row.problems else each
        for name, each in old.problems.items()
    }
    timed = row if row.times or not old.submitted else old
    return replace(
        row,
        ids=old.ids + row.ids,
        revision=old.revision,
        problems=problems,
        arrived=old.arrived,
        corrected=row.arrived,
        submitted=timed.submitted,
        times=timed.times,
    )


def _answers_over(old: Answered, new: Answered) -> Answered:
    """Blank cells replace nothing, and do not show that the student saw a later handout."""
    is_unchanged = (old.handed.options, old.handed.stated) == (
        new.handed.options,
        new.handed.stated,
    )
    handed = (
        old.handed if is_unchanged and new.typed().keys() <= set(old.handed.parts) else new.handed
    )
    moved = dict(set(old.handed.options) - set(handed.options))
    typed = {part: text for part, text in old.typed().items() if part not in moved} | new.typed()
    return Answered(handed, [typed.get(part, "") for part in handed.parts], new.data or old.data)
