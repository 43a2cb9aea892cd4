"""From a problem's `ask` to the ids of its parts, in order."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from grader.assignment.catalogue import LONGEST_GRID, Catalogue
from grader.assignment.schema import Place, SettingError, SettingErrors
from grader.assignment.settings import Asked
from grader.errors import GraderError, did_you_mean
from grader.statistics.quantity import is_internal


class Request(NamedTuple):
    place: Place
    """Of the entry in `ask`."""
    topics: tuple[str, ...] = ()
    """The topics that brought the part in, if it is not named itself."""


def requests(catalogue: Catalogue, errors: SettingErrors) -> dict[str, Request]:
    """Each part once, where it is first named. A later entry can still change its settings."""
    settings = catalogue.settings
    found: dict[str, Request] = {}
    for position, entry in enumerate(settings.ask):
        place = ("ask", position)
        with errors.at():
            for name, topics in _parts_of(catalogue, entry, place):
                catalogue.cover(name, entry, place)
                if name in catalogue.aliases:
                    name, worded = catalogue.aliases[name], catalogue[name]
                    catalogue.cover(name, entry if name in found else worded, place)
                found.setdefault(name, Request(place, topics))
    for position, name in enumerate(settings.leave_out):
        with errors.at("leave_out", position):
            if not found.pop(name, None) and not errors.errors:
                raise GraderError(f"'{name}' is not asked here.{did_you_mean(name, found)}")
    return found


def _parts_of(
    catalogue: Catalogue, entry: Asked, place: Place
) -> Iterator[tuple[str, tuple[str, ...]]]:
    name = entry.part
    if entry.formula or entry.options or entry.rubric or entry.line:
        if not (name.isascii() and name.isidentifier() and name.islower()) or "__" in name:
            raise SettingError(place, "Give a new part an id of small letters, digits and _.")
        yield name, ()
    elif name in catalogue.topics:
        yield from _in_topic(catalogue, name, ())
    elif name in catalogue and name != "reject" and not is_internal(name):
        yield name, ()
    else:
        raise SettingError(place, _unknown(catalogue, name))


def _in_topic(
    catalogue: Catalogue, name: str, within: tuple[str, ...]
) -> list[tuple[str, tuple[str, ...]]]:
    topic, within = catalogue.topics[name], (*within, name)
    found: dict[str, tuple[str, ...]] = {}
    members = topic.ask or [each for each, part in topic.parts.items() if part.text]
    for position, member in enumerate(members):
        if member in catalogue.topics and member not in within and len(within) < 4:
            found |= {k: v for k, v in _in_topic(catalogue, member, within) if k not in found}
        elif member in catalogue:
            found.setdefault(member, within)
        else:
            raise SettingError(("ask", position), _unknown(catalogue, member), topic=name)
    return list(found.items())


def _unknown(catalogue: Catalogue, name: str) -> str:
    known = [*(each for each in catalogue.names() if each != name), *catalogue.topics]
    return f"'{name}' is not a part or a topic.{did_you_mean(name, known)} See `grader list`."


def row_by_row(catalogue: Catalogue, asked: dict[str, Request]) -> dict[str, Request]:
    """With each run of `each_row` parts as its cells, in the order in which a table is read."""
    cells: dict[str, Request] = {}
    for repeated, run in groupby(asked, lambda name: catalogue[name].each_row):
        names = list(run)
        if not repeated:
            cells |= {name: asked[name] for name in names}
            continue
        if catalogue.rows > LONGEST_GRID:
            raise SettingError(asked[names[0]].place, too_long(catalogue.rows))
        rows = range(1, catalogue.rows + 1)
        cells |= {f"{name}_{row}": asked[name] for row in rows for name in names}
    return cells


def too_long(rows: int) -> str:
    return f"This is worked row by row, and there are {rows}. Set n to {LONGEST_GRID} or less."
