"""From a problem's `ask` to its parts, its exhibits and the graph that they need."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from grader.assignment.answerable import JUDGED_BY_EYE, Reach, fair_to_ask, shortfall
from grader.assignment.arranging import SPSS_TABLES, Drafts
from grader.assignment.asking import Request, requests, row_by_row
from grader.assignment.authored import Authored, authored, read_formula, read_prose
from grader.assignment.catalogue import Catalogue
from grader.assignment.exhibits import Exhibit
from grader.assignment.model import Part
from grader.assignment.rules import Tolerance
from grader.assignment.schema import SettingError, SettingErrors
from grader.assignment.settings import Asked, Pattern, Software
from grader.assignment.submission import Box
from grader.errors import GraderError
from grader.statistics.formula import Formula, rename
from grader.statistics.graph import Graph
from grader.statistics.quantity import Declaration, Mistake, Quantity, rename_slots
from grader.statistics.standard import at_further_x, further_names

MOST_PARTS = 1000


class Questions(NamedTuple):
    graph: Graph
    parts: tuple[Part, ...]
    exhibits: tuple[Exhibit, ...]
    stated: dict[str, Formula]
    left_out: dict[str, str]


def questions(
    catalogue: Catalogue, *, tolerance: Tolerance, numbers: int | Mapping[str, int]
) -> Questions:
    """`numbers` is the first part's number, or else the only parts to ask, each with its own."""
    errors, needs = SettingErrors(), _Needs(catalogue)
    wanted = requests(catalogue, errors)
    cells = row_by_row(catalogue, wanted).items()
    asked, left_out, names = needs.sift(
        {name: request for name, request in cells if isinstance(numbers, int) or name in numbers},
        errors,
    )
    for field in ("story", "title", "source"):
        with errors.at(field):
            names += needs.reach(read_prose(catalogue, getattr(catalogue.settings, field)))
    with errors.at("gives"):
        names += needs.reach(name for name in catalogue.gives.table if name in catalogue)
    errors.raise_any()
    totals = _totals(catalogue, [name for name in wanted if f"{name}_1" in asked])
    names += needs.reach(totals)
    with errors.at("ask"):
        single, stated = _graph(catalogue, needs, names, totals, asked)
    errors.raise_any()
    predictions = len(catalogue.settings.predict_at)
    renamings = [further_names(single, number) for number in range(2, predictions + 1)]
    if taken := [new for each in renamings for new in each.values() if new in single]:
        raise SettingError(("ask",), f"'{taken[0]}' is the id of a part at a further x. Rename it.")
    graph = at_further_x(single, predictions)
    parts: list[Part] = []
    for renaming in [{}, *renamings]:
        for name in (name for name in asked if not renaming or name in renaming):
            part = renaming.get(name, name)
            if number := numbers + len(parts) if isinstance(numbers, int) else numbers.get(part):
                is_free_text = bool(catalogue[name].rubric or catalogue[name].line)
                box = Box(catalogue.settings.id, part, number, is_free_text)
                written = fair_to_ask(catalogue, name, graph, tolerance)
                parts.append(_part(written, box, graph[part], renaming, tolerance))
    parts.sort(key=lambda part: part.box.number)
    return Questions(graph, tuple(parts), needs.drafts.arranged(parts, asked), stated, left_out)


class _Needs:
    """What each part draws on, and whether the problem has it."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self.drafts = Drafts(catalogue)
        self.mistakes = {
            name: Mistake(name, misconception.title, misconception.lesson)
            for topic in catalogue.topics.values()
            for name, misconception in topic.misconceptions.items()
        } | catalogue.standard.mistakes
        self._authored: dict[str, Authored] = {}

    def __getitem__(self, name: str) -> Authored:
        if name not in self._authored:
            self._authored[name] = authored(self._catalogue, name, self.mistakes)
        return self._authored[name]

    def reach(self, names: Iterable[str]) -> list[str]:
        """These ids and all that they lead to."""
        found = list(dict.fromkeys(names))
        for name in found:
            uses = self[name].worked_from + self[name].mentions
            found += [each for each in dict.fromkeys(uses) if each not in found]
            if len(found) > MOST_PARTS:
                raise GraderError(f"This builds on more than {MOST_PARTS} quantities.")
        return found

    def sift(
        self, wanted: Mapping[str, Request], errors: SettingErrors
    ) -> tuple[dict[str, Request], dict[str, str], list[str]]:
        """The parts that can be asked, why a topic's others cannot, and all the ids needed."""
        asked, left_out, needed = {}, {}, []
        for name, request in wanted.items():
            with errors.at():
                shown = self._exhibits(name, request)
                names = self.reach(
                    [name, *(n for each in shown for n in self.drafts.mentions(each))]
                )
                if obstacle := self._obstacle(name, request, names, shown):
                    left_out[name] = obstacle
                else:
                    asked[name] = request
                    needed += names
        served = {request.place for request in asked.values()}
        for name in left_out:
            if (place := wanted[name].place) not in served:
                served.add(place)
                errors.errors.append(SettingError(place, f"Part '{name}' {left_out[name]}"))
        if not asked and not errors.errors:
            raise SettingError(("ask",), "Nothing is left to ask. Add a part.")
        return asked, left_out, needed

    def _exhibits(self, name: str, request: Request) -> list[str]:
        catalogue = self._catalogue
        for each in catalogue[name].show:
            with catalogue.blaming(name, "show"):
                self.drafts.mentions(each)
        by_topic = [each for topic in request.topics for each in catalogue.topics[topic].show]
        errors = SettingErrors()
        with errors.at(*request.place):
            for each in by_topic:
                self.drafts.mentions(each)
        errors.raise_any()
        return [*by_topic, *catalogue[name].show]

    def _obstacle(self, name: str, request: Request, needed: list[str], shown: list[str]) -> str:
        catalogue, settings, gives = (
            self._catalogue,
            self._catalogue.settings,
            self._catalogue.gives,
        )
        is_given = name in catalogue.standard and not catalogue.standard[name].routes
        if catalogue[name].given or is_given or (request.topics and name in gives.table):
            return "is a figure that the handout gives, so there is nothing to work out. Remove it."
        if not {"alpha", "beta", "sigma"}.isdisjoint(needed):
            if settings.data:
                return "needs alpha, beta or sigma, and real data have none. Use a model."
            if set(settings.plant) - {Pattern.NONE}:
                return "states the model, which `plant` makes untrue. Ask it in another problem."
        if settings.software is not Software.SPSS and SPSS_TABLES.intersection(shown):
            if not gives.output:
                return "would show SPSS's tables. Add `output` to `gives`."
            if name == "output_decision":
                return "is worded for SPSS. Ask `decision` in its place."
        if gives.unknown:
            lacked = Reach(catalogue, self.__getitem__).lacks(name)
            if lacked := lacked + ["x"] * (
                not gives.data and any(map(self.drafts.lists_rows, shown))
            ):
                return shortfall(gives, name, lacked)
        return ""


def _totals(catalogue: Catalogue, columns: list[str]) -> dict[str, Formula]:
    """For the quantities that asked columns add up to, that sum: a slip in a cell costs once."""
    totals = {}
    for name in columns:
        if total := catalogue[name].adds_up_to:
            with catalogue.blaming(name, "adds_up_to"):
                read_formula(catalogue, total)
                catalogue.require(total)
                cells = " + ".join(f"{name}_{row}" for row in range(1, catalogue.rows + 1))
                totals[total] = Formula(cells, jotted=False)
    return totals


def _graph(
    catalogue: Catalogue,
    needs: _Needs,
    names: list[str],
    totals: Mapping[str, Formula],
    asked: Collection[str],
) -> tuple[Graph, dict[str, Formula]]:
    """The graph, and in working order the formulas of the figures that the handout states."""
    standard, added = catalogue.standard, [needs[name] for name in dict.fromkeys(names)]
    quantities = standard.quantities | {q.id: q for each in added for q in each.quantities}
    gives = catalogue.gives
    for name in names if gives.unknown else ():
        if name not in standard and catalogue[name].formula and not catalogue[name].given:
            routes = Reach(catalogue, needs.__getitem__).routes(quantities[name])
            quantities[name] = replace(quantities[name], routes=routes)
    for name, total in totals.items():
        item = quantities[name]
        if item.routes:
            stable = item.stable or item.routes[0]
            quantities[name] = replace(item, routes=(total, *item.routes), stable=stable)
    mistakes: list[Declaration] = [*standard.mistakes.values()]
    mistakes += [each for name, each in needs.mistakes.items() if name not in standard.mistakes]
    mistakes += [way for each in added for way in each.ways]
    graph = Graph([*quantities.values(), *mistakes])
    givens = {name for name in names if catalogue[name].given}
    # What is only seen in a plot has no working to show.
    givens |= gives.unknown.intersection(JUDGED_BY_EYE).difference(asked)
    stated = {
        name: item.routes[0]
        for name, item in graph.quantities.items()
        if name in givens and item.routes
    }
    if stated:
        graph = Graph([*graph.declarations(), *(replace(graph[n], routes=()) for n in stated)])
    return graph, stated


def _part(
    part: Asked, box: Box, quantity: Quantity, names: Mapping[str, str], tolerance: Tolerance
) -> Part:
    options = tuple(
        option.model_copy(
            update={
                "text": rename_slots(option.text, names),
                "feedback": rename_slots(option.feedback, names),
            }
        )
        for option in part.options
    )
    is_own_total = not part.rubric or "points" in part.model_fields_set
    points = part.points if is_own_total else round(sum(item.points for item in part.rubric), 9)
    return Part(
        box,
        quantity,
        rename_slots(part.text or f"Find the {quantity.name}.", names),
        0 if part.drop else points,
        part.tolerance or tolerance,
        options,
        part.several,
        part.drop,
        part.credit_everyone,
        part.show,
        Formula(rename(part.requires, names)) if part.requires else None,
        rubric=part.rubric,
        model_answer=part.answer,
        line=part.line or (),
    )
