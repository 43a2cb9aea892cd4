"""Finds answers that a handout shows while it asks for them."""

from collections.abc import Iterator

import numpy as np

from grader.assignment.exhibits import Exhibit
from grader.assignment.model import Part, Problem
from grader.assignment.wording import read_slot
from grader.statistics.arrays import Array
from grader.statistics.formula import Formula
from grader.statistics.functions import FUNCTIONS
from grader.statistics.quantity import SLOT
from grader.statistics.walk import Walk


def exhibit_texts(exhibit: Exhibit) -> list[str]:
    if exhibit.printed:
        return []
    labels = [exhibit.plot.x_label, exhibit.plot.y_label] if exhibit.plot else []
    cells = [cell for row in exhibit.rows for cell in row if isinstance(cell, str)]
    return [exhibit.title, exhibit.text, *exhibit.head, *cells, *labels, exhibit.note]


def read_off(problem: Problem) -> list[str]:
    """The parts whose answers stand in the given output or equation."""
    gives = problem.gives
    shown = {each.quantity for each in gives.shown} | set(
        gives.output.figures if gives.output else ()
    )
    ids = (part.id for part in problem.parts if not part.dropped)
    return [name for name in ids if name in shown and name not in gives.table]


def giveaways(problem: Problem, key: Walk) -> Iterator[tuple[str, list[str]]]:
    """Each place on the handout that shows other parts' answers, with the ids of those parts."""
    numeric = [part for part in problem.parts if part.is_number and not part.dropped]
    places = [("the story", [problem.settings.story], numeric)]
    listed = [part.id for part in numeric if part.id in problem.gives.table]
    # Beside the rows, what can be read off spares the work that the rows were given for.
    if shown := listed + read_off(problem) * problem.gives.data:
        yield "what is given", list(dict.fromkeys(shown))
    for exhibit in (each for each in problem.exhibits if not each.given):
        others = [part for part in numeric if exhibit.id not in part.show]
        places.append((f"exhibit '{exhibit.id}'", exhibit_texts(exhibit), others))
    for asked in problem.parts:
        texts = [asked.text, *(option.text for option in asked.options)]
        places.append(
            (f"part '{asked.id}'", texts, [part for part in numeric if part is not asked])
        )
    for place, texts, parts in places:
        slots = (read_slot(problem, slot) for text in texts for slot in SLOT.findall(text))
        figures = {slot: key.evaluate(slot) for slot in slots if isinstance(slot, Formula)}
        shown = [
            part.id
            for part in parts
            if any(_shows(problem, *figure, part, key[part.id]) for figure in figures.items())
        ]
        if shown:
            yield place, shown


def _shows(problem: Problem, slot: Formula, figure: Array, part: Part, answer: Array) -> bool:
    if part.quantity.exact or (answer == answer[0].round(2)).all():
        # A count or one short number may match by luck, so the slot must also name the part.
        stated = [problem.stated[name] for name in slot.parents if name in problem.stated]
        if not any(part.id in formula.parents for formula in (slot, *stated)):
            return False
    roundings = [answer, *(FUNCTIONS[name].apply(answer) for name in ("spss", "spss_p"))]
    same = np.isclose(np.abs(figure), np.abs(roundings), rtol=1e-4, atol=0).any(axis=0)
    return bool(same.mean() > 0.9)
