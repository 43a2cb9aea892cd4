"""Opens the demo's simulated class on the website."""

from datetime import datetime, timedelta
from pathlib import Path

from grader.gradebook.adjustments import Adjustment, Kind
from grader.record.storing import add_adjustment
from grader.web.links import link
from grader.web.passwords import new_password, set_password
from grader.web.startup import open_site

_YET_TO_ANSWER, _MARKED = "s029", "s003"


def fill_demo_site(folder: Path, base_url: str) -> dict[str, str]:
    """Returns the ways in, by what they show."""
    (offering,) = open_site([folder / "config.yaml"]).offerings
    waiting, marked = map(offering.member, (_YET_TO_ANSWER, _MARKED))
    due = (datetime.now() + timedelta(days=7)).replace(hour=23, minute=59, second=0, microsecond=0)
    add_adjustment(waiting.enrolment, Adjustment(Kind.DUE, due.isoformat(), author="the demo"))
    set_password("instructor", password := new_password())
    return {
        "Answer as a student": link(base_url, waiting),
        "See a student's feedback": link(base_url, marked),
        "Be the instructor": f"{base_url}/instructor/ with the password {password}",
    }
