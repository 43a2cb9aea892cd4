"""Tries an assignment before students do. Nothing is issued or written."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from grader.assignment.giveaways import exhibit_texts, giveaways, read_off
from grader.assignment.model import Assignment, Problem
from grader.assignment.wording import plain_texts
from grader.documents.prose import check_prose
from grader.errors import GraderError
from grader.files.config import locate
from grader.generation.candidates import candidates, faults
from grader.generation.draw import draw_variants
from grader.generation.screen import screen_for
from grader.generation.unseen import unseen_mistakes
from grader.generation.variants import Variants, givens, key, option_order
from grader.jobs.check_files import check_files
from grader.marking.answers import options_in, shown_options
from grader.marking.mark import mark_sheets
from grader.marking.marks import BLANK, CORRECT, FOLLOW_THROUGH, PENDING, ProblemMarks, key_texts
from grader.marking.widths import loosest, widths
from grader.statistics.walk import Walk

_SHEETS_A_WAY = 4
_MOST_CELLS = 300_000
"""Rows × variants in a trial, so that very long data sets are tried on fewer variants."""


@dataclass
class Trial:
    """One problem on many variants."""

    problem: Problem
    variants: int
    redraws: Counter[str]
    """By reason, the draws that were not fit to issue."""
    screened: float
    """The share of sound draws that hide a common mistake, and are passed over too."""
    keys_right: int = 0
    mistakes_made: Counter[str] = field(default_factory=Counter)
    """By mistake, the simulated sheets on which it changed an answer."""
    mistakes_passed: Counter[str] = field(default_factory=Counter)
    """Those of them that lost nothing."""
    conclusions: dict[str, dict[str, float]] = field(default_factory=dict)
    """For each choice that depends on the data, how often each option is right."""
    widths: dict[str, float] = field(default_factory=dict)
    """By numerical part, how far from the key rounding can excuse an answer, as a share of it."""


@dataclass
class Checked:
    trials: list[Trial] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def check(assignment: Assignment, variants: int = 300) -> Checked:
    checked = Checked(errors=list(dict.fromkeys(_prose_errors(assignment))))
    check_files(assignment, checked.warnings, checked.errors)
    for problem in assignment.problems:
        count = min(variants, max(30, _MOST_CELLS // problem.recipe.n))
        try:
            checked.trials.append(_try(assignment, problem, count, checked))
        except GraderError as error:
            checked.errors.append(f"{locate(assignment, problem.id)}: {error}")
        checked.warnings += [
            f"In problem '{problem.id}', part '{name}' is not asked: it {reason}"
            for name, reason in problem.left_out.items()
        ]
        if not problem.gives.data and (names := read_off(problem)):
            checked.notes.append(
                f"In problem '{problem.id}', what is given shows the answer to {', '.join(names)}, "
                "so students read it off."
                + " To have it worked out, list it in `blank`."
                * bool(problem.gives.output)
            )
    checked.notes += unseen_mistakes(assignment)
    return checked


def _prose_errors(assignment: Assignment) -> Iterator[str]:
    for problem in assignment.problems:
        settings, graph = problem.settings, problem.graph
        texts = [assignment.config.instructions, settings.story, settings.source]
        texts += [rule.wording for rule in assignment.config.marking.mistakes.values()]
        texts += [text for exhibit in problem.exhibits for text in exhibit_texts(exhibit)]
        for part in problem.parts:
            texts += [part.text, *(t for each in part.options for t in (each.text, each.feedback))]
            texts += [each.text for each in part.rubric] + [s.text for s in part.model_answer]
            texts += [graph.mistakes[each.mistake].lesson for each in part.options if each.mistake]
        asked = {part.id for part in problem.parts}
        texts += [way.explanation for _, way in graph.ways if asked & way.formulas.keys()]
        symbols = [graph[name].symbol(problem.notation) for name in graph.steps(asked)]
        for text, written in ({t: t for t in texts} | {f"${s}$": s for s in symbols}).items():
            try:
                check_prose(problem, text)
            except GraderError as error:
                yield f"{locate(assignment, written)}: {error}"


def _try(assignment: Assignment, problem: Problem, count: int, checked: Checked) -> Trial:
    problem = problem.as_numbers
    holders, redraws = [f"trial {number}" for number in range(count)], Counter[str]()
    variants = draw_variants(problem, holders, redraws=redraws)
    first = candidates(problem, holders, holders)
    sound = first.take(np.flatnonzero(~np.any(list(faults(problem, first).values()), axis=0)))
    screened = screen_for(problem).rejects(problem, sound).mean() if len(sound) else 0
    trial = Trial(problem, count, +redraws, float(screened))
    alone, exact = replace(assignment, problems=(problem,)), key(problem, variants)
    failing = _mark_keys(alone, variants, trial)
    checked.errors += [
        f"{locate(assignment, name)}: in problem '{problem.id}', the key to part '{name}' is not "
        "marked correct. Check that its options differ, and that `exact` is set only on a count."
        for name in failing
    ]
    _mark_mistakes(alone, variants, trial)
    trial.widths = widths(problem, variants)
    if loose := loosest(problem, variants):
        part, width, step = loose
        remedy = f"Ask for '{step}' too, or set" if step else "Ask for the steps before it, or set"
        checked.warnings.append(
            f"In problem '{problem.id}', marking has little to go on for part '{part.id}': answers "
            f"{width:.0%} from the key can pass as rounding. {remedy} its `tolerance` with "
            "`replay: false`."
        )
    trial.conclusions = dict(_conclusions(problem, variants, exact))
    checked.warnings += [
        f"In problem '{problem.id}', {place} shows the answer to {', '.join(names)}. "
        "Ask that in another problem, which has other data."
        for place, names in giveaways(problem, exact)
    ]
    return trial


def _marks(alone: Assignment, variants: Variants, texts: list[list[str]]) -> ProblemMarks:
    sheets = list(zip(*texts, strict=True))
    return mark_sheets(alone, {alone.problems[0].id: variants}, sheets).problems[0]


def _mark_keys(alone: Assignment, variants: Variants, trial: Trial) -> list[str]:
    """The parts whose key fails, as it is printed or, for a choice, as the option's words."""
    problem, exact = trial.problem, key(trial.problem, variants)
    texts = key_texts(problem, variants, np.array([exact[part.id] for part in problem.parts]))
    for part, column in zip(problem.parts, texts, strict=True):
        if part.options and not part.several:
            shown, order = (
                shown_options(problem, part, variants),
                option_order(problem, part, variants),
            )
            for row in range(0, len(column), 2):
                column[row] = shown[row][order[row].tolist().index(int(exact[part.id][row]) - 1)]
    right = _marks(alone, variants, texts).verdicts == CORRECT
    right[[bool(part.rubric) for part in problem.parts]] = True
    for position, part in enumerate(problem.parts):
        if part.quantity.exact:
            # An answer that needs rounding cannot be held to every digit.
            right[position] &= np.isclose(exact[part.id], exact[part.id].round(6), 1e-12, 1e-12)
    trial.keys_right = int(right.all(axis=0).sum())
    return [part.id for part, row in zip(problem.parts, right, strict=True) if not row.all()]


def _mark_mistakes(alone: Assignment, variants: Variants, trial: Trial) -> None:
    """Marks sheets that are worked without rounding, but for one known mistake each."""
    problem = trial.problem
    bearing = set().union(*({part.id} | problem.graph.ancestors[part.id] for part in problem.parts))
    ways = [(mistake, way) for mistake, way in problem.graph.ways if bearing & way.formulas.keys()]
    if not ways:
        return
    size = max(1, min(_SHEETS_A_WAY, _MOST_CELLS // problem.recipe.n // len(ways)))
    sheets = variants.take(np.arange(size * len(ways)) % len(variants))
    runs = [(way, slice(at * size, (at + 1) * size)) for at, (_, way) in enumerate(ways)]
    given = givens(problem, sheets)
    right, wrong = (
        np.array([walk[part.id] for part in problem.parts])
        for walk in (Walk(problem.graph, given, 1), Walk(problem.graph, given, 1, mistakes=runs))
    )
    shows = np.isfinite(wrong).all(axis=0) & ~np.isclose(wrong, right, 1e-7, 1e-12).all(axis=0)
    rows = np.flatnonzero(shows)
    if len(rows):
        sheets = sheets.take(rows)
        verdicts = _marks(alone, sheets, key_texts(problem, sheets, wrong[:, rows])).verdicts
        # A mistake can leave no option true, and that blank loses its mark.
        is_unwritten = (verdicts == BLANK) & [[not part.options] for part in problem.parts]
        passed = (np.isin(verdicts, [CORRECT, FOLLOW_THROUGH, PENDING]) | is_unwritten).all(axis=0)
        trial.mistakes_made.update(ways[row // size][0].id for row in rows)
        trial.mistakes_passed.update(ways[row // size][0].id for row in rows[passed])


def _conclusions(
    problem: Problem, variants: Variants, exact: Walk
) -> Iterator[tuple[str, dict[str, float]]]:
    example = key(problem, variants.take([0]))
    for part in problem.parts:
        sources = problem.graph.ancestors[part.id]
        settings_only = {"alternative", "experiment"}
        if part.options and any(not problem.graph[n].routes for n in sources - settings_only):
            counts = Counter(
                i for value in exact[part.id].tolist() for i in options_in(part, value)
            )
            yield (
                part.id,
                {
                    plain_texts(problem, part.options[index].text, example)[0]: n / len(variants)
                    for index, n in counts.most_common()
                },
            )
