"""Sheets on which another reading, with other marks, is nearly as likely as the one taken."""

from collections.abc import Iterator, Sequence

import numpy as np

from grader.gradebook.marker import Piece
from grader.gradebook.notices import Notice, Topic
from grader.gradebook.results import Group
from grader.marking.marks import INCORRECT, ProblemMarks
from grader.marking.story import Reading


def close_calls(group: Group) -> Iterator[Notice]:
    """Those that the instructor has not yet settled."""
    for number, marks in enumerate(each.as_numbers for each in group.marks.problems):
        for at, story in marks.close_calls().items():
            sheet, rival = group.sheets[at], story.rival
            lost = (marks.verdicts[:, at] == INCORRECT) & ~marks.withheld[:, at]
            lost &= [part.is_number for part in marks.problem.parts]
            named = [one.mistake.id for one in marks.findings.get(at, ()) if lost[one.parts[0]]]
            taken = Reading((*np.flatnonzero(lost).tolist(),), (*named,), story.other_data, 1)
            if rival and _is_open(sheet.pieces[number], taken, rival):
                text = (
                    f"In {marks.problem.id}, marked as {_words(marks, taken)}. The other reading "
                    f"is {_words(marks, rival)}. The odds are {rival.odds:.1f} to 1."
                )
                yield Notice(Topic.CLOSE, sheet.student, text)


def _is_open(piece: Piece, taken: Reading, rival: Reading) -> bool:
    if piece.work.ruling.is_final:
        return False
    if taken.other_data != rival.other_data:
        return not piece.ruling.follow_through
    disputed = (piece.problem.as_numbers.parts[at] for at in {*taken.lost} ^ {*rival.lost})
    return any(
        not (part.dropped or part.credit_everyone or part.box.column in piece.ruling.points)
        for part in disputed
    )


def _words(marks: ProblemMarks, reading: Reading) -> str:
    if reading.other_data:
        return "work on other data, which earns no follow-through"
    if not reading.lost:
        return "sound work with rounding, which loses nothing"
    known = marks.problem.graph.mistakes
    titles = " and ".join(known[name].title for name in reading.mistakes if name in known)
    numbers = [str(marks.problem.parts[at].box.number) for at in reading.lost]
    what = "an error at part" if len(numbers) == 1 else "errors at parts"
    return f"{what} {_listed(numbers)}" + f" ({titles})" * bool(titles)


def _listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))
