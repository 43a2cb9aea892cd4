"""Whether a part can be answered from what its handout gives."""

from collections.abc import Callable, Iterable

from grader.assignment.authored import Authored
from grader.assignment.catalogue import Catalogue
from grader.assignment.gives import Gives
from grader.assignment.rules import Tolerance
from grader.assignment.settings import Asked
from grader.statistics.formula import Formula
from grader.statistics.from_figures import ROWS, with_totals
from grader.statistics.graph import Graph
from grader.statistics.quantity import Quantity, is_internal

JUDGED_BY_EYE = ("slope", "r", "residual")
_CLEAR_DIRECTION = "abs(r) > 0.3"
"""Below this, nobody can be asked to see which way a scatterplot runs."""
_READ_OFF = ("slope", "intercept", "r", "prediction", "fitted", "residual", "x_mean", "y_mean")


class Reach:
    """What a student can get to, from the figures and by looking at any plot."""

    def __init__(self, catalogue: Catalogue, written: Callable[[str], Authored]) -> None:
        self._catalogue, self._gives, self._written = catalogue, catalogue.gives, written

    def lacks(self, name: str) -> list[str]:
        """The standard quantities that stand in the way of answering this part."""
        seen = self._seen(name)
        if name in self._gives.graph:
            return [name] * (name in self._gives.unknown - seen)
        own = self._written(name)
        if rubric := self._catalogue[name].rubric:
            quoted = [Formula(item.quotes) for item in rubric if item.quotes]
            return self._lacked(quoted, set()) or self._lacked(own.sayings, seen)
        if line := self._catalogue[name].line:
            return self._lacked(map(Formula, line), seen)
        if not own.worked_from:
            return []
        if self._catalogue[name].options:
            return self._lacked((option.routes[0] for option in own.quantities[:-1]), seen)
        by_route = [self._lacked([route], seen) for route in own.quantities[0].routes]
        # A formula over the rows shows what the part is about, whatever other routes it has.
        return next((each for each in by_route if ROWS & set(each)), min(by_route, key=len))

    def routes(self, quantity: Quantity) -> tuple[Formula, ...]:
        """Those that can be followed, so that the first of them is the key."""
        seen = self._seen(quantity.id)
        return tuple(r for r in quantity.routes if not self._lacked([r], seen)) or quantity.routes

    def _seen(self, name: str) -> set[str]:
        """A plot will do for a choice, for words, and for a number with a tolerance of its own."""
        part, gives = self._catalogue[name], self._gives
        if gives.plot and (part.options or part.rubric):
            return {*ROWS, *JUDGED_BY_EYE} - (
                set() if "fitted_line" in gives.items else {"residual"}
            )
        is_rough = part.tolerance and (part.tolerance.absolute or part.tolerance.relative)
        return {*ROWS, *_READ_OFF} if gives.plot and is_rough else set()

    def _lacked(self, routes: Iterable[Formula], seen: set[str]) -> list[str]:
        parents = (p for route in routes for p in with_totals(route, self._gives.table).parents)
        lacked = (each for parent in parents if parent not in seen for each in self.lacks(parent))
        return list(dict.fromkeys(lacked))


def fair_to_ask(catalogue: Catalogue, name: str, graph: Graph, tolerance: Tolerance) -> Asked:
    """The part, allowing for how little a plot or a printed p-value can show."""
    part, output = catalogue[name], catalogue.gives.output
    if part.options and "slope" in graph.ancestors[name] & catalogue.gives.unknown:
        both = f"({part.requires or 1}) and {_CLEAR_DIRECTION}"
        return part.model_copy(update={"requires": both})
    if output and graph[name].p_value and not part.tolerance:
        is_read = name in output.figures or graph[name].routes[0].source in output.figures
        if is_read and output.program.zero_p_below > tolerance.absolute:
            # Nobody loses a mark for copying the 0.000 that the handout prints.
            wider = tolerance.model_copy(update={"absolute": output.program.zero_p_below})
            return part.model_copy(update={"tolerance": wider})
    return part


def shortfall(gives: Gives, name: str, lacked: list[str]) -> str:
    """Completes "Part 'slope' ..."."""
    if lacked == [name]:
        taught = gives.graph[name].routes[0].parents
        lacked = [each for each in taught if each in gives.unknown and not is_internal(each)]
    remedy = "Add more to `gives`, or ask it in another problem."
    needs = "the rows" if ROWS & set(lacked) else " and ".join(lacked or ["n"])
    return f"cannot be answered from what is given: it needs {needs}. {remedy}"
