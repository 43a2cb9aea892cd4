"""A run in a few lines, for the terminal."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from grader.assignment.students import Student
from grader.gradebook.notices import Topic
from grader.gradebook.results import Status
from grader.plurals import count_of, some_of
from grader.review.changes import Change
from grader.review.overview import Review
from grader.review.wording import chance_text

_TOP_MISTAKES = 3


def class_lines(review: Review, most: int) -> Iterator[str]:
    results, scores = review.results, review.results.scores
    mean = (
        f" Mean {fmean(scores):.1f} of {results.assignment.max_points:g} points." if scores else ""
    )
    yield f"Marked {len(scores):,} of {count_of(len(results.works), 'student')}.{mean}"
    sheets = (sheet for group in results.groups for sheet in group.sheets)
    groups = {
        "Written answers to mark, with `grader written` or on the website": results.having(
            Status.PENDING
        ),
        "Not handed in": results.having(Status.MISSING),
        "Handed in but not marked": results.having(Status.NOT_MARKED),
        "Late": [sheet.student for sheet in sheets if sheet.days_late],
        "Given new data": list({s: None for day in review.reissues.values() for s in day}),
        "Unreadable answers": _queued(review, Topic.UNREADABLE),
        "Follow-through withheld": _queued(review, Topic.WITHHELD),
        "Close calls": _queued(review, Topic.CLOSE),
    }
    for label, students in groups.items():
        if students:
            yield f"{label}: {some_of([student.id for student in students], most)}."
    for student, holder, evidence, chance in review.copies[:most]:
        yield (
            f"To look into: {len(evidence)} of {student.id}'s answers match the sheet or data of "
            f"{holder if isinstance(holder, str) else holder.id} (by chance: "
            f"{chance_text(chance)})."
        )
    if len(review.copies) > most:
        yield f"The report has {len(review.copies) - most:,} more such sheets."
    for cause in review.causes[:_TOP_MISTAKES]:
        yield f"{count_of(len(cause.students), 'student')} {cause.mistake.title}."


def _queued(review: Review, topic: Topic) -> list[Student]:
    return list({one.student: None for one in review.queue if one.student and one.topic is topic})


def change_lines(changes: Sequence[Change], most: int | None) -> Iterator[str]:
    if not changes:
        yield "No mark has changed since the last run."
        return
    moved = [one.gain for one in changes if None not in (one.before, one.after)]
    tally = {
        "gained": sum(gain > 0 for gain in moved),
        "lost": sum(gain < 0 for gain in moved),
        "changed on parts only": moved.count(0),
        "newly marked": sum(one.before is None for one in changes),
        "no longer with a mark": sum(one.after is None for one in changes),
    }
    yield f"Since the last run: {', '.join(f'{n:,} {how}' for how, n in tally.items() if n)}."
    for one in changes[:most]:
        before, after = ("none" if p is None else f"{p:g}" for p in (one.before, one.after))
        yield f"  {one.student}: {before} -> {after} ({one.gain:+g}): {one.reason}"
    if most and len(changes) > most:
        yield f"  and {len(changes) - most:,} more, in changes.csv"
