"""The graph for students who start from some figures, with or without the rows.

A figure's first route is the number as shown. Any other quantity is found as it is taught where
that can be done, and otherwise by the shortest way. What cannot be found keeps its routes from the
rows, for plots and for screening, and nothing that can be found depends on it.
"""

import ast
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from typing import NamedTuple

from grader.statistics.declared.figures import MISREADINGS, SHAKY, TOTALS
from grader.statistics.formula import Formula, rename
from grader.statistics.graph import Graph
from grader.statistics.quantity import SLOT, TEXT_SLOT, Mistake, Quantity, Way, more_ways

ROWS = frozenset({"x", "y"})


class Shown(NamedTuple):
    """A number on the handout."""

    id: str
    quantity: str
    symbols: tuple[str, ...]


def with_totals(formula: Formula, figures: Collection[str]) -> Formula:
    """With figures such as Σx in place of the sums that they stand for."""
    source = formula.source
    for total, name in TOTALS.items():
        source = source.replace(total, name) if name in figures else source
    return formula if source == formula.source else Formula(source, jotted=formula.jotted)


def from_figures(
    full: Graph, shown: Sequence[Shown], backwards: Mapping[str, list[str]], withheld: Set[str]
) -> tuple[Graph, frozenset[str]]:
    """The graph, and what cannot be found. `withheld` are the givens that students lack."""
    figures = {each.quantity for each in shown}
    plan = _Plan(full, shown, backwards, withheld)
    quantities = [Quantity(s.id, full[s.quantity].name, s.symbols, (), exact=True) for s in shown]
    quantities += [
        replace(full[name], routes=tuple(routes), stable=plan.stable(name))
        for name, routes in plan.routes.items()
        if name in full
    ]
    unknown = frozenset(full.quantities.keys() - plan.routes.keys())
    bare = Graph([*quantities, *(full[name] for name in full.quantities if name in unknown)])
    mistakes = [replace(each, ways=()) for each in full.mistakes.values()]
    ways = [*_ways(full, bare, figures, unknown), *_misreadings(bare, shown, unknown)]
    return Graph([*bare.quantities.values(), *mistakes, *ways]), unknown


class _Plan:
    """The routes of all that can be found, in the order of finding."""

    def __init__(
        self,
        full: Graph,
        shown: Sequence[Shown],
        backwards: Mapping[str, list[str]],
        withheld: Set[str],
    ) -> None:
        self._full, self._figures = full, {each.quantity for each in shown}
        self.routes: dict[str, list[Formula]] = {each.id: [] for each in shown}
        self.steps: dict[str, frozenset[str]] = {each.id: frozenset() for each in shown}
        """All that each is taught from."""
        # Nobody works out early what the handout gives.
        early = {q.id: q.early_form_of for q in full.quantities.values() if q.early_form_of}
        merged = {name: later for name, later in early.items() if later in self._figures}
        self._early = early.keys()
        self._usual = {
            name: [with_totals(route.renamed(merged), self._figures) for route in item.routes]
            for name, item in full.quantities.items()
            if item.routes
        }
        self._backwards = {name: list(map(Formula, each)) for name, each in backwards.items()}
        for each in shown:
            self._place(each.quantity, Formula(each.id))
        givens = [name for name in full.quantities if name not in {*self._usual, *withheld}]
        # The rows come last, so that the key starts from the figures wherever it can.
        for names in (set(givens) - ROWS, ROWS & set(givens)):
            self.routes |= {name: [] for name in givens if name in names}
            self.steps |= dict.fromkeys(names, frozenset())
            self._find_all()
        self._add_other_routes()

    def stable(self, name: str) -> Formula | None:
        """For work from the rows alone, the usual guard against cancellation."""
        from_figures = {name, *self.steps[name]} & self._figures
        stable = None if from_figures else self._full[name].stable
        return stable if stable and self._has(stable) else None

    def _has(self, route: Formula) -> bool:
        return all(parent in self.routes for parent in route.parents)

    def _behind(self, route: Formula) -> frozenset[str]:
        return frozenset(route.parents).union(*(self.steps[parent] for parent in route.parents))

    def _length(self, route: Formula) -> int:
        """How many results must be worked out first, apart from counts and critical values."""
        data = self._figures | ROWS
        return sum(not data.isdisjoint(self.steps[name]) for name in self._behind(route) - data)

    def _place(self, name: str, route: Formula) -> None:
        self.routes.setdefault(name, []).append(route)
        self.steps.setdefault(name, self._behind(route) if self._has(route) else frozenset())

    def _find_all(self) -> None:
        while True:
            for name, (taught, *_) in self._usual.items():
                if name not in self.routes and self._has(taught):
                    self._place(name, taught)
            ways = [
                (name, route)
                for pool in (self._backwards, self._usual)
                for name, routes in pool.items()
                for route in routes * (name not in self.routes)
                # A worked solution could not show the step of an early form.
                if self._has(route) and self._early.isdisjoint(route.parents)
                if not self._skips_a_step(name, route)
            ]
            if not ways:
                return
            self._place(*min(ways, key=lambda w: (w[1].source in SHAKY, self._length(w[1]))))

    def _skips_a_step(self, name: str, route: Formula) -> bool:
        """The formulas that go straight from the totals are honest, but are not taught."""
        return name in ("slope", "_r") and not route.jotted

    def _add_other_routes(self) -> None:
        for pool in (self._usual, self._backwards):
            for name in [name for name in pool if name in self.routes]:
                is_read = name in self._figures and not self.routes.keys() >= ROWS
                longest = 0 if is_read else 2 if pool is self._backwards else len(self.routes)
                for route in pool[name]:
                    if self._has(route) and self._length(route) <= longest:
                        self._add(name, route)

    def _add(self, name: str, route: Formula) -> None:
        """A term that is itself found from this quantity is written out from the figures."""
        later = self._descendants(name)
        terms = {}
        for parent in later.intersection(route.parents):
            routes = (*self.routes[parent], *self._usual[parent], *self._backwards.get(parent, ()))
            direct = (
                r
                for r in routes
                if self._has(r) and later.isdisjoint(r.parents) and self._length(r) <= 2
            )
            if parent == name or not (first := next(direct, None)):
                return
            terms[parent] = f"({first.source})"
        route = Formula(rename(route.source, terms), jotted=route.jotted) if terms else route
        # A usual route that is repeated is meant to be, as it is taken more often.
        others = self.routes[name][: 1 if route in self._usual[name] else None]
        if not any(ast.compare(route.tree, other.tree) for other in others):
            self.routes[name].append(route)

    def _descendants(self, name: str) -> set[str]:
        parents = {q: {p for r in routes for p in r.parents} for q, routes in self.routes.items()}
        found = {name}
        while more := {q for q in parents.keys() - found if not found.isdisjoint(parents[q])}:
            found |= more
        return found


def _ways(
    full: Graph, graph: Graph, figures: set[str], unknown: frozenset[str]
) -> Iterator[Mistake]:
    """The usual mistakes, at the steps that these students take."""
    read = figures if unknown >= ROWS else set()
    if "slope" in figures:
        # Only those who work out the slope find anything early.
        read = read | {name for name in full.quantities if full[name].early_form_of}
    for mistake, way in full.ways:
        formulas = {name: with_totals(wrong, figures) for name, wrong in way.formulas.items()}
        slots = [s for s in SLOT.findall(way.explanation) if not TEXT_SLOT.fullmatch(s)]
        quoted = {name for slot in slots for name in Formula(slot).parents}
        is_made = read.isdisjoint(formulas) or mistake.id in ("p_zero", "percent_for_proportion")
        is_made &= not all(_is_right(full[name], wrong) for name, wrong in way.formulas.items())
        if is_made and unknown.isdisjoint(quoted) and _can_be_made(graph, formulas, unknown):
            yield more_ways(mistake.id, Way(way.explanation, formulas))


def _is_right(quantity: Quantity, formula: Formula) -> bool:
    """Ignoring a null slope of zero is no mistake, though it would now differ by rounding."""
    return any(formula.source == route.source for route in quantity.routes)


def _misreadings(
    graph: Graph, shown: Iterable[Shown], unknown: frozenset[str]
) -> Iterator[Mistake]:
    numbers = {each.quantity: each.id for each in reversed(list(shown))}
    for mistake in MISREADINGS:
        for way in mistake.ways:
            read = {parent for wrong in way.formulas.values() for parent in wrong.parents}
            formulas = {name: wrong.renamed(numbers) for name, wrong in way.formulas.items()}
            if read <= numbers.keys() and _can_be_made(graph, formulas, unknown):
                yield more_ways(mistake.id, Way(way.explanation, formulas))


def _can_be_made(graph: Graph, formulas: Mapping[str, Formula], unknown: frozenset[str]) -> bool:
    """From what is known by that step. Anything later would make the working circular."""
    order = {name: at for at, name in enumerate(graph.quantities) if name not in unknown}
    return all(
        name in order
        and all(
            parent in order and (order[parent] <= order[name] or not graph[parent].routes)
            for parent in wrong.parents
        )
        for name, wrong in formulas.items()
    )
