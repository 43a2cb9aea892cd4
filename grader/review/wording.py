"""A student's results in plain words, for their page and for a learning system's gradebook."""

import math
from datetime import datetime

from grader.assignment.rules import TELLING_MISTAKES
from grader.gradebook.adjustments import MINIMUM, TOTAL, WHOLE, Adjustment, Kind
from grader.gradebook.results import Group, Results
from grader.gradebook.work import Work
from grader.plurals import count_of

_MOST_PARTS_LISTED = 12


def standing_lines(results: Results, work: Work) -> list[str]:
    """What the deadline and the instructor did to a student's mark as a whole."""
    ruling, grade, lines = work.ruling, results.grades[work], []
    days, penalty, total = 0, 0.0, 0.0
    if place := results.places.get(work):
        group, at = place
        days, penalty, total = group.sheets[at].days_late, group.penalties[at], group.totals[at]
    if ruling.excused:
        lines.append(
            f"You are excused from this assignment{', so this mark does not count' * bool(place)}."
        )
    elif TOTAL in ruling.points:
        lines.append("Your instructor set your total.")
    else:
        if days:
            cost = f"which cost {count_of(penalty, 'point')}" if penalty else "with no penalty"
            lines.append(f"Handed in {count_of(days, 'day')} late, {cost}.")
        if (grade.points or 0) > total:
            lines.append("You keep the higher total that you had before the work was marked again.")
    if ruling.due and (deadline := results.assignment.config.deadline):
        lines.append(
            f"Your deadline was extended to {deadline.due_for(ruling.due):%Y-%m-%d %H:%M}."
        )
    return lines + [ruling.comments[key] for key in WHOLE if key in ruling.comments]


def gradebook_comments(results: Results) -> dict[Work, str]:
    """One line for each student. It holds no expected value."""
    comments = {work: work.ruling.comments.get(TOTAL, "") for work in results.works}
    for group in results.groups:
        parts, mistakes = group.assignment.parts, _mistakes(group)
        lost = (group.points < [[part.points] for part in parts]).T.copy()
        sentences: dict[bytes, str] = {}
        for at, sheet in enumerate(group.sheets):
            if (pattern := lost[at].tobytes()) not in sentences:
                numbers = [str(parts[row].box.number) for row in lost[at].nonzero()[0].tolist()]
                sentences[pattern] = _points_lost(numbers)
            words = [sentences[pattern], *mistakes.get(at, ())]
            if sheet.work.adjustments or sheet.days_late:
                said, boxes = sheet.ruling.comments, group.assignment.boxes
                words += [f"Part {b.number}: {said[b.column]}" for b in boxes if b.column in said]
                words += standing_lines(results, sheet.work)
            comments[sheet.work] = " ".join(words)
    return comments


def adjustment_text(one: Adjustment) -> str:
    """For the instructor."""
    match one.kind:
        case Kind.POINTS:
            verb = "total held at no less than" if one.part == MINIMUM else f"{one.part} set to"
            return f"{verb} {one.value:g}" + (f" of {one.out_of:g}" if one.out_of else "")
        case Kind.RUBRIC:
            met = sum(one.value.values())
            return f"{one.part} meets {met} of {count_of(len(one.value), 'item')} of its rubric"
        case Kind.ANSWER:
            return f"{one.part} marked as “{one.value}”"
        case Kind.COMMENT:
            return f"comment{f' on {one.part}' * bool(one.part)} “{one.value}”"
        case Kind.EXCUSED:
            return "excused" if one.value else "not excused"
        case Kind.DUE:
            return f"due {datetime.fromisoformat(one.value):%Y-%m-%d %H:%M}"
        case Kind.DATA:
            return f"marked against the {one.value} data"
        case Kind.FOLLOW_THROUGH:
            problem = f" in {one.part.partition('.')[0]}" * one.is_for_part
            return f"follow-through {one.value}{problem}"
        case Kind.ATTEMPT:
            return "one more attempt"


def _points_lost(numbers: list[str]) -> str:
    if not numbers:
        return "Full points on every part."
    if len(numbers) > _MOST_PARTS_LISTED:
        return f"Points were lost on {len(numbers)} parts."
    return f"Points were lost on part{'s' * (len(numbers) > 1)} {', '.join(numbers)}."


def _mistakes(group: Group) -> dict[int, list[str]]:
    said: dict[int, list[str]] = {}
    unsaid = () if group.assignment.config.feedback.expected else TELLING_MISTAKES
    for marks in group.marks.problems:
        for sheet, findings in marks.findings.items():
            for found in (each for each in findings if each.mistake.id not in unsaid):
                number = marks.problem.parts[found.parts[0]].box.number
                how = "possibly" if found.hedged else "likely"
                said.setdefault(sheet, []).append(f"Part {number}: {how} {found.mistake.title}.")
    return said


def chance_text(chance: float) -> str:
    """Rounded up to a power of ten, since it is only an estimate."""
    if chance > 0.1:
        return "over 1 in 10"
    odds = ("10", "100", "1,000", "10,000", "100,000", "a million")
    return f"under 1 in {odds[min(int(-math.log10(max(chance, 1e-9))), len(odds)) - 1]}"
