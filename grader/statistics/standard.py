"""The graph of simple linear regression, as a problem's settings shape it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from grader.statistics.declared import inference, intervals, line, sums, variation, writing
from grader.statistics.declared.inference import Alternative
from grader.statistics.formula import Formula
from grader.statistics.graph import Graph
from grader.statistics.quantity import Declaration, Mistake, Quantity, Way, is_internal, more_ways

SUMMARY = ("x_mean", "y_mean", "sx", "sy", "r")
"""What a handout gives in place of the data when a problem is set from summary statistics."""
_FROM_SUMMARY = {
    **{f"_{name}": [name] for name in ("sx", "sy", "r")},
    "sxx": ["(n - 1) * sx^2"],
    "syy": ["(n - 1) * sy^2"],
    "sxy": ["(n - 1) * r * sx * sy"],
    "slope": ["r * sy / sx", "r * (sy / sx)", "sxy / sxx"],
    "sse": ["(1 - r^2) * sst", "sst - slope * sxy", "sst - slope^2 * sxx"],
    "r_squared": ["r^2", "ssm / sst"],
}


@cache
def standard_graph(
    alternative: Alternative = Alternative.TWO_SIDED,
    *,
    zero_null: bool = True,
    one_level: bool = True,
    summary: bool = False,
) -> Graph:
    """`one_level` says that the test's significance level is 1 − the intervals' confidence."""
    declarations = [
        *sums.DECLARATIONS,
        *line.DECLARATIONS,
        *variation.DECLARATIONS,
        *inference.STANDARD_ERRORS,
        *inference.tests(alternative, zero_null=zero_null),
    ]
    one_t = one_level and alternative is Alternative.TWO_SIDED
    if one_t:
        same = {"t_multiplier": intervals.SHARED_MULTIPLIER.id}
        declarations.append(intervals.SHARED_MULTIPLIER)
        declarations += [_renamed(item, same) for item in intervals.DECLARATIONS]
    else:
        declarations += [intervals.OWN_MULTIPLIER, *intervals.DECLARATIONS]
    declarations.append(inference.decision(alternative, by_interval=one_t))
    graph = Graph(declarations + writing.DECLARATIONS)
    return Graph(_from_summary(graph) if summary else [*graph.declarations(), *_early_ways(graph)])


def _early_ways(graph: Graph) -> Iterator[Mistake]:
    """A mistake in r is also made by those who find r first, and it then shows in their slope."""
    early = {
        item.early_form_of: name for name, item in graph.quantities.items() if is_internal(name)
    }
    for mistake, way in graph.ways:
        if way.formulas.keys() <= early.keys():
            formulas = {early[name]: wrong.renamed(early) for name, wrong in way.formulas.items()}
            used = {parent for wrong in formulas.values() for parent in wrong.parents}
            if not any(formulas.keys() & graph.ancestors[parent] for parent in used):
                # They report that same wrong result, and do not find it again rightly.
                reported = {name: Formula(early[name]) for name in way.formulas}
                yield more_ways(mistake.id, Way(way.explanation, formulas | reported))


def further_names(graph: Graph, number: int) -> dict[str, str]:
    """For all that depends on `predict_at`, its id at the second (third, ...) value of that."""
    return {
        name: f"{name}_{number}"
        for name, ancestors in graph.ancestors.items()
        if name == "predict_at" or "predict_at" in ancestors
    }


def at_further_x(graph: Graph, predictions: int) -> Graph:
    """The graph with whatever depends on `predict_at` repeated for each further value of it."""
    declarations = graph.declarations()
    for number in range(2, predictions + 1):
        names = further_names(graph, number)
        declarations += [graph[name].renamed(names) for name in names]
        declarations += [
            more_ways(mistake.id, way.renamed(names))
            for mistake, way in graph.ways
            if way.formulas.keys() <= names.keys()
        ]
    return Graph(declarations)


def _renamed(item: Declaration, names: dict[str, str]) -> Declaration:
    if isinstance(item, Quantity):
        return item.renamed(names)
    return replace(item, ways=tuple(way.renamed(names) for way in item.ways))


def _from_summary(graph: Graph) -> Iterator[Declaration]:
    """Without the rows, the figures shown are givens and everything else follows from them."""
    rows = {"x", "y"}
    for item in graph.declarations():
        if isinstance(item, Mistake):
            ways = [
                way
                for way in item.ways
                if (rows | set(SUMMARY)).isdisjoint(way.formulas)
                and all(rows.isdisjoint(wrong.parents) for wrong in way.formulas.values())
            ]
            yield replace(item, ways=tuple(ways))
        elif item.id in SUMMARY:
            yield replace(item, routes=(), stable=None)
        elif item.id in _FROM_SUMMARY:
            yield replace(item, routes=tuple(map(Formula, _FROM_SUMMARY[item.id])), stable=None)
        else:
            routes = tuple(route for route in item.routes if rows.isdisjoint(route.parents))
            yield replace(item, routes=routes, stable=None)
