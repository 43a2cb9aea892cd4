"""What a site stores. Marks are not among it: they are worked out afresh from the attempts.

JSON is kept as text, because PostgreSQL's own type refuses some characters that people can type.
"""

import secrets
from collections.abc import Callable

from django.db import connection, models
from django.utils import timezone

from grader.assignment.students import Student


def new_token() -> str:
    return secrets.token_hex(20)


def rows_where[Row: models.Model](
    model: type[Row], *, locked: bool = False, **equal: object
) -> list[Row]:
    """For what every submission reads. `filter` takes three times as long, building its query."""
    condition = " AND ".join(f'"{column}" = %s' for column in equal)
    query = f"SELECT * FROM {model._meta.db_table} WHERE {condition}"
    if locked and connection.features.has_select_for_update:
        query += " FOR UPDATE"
    return list(model._default_manager.raw(query, list(equal.values())))


class Secret(models.Model):
    """In the database, so that every server process has the same and a backup has them all."""

    name = models.TextField(primary_key=True)
    value = models.TextField()


def secret(name: str, make: Callable[[], str] = lambda: secrets.token_hex(32)) -> str:
    """Made on first use."""
    return Secret.objects.get_or_create(name=name, defaults={"value": make})[0].value  # type: ignore[misc]


class Instructor(models.Model):
    name = models.TextField(primary_key=True)
    password = models.TextField()
    """Salted and hashed."""


class Closure(models.Model):
    """The instructor has closed this assignment to everyone."""

    assignment = models.TextField(primary_key=True)


class Enrolment(models.Model):
    """One student in one assignment. Its row is the lock on their attempts."""

    assignment = models.TextField()
    key = models.TextField()
    student_id = models.TextField()
    name = models.TextField(default="")
    email = models.TextField(default="")
    token = models.TextField(default=new_token, db_index=True)
    """Of the personal link. One person's enrolments share it; replacing it signs them out."""
    variants = models.TextField(default="")
    """Only for a student whom the site enrolled. The others' are in the file of issued data."""
    draft = models.TextField(default="{}")
    adjustments = models.TextField(default="{}")
    """Those entered on the site, by part."""
    extra_attempts = models.IntegerField(default=0)
    finished_on = models.TextField(default="")
    """The fingerprint of the data on which they have finished, and may have seen the key."""

    class Meta:
        constraints = (models.UniqueConstraint("assignment", "key", name="one_enrolment"),)

    @property
    def student(self) -> Student:
        return Student(self.student_id, self.name, self.email)


class Upload(models.Model):
    """A file of submissions, as the instructor sent it."""

    assignment = models.TextField()
    name = models.TextField()
    content = models.BinaryField()
    arrived = models.DateTimeField(default=timezone.now)
    notes = models.TextField()
    withdrawn = models.BooleanField(default=False)


class Attempt(models.Model):
    """Answers as they were typed. The database itself refuses to change or delete one."""

    enrolment = models.ForeignKey(Enrolment, models.PROTECT, db_index=False)
    receipt = models.TextField()
    """The same for a form that is sent twice."""
    arrived = models.DateTimeField()
    answers = models.TextField()
    """By column."""
    fingerprint = models.TextField()
    """Of the data that were answered."""
    upload = models.ForeignKey(Upload, models.PROTECT, null=True)
    origin = models.TextField(default="{}")
    """For an uploaded one, the `source`, `submitted` and `variant_codes` of its Submission."""

    class Meta:
        constraints = (models.UniqueConstraint("enrolment", "receipt", name="counted_once"),)


class Tally(models.Model):
    """How often something has been tried lately."""

    name = models.TextField(primary_key=True)
    expires = models.DateTimeField(db_index=True)
    count = models.IntegerField(default=0)
