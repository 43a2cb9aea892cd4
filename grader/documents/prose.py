"""An author's Markdown, TeX and slots as a skeleton of HTML or Typst."""

import html
import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from textwrap import shorten

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from grader.assignment.model import Problem
from grader.assignment.wording import read_slot, without_markup
from grader.documents.maths import SLOT_MARKS, Dialect, Slots, maths, typst_string
from grader.documents.skeleton import EDGE, hole
from grader.errors import GraderError
from grader.statistics.formula import Formula
from grader.statistics.quantity import SLOT
lazy from grader.documents.typesetter import check_source

LONGEST_PROSE = 20_000
_FIRST_MARK = 0xF0000
_TYPST = {
    "paragraph_close": "\n\n",
    "em_open": "#emph[",
    "strong_open": "#strong[",
    "bullet_list_open": "#list(",
    "ordered_list_open": "#enum(",
    "list_item_open": "[",
    "list_item_close": "],",
    "softbreak": " ",
    "hardbreak": "#linebreak();",
    **dict.fromkeys(["em_close", "strong_close", "link_close"], "];"),
    **dict.fromkeys(["bullet_list_close", "ordered_list_close"], ");"),
}


@cache
def _parser() -> MarkdownIt:
    """Only these rules are on, so HTML and images stay the characters that they are."""
    parser = MarkdownIt("zero").enable(
        ["emphasis", "list", "backticks", "fence", "escape", "newline", "link"]
    )
    parser.validateLink = lambda url: url.startswith(("https://", "http://", "mailto:"))  # type: ignore[method-assign]
    # As in Pandoc, the signs in "$5 and $10" are money.
    return parser.use(
        dollarmath_plugin,
        allow_labels=False,
        allow_space=False,
        allow_digits=False,
        double_inline=True,
    )


@lru_cache(maxsize=8192)
def prose(
    problem: Problem, text: str, dialect: Dialect = Dialect.HTML, *, paragraphs: bool = False
) -> Markup:
    """With a hole for each number. A lone paragraph is bare unless `paragraphs` is asked for."""
    try:
        return _skeleton(problem, text, dialect, paragraphs)
    except GraderError as error:
        raise GraderError(f"Problem '{problem.id}', in “{shorten(text, 60)}”: {error}") from None


def _skeleton(problem: Problem, text: str, dialect: Dialect, paragraphs: bool) -> Markup:
    if len(text) > LONGEST_PROSE:
        raise GraderError(f"A piece of text may have at most {LONGEST_PROSE} characters.")
    slots: dict[str, str | Formula] = {}
    symbols: dict[int, str] = {}

    def mark(slot: re.Match[str]) -> str:
        content, code = read_slot(problem, slot[2]), _FIRST_MARK + len(slots) + len(symbols)
        if isinstance(content, Formula):
            slots[chr(code)] = content
        elif slot[2].endswith(".symbol"):
            symbols[code] = _clean(content)
        else:
            slots[chr(code)] = _clean(content)
        # Where there is no unit, no gap is left for one.
        return slot[1] + chr(code) if content else ""

    tokens = _parser().parse(re.sub(f"( ?){SLOT.pattern}", mark, _clean(text)))
    if not paragraphs and len(tokens) == 3 and tokens[1].type == "inline":
        tokens = tokens[1:2]
    markup = "".join(_write(tokens, slots, symbols, dialect))
    # Left outside the formula, a full stop could begin the next line.
    return Markup(re.sub(r"</math>([.,;:?)]+)", r"<mtext>\1</mtext></math>", markup))


def check_prose(problem: Problem, text: str) -> None:
    """Raise GraderError if the text cannot be set, on the screen or on paper."""
    _skeleton(problem, text, Dialect.HTML, False)
    if re.search(r"\{\{", re.sub(r"\$[^$]*\$", "", SLOT.sub("", text))):
        raise GraderError("A slot is empty or is not closed. Write it like {{ n }}.")
    if "$" in text or ".symbol" in text:
        check_source(_skeleton(problem, text, Dialect.TYPST, False))


def _clean(text: str) -> str:
    return re.sub(f"{SLOT_MARKS}|{EDGE}", "", text)


def _write(
    tokens: Sequence[Token], slots: Slots, symbols: dict[int, str], dialect: Dialect
) -> Iterator[str]:
    for token in tokens:
        if token.type == "inline":
            yield from _write(token.children or (), slots, symbols, dialect)
        elif token.type.startswith("math"):
            tex = token.content.translate({code: f"{{{tex}}}" for code, tex in symbols.items()})
            yield maths(tex, slots, dialect, display=token.type != "math_inline")
        elif token.type == "fence":
            words = {code: without_markup(tex) for code, tex in symbols.items()}
            yield _listing(token.content.translate(words), slots, dialect)
        elif token.type in ("text", "code_inline"):
            for piece in re.split(f"({SLOT_MARKS})", token.content):
                if len(piece) == 1 and ord(piece) in symbols:
                    yield maths(symbols[ord(piece)], slots, dialect)
                elif piece:
                    yield _text(slots.get(piece, piece), dialect, is_code=token.tag == "code")
        elif not token.hidden:
            yield _markup(token, dialect)


def _listing(lines: str, slots: Slots, dialect: Dialect) -> str:
    """Fenced text, with its lines and spaces kept."""
    pieces = [
        slots.get(piece, piece)
        for piece in re.split(f"({SLOT_MARKS})", lines.rstrip().expandtabs())
    ]
    if dialect is Dialect.TYPST:
        strings = (
            f'"{hole("number", each.source)}"'
            if isinstance(each, Formula)
            else ' + "\\n" + '.join(map(typst_string, each.split("\n")))
            for each in pieces
        )
        return f"#raw({' + '.join(strings)}, block: true);"
    text = "".join(_text(piece, dialect, is_code=False) for piece in pieces)
    return f'<pre tabindex="0">{text}</pre>'


def _text(content: str | Formula, dialect: Dialect, *, is_code: bool) -> str:
    if isinstance(content, Formula):
        number = hole("number", content.source)
        return f'#"{number}";' if dialect is Dialect.TYPST else number
    if dialect is Dialect.TYPST:
        return f"#raw({typst_string(content)});" if is_code else f"#{typst_string(content)};"
    text = html.escape(content, quote=False)
    return f"<code>{text}</code>" if is_code else text


def _markup(token: Token, dialect: Dialect) -> str:
    if token.type == "link_open":
        url = str(token.attrs["href"])
        if dialect is Dialect.TYPST:
            return f"#link({typst_string(url)})["
        return f'<a href="{html.escape(url)}" rel="noreferrer">'
    if dialect is Dialect.TYPST:
        return _TYPST.get(token.type, "")
    if token.tag == "br":
        return " " if token.type == "softbreak" else "<br/>"
    return f"<{token.tag}>" if token.nesting > 0 else f"</{token.tag}>"
