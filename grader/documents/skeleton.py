"""Templates are rendered once an assignment, into skeletons whose holes are filled per student."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from itertools import repeat
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_eval_context
from jinja2.nodes import EvalContext
from markupsafe import Markup

from grader.assignment.software.program import CELL
from grader.assignment.wording import without_markup
from grader.bundle import TEMPLATES

EDGE = "\0"
"""Stands on both sides of a hole's name, and is taken out of everybody's text."""
_CONTROLS = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f]")


def hole(*words: object) -> Markup:
    return Markup(EDGE + " ".join(map(str, words)) + EDGE)


def fill(skeleton: str, column: Callable[[str], Iterable[str]], count: int) -> list[str]:
    """`count` texts. `column` gives, for a hole's name, the markup that each of them has there."""
    pieces = skeleton.split(EDGE)
    columns = [column(piece) if at % 2 else repeat(piece, count) for at, piece in enumerate(pieces)]
    return list(map("".join, zip(*columns, strict=True)))


@pass_eval_context
def _without_controls(context: EvalContext, value: object) -> object:
    is_text = context.autoescape and type(value) is str
    return _CONTROLS.sub("", str(value)) if is_text else value


@cache
def environment() -> Environment:
    """For everything under templates/, with escaping on for all but Typst source."""
    templates = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=lambda name: not str(name).endswith(".typ"),
        undefined=StrictUndefined,
        finalize=_without_controls,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals.update(hole=hole, stylesheet=stylesheet, without_markup=without_markup)
    templates.globals.update(split_at_cells=CELL.split)
    return templates


@cache
def macros(template: str) -> Any:
    return environment().get_template(template).module


@cache
def stylesheet() -> Markup:
    return Markup((TEMPLATES / "pages" / "pages.css").read_text(encoding="utf-8"))
