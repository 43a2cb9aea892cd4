"""A student's results in plain words, for their page and for a learning system's gradebook."""

import math

from grader.assignment.adjustments import MINIMUM, TOTAL
from grader.assignment.rules import TELLING_MISTAKES
from grader.plurals import count_of
from grader.review.results import Results

_MOST_PARTS_LISTED = 12


def standing_lines(results: Results, sheet: int) -> list[str]:
    """What the deadline and the instructor did to a sheet as a whole."""
    ruling, lines = results.ruling(results.students[sheet]), []
    if ruling.excused:
        lines.append("You are excused from this assignment, so this mark does not count.")
    elif TOTAL in ruling.points:
        lines.append("Your instructor set your total.")
    elif days := results.days_late[sheet]:
        penalty = float(results.penalties[sheet])
        cost = f"which cost {count_of(penalty, 'point')}" if penalty else "with no penalty"
        lines.append(f"Handed in {count_of(days, 'day')} late, {cost}.")
    if TOTAL not in ruling.points and ruling.points.get(MINIMUM, 0) > results.totals[sheet]:
        lines.append("You keep the higher total that you had before the work was marked again.")
    if ruling.due and (deadline := results.assignment.config.deadline):
        lines.append(
            f"Your deadline was extended to {deadline.due_for(ruling.due):%Y-%m-%d %H:%M}."
        )
    return lines + [ruling.comments[key] for key in ("", TOTAL, MINIMUM) if key in ruling.comments]


def gradebook_comments(results: Results) -> dict[str, str]:
    """One line for each sheet, by `Student.key`. It holds no expected value."""
    parts, mistakes = results.assignment.parts, _mistakes(results)
    lost = (results.points < [[part.points] for part in parts]).T.copy()
    sentences: dict[bytes, str] = {}
    comments = {}
    for key, sheet in results.sheets.items():
        if (pattern := lost[sheet].tobytes()) not in sentences:
            numbers = [str(parts[at].box.number) for at in lost[sheet].nonzero()[0].tolist()]
            sentences[pattern] = _points_lost(numbers)
        words = [sentences[pattern], *mistakes.get(sheet, ())]
        if results.days_late[sheet] or key in results.rulings:
            said = results.ruling(results.students[sheet]).comments
            words += [
                f"Part {p.box.number}: {said[p.box.column]}" for p in parts if p.box.column in said
            ]
            words += standing_lines(results, sheet)
        comments[key] = " ".join(words)
    return comments


def _points_lost(numbers: list[str]) -> str:
    if not numbers:
        return "Full points on every part."
    if len(numbers) > _MOST_PARTS_LISTED:
        return f"Points were lost on {len(numbers)} parts."
    return f"Points were lost on part{'s' * (len(numbers) > 1)} {', '.join(numbers)}."


def _mistakes(results: Results) -> dict[int, list[str]]:
    said: dict[int, list[str]] = {}
    unsaid = () if results.assignment.config.feedback.expected else TELLING_MISTAKES
    for marks in results.marks.problems:
        for sheet, findings in marks.findings.items():
            for found in (each for each in findings if each.mistake.id not in unsaid):
                number = marks.problem.parts[found.parts[0]].box.number
                said.setdefault(sheet, []).append(f"Part {number}: likely {found.mistake.title}.")
    return said


def chance_text(chance: float) -> str:
    """Rounded up to a power of ten, since it is only an estimate."""
    if chance > 0.1:
        return "over 1 in 10"
    odds = ("10", "100", "1,000", "10,000", "100,000", "a million")
    return f"under 1 in {odds[min(int(-math.log10(max(chance, 1e-9))), len(odds)) - 1]}"
