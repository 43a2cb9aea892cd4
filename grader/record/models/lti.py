"""What the site knows of learning systems, their courses and their accounts."""

from django.db import models
from django.utils import timezone

from grader.record.models.course import Enrolment


class Platform(models.Model):
    """One registration. Many schools can share an issuer, so the client id is part of its key."""

    issuer = models.TextField()
    client_id = models.TextField()
    deployments = models.TextField()
    """One id a line."""
    auth_url = models.TextField()
    token_url = models.TextField()
    keys_url = models.TextField()
    token_audience = models.TextField(default="")

    class Meta:
        constraints = (models.UniqueConstraint("issuer", "client_id", name="lti_registration"),)


class Course(models.Model):
    """One from which an instructor has launched. That alone opens nothing."""

    platform = models.ForeignKey(Platform, models.CASCADE)
    deployment = models.TextField()
    context = models.TextField()
    title = models.TextField()
    instructor = models.TextField()
    """Who launched last, to help the site's owner tell courses apart."""

    class Meta:
        constraints = (
            models.UniqueConstraint("platform", "deployment", "context", name="lti_course"),
        )


class Connection(models.Model):
    """The site's owner has given an assignment to a course. Its row is the lock on its seats."""

    assignment = models.TextField(primary_key=True)
    course = models.ForeignKey(Course, models.CASCADE)


class Seat(models.Model):
    """A learning system's account in one assignment, and the student that it is."""

    class Basis(models.TextChoices):
        ROSTER = "roster"
        NEW = "new"
        INSTRUCTOR = "instructor"

    assignment = models.TextField()
    issuer = models.TextField()
    subject = models.TextField()
    enrolment = models.OneToOneField(Enrolment, models.CASCADE, null=True)
    """None while it waits for the instructor."""
    basis = models.TextField(default=Basis.ROSTER)
    """What settled it. Once the instructor has, identifiers no longer count."""
    doubt = models.TextField(default="")
    name = models.TextField(default="")
    email = models.TextField(default="")
    number = models.TextField(default="")
    username = models.TextField(default="")

    class Meta:
        constraints = (models.UniqueConstraint("assignment", "issuer", "subject", name="lti_seat"),)


class Score(models.Model):
    """What one cell of a course's gradebook should hold. The unsent rows are the queue."""

    connection = models.ForeignKey(Connection, models.CASCADE)
    seat = models.ForeignKey(Seat, models.CASCADE, db_index=False)
    link = models.TextField()
    """The platform's id for the activity from which the student launched."""
    line_item = models.TextField()
    points = models.FloatField(null=True)
    max_points = models.FloatField(default=1)
    is_withheld = models.BooleanField(default=False)
    is_sent = models.BooleanField(default=True)
    tried = models.DateTimeField(null=True)
    next_try = models.DateTimeField(default=timezone.now)
    failures = models.IntegerField(default=0)
    fault = models.TextField(default="")

    class Meta:
        constraints = (models.UniqueConstraint("seat", "link", name="lti_score"),)
