"""Keeps gradebooks up to date, outside the processes that answer students."""

import logging
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from django import db
from django.db.models import Count, Max
from django.utils import timezone
from filelock import FileLock, Timeout

from grader.jobs.offering import Offering
from grader.record.models.course import Event
from grader.record.models.lti import Connection, Score
from grader.record.models.work import Adjustment, Attempt, Finish, Mark
from grader.web.lti import scores
from grader.web.site import Site

_POLL_SECONDS = 2
_REST = 19
"""Times the CPU time of the last round, which holds this to a twentieth of one core."""
_SENDER_LOCK = 0x6C7469
_log = logging.getLogger(__name__)


def run() -> None:
    seen: dict[str, object] = {}
    while True:
        started = time.thread_time()
        try:
            one_round(seen)
        except Exception:
            _log.exception("Marks could not be sent to the learning system. Trying again.")
            time.sleep(10 * _POLL_SECONDS)
        db.connection.close()
        time.sleep(max(_POLL_SECONDS, _REST * (time.thread_time() - started)))


def one_round(seen: dict[str, object]) -> None:
    """`seen` remembers, by assignment, what marks were last worked out from."""
    faults = []
    for connection in Connection.objects.select_related("course__platform"):
        try:
            if Site.current.key_of(connection.assignment):
                _attend_to(connection, seen)
        except Exception as fault:
            faults.append(fault)
    if faults:
        raise ExceptionGroup("The other assignments were attended to.", faults)


def _attend_to(connection: Connection, seen: dict[str, object]) -> None:
    offering = Site.current.offering(connection.assignment)
    if seen.get(offering.key) == _sources(offering) and not scores.due(offering.key).exists():
        return
    with _only_sender() as is_mine:
        if not is_mine:
            return
        if seen.get(offering.key) != (sources := _sources(offering)):
            scores.queue_changes(offering)
            seen[offering.key] = sources
        scores.send_due(connection)


def _sources(offering: Offering) -> object:
    """Differs whenever a mark, or its release, may have changed. It only reads, and no answers."""
    own = Score.objects.filter(connection=offering.key)
    entries = [
        t.objects.filter(enrolment__assignment=offering.pk)
        for t in (Attempt, Adjustment, Finish, Mark)
    ]
    deadline, now = offering.assignment.config.deadline, timezone.now()
    is_past_due = deadline is not None and now >= deadline.closes()
    return (
        offering,
        offering.register,
        [rows.aggregate(Count("pk"), Max("pk")) for rows in entries],
        Event.objects.filter(assignment=offering.pk).count(),
        set(own.values_list("pk", "seat__enrolment")),
        # From then on, any minute may end someone's extension.
        is_past_due and own.filter(is_withheld=True).exists() and now.timestamp() // 60,
    )


@contextmanager
def _only_sender() -> Iterator[bool]:
    """True in one server at a time, so marks go once and in order. A crash frees the lock."""
    with ExitStack() as held:
        if db.connection.vendor == "sqlite":
            is_mine = False
            with suppress(Timeout):
                held.enter_context(FileLock(Site.current.folder.path / "sender-lock", 0))
                is_mine = True
        else:
            cursor = held.enter_context(db.connection.cursor())
            cursor.execute("SELECT pg_try_advisory_lock(%s)", [_SENDER_LOCK])
            if is_mine := cursor.fetchone()[0]:
                held.callback(cursor.execute, "SELECT pg_advisory_unlock(%s)", [_SENDER_LOCK])
        yield is_mine
