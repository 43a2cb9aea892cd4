"""The spellings of one number, and simple arithmetic on such numbers."""

import ast
import math
import operator
import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

from simpleeval import InvalidExpression, SimpleEval

LARGEST = 1e100
"""Beyond any real answer, and small enough for marking to square."""


class UnreadableError(Exception):
    """Carries the reason, in words for the student."""


class Number(NamedTuple):
    value: float
    step: float  # the place value of the last digit


ONE_NUMBER = "This could not be read as a number. Type one number, such as 12.34 or -0.56."
TWO_ANSWERS = "This looks like more than one answer. Type just one number."
NO_VALUE = "This has no value that can be marked. Type the result as a number, such as 12.34."

_SYMBOLS = {
    **dict.fromkeys("−➖˗⁃ー─", "-"),
    **dict.fromkeys("×✕✖⨯∗⋅∙", "×"),
    **dict.fromkeys("÷⁄∕", "/"),
    **dict.fromkeys("‘’`ʼ٬", "'"),
    **dict.fromkeys("“”", '"'),
    **dict.fromkeys("≈≃≅∼", "~"),
    **dict.fromkeys("≤⩽≦", "<"),
    **dict.fromkeys("≥⩾≧", ">"),
    **{"٫": ".", "。": ".", "٪": "%", "ᴇ": "e", "ˆ": "^"},
}
_SUPERSCRIPT = re.compile("[⁺⁻]?[⁰¹²³⁴-⁹]+")
_VULGAR_FRACTION = re.compile("[¼-¾⅐-⅞]")


def fold(text: str) -> str:
    """Lower case, single spaces, and one spelling for each digit, dash and sign."""
    if not text.isascii():
        # NFKC alone would turn 10² into 102 and 1½ into 11/2.
        text = _VULGAR_FRACTION.sub(r" \g<0>", _SUPERSCRIPT.sub(r"^\g<0>", text))
        text = "".join(map(_fold_character, unicodedata.normalize("NFKC", text.replace("ˆ", "^"))))
    return " ".join(text.casefold().split())


def _fold_character(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Nd":
        return str(int(character))
    return {"Pd": "-", "Cf": ""}.get(category, _SYMBOLS.get(character, character))


_DIGITS = r"[.,]?[0-9]+(?:[.,'][0-9]+| [0-9]{3}(?![0-9]))*\.?"
_EXPONENT = (
    r" ?(?:e ?\^?|[x×*·] ?10 ?\^|[x×] ?10(?=-[0-9]+$))"
    r" ?(?P<bracket>\()?(?P<exponent>[-+]? ?[0-9]+)(?(bracket)\))(?![0-9]|[.,][0-9])"
)
_LITERAL = rf"(?P<digits>{_DIGITS})(?:{_EXPONENT})?"
SIGNED_NUMBER = re.compile(rf"(?P<sign>[-+]?) ?{_LITERAL}")
_TOKEN = re.compile(rf"{_LITERAL}|sqrt|.")
_GROUPED = re.compile(
    r"(?P<whole>[1-9][0-9]{0,2}(?P<mark>[,.' ])(?:(?:[0-9]{2},)*|(?:[0-9]{3}(?P=mark))*)[0-9]{3})"
    r"(?:(?!(?P=mark))[.,](?P<decimals>[0-9]*))?"
)
_UNGROUPED = re.compile(r"[0-9]*[.,]?[0-9]*")
_OPERATORS = {
    **{sign: sign for sign in ("+", "-", "*", "/", "(", ")", "sqrt")},
    **{"x": "*", "×": "*", "·": "*", "^": "**", " ": ""},
}
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\*\*", "^"),
        (r"^([-+]?[0-9]+)·([0-9]+)$", r"\1.\2"),  # the raised decimal point
        (r"^0[.,](?:[0-9]{3} )+[0-9]{1,3}$", lambda match: match[0].replace(" ", "")),
        (r"^([-+]?) ?([0-9]+) ([0-9]{1,2}/[0-9]+)$", r"\1(\2+\3)"),  # 1 1/2
        (r"√ ?([0-9.,]+)", r"√(\1)"),
        (r"√", "sqrt"),
        # With a space, as in "1.2 (0.11)", a bracket holds a remark and is no factor.
        (r"(?<=[0-9)])(?=\(|sqrt)|(?<=\)) (?=\()", "*"),
    )
]
_TWO_NUMBERS = re.compile(r"[-+]?[0-9.,]*[0-9][,;]? [-+(]?[0-9.,]+\)?")
# "--5" may be meant as a long dash, and spreadsheets turn some numbers into dates.
_NOT_ARITHMETIC = re.compile(r"[-+] ?[-+]|20\d\d-\d\d-\d\d$|\d\d?/\d\d?/20\d\d$")


def read_numbers(text: str) -> tuple[Number, ...]:
    """Each value that the whole of a folded text can have, the likelier first."""
    for pattern, replacement in _RESPELLINGS:
        text = pattern.sub(replacement, text)
    if match := SIGNED_NUMBER.fullmatch(text):
        return tuple(_number(Decimal(match["sign"] + each)) for each in _spellings(match))
    if _TWO_NUMBERS.fullmatch(text):
        raise UnreadableError(TWO_ANSWERS)
    if _NOT_ARITHMETIC.match(text):
        raise UnreadableError(ONE_NUMBER)
    tokens = [_python_spellings(token) for token in _TOKEN.finditer(text)]
    sources = dict.fromkeys(" ".join(token[which] for token in tokens) for which in (0, -1))
    return tuple(dict.fromkeys(map(_calculate, sources)))


def _spellings(literal: re.Match[str]) -> list[str]:
    """The literal as Python would write it: two ways for 1,197, but one for 1.197."""
    digits = literal["digits"].removesuffix(".")
    exponent = (literal["exponent"] or "0").replace(" ", "")
    if abs(int(exponent)) > 999:
        raise UnreadableError(NO_VALUE)
    found = [digits.replace(",", ".")] if _UNGROUPED.fullmatch(digits) else []
    if (grouped := _GROUPED.fullmatch(digits)) and not (found and "." in digits):
        whole = re.sub("[^0-9]", "", grouped["whole"])
        found.insert(0, f"{whole}.{grouped['decimals'] or ''}")
    if not found:
        raise UnreadableError(ONE_NUMBER)
    return [f"{each}e{exponent}" for each in found]


def _python_spellings(token: re.Match[str]) -> list[str]:
    if token["digits"]:
        return _spellings(token)
    if token[0] not in _OPERATORS:
        raise UnreadableError(ONE_NUMBER)
    return [_OPERATORS[token[0]]]


def _number(exact: Decimal, last_place: int | None = None) -> Number:
    place = exact.as_tuple().exponent if last_place is None else last_place
    value, step = float(exact), float(f"1e{place}")
    if max(abs(value), step) > LARGEST or (exact and not value):
        raise UnreadableError(NO_VALUE)
    return Number(value, step or math.ulp(0))


def _power(base: float, exponent: float) -> float:
    if abs(exponent) > 999:
        raise OverflowError
    return math.pow(base, exponent)


_ARITHMETIC = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: _power,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}


def _calculate(source: str) -> Number:
    """Every literal in `source` is a float, so no step can take long."""
    if re.search(r"sqrt(?! +\( +[-+(.0-9s])", source):
        raise UnreadableError(ONE_NUMBER)
    try:
        value = SimpleEval(_ARITHMETIC, {"sqrt": math.sqrt}, {}).eval(source)
    except ArithmeticError, ValueError:
        raise UnreadableError(NO_VALUE) from None
    except SyntaxError, InvalidExpression:
        raise UnreadableError(ONE_NUMBER) from None
    if not math.isfinite(value):
        raise UnreadableError(NO_VALUE)
    exact = Decimal(f"{value:.13g}").normalize()  # 13 figures hide the noise in 0.1 + 0.2
    _, figures, exponent = exact.as_tuple()
    return _number(exact, min(int(exponent), 0) if len(figures) <= 4 else exact.adjusted() - 3)
