"""Puts the demo's simulated class on a site of its own."""

import shutil
from datetime import datetime, timedelta
from pathlib import Path

from grader.assignment.adjustments import Adjustment
from grader.jobs.demo import SUBMISSIONS
from grader.web.folder import NAME
from grader.web.startup import open_site
lazy from grader.web.adjusting import store_adjustment
lazy from grader.web.enrolment import enrolments
lazy from grader.web.links import link
lazy from grader.web.passwords import new_password, set_password
lazy from grader.web.uploads import take_upload

_YET_TO_ANSWER, _MARKED = "s029", "s003"


def fill_demo_site(folder: Path, base_url: str) -> dict[str, str]:
    """Replaces the last demo's site. Returns the ways in, by what they show."""
    shutil.rmtree(folder / NAME, ignore_errors=True)
    (offering,) = open_site([folder / "config.yaml"]).offerings
    take_upload(offering, SUBMISSIONS, (folder / SUBMISSIONS).read_bytes())
    students = {row.key: row for row in enrolments(offering)}
    due = (datetime.now() + timedelta(days=7)).replace(hour=23, minute=59, second=0, microsecond=0)
    store_adjustment(
        students[_YET_TO_ANSWER], Adjustment(_YET_TO_ANSWER, due=due, source="the demo")
    )
    set_password("instructor", password := new_password())
    return {
        "Answer as a student": link(base_url, students[_YET_TO_ANSWER]),
        "See a student's feedback": link(base_url, students[_MARKED]),
        "Be the instructor": f"{base_url}/instructor/ with the password {password}",
    }
