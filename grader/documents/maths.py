"""TeX to MathML, to Typst, or to TeX that is safe to hand on.

Problem files get shared, and both converters pass on what they do not understand. So they see
only listed commands and signs; words and numbers are held back and put in afterwards as text.
"""

import html
import re
from collections.abc import Mapping
from enum import Enum, auto
from itertools import accumulate

lazy from latex2mathml.converter import convert
lazy from tex2typst import tex2typst

from grader.documents.skeleton import hole
from grader.errors import GraderError, did_you_mean
from grader.statistics.formula import Formula


class Dialect(Enum):
    HTML = auto()
    """With MathML."""
    HTML_TEX = auto()
    r"""With maths left as \( TeX \), for a page that has MathJax."""
    TYPST = auto()


COMMANDS = frozenset(
    r"""alpha beta gamma delta epsilon varepsilon zeta eta theta kappa lambda mu nu xi pi rho sigma
    tau phi varphi chi psi omega Gamma Delta Theta Lambda Pi Sigma Phi Psi Omega
    frac dfrac tfrac binom sqrt sum prod int bar hat tilde overline widehat mathbf mathit left right
    times cdot div pm mp ne neq le leq ge geq lt gt approx sim equiv propto in mid to infty partial
    rightarrow Rightarrow leftarrow ldots cdots dots ast prime circ
    ln log exp min max arg quad qquad , ; : % { }""".split()  # noqa: SIM905
) | {" "}
SLOT_MARKS = "[\U000f0000-\U000fffff]"
"""Private characters, which stand for slots while prose is parsed."""
type Slots = Mapping[str, str | Formula]

_WORDS = r"\\(?P<style>text|textrm|mathrm|operatorname)\s*\{(?P<words>(?:\\.|[^{}\\])*)\}"
_TOKEN = re.compile(
    rf"{_WORDS}|\\(?P<command>[A-Za-z]+|.?)|(?P<name>[A-Z]{{2,}}|df)|(?P<mark>{SLOT_MARKS})"
    r"|(?P<other>[^A-Za-z0-9\s{}^_+\-*/=<>()\[\]|.,;:!'])",
    re.DOTALL,
)
_AFTER_OPERATOR = re.compile(r"([-+/]|\\(times|cdot|pm|div))[\s{]*$")
_BEFORE_POWER = re.compile(r"[\s}]*\^")
_TEX_AS_TEXT = str.maketrans("\\{}$", "＼｛｝＄")
_TYPST_ESCAPES = {ord("\\"): "\\\\", ord('"'): '\\"'} | dict.fromkeys(range(32), " ")
_MATHML_REPAIRS = {
    ' display="inline"': "",
    "<mover><mrow>": '<mover accent="true"><mrow>',
    "<mo>^</mo>": '<mo stretchy="false">ˆ</mo>',
    # A stretched bar is so thin that it can vanish between two rows of pixels.
    '<mo stretchy="true">¯</mo>': '<mo stretchy="false">¯</mo>',
    "<mo>∑</mo>": '<mo largeop="false" lspace="0.1em" rspace="0.1em">∑</mo>',
    r"<mi>\arg</mi>": "<mi>arg</mi>",
    "<mo>*</mo>": "<mo>∗</mo>",
    "<mi>:</mi>": '<mo lspace="0.1em" rspace="0.3em">:</mo>',
    "<mi>;</mi>": "<mo>;</mo>",
    "<mo>/</mo>": '<mo lspace="0.1em" rspace="0.1em" stretchy="false">/</mo>',
}


def typst_string(text: str) -> str:
    return f'"{text.translate(_TYPST_ESCAPES)}"'


def maths(tex: str, slots: Slots, dialect: Dialect, *, display: bool = False) -> str:
    """Markup for one formula, with a hole for each number."""
    held: list[str] = []

    def hold(markup: str) -> str:
        if dialect is Dialect.HTML_TEX:
            return markup
        held.append(markup)
        return rf"\text{{{len(held) - 1}}}"

    def replace(token: re.Match[str]) -> str:
        if token["command"] in COMMANDS:
            return token[0]
        return "".join(map(hold, _held_back(token, slots, dialect)))

    _check_braces(tex)
    safe = _TOKEN.sub(replace, tex)
    if dialect is Dialect.HTML_TEX:
        return html.escape(rf"\[{safe}\]" if display else rf"\({safe}\)", quote=False)
    try:
        return (
            _typst(safe, held, display)
            if dialect is Dialect.TYPST
            else _mathml(safe, held, display)
        )
    except Exception:  # The converters' errors share no base class.
        raise GraderError(
            f"Cannot read the formula ${_as_written(tex)}$. Check that each command has its "
            r"arguments and each \left its \right."
        ) from None


def _as_written(tex: str) -> str:
    return re.sub(SLOT_MARKS, "…", tex)


def _check_braces(tex: str) -> None:
    steps = (1 if brace == "{" else -1 for brace in re.findall("[{}]", re.sub(r"\\.", "", tex)))
    depths = list(accumulate(steps, initial=0))
    if min(depths) < 0 or depths[-1]:
        raise GraderError(f"The braces in ${_as_written(tex)}$ do not pair up.")


def _held_back(token: re.Match[str], slots: Slots, dialect: Dialect) -> list[str]:
    """Markup for the words, names and numbers that a token stands for."""
    if (command := token["command"]) is not None:
        if command not in tuple("#$&_"):
            near = did_you_mean(command, [*COMMANDS, "text"]).replace(" '", " '\\")
            raise GraderError(f"'\\{command}' is not a TeX command that can be used here.{near}")
        return [_words(command, dialect)]
    is_name = bool(token["name"]) or token["style"] in ("mathrm", "operatorname")
    before, after = token.string[: token.start()], token.string[token.end() :]
    is_operand = bool(_AFTER_OPERATOR.search(before) or _BEFORE_POWER.match(after))
    text = token[0] if token["words"] is None else re.sub(r"\\([^A-Za-z])", r"\1", token["words"])
    contents = (slots.get(piece, piece) for piece in re.split(f"({SLOT_MARKS})", text) if piece)
    return [
        _number(content, dialect, is_operand)
        if isinstance(content, Formula)
        else _words(content, dialect, is_name)
        for content in contents
    ]


def _words(text: str, dialect: Dialect, is_name: bool = False) -> str:
    if dialect is Dialect.TYPST:
        return f"#{typst_string(text)};"
    if dialect is Dialect.HTML_TEX:
        return rf"\text{{{text.translate(_TEX_AS_TEXT)}}}"
    text = html.escape(text).replace(" ", "\N{NO-BREAK SPACE}")
    return f"<mi>{text}</mi>" if is_name and len(text) > 1 else f"<mtext>{text}</mtext>"


def _number(formula: Formula, dialect: Dialect, is_operand: bool) -> str:
    kind = "operand" if is_operand else "number"
    if dialect is Dialect.HTML_TEX:
        number = hole(f"tex_{kind}", formula.source)
        return f"{number}" if formula.source.startswith("signed(") else f"{{{number}}}"
    number = hole(kind, formula.source)
    return f'#"{number}";' if dialect is Dialect.TYPST else f"<mn>{number}</mn>"


def _mathml(tex: str, held: list[str], display: bool) -> str:
    pieces = [convert(tex, display="block")] if display else map(convert, _links_of_chain(tex))
    markup = re.sub(
        "&#x(?!0003[CE]|00026)[0-9A-F]+;", lambda m: html.unescape(m[0]), "".join(pieces)
    )
    for rough, right in _MATHML_REPAIRS.items():
        markup = markup.replace(rough, right)
    return re.sub(r"<mtext>(\d+)</mtext>", lambda m: held[int(m[1])], markup)


def _links_of_chain(tex: str) -> list[str]:
    """a = b = c cut before each later equals sign, since browsers never break a line in MathML."""
    cuts, depth = [], 0
    for token in re.finditer(r"\\left\b|\\right\b|\\.|[{}=]", tex):
        depth += (token[0] in ("{", r"\left")) - (token[0] in ("}", r"\right"))
        if token[0] == "=" and depth == 0:
            cuts.append(token.start())
    return [tex[start:end] for start, end in zip([0, *cuts[1:]], [*cuts[1:], None], strict=True)]


def _typst(tex: str, held: list[str], display: bool) -> str:
    source = tex2typst(tex, frac_to_slash=False, optimize=False)
    # Typst keeps a space beside words, where TeX drops it.
    source = re.sub(r' ?"(\d+)" ?', lambda m: held[int(m[1])], source).strip()
    return f"$ {source} $" if display else f"${source}$"
