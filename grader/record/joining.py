"""Takes one record into another, as when assignments from two folders are served together."""

from grader.assignment.students import normalise_id
from grader.errors import GraderError
from grader.record.copying import OTHER, copy_rows
from grader.record.database import connected, refuse_in_use, writing
from grader.record.folder import RecordFolder, way_to
from grader.record.models.course import Assignment, Enrolment, Event, Link, Person
from grader.record.models.site import Secret
from grader.record.register import touch


def take_in(home: RecordFolder, other: RecordFolder) -> None:
    """Into the open record. After an interruption, doing it again adds nothing twice."""
    if not other.url:
        refuse_in_use(other)
    with connected(other.url or other.sqlite, OTHER), writing():
        theirs = Assignment.objects.using(OTHER)
        states = [f"joined {state}" for state in theirs.values_list("state", flat=True)]
        if Secret.objects.filter(name__in=states).exists():
            return
        if all(
            Secret.objects.using(db).filter(name="django").exists() for db in ("default", OTHER)
        ):
            raise GraderError(
                f"{other.course} has been served as a website of its own, with its own links and "
                "passwords, and so has the record that it would join. Serve it on another port."
            )
        for twin in Assignment.objects.filter(key__in=list(theirs.values_list("key", flat=True))):
            raise GraderError(
                f"Two records hold an assignment with the id '{twin.key}', one of them in "
                f"{other.course}. Assignments on one site need different ids."
            )
        shifts = copy_rows(OTHER, "default")
        for row in Assignment.objects.filter(pk__gt=shifts[Assignment]):
            row.config, row.roster, *row.files = (
                way_to(other.course / way, home.course)
                for way in (row.config, row.roster, *row.files)
            )
            row.save()
        _unite_people(shifts[Person])
        Secret.objects.bulk_create(Secret(name=name) for name in states)
        touch()


def _unite_people(last_own: int) -> None:
    """Ids alone are not enough: two courses may both number their students from 1."""

    def identity(person: Person) -> tuple[str, str]:
        return normalise_id(person.ids[-1]), (person.email or person.name).casefold()

    own = {identity(person): person for person in Person.objects.filter(pk__lte=last_own)}
    for person in Person.objects.filter(pk__gt=last_own):
        if same := own.pop(identity(person), None):
            for table in (Enrolment, Event, Link):
                table.objects.filter(person=person).update(person=same)
            Person.objects.filter(merged_into=person).update(merged_into=same)
            person.refresh_from_db()
            same.ids = list(dict.fromkeys([*person.ids[:-1], *same.ids]))
            if person.merged_into_id and not same.merged_into_id:
                same.merged_into_id = person.merged_into_id
            same.save()
            person.delete()
