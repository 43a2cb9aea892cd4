"""Reads a line's equation, as people write it, into the texts of its intercept and slope."""

import ast
import re
import unicodedata
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

_LONGEST = 300
_NUMBER = r"(?:\d{1,3}(?:,\d{3})+\.\d+|\d+(?:[.,]\d+)?|\.\d+)(?:e[-+]?\d\d?(?!\d))?"
_TOKEN = re.compile(rf"{_NUMBER}|[^\W\d_]+|\S")
_FIGURE = re.compile(r"(?<![\w\u0302])(?<!_\()\d")
"""A digit that is no subscript."""
_SPELLINGS = {
    r"\\(?:times|cdot)|[×·∙⋅]": "*",
    r"\\approx|≈": "=",
    r"[−–—]": "-",
    r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}": r"((\1)/(\2))",
    r"\{,\}": ",",
    r"\\widehat": "hat",
    r"\\(?:left|right|mathrm|text)|\\[ ,;!()]|\$": " ",
    r"\s*\*\s*10\s*\^\s*[({]?([-+]?\d\d?)[)}]?": r"e\1",
    r"[{\[]": "(",
    r"[}\]]": ")",
    r"\.\s*$": "",
}
_PREDICTED = re.compile(r"[\u0302\u0303^]|hat|predict|expect|estimat|mean|fitted|\be ?\(|μ")
_Y = re.compile(r"\\?hat ?(?:\( ?y ?\)|y)|y ?-? ?hat|\^y|(?<![^\W\d_])y[\u0302^]?(?![^\W\d_])")
_ERROR_TERM = re.compile(r"\+\s*(?:e|ε|\\(?:var)?epsilon|error)\s*$")
_HOW = "Write the line with its two numbers, such as ŷ = 2.5 + 0.8x."
_ADVICE = " A line gives predicted values, so begin it with ŷ =."


class Equation(NamedTuple):
    intercept: str = ""
    slope: str = ""
    """Both are empty if it cannot be read."""
    note: str = ""
    """How it was read, or why it could not be."""

    @property
    def is_unreadable(self) -> bool:
        return bool(self.note and not self.slope)


class _Linear(NamedTuple):
    """c + x·x + y·y"""

    c: Fraction
    x: Fraction = Fraction()
    y: Fraction = Fraction()

    def times(self, factor: Fraction) -> _Linear:
        return _Linear._make(factor * each for each in self)

    def plus(self, other: _Linear) -> _Linear:
        return _Linear._make(one + two for one, two in zip(self, other, strict=True))


def written_out(intercept: str, slope: str) -> str:
    return f"ŷ = {intercept} {'-' if slope.startswith('-') else '+'} {slope.removeprefix('-')}x"


@lru_cache(maxsize=4096)
def read_equation(text: str, x_name: str = "x", y_unit: str = "") -> Equation:
    """Any form of the line will do. A number that stands in it as it is keeps its typed digits."""
    if len(text) > _LONGEST:
        return Equation(note=f"This is too long to read. {_HOW}")
    tidy = _folded(text)
    for spelling, plain in _SPELLINGS.items():
        tidy = re.sub(spelling, plain, tidy)
    sides = [side.strip() for side in tidy.split("=")]
    left, *rights = sides if _FIGURE.search(sides[-1]) else sides[::-1]
    left, rights = (left, rights) if rights else ("y", [left])
    is_plain = not _PREDICTED.search(left) or bool(_ERROR_TERM.search(tidy))
    is_name = not _FIGURE.search(left) and left not in ("x", _folded(x_name))
    rights = [
        _ERROR_TERM.sub("", side).strip().removesuffix(_folded(y_unit))
        for side in rights
        if _FIGURE.search(side)  # A chain may pass through the general form, a + bx.
    ]
    # Anything but exactly one line fails to unpack.
    with suppress(SyntaxError, ValueError, ZeroDivisionError):
        ((intercept, slope),) = {_solved("y" if is_name else left, one, x_name) for one in rights}
        note = f"Read as {written_out(intercept, slope)}.".replace("-", "−")
        return Equation(intercept, slope, note.replace("e−", "e-") + _ADVICE * is_plain)
    return Equation(note=f"This is not the equation of a straight line. {_HOW}")


def _solved(left: str, right: str, x_name: str) -> tuple[str, str]:
    numbers: dict[Fraction, str] = {}
    one, other = (_read(side, x_name, numbers) for side in (left, right))
    line = other.plus(one.times(Fraction(-1)))
    if not (line.x or "x" in right):
        raise ValueError  # A number alone is a prediction.
    return _text(line.c / -line.y, numbers), _text(line.x / -line.y, numbers)


def _folded(text: str) -> str:
    """A hat becomes a character of its own."""
    return unicodedata.normalize("NFKD", text.replace("²", "^2")).casefold().strip()


def _read(side: str, x_name: str, numbers: dict[Fraction, str]) -> _Linear:
    """Notes each number's own text in `numbers`."""
    name = _folded(x_name)
    side = _Y.sub(" y ", re.sub(rf"(?<![^\W\d_]){re.escape(name)}(?![^\W\d_])", " x ", side))
    pieces: list[str] = []
    for token in _TOKEN.findall(side):
        if re.fullmatch(_NUMBER, token):
            value = Fraction(token.replace(",", "" if "." in token else "."))
            numbers.setdefault(value, token)
            token = f"({value.numerator}/{value.denominator})"
            if pieces and pieces[-1][1:]:
                raise ValueError  # Two numbers side by side.
        elif token in re.findall(r"\w+", name) and token != "y":
            token = "x"
        elif token not in ("x", "y", *"+-*/()"):
            raise ValueError
        is_product = bool(pieces) and pieces[-1][-1] in "xy)" and token[0] in "xy("
        pieces += ["*"] * is_product + [token]
    return _value(ast.parse("".join(pieces), mode="eval").body)


def _value(node: ast.expr) -> _Linear:
    match node:
        case ast.Constant(int(whole)):
            return _Linear(Fraction(whole))
        case ast.Name("x"):
            return _Linear(Fraction(), x=Fraction(1))
        case ast.Name("y"):
            return _Linear(Fraction(), y=Fraction(1))
        case ast.UnaryOp(op, operand):
            return _value(operand).times(Fraction(-1 if isinstance(op, ast.USub) else 1))
        case ast.BinOp(left, ast.Add() | ast.Sub() as op, right):
            return _value(left).plus(
                _value(right).times(Fraction(-1 if isinstance(op, ast.Sub) else 1))
            )
        case ast.BinOp(left, ast.Mult() | ast.Div() as op, right):
            one, other = _value(left), _value(right)
            if not (other.x or other.y):
                return one.times(other.c if isinstance(op, ast.Mult) else 1 / other.c)
            if not (one.x or one.y) and isinstance(op, ast.Mult):
                return other.times(one.c)
    raise ValueError


def _text(value: Fraction, numbers: dict[Fraction, str]) -> str:
    if abs(value) > 1e30:
        raise ValueError
    return "-" * (value < 0) + numbers.get(abs(value), f"{float(abs(value)):.6g}")
