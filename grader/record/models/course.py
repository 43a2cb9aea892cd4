"""Who is in the course, and what they were handed."""

import secrets

from django.db import models
from django.utils import timezone

from grader.record.fields import JSONText


def new_token() -> str:
    return secrets.token_hex(20)


class Person(models.Model):
    """Its row is the lock on the person's attempts."""

    ids = JSONText()
    """Every student id that they have had. The last is the latest."""
    name = models.TextField(default="")
    email = models.TextField(default="")
    merged_into = models.ForeignKey("self", models.CASCADE, null=True)


class Link(models.Model):
    """A personal link. Deleting it signs out whoever used it."""

    token = models.TextField(primary_key=True, default=new_token)
    person = models.ForeignKey(Person, models.CASCADE)


class Assignment(models.Model):
    key = models.TextField(unique=True)
    """Its first id."""
    name = models.TextField()
    """Its present id."""
    config = models.TextField()
    """Like the next two, given as the way there from the course's folder."""
    roster = models.TextField()
    files = JSONText(default=list)
    """All that the config needs, for backups."""
    is_closed = models.BooleanField(default=False)
    """By the instructor's own hand."""
    state = models.TextField(default=new_token)
    """Replaced whenever a running site must read the assignment's `Register` again."""


class Revision(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE)
    number = models.IntegerField()
    contents = models.TextField()
    when = models.DateTimeField(default=timezone.now)


class Enrolment(models.Model):
    """One person in one assignment."""

    person = models.ForeignKey(Person, models.CASCADE)
    assignment = models.ForeignKey(Assignment, models.CASCADE)
    student_id = models.TextField()
    listed_as = models.TextField(default="")
    """The id that the roster last had for them, which `student_id` follows when it changes."""
    aliases = JSONText(default=list)
    is_listed = models.BooleanField(default=False)
    is_added = models.BooleanField(default=False)
    """By a learning system, so that they are in the class without being on the roster."""
    first_revision = models.IntegerField(default=0)
    draft = JSONText(default=dict)
    page_key = models.TextField(default=new_token)
    """From which the addresses of their delivered pages are made."""

    class Meta:
        constraints = (models.UniqueConstraint("assignment", "person", name="one_enrolment_each"),)


class Draw(models.Model):
    """Variants of one problem that were issued together."""

    assignment = models.ForeignKey(Assignment, models.CASCADE)
    problem = models.TextField()
    recipe = JSONText()
    when = models.DateTimeField(default=timezone.now)


class Variant(models.Model):
    """A holder's later variant of a problem takes the place of the earlier."""

    draw = models.ForeignKey(Draw, models.CASCADE)
    enrolment = models.ForeignKey(Enrolment, models.CASCADE, null=True)
    """None in a pool."""
    seeded_as = models.TextField()
    digest = models.TextField()
    table = JSONText()


class Event(models.Model):
    """Something that was done to other entries, such as a merge or a withdrawal."""

    person = models.ForeignKey(Person, models.CASCADE, null=True)
    assignment = models.ForeignKey(Assignment, models.CASCADE, null=True)
    import_number = models.IntegerField(null=True)
    text = JSONText()
    author = models.TextField()
    when = models.DateTimeField(default=timezone.now)


class Carried(models.Model):
    """What release 0.3.0's website held for an assignment, until its config is next read."""

    assignment = models.TextField(primary_key=True)
    rows = JSONText()
