"""The worked solution: each step in symbols, then in a student's numbers."""

import ast
import copy
import re
from collections.abc import Iterable
from functools import lru_cache, partial
from typing import NamedTuple

from markupsafe import Markup

from grader.assignment.model import Problem
from grader.documents.prose import prose
from grader.documents.skeleton import macros
from grader.documents.tables import hand_tables
from grader.statistics.formula import Formula
from grader.statistics.quantity import is_internal
from grader.statistics.tex import formula_tex

_DATUM = re.compile(r"at\([xy], \d+\)")
_ANONYMOUS = r"\text{answer}"


class Step(NamedTuple):
    id: str
    name: str
    symbols: str
    """Prose: the formula alone, which gives nothing away."""
    numbers: str
    """Prose: the formula with numbers in it, and the result."""
    whole: str
    """Prose: both in one chain."""


class _Collapse(ast.NodeTransformer):
    """Turns into one number what a reader would work out in passing: Σx, or an area for t."""

    def visit_Call(self, call: ast.Call) -> ast.expr:
        match call:
            case ast.Call(ast.Name("sum"), [ast.Name()]):
                return ast.Name(ast.unparse(call))
            case ast.Call(ast.Name("t_quantile"), [area, df]):
                return ast.Call(call.func, [ast.Name(ast.unparse(area)), df], [])
        self.generic_visit(call)
        return call


@lru_cache(maxsize=4096)
def step(problem: Problem, name: str, *, own: bool = False) -> Step:
    """With `own`, the result is worked afresh, as the name stands for the student's answer."""
    quantity = problem.graph[name]
    # A total is shown as a sum over the data, except to someone who has filled in its cells.
    cells = set() if own else _cells(problem)
    route = next(route for route in quantity.routes if cells.isdisjoint(route.parents))

    def symbol(name: str, _: bool = False) -> str:
        return problem.graph[name].symbol(problem.notation)

    def number(source: str, _: bool) -> str:
        return source if source in ("x", "y") else f"{{{{ {source} }}}}"

    collapsed = copy.copy(route)
    collapsed.tree = _Collapse().visit(copy.deepcopy(route.tree))
    filled = _as_taught(route, formula_tex(collapsed, number, times=r"\times"))
    has_words = any(symbol(parent).startswith(r"\text") for parent in route.parents)
    general = _as_taught(route, formula_tex(route, symbol, times=r"\times" if has_words else r"\,"))
    is_named = _bare(symbol(name)) not in (_bare(_ANONYMOUS), _bare(general))
    left = [symbol(name)] * is_named
    # A space keeps TeX's braces from reading as a slot.
    general = general.replace("{{", "{ {")
    # A stacked fraction is too small to read in a subscript.
    general = general.replace(r"\frac{\alpha}{2};", r"\alpha/2;")
    general = general.replace(r"\frac{1 - C}{2};", "(1 - C)/2;")
    title = re.sub(r"^[a-z](?=[a-z])", lambda first: first[0].upper(), quantity.name)
    result = f"{{{{ {route.source if own else name} }}}}"
    if isinstance(route.tree, ast.Constant):
        return Step(name, title, "", *[_chain(*left, result)] * 2)
    middle = [] if re.fullmatch(r"\{\{[^{}]*\}\}", filled) else [filled]
    return Step(
        name,
        title,
        _chain(*left, general),
        _chain(*left, *middle, result),
        _chain(*left, general, *middle, result),
    )


def _as_taught(route: Formula, tex: str) -> str:
    """A lower tail and an F area are computed as upper tails of t, but are not written so."""
    if route.source.startswith("t_above(-t,"):
        return tex.replace(" > -", " < ")
    if route.source.startswith("2 * t_above(sqrt(f),"):
        return re.sub(r".*P\(T_\{(.*)\} > \\sqrt\{(.*)\}\)", r"P(F_{1,\,\1} > \2)", tex)
    return tex


def _bare(tex: str) -> str:
    return re.sub(r"[\s{}()]|\\left|\\right|\\,", "", tex)


def _chain(*links: str) -> str:
    # Brackets grow only where there is a fraction to hold, or they would come out uneven.
    plain = (
        link if r"\frac" in link else re.sub(r"\\(left|right)(?=[()])", "", link) for link in links
    )
    return f"${' = '.join(plain).strip()}$" if links else ""


@lru_cache(maxsize=256)
def _cells(problem: Problem) -> set[str]:
    """The quantities of a fill-in grid's rows, which the hand tables show all at once."""
    cells: set[str] = set()
    for name, quantity in problem.graph.quantities.items():
        if quantity.routes and all(
            _DATUM.fullmatch(route.source) or cells.intersection(route.parents)
            for route in quantity.routes
        ):
            cells.add(name)
    return cells


def steps(problem: Problem, names: Iterable[str] = ()) -> list[Step]:
    """For these quantities, or else the parts. A choice shows the numbers on which it turns."""
    parts = [part for part in problem.as_numbers.parts if not (part.dropped or part.rubric)]
    numerical = {part.id for part in parts if part.is_number and not is_internal(part.id)}
    return [
        step(problem, name)
        for name in problem.graph.steps(names or [part.id for part in parts])
        if name not in _cells(problem) and (name in numerical or _is_worth_showing(problem, name))
    ]


def _is_worth_showing(problem: Problem, name: str) -> bool:
    quantity = problem.graph[name]
    is_test = isinstance(quantity.routes[0].tree, ast.Compare | ast.BoolOp)
    return not (is_test or name in problem.gives.table) and quantity.symbols != (_ANONYMOUS,)


@lru_cache(maxsize=256)
def solution_skeleton(problem: Problem, n: int, names: tuple[str, ...] = ()) -> Markup:
    worked = steps(problem, names)
    tables = hand_tables(problem, n, [each.id for each in worked])
    return Markup(macros("pages/pieces.html").solution(worked, tables, partial(prose, problem)))
