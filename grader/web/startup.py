"""Opens a site: Django's settings, the course's record, and the assignments on offer."""

import logging.config
from collections.abc import Sequence
from pathlib import Path

from django.conf import settings
from django.db import connection, connections

from grader.assignment.model import Assignment
from grader.errors import GraderError
from grader.files.config import load
from grader.jobs.opening import opened
from grader.record.models.site import secret
from grader.web.settings import FIXED, LOGGING, for_address, site_address
from grader.web.site import Site


def open_site(
    configs: Sequence[Path], *, database: str = "", host: str = "127.0.0.1", base_url: str = ""
) -> Site:
    """Gives everyone on the rosters their data. A process has one site: the last that it opened."""
    address = for_address(host, base_url and site_address(base_url))
    assignments = load_all(configs)
    close_site()
    with opened(assignments, may_start=True, url=database) as folder:
        site, place = Site(assignments, folder), connection.settings_dict
        # Browsers share cookies between the ports of one host.
        cookie = f"session-{secret('cookie name')[:8]}"
        own = {"SECRET_KEY": secret("django"), "SESSION_COOKIE_NAME": cookie}
    connections.settings["default"] = place
    connections["default"] = connections.create_connection("default")
    for name, value in (FIXED | address | own).items():
        setattr(settings, name, value)
    logging.config.dictConfig(LOGGING)
    Site.current = site
    return site


def close_site() -> None:
    """In this thread. Once every thread has, the record is one file again."""
    connections.close_all()


def load_all(configs: Sequence[Path]) -> list[Assignment]:
    assignments, by_id = list(map(load, configs)), dict[str, Assignment]()
    for assignment, id in ((each, id) for each in assignments for id in each.ids):
        if (other := by_id.setdefault(id, assignment)) is not assignment:
            raise GraderError(
                f"{other.path} and {assignment.path} both have the id '{id}'. "
                "Assignments on one site need different ids."
            )
    return assignments
