"""Brings the record's people up to date with a roster."""

from collections.abc import Collection, Iterator, Sequence

from django.db.models import Q, QuerySet

from grader.assignment.students import Student, normalise_id
from grader.errors import GraderError
from grader.jobs.samples import is_sample
from grader.lms.recognising import Doubt, Known, recognise
from grader.lms.roster import Roster
from grader.plurals import some_of
from grader.record.models.course import Assignment, Enrolment, Event, Link, Person
from grader.record.models.work import Attempt
from grader.record.register import register_of

_MOST_DOUBTS = 12
_NEW_TERM = "For a new term, run `grader copy-course DIR`, which takes no old work or links along."


class UnclearRosterError(GraderError):
    """`grader students confirm` settles it."""


def enrol_roster(
    stored: Assignment, roster: Roster, confirmed: Collection[str] = ()
) -> tuple[dict[int, Student], list[str]]:
    """By enrolment, in the roster's order, each one's row; and what is worth a warning."""
    people = _people(stored)
    # The sample roster is there to be replaced.
    samples = {normalise_id(k.ids[-1]): k for k in people if is_sample(k.ids[-1], k.name)}
    samples = {key: k for key, k in samples.items() if not _work_of([k.person]).exists()}
    found, doubts = recognise(roster.students, people, {*confirmed, *samples})
    if doubts:
        raise UnclearRosterError("\n".join(_questions(roster, doubts)))
    if not confirmed and 2 * len(found) < len(roster.students):
        _refuse_new_class(stored, roster, {known.person for known in found.values()})
    notes = [*_update_people(stored, roster, found, samples.values())]
    new = [student for student in roster.students if student not in found]
    created = Person.objects.bulk_create(
        Person(ids=[s.id], name=s.name, email=s.email) for s in new
    )
    persons = {student: known.person for student, known in found.items()}
    persons |= {student: person.pk for student, person in zip(new, created, strict=True)}
    listed, left = _list(stored, {persons[student]: student for student in roster.students})
    if left and new:
        notes.append(
            f"{some_of(left)} left the roster, and {some_of([s.id for s in new])} joined it. If "
            "someone only has a new id, run `grader students merge OLD NEW`, so they keep their "
            "data."
        )
    return listed, notes


def _refuse_new_class(stored: Assignment, roster: Roster, staying: set[int]) -> None:
    """For a roster that is mostly newcomers. A student or two may be taking the course again."""
    listed = Enrolment.objects.filter(assignment__in=_related(stored), is_listed=True)
    before = set(listed.values_list("person", flat=True))
    gone, kept = before - staying, len(before & staying)
    if len(gone) > kept and _work_of(list(before)[:10_000]).exists():
        raise UnclearRosterError(
            f"{roster.table.name} has {f'only {kept}' if kept else 'none'} of the students whose "
            f"work this folder holds. {_NEW_TERM} If it is the same course, run `grader students "
            "confirm --all`."
        )


def _related(stored: Assignment) -> QuerySet[Assignment]:
    return Assignment.objects.filter(Q(roster=stored.roster) | Q(pk=stored.pk))


def _people(stored: Assignment) -> list[Known]:
    classmates = set(
        Enrolment.objects.filter(assignment__in=_related(stored)).values_list("person")
    )
    rows = Person.objects.order_by("pk").values_list("pk", "ids", "name", "email")
    return [Known(*row, row[:1] in classmates) for row in rows]


def _work_of(people: Sequence[int]) -> QuerySet[Attempt]:
    return Attempt.objects.filter(enrolment__person__in=people)


def _label(id: str, name: str, email: str) -> str:
    return ", ".join(filter(None, (name, email))) or id


def _questions(roster: Roster, doubts: Sequence[Doubt]) -> Iterator[str]:
    yield f"It is not clear who is who in {roster.table.name}, so nothing was changed."
    for doubt in doubts[:_MOST_DOUBTS]:
        (student, known), old = doubt, doubt.known.ids[-1]
        if doubt.is_same_id:
            yield (
                f"  {student.id} was {_label(old, known.name, known.email)}, and is now "
                f"{_label(student.id, student.name, student.email)}. If that is the same person, "
                f"run `grader students confirm {student.id}`. If the id has passed to someone "
                f"else, run `grader students rename {old} {old}-before`."
            )
        else:
            yield (
                f"  {old} is gone, and {student.id} has the same name, {student.name}. If that is "
                f"one person, run `grader students rename {old} {student.id}`, and they keep their "
                f"data. If not, run `grader students confirm {student.id}`."
            )
    if len(doubts) > _MOST_DOUBTS:
        yield f"  There are {len(doubts) - _MOST_DOUBTS:,} more."
    if any(doubt.is_same_id for doubt in doubts):
        yield _NEW_TERM


def _update_people(
    stored: Assignment, roster: Roster, found: dict[Student, Known], samples: Collection[Known]
) -> Iterator[str]:
    renamed, placeholders = [], {known.person for known in samples}
    listed = dict(Enrolment.objects.filter(assignment=stored).values_list("person", "listed_as"))
    for student, known in found.items():
        details = (student.name or known.name, student.email or known.email)
        # A roster that was left alone after `grader students rename` does not undo it.
        is_back = student.id not in (listed.get(known.person, student.id), known.ids[-1])
        is_renamed = is_back or student.id not in known.ids
        if is_renamed or details != (known.name, known.email):
            person = Person.objects.get(pk=known.person)
            person.name, person.email = details
            if known.person in placeholders:
                Link.objects.filter(person=person).delete()
            if is_renamed:
                person.ids = [*(id for id in known.ids if id != student.id), student.id]
                renamed.append(f"{known.ids[-1]} is now {student.id}")
                Event.objects.create(person=person, text=f"{renamed[-1]}.", author="the roster")
            person.save()
    if renamed:
        yield f"{roster.table.name}: {some_of(renamed)}. Their data and work stay theirs."


def _list(stored: Assignment, rows: dict[int, Student]) -> tuple[dict[int, Student], list[str]]:
    """`rows` is by person. Also returns the ids of those who are no longer on the roster."""
    everyone = Enrolment.objects.filter(assignment=stored)
    columns = ("person", "pk", "is_listed", "listed_as", "aliases", "student_id")
    before = {person: rest for person, *rest in everyone.values_list(*columns)}
    revisions = register_of(stored.pk).revisions.values()
    latest = max((revision.number for revision in revisions), default=0)
    joined = Enrolment.objects.bulk_create(
        Enrolment(
            assignment_id=stored.pk,
            person_id=person,
            student_id=student.id,
            listed_as=student.id,
            aliases=student.aliases,
            is_listed=True,
            first_revision=latest,
        )
        for person, student in rows.items()
        if person not in before
    )
    left = []
    for person, (pk, is_listed, listed_as, aliases, id) in before.items():
        if student := rows.get(person):
            if (is_listed, listed_as, tuple(aliases)) != (True, student.id, student.aliases):
                new_id = {"student_id": student.id} if listed_as != student.id else {}
                everyone.filter(pk=pk).update(
                    is_listed=True, listed_as=student.id, aliases=student.aliases, **new_id
                )
        elif is_listed:
            everyone.filter(pk=pk).update(is_listed=False)
            left.append(id)
    enrolments = {person: rest[0] for person, rest in before.items()}
    enrolments |= {row.person_id: row.pk for row in joined}
    return {enrolments[person]: student for person, student in rows.items()}, left
