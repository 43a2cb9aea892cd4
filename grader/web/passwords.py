"""Instructors' passwords. There is none until one is set."""

import secrets

from django.contrib.auth.hashers import check_password, make_password

from grader.errors import GraderError
from grader.record.models.site import Instructor

SHORTEST = 12


def new_password() -> str:
    """Easy to copy by eye, and about 79 bits."""
    letters = "23456789abcdefghjkmnpqrstuvwxyz"
    return "-".join("".join(secrets.choice(letters) for _ in range(4)) for _ in range(4))


def set_password(name: str, password: str) -> None:
    if len(password) < SHORTEST:
        raise GraderError(f"Choose a password of at least {SHORTEST} characters.")
    Instructor.objects.update_or_create(
        name=_plain(name), defaults={"password": make_password(password)}
    )


def remove_instructor(name: str) -> None:
    if not (instructor := find_instructor(name)):
        raise GraderError(f"There is no instructor called '{name}'.")
    instructor.delete()


def find_instructor(name: str) -> Instructor | None:
    return Instructor.objects.filter(name=_plain(name)).first() if name.isprintable() else None


def is_password(instructor: Instructor, password: str) -> bool:
    return check_password(password, instructor.password)


def _plain(name: str) -> str:
    return name.strip().casefold()
