"""The site's records, for `grader grade --from-server`."""

import os

from grader.assignment.model import Assignment
from grader.errors import GraderError
from grader.jobs.kept import ServerWork
from grader.web.folder import existing_folder, site_folder
from grader.web.offering import read_offering
from grader.web.settings import DATABASE_VARIABLE
from grader.web.startup import open_database
lazy from grader.web.marks import site_work
lazy from grader.web.work import class_work


def server_work(assignment: Assignment) -> ServerWork:
    """Read from the database itself, so the server need not be running."""
    url = os.environ.get(DATABASE_VARIABLE, "")
    if not (url or existing_folder(assignment.path)):
        raise GraderError(
            f"{assignment.path} has no website yet. Start one with `grader serve`, or run this "
            "in the folder from which it was served."
        )
    open_database(site_folder([assignment.path]), url)
    offering = read_offering(assignment)
    return site_work(offering, class_work(offering))
