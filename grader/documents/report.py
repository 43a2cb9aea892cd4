"""The class report."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from grader.assignment.students import Student
from grader.bundle import TEMPLATES
from grader.documents.figures import points_text, typeset
from grader.documents.page import student_label, text
from grader.documents.plots import axis
from grader.documents.prose import prose
from grader.documents.skeleton import environment
from grader.gradebook.results import Status
from grader.plurals import count_of
from grader.review.changes import Change
from grader.review.overview import Review, shortened
from grader.review.wording import adjustment_text, chance_text
from grader.statistics.arrays import Array
from grader.statistics.numbers import format_number

type Link = Callable[[Student], str]
"""The address of a student's page, or nothing."""


class _Histogram(NamedTuple):
    counts: list[int]
    """Of scores from 0 up to 10 %, and so on. The last includes 100 %."""
    top: float
    ticks: Sequence[tuple[float, str]]


def report_page(review: Review, link: Link, changes: Sequence[Change] = ()) -> str:
    """Self-contained."""
    return str(_macros(review, link, changes).page(report_css()))


def report_body(review: Review, link: Link) -> Markup:
    """To go inside another page, which also loads `report_css`."""
    return Markup(_macros(review, link, ()).body())


def report_css() -> Markup:
    return Markup((TEMPLATES / "report" / "report.css").read_text(encoding="utf-8"))


def _macros(review: Review, link: Link, changes: Sequence[Change]) -> Any:
    results = review.results

    @cache
    def name(student: Student | str) -> str:
        if isinstance(student, str):
            return text(student)
        label, address = text(student_label(student)), link(student)
        return f'<a href="{text(address)}">{label}</a>' if address else label

    def names(students: Iterable[Student | str]) -> Markup:
        return Markup(", ".join(map(name, students)))

    scores = np.array(results.scores)
    context = {
        "review": review,
        "results": results,
        "assignment": results.assignment,
        "changes": changes,
        "scores": scores,
        "quartiles": np.quantile(scores, [0, 0.25, 0.5, 0.75, 1]) if len(scores) else (),
        "histogram": _histogram(scores, results.assignment.max_points),
        "queue": [
            (topic, list(group)) for topic, group in groupby(review.queue, lambda n: n.topic)
        ],
        "adjustments": [
            (work.student, "; ".join(map(adjustment_text, work.adjustments)))
            for work in results.works
            if work.adjustments
        ],
        "pending": results.having(Status.PENDING),
        "missing": results.having(Status.MISSING),
        "late": [
            (sheet, penalty)
            for group in results.groups
            for sheet, penalty in zip(group.sheets, group.penalties.tolist(), strict=True)
            if sheet.days_late
        ],
        "name": lambda student: names([student]),
        "names": names,
        "number": lambda value: typeset(format_number(value)),
        "points": points_text,
        "count_of": count_of,
        "chance": chance_text,
        "shortened": shortened,
        "prose": prose,
    }
    return environment().get_template("report/report.html").make_module(context)


def _histogram(scores: Array, most: float) -> _Histogram:
    tenths = np.minimum(10 * scores / (most or 1) + 1e-9, 9).astype(int)
    counts = np.bincount(tenths, minlength=10).tolist()
    scale = axis(0, max(1, *counts), most=5, whole=True)
    return _Histogram(counts, scale.high, scale.ticks)
