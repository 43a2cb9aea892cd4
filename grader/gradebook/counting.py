"""From each student's attempts to the sheet that counts. It is the same alone as in any class."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from grader.assignment.model import Assignment, with_problems
from grader.generation.variants import is_pool_code
from grader.gradebook.adjustments import Kind
from grader.gradebook.attempts import Answered, Attempt
from grader.gradebook.by_hand import best_possible, with_written_verdicts
from grader.gradebook.choosing_data import choose_data
from grader.gradebook.doubts import doubts_about, notes_on_class
from grader.gradebook.lateness import days_late
from grader.gradebook.marker import Marker, Piece, piece_of
from grader.gradebook.notices import Notice, Topic
from grader.gradebook.results import Group, Results, Sheet
from grader.gradebook.work import Work
from grader.marking.marks import Marks

type _Pieces = dict[str, Piece]
"""By problem."""
_NEVER = datetime.min.replace(tzinfo=UTC)


def class_results(marker: Marker, works: Sequence[Work], only: Attempt | None = None) -> Results:
    """With `only`, that attempt stands in for all of the one student's."""
    assignment, notices = marker.assignment, list[Notice]()
    ready = _ready(marker, works, only, notices)
    contests = {work: _contests(assignment, attempts) for work, attempts in ready.items()}
    score = _scores(marker, (one for own in contests.values() for one in own if len(one) > 1))
    groups: dict[object, list[Sheet]] = {}
    for work, own in contests.items():
        counted: _Pieces = {}
        for contest in own:
            counted |= max(reversed(contest), key=lambda pieces: score.get(id(pieces), 0))
        if work.attempts and not counted:
            text = "not marked, because none of the parts that it answers is still asked."
            notices.append(_notice(Topic.NOT_MARKED, work, only or work.attempts[-1], text))
        if counted and not only:
            counted = _with_blanks(assignment, work, counted, notices)
        if counted:
            sheet = Sheet(work, [counted[p.id] for p in assignment.problems if p.id in counted])
            groups.setdefault(tuple(piece.problem for piece in sheet.pieces), []).append(sheet)
    results = Results(assignment, works, [_group(marker, own) for own in groups.values()], notices)
    notices += doubts_about(results)
    results.notes += notes_on_class(results)
    return results


def _ready(
    marker: Marker, works: Sequence[Work], only: Attempt | None, notices: list[Notice]
) -> dict[Work, list[_Pieces]]:
    """Each student's attempts that can be marked, oldest first, with their data and lateness."""
    assignment = marker.assignment
    ready: dict[Work, list[_Pieces]] = {}
    unsettled: list[tuple[_Pieces, list[Piece]]] = []
    for work in works:
        for attempt in [only] if only else work.attempts or _on_paper(work):
            try:
                cases = _cases(assignment, work, attempt)
            except _Unmarkable as reason:
                notices.append(_notice(Topic.NOT_MARKED, work, attempt, str(reason)))
                continue
            if deadline := assignment.config.deadline:
                days, doubt = days_late(attempt, deadline, work.ruling.due)
                notices += [_notice(Topic.TIME, work, attempt, doubt)] if doubt else []
                for piece in (piece for case in cases for piece in case):
                    piece.days_late = days
            ready.setdefault(work, []).append(pieces := {c[-1].problem.id: c[-1] for c in cases})
            unsettled += [(pieces, case) for case in cases if len(case) > 1]
    doubts: dict[tuple[Work, Attempt, str], list[str]] = {}
    chosen = choose_data(marker, [case for _, case in unsettled])
    for (pieces, _), (piece, doubt) in zip(unsettled, chosen, strict=True):
        pieces[piece.problem.id] = piece
        if doubt:
            doubts.setdefault((piece.work, piece.attempt, doubt), []).append(piece.problem.id)
    notices += [
        Notice(Topic.REISSUE, work.student, f"{attempt.source} ({', '.join(problems)}): {doubt}")
        for (work, attempt, doubt), problems in doubts.items()
    ]
    return ready


class _Unmarkable(Exception):
    def __str__(self) -> str:
        return f"not marked, because {self.args[0]}"


def _notice(topic: Topic, work: Work, attempt: Attempt, text: str) -> Notice:
    return Notice(topic, work.student, f"{attempt.source}: {text}")


def _on_paper(work: Work) -> list[Attempt]:
    """A blank attempt, for a student who has no other and whose parts were marked by hand."""
    by_hand = (one for one in work.adjustments if one.kind is not Kind.COMMENT)
    if not any(one.is_for_part and one.attempt is None for one in by_hand):
        return []
    revision = work.revisions[-1]
    blank = {name: Answered(h, [""] * len(h.parts)) for name, h in revision.problems.items()}
    return [Attempt((), revision, blank, _NEVER, "your adjustments")]


def _cases(assignment: Assignment, work: Work, attempt: Attempt) -> list[list[Piece]]:
    """For each of its problems that is still asked, a piece for each variant that it may be on."""
    if attempt.set_aside:
        raise _Unmarkable(attempt.set_aside)
    cases: list[list[Piece]] = []
    for problem in assignment.problems:
        if answered := attempt.problems.get(problem.id):
            if not (variants := work.candidates(attempt, problem.id)):
                raise _Unmarkable(_why_no_data(work, problem.id, answered.data))
            pieces = [piece_of(assignment, work, attempt, answered, one) for one in variants]
            cases += filter(None, [[piece for piece in pieces if piece]])
    return cases


def _why_no_data(work: Work, problem: str, data: str) -> str:
    if not data:
        return (
            f"no data have been issued to {work.student.id}. If they had data under another id, "
            f"run `grader students merge OLD {work.student.id}`. If not, run `grader generate`."
        )
    if is_pool_code(data):
        return f"no variant of '{problem}' was exported with the code {data}."
    return f"the data of '{problem}' that it answers are not in the record. Set their total."


def _contests(assignment: Assignment, attempts: list[_Pieces]) -> list[list[_Pieces]]:
    """For each set of problems that were attempted together, the attempts that may count.

    Usually that is the whole assignment. Work on replaced data stands until there is some on the
    new, and an attempt that is too late to earn anything does not displace one that was not.
    """
    if len(attempts) == 1:
        return [attempts]
    deadline, together = assignment.config.deadline, dict[tuple[int, ...], list[str]]()
    for name in (problem.id for problem in assignment.problems):
        own = {at: pieces[name] for at, pieces in enumerate(attempts) if name in pieces}
        own = {at: one for at, one in own.items() if not one.attempt.is_empty} or own
        if deadline:
            own = {at: one for at, one in own.items() if deadline.penalty(one.days_late) < 1} or own
        if own := {at: one for at, one in own.items() if one.variant.replaced is None} or own:
            together.setdefault(tuple(own), []).append(name)
    kept = {"best": slice(None), "first": slice(1), "last": slice(-1, None)}
    return [
        [
            {name: attempts[at][name] for name in names}
            for at in places[kept[assignment.config.attempts.counts]]
        ]
        for places, names in together.items()
    ]


def _scores(marker: Marker, contests: Iterable[list[_Pieces]]) -> dict[int, float]:
    """By the id of each attempt's pieces, their share of the points, less the late penalty."""
    entrants = [pieces for contest in contests for pieces in contest]
    earned: dict[Piece, float] = {}
    for batch, marks in marker.in_batches(p for pieces in entrants for p in pieces.values()):
        earned |= zip(batch, best_possible(marks, batch).sum(axis=0).tolist(), strict=True)
    deadline, scores = marker.assignment.config.deadline, {}
    for pieces in entrants:
        most = sum(part.points for piece in pieces.values() for part in piece.problem.parts)
        share = sum(map(earned.__getitem__, pieces.values())) / (most or 1)
        days = max(piece.days_late for piece in pieces.values())
        scores[id(pieces)] = round(max(0, share - (deadline.penalty(days) if deadline else 0)), 9)
    return scores


def _with_blanks(
    assignment: Assignment, work: Work, counted: _Pieces, notices: list[Notice]
) -> _Pieces:
    """Adds the problems that were on the student's handout and were not attempted."""
    if len(counted) < len(assignment.problems):
        latest = max((piece.attempt for piece in counted.values()), key=lambda a: a.revision.number)
        blank = {
            name: Answered(handed, [""] * len(handed.parts))
            for name, handed in latest.revision.problems.items()
            if name not in counted
        }
        try:
            rest = [case[-1] for case in _cases(assignment, work, replace(latest, problems=blank))]
        except _Unmarkable as reason:
            notices.append(_notice(Topic.NOT_MARKED, work, latest, str(reason)))
            return {}
        late = max(piece.days_late for piece in counted.values() if piece.attempt is latest)
        counted |= {p.problem.id: replace(p, attempt=latest, days_late=late) for p in rest}
    return counted


def _group(marker: Marker, sheets: list[Sheet]) -> Group:
    columns: Iterator[tuple[Piece, ...]] = zip(*(sheet.pieces for sheet in sheets), strict=True)
    marks = Marks([with_written_verdicts(marker.marks(pieces), pieces) for pieces in columns])
    problems = tuple(each.problem for each in marks.problems)
    return Group(with_problems(marker.assignment, problems), sheets, marks)
