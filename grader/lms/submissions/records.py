"""What every layout is boiled down to, before questions are matched to parts."""

import html
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from grader.files.tables import Table
from grader.lms import identity
from grader.lms.labels import Labels

SUBMITTED = (
    *("submitted", "submittedat", "submissiontime", "timesubmitted", "datesubmitted"),
    *("completed", "completiontime", "attemptend", "timestamp", "date", "time"),
)
ATTEMPT = ("attempt", "attemptnumber")

type Response = tuple[str, str]
"""A heading or a question's text, and what was typed there."""


@dataclass(slots=True)
class Record:
    identifiers: tuple[str, ...]
    source: str
    responses: Iterable[Response]
    name: str = ""
    submitted: str = ""
    attempt: int = 0
    variant_code: str = ""
    repeats: bool = False
    """Whether a part that comes again starts another attempt, as in a table of a row an answer."""
    set_aside: str = ""


@dataclass(frozen=True)
class Layout:
    headings: frozenset[str]
    """Heading keys that help to find the header row."""
    fits: Callable[[Table], bool]
    records: Callable[[Table, Labels, list[str]], Iterable[Record]]
    """Is also given a list to add its warnings to."""

    def read(self, table: Table, labels: Labels, notes: list[str]) -> Iterable[Record]:
        notes += table.unread()
        return self.records(table, labels, notes)


def row_records(
    table: Table,
    responses_of: Callable[[list[str]], Iterable[Response]],
    identifier_keys: Sequence[str] = identity.IDENTIFIERS,
) -> Iterator[Record]:
    """A record for each row."""
    identifiers_of = identity.identifier_reader(table, identifier_keys)
    name_of = identity.name_reader(table)
    times, attempts, variants = (table.columns(*k)[:1] for k in (SUBMITTED, ATTEMPT, ["variant"]))
    for number, cells in table.rows:
        attempt = cells[attempts[0]] if attempts else ""
        yield Record(
            identifiers_of(cells),
            table.place(number),
            responses_of(cells),
            name_of(cells),
            submitted=cells[times[0]] if times else "",
            attempt=int(attempt[:9]) if attempt.isdecimal() else 0,
            variant_code=cells[variants[0]] if variants else "",
        )


def gathered(records: Iterable[Record]) -> list[Record]:
    """The rows of a long table, joined into one record for each student and numbered attempt."""
    groups: dict[object, tuple[Record, list[Response]]] = {}
    for record in records:
        key = (record.identifiers or record.name, record.attempt)
        first, responses = groups.setdefault(key, (record, []))
        responses.extend(record.responses)
        first.responses, first.repeats = responses, True
        first.submitted = record.submitted or first.submitted
    return [first for first, _ in groups.values()]


def plain_text(markup: str) -> str:
    """The text of an HTML fragment. A typed `<0.001` is not a tag, and stays."""
    if "<" in markup:
        markup = re.sub(r"(?i)<sup>", "^", markup)
        markup = re.sub(r"(?i)<(br|/p|/div|/li|/tr)\b[^<>]*>", "\n", markup)
        markup = re.sub(r"</?[A-Za-z!][^<>]*>", "", markup)
    return html.unescape(markup).replace("\xa0", " ").strip()
