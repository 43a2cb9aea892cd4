"""Questions as every export format takes them, and what a format has to provide."""

import io
import zipfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from markupsafe import Markup

from grader.assignment.model import Assignment
from grader.assignment.submission import Box


class Band(NamedTuple):
    """Typed numbers from `low` to `high` earn this share of the points."""

    low: float
    high: float
    credit: float = 1
    feedback: Markup = Markup()


class Choice(NamedTuple):
    text: Markup
    right: bool
    feedback: Markup = Markup()


class Blank(NamedTuple):
    """One part. With neither bands nor choices it only collects what is typed."""

    box: Box
    points: float
    prompt: Markup
    """Ends in the tag by which the part is known again."""
    exhibits: Markup = Markup()
    """Tables and plots that stand in front of it."""
    key: float = 0
    bands: Sequence[Band] = ()
    """The right answers first, then the named mistakes."""
    choices: Sequence[Choice] = ()
    several: bool = False


@dataclass(frozen=True)
class Question:
    """One problem: on one variant in a pool, or on none in an answer sheet."""

    problem: str
    code: str
    stamp: str
    intro: Markup
    blanks: Sequence[Blank]
    files: Mapping[str, str] = field(default_factory=dict)

    def alone(self, blank: Blank) -> Markup:
        """A blank's whole text, for a system that may show it apart from the others."""
        earlier = (b.exhibits for b in self.blanks if b.box.number <= blank.box.number)
        return Markup().join([self.intro, *earlier, self.stamped(blank)])

    def stamped(self, blank: Blank) -> Markup:
        return blank.prompt + Markup("<p><small>{}</small></p>").format(self.stamp)


type Pool = Sequence[Sequence[Question]]
"""For each problem, its variants."""
type Files = Mapping[str, bytes | Iterable[str]]


@dataclass(frozen=True)
class Format:
    answer_sheet: Callable[[Assignment, Sequence[Question]], Files]
    pool: Callable[[Assignment, Pool], Files] | None
    limits: str
    """What the instructor must know about its pools, or why there are none."""
    file_root: str | None = None
    """What links to a question's files begin with; None where files cannot be carried."""
    table_style: str = 'border="1" cellpadding="4"'
    """Attributes for tables, since no stylesheet can go along."""
    tex: bool = False
    """Whether maths goes as TeX, and not as MathML."""
    multi_blank: bool = False
    """Whether one question can hold all parts of a problem, so that variants can be drawn."""


def zipped(files: Mapping[str, str]) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            # ZipInfo has a fixed date, so the same export gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
