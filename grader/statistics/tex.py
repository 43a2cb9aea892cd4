"""A formula as TeX, in symbols or with slots for a student's numbers."""

import ast
import re
from collections.abc import Callable
from typing import NamedTuple

from grader.statistics.formula import Formula
from grader.statistics.functions import FUNCTIONS

type Leaf = Callable[[str, bool], str]
"""Gives a name's TeX. The flag is true where a negative number would need brackets."""

_COMPARISONS = {
    ast.Lt: "<",
    ast.LtE: r"\le",
    ast.Gt: ">",
    ast.GtE: r"\ge",
    ast.Eq: "=",
    ast.NotEq: r"\ne",
}
_STARTS_WITH_NUMBER = re.compile(r"(\\frac)?\{?\d")
_PREFIXES = {ast.USub: "-", ast.UAdd: "+", ast.Not: r"\text{not }"}
_LOGIC, _COMPARISON, _SUM, _PRODUCT, _POWER, _ATOM = range(6)


def formula_tex(formula: Formula, leaf: Leaf, *, times: str = r"\,") -> str:
    """Symbols stand side by side; pass `times=r"\\times"` where the leaves are numbers."""
    return _Writer(leaf, times).write(formula.tree, _LOGIC)


class _Writer(NamedTuple):
    leaf: Leaf
    times: str

    def write(self, node: ast.expr, binding: int = _SUM, first: bool = True) -> str:
        """Brackets whatever binds less tightly than `binding`."""
        write = self.write
        match node:
            case ast.Call(ast.Name(id=name), [shown, *_]) if FUNCTIONS[name].tex == "#1":
                return write(shown, binding, first)
            case _ if _strength(node) < binding:
                return rf"\left({write(node, _LOGIC)}\right)"
            case ast.Name(id=name):
                return self.leaf(name, not first)
            case ast.BinOp():
                return self._arithmetic(node, first)
            case ast.UnaryOp(op, operand):
                return _PREFIXES[type(op)] + write(operand, _PRODUCT, False)
            case ast.Compare(left, [op], [right]):
                return f"{write(left)} {_COMPARISONS[type(op)]} {write(right)}"
            case ast.BoolOp(op, values):
                word = r"\text{ and }" if isinstance(op, ast.And) else r"\text{ or }"
                return word.join(write(value, _COMPARISON) for value in values)
            case ast.IfExp(test, body, orelse):
                condition = write(test, _LOGIC)
                return rf"{write(body)}\text{{ if }}{condition}\text{{, else }}{write(orelse)}"
            case ast.Call(ast.Name(id=name), arguments):
                text = FUNCTIONS[name].tex
                for number, argument in enumerate(arguments, 1):
                    inside = write(argument, _PRODUCT if name == "sum" else _SUM)
                    text = text.replace(f"#{number}", inside)
                return text
        digits, _, exponent = ast.unparse(node).partition("e-")
        return rf"{digits} \times 10^{{-{int(exponent)}}}" if exponent else digits

    def _arithmetic(self, node: ast.BinOp, first: bool) -> str:
        write, left, right = self.write, node.left, node.right
        match node.op:
            case ast.Div():
                return rf"\frac{{{write(left)}}}{{{write(right)}}}"
            case ast.Pow():
                return f"{{{write(left, _ATOM, False)}}}^{{{write(right)}}}"
            case ast.Mult():
                factor = write(right, _PRODUCT, False)
                # Side by side, 2 and 3 would read as 23, and 2 and 1/3 as a mixed number.
                sign = r"\times" if _STARTS_WITH_NUMBER.match(factor) else self.times
                return f"{write(left, _PRODUCT, first)} {sign} {factor}"
        sign = "+" if isinstance(node.op, ast.Add) else "-"
        return f"{write(left, _SUM, first)} {sign} {write(right, _PRODUCT, False)}"


def _strength(node: ast.expr) -> int:
    match node:
        case ast.BoolOp() | ast.IfExp():
            return _LOGIC
        case ast.Compare():
            return _COMPARISON
        case ast.BinOp(op=ast.Mult()) | ast.Call(func=ast.Name(id="sum")):
            return _PRODUCT
        case ast.Constant() if "e-" in ast.unparse(node):
            return _PRODUCT
        case ast.BinOp(op=ast.Pow() | ast.Div()):
            return _POWER
        case ast.Name() | ast.Constant() | ast.Call():
            return _ATOM
    return _SUM
