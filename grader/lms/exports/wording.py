"""An assignment's problems as the questions of an answer sheet or a pool."""

import re
from collections.abc import Iterator
from functools import partial
from string import ascii_uppercase

import numpy as np
from markupsafe import Markup

from grader.assignment.exhibits import Exhibit
from grader.assignment.model import Assignment, Part, Problem
from grader.assignment.rules import MistakeRule
from grader.documents.fragments import Fragments, data_skeleton, row_blocks, story_text
from grader.documents.maths import Dialect
from grader.documents.prose import prose
from grader.documents.skeleton import EDGE, macros
from grader.errors import GraderError
from grader.generation.variants import Variants, option_order
from grader.lms.exports.questions import Band, Blank, Choice, Format, Question
from grader.lms.exports.ranges import HONEST_PATHS, NumberKey, number_keys
from grader.lms.labels import option_label, stamp, tag
from grader.marking.answers import options_in

_PIECES = "lms/pieces.html"
_CELLS_AT_ONCE = 3_000_000


def sheet_questions(assignment: Assignment) -> list[Question]:
    """They name the parts and no more, since the wording can hold a student's own numbers."""
    pieces = macros(_PIECES)

    def blank(problem: Problem, part: Part) -> Blank:
        prompt = pieces.prompt(part, pieces.sheet_wording(problem, part), tag(part.box))
        return Blank(part.box, part.points, prompt)

    return [
        Question(p.id, "", stamp(assignment.id), Markup(), [blank(p, part) for part in p.parts])
        for p in assignment.problems
    ]


def pool_questions(
    assignment: Assignment, problem: Problem, variants: Variants, target: Format
) -> list[Question]:
    size = max(1, _CELLS_AT_ONCE // (HONEST_PATHS * problem.recipe.n))
    return [
        question
        for start in range(0, len(variants), size)
        for question in _questions(
            assignment, problem, variants.of(variants.holders[start : start + size]), target
        )
    ]


def _questions(
    assignment: Assignment, problem: Problem, variants: Variants, target: Format
) -> list[Question]:
    wording = _Wording(assignment, problem, variants, target)
    keys = number_keys(problem, variants)
    blanks = zip(*(wording.blanks(part, keys.get(part.id)) for part in problem.parts), strict=True)
    rows = zip(
        variants.holders, wording.stamps, wording.intros(), blanks, wording.files(), strict=True
    )
    return [Question(problem.id, *row) for row in rows]


def _on_one_line(markup: str) -> str:
    """Several formats and editors squeeze white space, even in fixed-width text."""
    return re.sub(
        "(?s)<pre>.*?</pre>",
        lambda pre: re.sub("[ \t]", "&#160;", pre[0]).replace("\n", "<br/>"),
        markup,
    )


class _Wording:
    """Each method gives one item for each variant."""

    def __init__(
        self, assignment: Assignment, problem: Problem, variants: Variants, target: Format
    ) -> None:
        self.problem, self.variants, self.target = problem, variants, target
        self.rules = assignment.config.marking.mistakes
        self.dialect = Dialect.HTML_TEX if target.tex else Dialect.HTML
        self.fragments = Fragments(problem, variants, self.dialect)
        self.prose = partial(prose, problem, dialect=self.dialect)
        self.stamps = [stamp(assignment.id, code) for code in variants.holders]
        self.names = [f"{problem.id}-{code}" for code in variants.holders]
        # Slots in the instructions take the first problem's numbers.
        self.instructions = assignment.config.instructions * (problem is assignment.problems[0])

    def _fill(self, skeleton: str) -> list[Markup]:
        bare = re.sub("<table[^>]*>", f"<table {self.target.table_style}>", skeleton)
        bare = bare.replace(' tabindex="0">', ">")
        if EDGE not in bare:
            return [Markup(_on_one_line(bare))] * len(self.names)
        texts = self.fragments.fill(bare, {"stamp": self.stamps, "name": self.names})
        return list(map(Markup, map(_on_one_line, texts) if "<pre>" in bare else texts))

    def intros(self) -> list[Markup]:
        problem, n, file_root = self.problem, self.fragments.n, self.target.file_root
        data = Markup(data_skeleton(problem, n, self.dialect).strip())
        gives = problem.gives
        needs_file = gives.data and not row_blocks(problem, n)
        # Students who have the rows can draw the scatterplot for themselves.
        needs_plot = "fitted_line" in gives.items or (gives.plot and not gives.data)
        if file_root is None and (
            needs_file or needs_plot or any(e.plot for e in problem.exhibits)
        ):
            needs = f"a data file for its {n} rows" if needs_file else "a plot"
            raise GraderError(
                f"Problem '{problem.id}' needs {needs}, which this format cannot carry. "
                "Export with --answer-sheet, and give out handouts."
            )
        story = self.prose(f"{self.instructions}\n\n{story_text(problem)}", paragraphs=True)
        return self._fill(macros(_PIECES).intro(problem, story, data, needs_file, file_root))

    def files(self) -> list[dict[str, str]]:
        if self.target.file_root is None:
            return [{} for _ in self.names]
        endings = {".csv": self.fragments.data_csv(), ".svg": self.fragments.column("plot")} | {
            f"-{shown.id}.svg": self.fragments.exhibit_plot(shown.plot)
            for shown in self.problem.exhibits
            if shown.plot
        }
        return [
            {name + ending: texts[row] for ending, texts in endings.items() if texts[row]}
            for row, name in enumerate(self.names)
        ]

    def _exhibit(self, shown: Exhibit) -> str:
        """The handout's own markup, with its plot as a file."""
        markup = str(macros("pages/pieces.html").exhibit(shown, self.prose))
        image = macros(_PIECES).exhibit_image(shown, self.target.file_root)
        return re.sub("<figure>.*</figure>", lambda _: image, markup)

    def blanks(self, part: Part, key: NumberKey | None) -> Iterator[Blank]:
        pieces = macros(_PIECES)
        prompts = self._fill(pieces.prompt(part, self.prose(part.text), tag(part.box)))
        exhibits = self._fill(
            "".join(
                self._exhibit(shown)
                for shown in self.problem.exhibits
                if shown.before == part.box.number
            )
        )
        # Credit for everyone comes from `grade`; the system must not take points for that part.
        blank = partial(Blank, part.box, 0 if part.credit_everyone else part.points)
        if part.box.is_written:
            return map(blank, prompts, exhibits)
        if key:
            return map(blank, prompts, exhibits, self._exact(part, key), self._bands(key))
        return (
            blank(prompt, shown, choices=choices, several=part.several)
            for prompt, shown, choices in zip(prompts, exhibits, self._choices(part), strict=True)
        )

    def _exact(self, part: Part, key: NumberKey) -> list[float]:
        if not np.isfinite(key.exact).all():
            raise GraderError(
                f"{part.box.column} has no answer on some variants. Check its formula."
            )
        return [float(f"{value:.8g}") for value in key.exact.tolist()]

    def _bands(self, key: NumberKey) -> list[list[Band]]:
        bands = [
            [Band(*ends)]
            for ends in zip(key.honest.low.tolist(), key.honest.high.tolist(), strict=True)
        ]
        for mistake, ranges in key.mistakes:
            rule = self.rules.get(mistake.id, MistakeRule())
            lessons = self._fill(self.prose(rule.wording or mistake.lesson))
            low, high = ranges.low.tolist(), ranges.high.tolist()
            for row in np.flatnonzero(~np.isnan(ranges.low)).tolist():
                bands[row].append(Band(low[row], high[row], rule.credit, lessons[row]))
        return bands

    def _choices(self, part: Part) -> Iterator[list[Choice]]:
        feedback = [self._fill(self.prose(option.feedback)) for option in part.options]
        order = option_order(self.problem, part, self.variants).tolist()
        values = self.fragments.numbers.walk[part.id].tolist()
        for row, texts in enumerate(self.fragments.options(part)):
            right = options_in(part, values[row])
            if not right:
                raise GraderError(f"{part.box.column} has no right option on some variants.")
            yield [
                Choice(Markup(option_label(letter) + text), index in right, feedback[index][row])
                for letter, text, index in zip(ascii_uppercase, texts, order[row], strict=False)
            ]
