"""The course's people: listing them, and renaming, merging and erasing them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.db.models import Q

from grader.assignment.students import Student, normalise_id
from grader.errors import GraderError, did_you_mean
from grader.files.output import remove_written
from grader.jobs.generate import filled_in
from grader.record.folder import RecordFolder
from grader.record.models.course import Assignment, Enrolment, Event, Link, Person
from grader.record.models.work import Attempt, Import
from grader.record.register import touch


class Listed(NamedTuple):
    ids: list[str]
    name: str
    email: str
    assignments: list[str]
    """Those whose class they are in now."""
    merged_into: str


def everyone() -> list[Listed]:
    people = {person.pk: person for person in Person.objects.order_by("pk")}
    classes: dict[int, list[str]] = {}
    active = Enrolment.objects.filter(Q(is_listed=True) | Q(is_added=True)).order_by("assignment")
    for person, assignment in active.values_list("person", "assignment__name"):
        classes.setdefault(person, []).append(assignment)
    return [
        Listed(
            one.ids,
            one.name,
            one.email,
            classes.get(pk, []),
            people[one.merged_into_id].ids[-1] if one.merged_into_id else "",
        )
        for pk, one in people.items()
    ]


def find_person(who: str, assignment: int) -> Person:
    """By an id, an address or a full name. Present ids come first, and then this assignment's."""
    key, people = normalise_id(who), list(Person.objects.all())
    ids = dict(Enrolment.objects.filter(assignment=assignment).values_list("person", "student_id"))

    def fit(person: Person) -> tuple[bool, bool, bool]:
        labels = set(map(normalise_id, (*person.ids, person.email, person.name))) - {""}
        present = normalise_id(ids.get(person.pk, person.ids[-1]))
        return key in labels, key == present, person.pk in ids

    best = max(map(fit, people), default=(False,))
    if not best[0]:
        known = [normalise_id(person.ids[-1]) for person in people]
        raise GraderError(f"Nobody in this course is called '{who}'.{did_you_mean(who, known)}")
    first, *others = (person for person in people if fit(person) == best)
    if any(root_of(other) != root_of(first) for other in others):
        raise GraderError(f"'{who}' could be {first.ids[-1]} or {others[0].ids[-1]}. Give an id.")
    return first


def root_of(person: Person) -> Person:
    return root_of(person.merged_into) if person.merged_into else person


def with_merged(person: Person) -> list[Person]:
    """Everyone who is taken to be this person, the one that they go by first."""
    people = [root_of(person)]
    for each in people:
        people += Person.objects.filter(merged_into=each)
    return people


def rename(person: Person, new_id: str, author: str) -> str:
    """The old id stays as a label, so files that have it still find them."""
    old, new_id = person.ids[-1], new_id.strip()
    if not (new_id and new_id.isprintable() and len(new_id) <= 200):
        raise GraderError("Give the new id, of at most 200 characters.")
    own = Enrolment.objects.filter(person=person)
    classmates = Enrolment.objects.filter(assignment__in=own.values("assignment")).exclude(
        person=person
    )
    if normalise_id(new_id) in map(normalise_id, classmates.values_list("student_id", flat=True)):
        raise GraderError(
            f"{new_id} is someone else's id. If both are one person, merge them: "
            f"`grader students merge {old} {new_id}`."
        )
    person.ids = [*(id for id in person.ids if id != new_id), new_id]
    person.save(update_fields=["ids"])
    own.update(student_id=new_id)
    return _noted(f"{old} is now {new_id}.", author, person)


def merge(person: Person, into: Person, author: str) -> str:
    """Nothing is moved: their entries are read together from now on."""
    person, into = root_of(person), root_of(into)
    if person == into:
        raise GraderError(f"Those are both {into.ids[-1]} already.")
    Person.objects.filter(pk=person.pk).update(merged_into=into)
    return _noted(f"{person.ids[-1]} was merged into {into.ids[-1]}.", author, person)


def unmerge(person: Person, author: str) -> str:
    """From whoever they were merged into, or else from everyone who was merged into them."""
    parted = [person] if person.merged_into else list(Person.objects.filter(merged_into=person))
    if not parted:
        raise GraderError(f"{person.ids[-1]} has not been merged with anyone.")
    said = []
    for one in parted:
        assert one.merged_into
        text = f"{one.ids[-1]} and {one.merged_into.ids[-1]} are two people again."
        said.append(_noted(text, author, one, one.merged_into))
        Person.objects.filter(pk=one.pk).update(merged_into=None)
    touch()
    return " ".join(said)


def _noted(text: str, author: str, *people: Person) -> str:
    Event.objects.bulk_create(Event(person=person, text=text, author=author) for person in people)
    touch()
    return text


def erase(person: Person, folder: RecordFolder) -> str:
    """Everything about them, with the copies of imported files that had their rows."""
    people = with_merged(person)
    labels = {label for one in people for label in (*one.ids, one.email, one.name) if label}
    keys, enrolments = set(map(normalise_id, labels)), Enrolment.objects.filter(person__in=people)
    strays = Attempt.objects.filter(enrolment=None).values_list("pk", "details")
    unmatched = [pk for pk, row in strays if keys & set(map(normalise_id, row.get("who", ())))]
    attempts = Attempt.objects.filter(Q(enrolment__in=enrolments) | Q(pk__in=unmatched))
    _forget_imports(set(attempts.values_list("source", flat=True)), labels)
    for assignment in Assignment.objects.filter(pk__in=enrolments.values("assignment")):
        out = (folder.course / assignment.config).parent / "out" / assignment.name
        remove_written(out, list(_exports_naming(people)), keep=set(filled_in(out)))
    is_listed = enrolments.filter(is_listed=True).exists()
    attempts.delete()
    people[0].delete()
    touch()
    return (
        f"{person.ids[-1]} has been erased from the record, and the exports in out/ that named "
        "them are gone: `grader generate` and `grader grade` write the others again. Backups, "
        "your own files and anything written elsewhere with --out still have them."
    ) + " Take them off the roster, or they will be back as a new student." * is_listed


def _forget_imports(known: set[int | None], labels: set[str]) -> None:
    """A file may also have them in a row with no answers."""
    # A very short id could be any cell of any file.
    words = b"|".join(re.escape(label.encode()) for label in labels if len(label) > 2)
    named = re.compile(rb"(?<![\w.])(%b)(?!\w)" % words)
    for row in Import.objects.iterator(chunk_size=1):
        if row.pk in known or (words and named.search(bytes(row.content))):
            summary = "Its file is no longer kept, because a student in it was erased."
            Import.objects.filter(pk=row.pk).update(
                content=b"", digest="", summary=summary, notes=[]
            )


def _exports_naming(people: Sequence[Person]) -> Iterator[str]:
    yield from ("instructor/", "gradebooks/", "deliver/")
    for name in (Student(id).file_name for person in people for id in person.ids):
        yield from (f"students/{name}/", f"feedback/{name}.html")


def links_of(people: Sequence[int]) -> dict[int, str]:
    """By person, the token of their personal link, which is made on first use."""
    rows = Link.objects.all() if len(people) > 1 else Link.objects.filter(person__in=people)
    tokens = dict(rows.order_by("-pk").values_list("person", "token"))
    new = Link.objects.bulk_create(Link(person_id=pk) for pk in people if pk not in tokens)
    return tokens | {link.person_id: link.token for link in new}


def revoke_links(person: Person) -> None:
    Link.objects.filter(person__in=with_merged(person)).delete()
