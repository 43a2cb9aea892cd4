"""What only the website needs."""

import secrets
from collections.abc import Callable

from django.db import models


class Secret(models.Model):
    """In the record, so that every server process has the same and a backup has them all."""

    name = models.TextField(primary_key=True)
    value = models.TextField()


def secret(name: str, make: Callable[[], str] = lambda: secrets.token_hex(32)) -> str:
    """Made on first use."""
    found = Secret.objects.filter(name=name).first()
    return (found or Secret.objects.get_or_create({"value": make()}, name=name)[0]).value


class Instructor(models.Model):
    name = models.TextField(primary_key=True)
    password = models.TextField()
    """Salted and hashed."""


class Tally(models.Model):
    """How often something has been tried lately."""

    name = models.TextField(primary_key=True)
    expires = models.DateTimeField(db_index=True)
    count = models.IntegerField(default=0)
