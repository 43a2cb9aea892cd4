"""The analysis of one table, with its worked solution, as a page."""

from collections.abc import Sequence

import numpy as np

from grader.assignment.gives import gives_of
from grader.assignment.model import Problem
from grader.assignment.recipe import recipe_for
from grader.assignment.settings import MOST_ROWS, ProblemSettings
from grader.documents.analysis import WORKED, Block
from grader.documents.figures import typeset
from grader.documents.fragments import Fragments, data_skeleton
from grader.documents.page import render
from grader.documents.plots import Line
from grader.documents.working import solution_skeleton
from grader.files.data import DataSet
from grader.generation.variants import Variants
from grader.statistics.numbers import format_number
from grader.statistics.quantity import Notation


def analysis_page(
    data: DataSet,
    blocks: Sequence[Block],
    *,
    byline: str,
    at: float,
    confidence: float,
    notation: Notation,
) -> str:
    n = len(data.x)
    settings = ProblemSettings.model_validate(
        {
            "id": "data",
            "n": min(n, MOST_ROWS),
            "x": {"name": data.x_name},
            "y": {"name": data.y_name},
            "ask": WORKED,
        }
    ).model_copy(update={"confidence": confidence})
    recipe = recipe_for(settings, "", np.array([data.x, data.y]))
    gives = gives_of(settings, ())
    problem = Problem("", settings, recipe, gives, gives.graph, (), notation)
    no_model, first_row = np.full((1, 3), np.nan), np.ones(1)
    variants = Variants(
        "", ("",), data.x[None], data.y[None], no_model, np.array([[at]]), first_row
    )
    fragments = Fragments(problem, variants)
    context = {
        "title": f"Regression of {data.y_name} on {data.x_name}",
        "byline": byline,
        "data": data_skeleton(problem, n),
        "blocks": blocks,
        "number": lambda value: typeset(format_number(value)),
        "solution": solution_skeleton(problem, n, WORKED),
    }
    line = Line(fragments.numbers.values("intercept"), fragments.numbers.values("slope"))
    plot = fragments.plot("Scatterplot with the least-squares line", [line])
    return fragments.fill(render("pages/analysis.html", "page", context), {"plot": plot})[0]
