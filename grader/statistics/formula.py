"""Formulas over quantities. One text gives the parents, the value and (in `tex`) the typesetting.

Problem files get shared, so a formula is never run as Python: its tree is checked, and
only numbers, names, listed operators and listed functions are interpreted.
"""

import ast
import re
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any, Protocol

import numpy as np

from grader.errors import GraderError, did_you_mean
from grader.statistics.arrays import Array, as_number
from grader.statistics.functions import FUNCTIONS

LONGEST_FORMULA = 400
DEEPEST_FORMULA = 80
RAW_SUM = "raw "
"""Starts the name of an inner result such as Σy², which is only ever rounded to decimals."""

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.UAdd: np.positive,
    ast.USub: np.negative,
    ast.Not: lambda a: 1.0 * (a == 0),
    ast.And: lambda a, b: 1.0 * np.logical_and(a, b),
    ast.Or: lambda a, b: 1.0 * np.logical_or(a, b),
    ast.Lt: lambda a, b: 1.0 * (a < b),
    ast.LtE: lambda a, b: 1.0 * (a <= b),
    ast.Gt: lambda a, b: 1.0 * (a > b),
    ast.GtE: lambda a, b: 1.0 * (a >= b),
    ast.Eq: lambda a, b: 1.0 * (a == b),
    ast.NotEq: lambda a, b: 1.0 * (a != b),
}


class Scope(Protocol):
    def value(self, name: str) -> Array: ...

    def jot(self, step: str, value: Array) -> Array:
        """An inner result as someone writes it down, perhaps rounded."""


type Evaluator = Callable[[Scope], Array]


class Formula:
    """Arithmetic (`^` is a power), comparisons, `and`, `or`, `not`. True is 1 and false is 0."""

    def __init__(self, source: str, *, jotted: bool = True) -> None:
        """`jotted=False` is for raw-sum shortcuts, in which only the sums may be rounded."""
        self.source = source
        self.jotted = jotted
        if len(source) > LONGEST_FORMULA:
            raise GraderError(f"A formula may have at most {LONGEST_FORMULA} characters.")
        self._names: dict[str, None] = {}
        self.jots: list[str] = []
        """The inner results that someone may write down, and so round."""
        if "#" in source:
            raise GraderError(f"'#' is not allowed in a formula, as in '{source}'.")
        try:
            self.tree = ast.parse(" ".join(source.replace("^", "**").split()), mode="eval").body
        except SyntaxError, ValueError, RecursionError, MemoryError:
            raise GraderError(
                f"Cannot read the formula '{source}'. Write it like: slope * sx / sy"
            ) from None
        self.evaluate = self._interpret(self.tree, 0)
        self.parents = tuple(self._names)

    def __repr__(self) -> str:
        return f"Formula({self.source!r})"

    def renamed(self, names: Mapping[str, str]) -> Formula:
        if names.keys().isdisjoint(self.parents):
            return self
        return Formula(rename(self.source, names), jotted=self.jotted)

    def _interpret(self, node: ast.expr, depth: int) -> Evaluator:
        if depth > DEEPEST_FORMULA:
            raise GraderError(f"A formula may be at most {DEEPEST_FORMULA} operations deep.")
        match node:
            case ast.Name(id=name):
                self._names[name] = None
                return lambda scope: scope.value(name)
            case ast.Constant(value=int() | float() as number) if abs(number) < 1e300:
                constant = as_number(number)
                return lambda scope: constant
        apply, operands = self._operation(node)
        arguments = [self._interpret(operand, depth + 1) for operand in operands]

        def evaluate(scope: Scope) -> Array:
            result: Array = apply(*[argument(scope) for argument in arguments])
            return result

        if depth and (_is_worth_rounding if self.jotted else _is_raw_sum)(node):
            self.jots.append(step := RAW_SUM * (not self.jotted) + ast.unparse(node))
            return lambda scope: scope.jot(step, evaluate(scope))
        return evaluate

    def _operation(self, node: ast.expr) -> tuple[Callable[..., Any], list[ast.expr]]:
        match node:
            case ast.BinOp(left, ast.Pow(), ast.Constant(value=2)):
                return np.square, [left]
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                return _OPERATORS[type(op)], [left, right]
            case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
                return _OPERATORS[type(op)], [operand]
            case ast.Compare(left, [op], [right]) if type(op) in _OPERATORS:
                return _OPERATORS[type(op)], [left, right]
            case ast.BoolOp(op, values):
                return (lambda *values: reduce(_OPERATORS[type(op)], values)), values
            case ast.IfExp(test, body, orelse):
                return np.where, [test, body, orelse]
            case ast.Call(ast.Name(id=name), arguments, []):
                if name not in FUNCTIONS:
                    raise GraderError(
                        f"There is no function '{name}'.{did_you_mean(name, FUNCTIONS)}"
                    )
                if len(arguments) != FUNCTIONS[name].arguments:
                    raise GraderError(f"{name}() takes {FUNCTIONS[name].arguments} value(s).")
                return FUNCTIONS[name].apply, arguments
        raise GraderError(
            f"'{ast.unparse(node)}' is not allowed in a formula. Use numbers, quantity ids, "
            "+ - * / ^, one comparison at a time, and, or, not, and the listed functions."
        )


def _is_worth_rounding(node: ast.expr) -> bool:
    """A difference has no more digits than its terms, and an area such as α/2 is exact."""
    match node:
        case ast.BinOp(op=ast.Sub()) | ast.BinOp(op=ast.Div(), right=ast.Constant(value=2)):
            return False
        case ast.BinOp() | ast.Call(func=ast.Name(id="sqrt" | "t_above")):
            return True
    return False


def _is_raw_sum(node: ast.expr) -> bool:
    calls = [inner.func for inner in ast.walk(node) if isinstance(inner, ast.Call)]
    return isinstance(node, ast.Call) and list(map(ast.unparse, calls)) == ["sum"]


def rename(text: str, names: Mapping[str, str]) -> str:
    return re.sub(r"[A-Za-z_]\w*", lambda word: names.get(word[0], word[0]), text)
