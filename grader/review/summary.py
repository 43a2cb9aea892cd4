"""A run in a few lines, for the terminal."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from grader.assignment.students import Student
from grader.plurals import count_of
from grader.review.changes import Change
from grader.review.overview import Review, describe_holder
from grader.review.results import Topic
from grader.review.wording import chance_text

_TOP_MISTAKES = 3


def class_lines(review: Review, carried_over: Sequence[str], most: int) -> Iterator[str]:
    results = review.results
    mean = f" Mean {fmean(results.grades.values()):.1f}" if results.grades else ""
    scale = f" of {results.assignment.max_points:g} points." * bool(mean)
    everyone = count_of(len(results.roster), "student")
    yield f"Marked {len(results.grades):,} of {everyone}.{mean}{scale}"
    if carried_over:
        yield f"This includes work that an earlier run marked, from {', '.join(carried_over)}."
    late = zip(results.students, results.days_late, strict=True)
    reissued = {holder for old in results.retired for holder in old.variants.holders}
    groups = {
        "Not handed in": results.missing,
        "Handed in but not marked": [
            results.by_key[key] for key in sorted(results.held - results.grades.keys())
        ],
        "Late": [student for student, days in late if days],
        "Given new data": [results.by_key[key] for key in sorted(reissued & results.by_key.keys())],
        "Unreadable answers": _queued(review, Topic.UNREADABLE),
        "Follow-through withheld": _queued(review, Topic.WITHHELD),
    }
    for label, students in groups.items():
        if students:
            more = f" and {len(students) - most:,} more" * (len(students) > most)
            yield f"{label}: {', '.join(student.id for student in students[:most])}{more}."
    for copy in review.copies[:most]:
        holder = describe_holder(results, copy.holder)
        yield (
            f"To look into: {len(copy.evidence)} of {results.students[copy.sheet].id}'s answers "
            f"match the sheet or data of {holder if isinstance(holder, str) else holder.id} "
            f"(by chance: {chance_text(copy.chance)})."
        )
    if len(review.copies) > most:
        yield f"The report has {len(review.copies) - most:,} more such sheets."
    for cause in review.causes[:_TOP_MISTAKES]:
        yield f"{count_of(len(cause.sheets), 'student')} {cause.mistake.title}."


def _queued(review: Review, topic: Topic) -> list[Student]:
    return [notice.student for notice in review.queue if notice.student and notice.topic is topic]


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
