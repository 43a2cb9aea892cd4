"""Files of submissions that an instructor sends to the site."""

import json
import re
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from django.db import transaction

from grader.assignment.submission import Submission
from grader.errors import GraderError
from grader.files.times import read_times
from grader.jobs.gathering import read_inbox
from grader.lms.matching import match_students
from grader.lms.submissions import Inbox
from grader.plurals import count_of
from grader.review.results import Topic
from grader.web.answering import digest
from grader.web.marks import results_of_class
from grader.web.models import Attempt, Upload
from grader.web.offering import Offering
from grader.web.work import Work, class_work


def take_upload(offering: Offering, name: str, content: bytes) -> None:
    """Its rows become attempts. A file that cannot be marked leaves nothing behind."""
    name = "_" + name if re.match(r"(?i)\.*$|(con|prn|aux|nul|com\d|lpt\d)\b", name) else name
    name = re.sub(r"[^\w .@+-]", "_", name)[-60:]
    inbox, works = _read(offering, name, content), class_work(offering)
    filled = _with_settled_dates([one for one in inbox.submissions if any(one.answers)])
    matches = match_students(filled, [work.student for work in works])
    # Marked first, and outside the transaction, which would hold up students' submissions.
    trial = results_of_class(offering, works, also=filled)
    unmarked = [n.text for n in trial.notices if n.topic is Topic.NOT_MARKED and name in n.text]
    if not matches.attempts:
        raise GraderError("\n".join([f"{name} has no answers from this class.", *unmarked[:20]]))
    summary = f"Has work from {count_of(len(matches.attempts), 'student')}."
    with transaction.atomic():
        upload = Upload.objects.create(
            assignment=offering.id,
            name=name,
            content=content,
            notes=json.dumps([summary, *inbox.notes, *matches.notes, *unmarked]),
        )
        Attempt.objects.bulk_create(
            _attempt(upload, work, submission, number)
            for work in works
            for number, submission in enumerate(matches.attempts.get(work.enrolment.key, ()))
        )


def _read(offering: Offering, name: str, content: bytes) -> Inbox:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "upload", name)
        path.parent.mkdir()
        path.write_bytes(content)
        return read_inbox(offering.assignment, offering.issued, [path])


def _with_settled_dates(submissions: Sequence[Submission]) -> list[Submission]:
    """The whole column may show that 3/5/27 is in March, where one student's rows would not."""
    times, *other_readings = read_times(one.submitted for one in submissions)
    settled = {
        text: time.isoformat(" ") if ":" in text else time.date().isoformat()
        for text, time in times.items()
        if not other_readings and len(read_times([text])) > 1
    }
    return [
        replace(one, submitted=settled.get(one.submitted, one.submitted)) for one in submissions
    ]


def _attempt(upload: Upload, work: Work, submission: Submission, number: int) -> Attempt:
    columns = (box.column for box in work.offering.assignment.boxes)
    origin = {
        "source": submission.source,
        "submitted": submission.submitted,
        "variant_codes": dict(submission.variant_codes),
    }
    return Attempt(
        enrolment=work.enrolment,
        receipt=digest(work.enrolment.token, upload.pk, number),
        arrived=upload.arrived,
        answers=json.dumps(dict(zip(columns, submission.answers, strict=True))),
        fingerprint=work.fingerprint,
        upload=upload,
        origin=json.dumps(origin),
    )
