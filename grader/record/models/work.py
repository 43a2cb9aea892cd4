"""What was handed in, and what was made of it. Rows go only with an erased person."""

from django.db import models
from django.utils import timezone

from grader.record.fields import JSONText
from grader.record.models.course import Assignment, Enrolment, Revision


class Import(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE)
    number = models.IntegerField()
    name = JSONText()
    content = models.BinaryField()
    """The file as it came, or a folder as a zip. Emptied if someone in it is erased."""
    digest = models.TextField()
    """Of its rows as they were read."""
    summary = JSONText()
    notes = JSONText(default=list)
    author = models.TextField()
    when = models.DateTimeField(default=timezone.now)
    withdrawn = models.BooleanField(default=False)


class Attempt(models.Model):
    """Answers as they were typed, on the website or in one row of an import."""

    revision = models.ForeignKey(Revision, models.CASCADE)
    enrolment = models.ForeignKey(Enrolment, models.CASCADE, null=True)
    """None while the row matches nobody on the roster."""
    source = models.ForeignKey(Import, models.CASCADE, null=True)
    answers = JSONText()
    """By problem, one value of any form for each of its parts in the revision."""
    details = JSONText()
    """`data`, and a `receipt` or else what its file says: `place`, `submitted`, `who` and so on."""
    arrived = models.DateTimeField()


class Adjustment(models.Model):
    enrolment = models.ForeignKey(Enrolment, models.CASCADE)
    attempt = models.ForeignKey(Attempt, models.CASCADE, null=True)
    kind = models.TextField()
    part = models.TextField(default="")
    value = JSONText()
    out_of = models.FloatField(null=True)
    typed = JSONText(default="")
    author = models.TextField()
    when = models.DateTimeField(default=timezone.now)
    source = models.TextField(default="")
    as_written = models.TextField(default="")
    """How it is recognised in the adjustments table, if it came from there."""
    withdrawn = models.BooleanField(default=False)


class Finish(models.Model):
    enrolment = models.ForeignKey(Enrolment, models.CASCADE)
    attempt = models.ForeignKey(Attempt, models.CASCADE)
    digests = JSONText()
    when = models.DateTimeField(default=timezone.now)


class Mark(models.Model):
    """The judgement of one problem of an attempt. Of two with one key, the later holds."""

    enrolment = models.ForeignKey(Enrolment, models.CASCADE)
    problem = models.TextField()
    key = models.TextField()
    """Of the data, the answers, and what the instructor wrote about marking them."""
    marker = models.TextField()
    judgement = models.TextField()
    when = models.DateTimeField(default=timezone.now)


class Scheme(models.Model):
    """The parts of a handout, with their points at some time."""

    parts = JSONText()


class Standing(models.Model):
    """A student's mark as a run of `grade` wrote it out, whenever that differed from the last."""

    enrolment = models.ForeignKey(Enrolment, models.CASCADE)
    scheme = models.ForeignKey(Scheme, models.PROTECT, db_index=False)
    status = models.TextField()
    points = models.FloatField(null=True)
    max_points = models.FloatField()
    penalty = models.FloatField()
    adjusted = models.FloatField()
    cells = models.BinaryField()
    reason = models.TextField(default="")
    when = models.DateTimeField(default=timezone.now)
