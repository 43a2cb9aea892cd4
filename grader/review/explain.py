"""How one mark was reached, from the stored story, in words that a student can be shown."""

import re
from collections.abc import Iterator

import numpy as np

from grader.assignment.model import Problem
from grader.assignment.wording import plain_texts, without_markup
from grader.marking.marks import BLANK, FOLLOW_THROUGH, INCORRECT, Finding, ProblemMarks
from grader.marking.priors import BAND
from grader.marking.story import Step, Working
from grader.review.overview import shortened
from grader.statistics.formula import Formula, rename

_SIGNS = {"sqrt": "√", "sum": "Σ", "^2": "²", " * ": " × ", " - ": " − ", "_": " "}


def reasons(marks: ProblemMarks, at: int, sheet: int) -> Iterator[str]:
    """Sentences of plain text. Nothing is judged again."""
    part, verdict, answers = marks.problem.parts[at], marks.verdicts[at, sheet], marks.answers
    if part.line:
        yield (
            f"Answer “{shortened(answers.texts[at][sheet])}”. {answers.notes.get((at, sheet), '')}"
            if verdict != BLANK
            else "No answer."
        )
        for name, half in (("Intercept", marks.problem.intercept_places[at]), ("Slope", at)):
            yield f"{name}: {' '.join(reasons(marks.as_numbers, half, sheet))}"
        return
    marks = marks.as_numbers
    if part.rubric:
        yield (
            f"Answer “{' '.join(answers.texts[at][sheet].split())}”."
            if verdict != BLANK
            else "No answer."
        )
        yield from (f"A model answer: {text}" for text in [marks.expected_texts[at][sheet]] if text)
        return
    key = marks.expected_texts[at][sheet] if part.options else f"{marks.expected[at, sheet]:.8g}"
    typed = f"Answer “{shortened(answers.texts[at][sheet])}”{_reading(marks, at, sheet)}"
    yield f"{'No answer' if verdict == BLANK else typed}. The key is {key}."
    if (note := answers.notes.get((at, sheet))) and not re.fullmatch(r"Read as \S+\.", note):
        yield note
    if found := marks.finding_at(sheet, at):
        yield _cause(marks, found, at, sheet)
    if not np.isnan(answers.value[at, sheet]):
        yield from _choice(marks, at, sheet) if part.options else _number(marks, at, sheet)
    if marks.impossible[at, sheet]:
        yield f"The value is impossible. {part.quantity.limits.reason}".strip()
    if marks.withheld[at, sheet]:
        yield "Follow-through is withheld, because the sheet does not fit this student's data."
    if part.dropped or part.credit_everyone:
        yield "The part is dropped." if part.dropped else "Everyone is given the points."


def _reading(marks: ProblemMarks, at: int, sheet: int) -> str:
    value, reach = marks.answers.value[at, sheet], marks.answers.reach[at, sheet]
    if np.isnan(value) or marks.problem.parts[at].options:
        return ""
    if marks.answers.is_bound[at, sheet]:
        return f", read as between {value - reach:.6g} and {value + reach:.6g}"
    return f", read as {value:.12g}" + f" ± {reach:.3g}" * bool(reach)


def _cause(marks: ProblemMarks, found: Finding, at: int, sheet: int) -> str:
    if found.parts[0] != at:
        number = marks.problem.parts[found.parts[0]].box.number
        return f"This goes back to the mistake {found.mistake.id}, charged at part {number}."
    said = plain_texts(marks.problem, found.explanation, marks.own_numbers)[sheet]
    other = f", or else {found.alternative.id}" if found.alternative else ""
    return f"{'Possible' if found.hedged else 'Known'} mistake {found.mistake.id}{other}: {said}"


def _choice(marks: ProblemMarks, at: int, sheet: int) -> Iterator[str]:
    verdict = marks.verdicts[at, sheet]
    if verdict == FOLLOW_THROUGH:
        yield "It is the choice that the student's own earlier answers lead to."
    elif verdict != INCORRECT and marks.answers.value[at, sheet] != marks.expected[at, sheet]:
        yield "The result is so near the boundary that honest rounding leads to this choice."


def _number(marks: ProblemMarks, at: int, sheet: int) -> Iterator[str]:
    problem, answers, part = marks.problem, marks.answers, marks.problem.parts[at]
    value, is_bound = answers.value[at, sheet], answers.is_bound[at, sheet]
    key, own = marks.expected[at, sheet], marks.own_numbers[part.id][sheet]
    is_accepted = marks.verdicts[at, sheet] != INCORRECT or marks.withheld[at, sheet]
    reach = answers.reach[at, sheet] * 1.1 + 1e-7 * abs(value)
    if is_accepted and abs(key - value) <= reach:
        yield "It agrees with the key to that precision."
    elif is_accepted and not is_bound and part.tolerates(np.asarray(value), np.asarray(key)):
        yield "It is within the config's tolerance of the key."
    elif not (is_accepted or part.is_replayed or is_bound):
        yield "It is outside the config's tolerance, and the replay of rounding is turned off."
    elif working := marks.story(sheet).workings.get(at):
        found = working.steps[-1].found
        is_exact = abs(found - value) <= 2 * reach
        does = "gives" if is_exact else f"comes within {_apart(found, value)} of"
        yield f"This working {does} it:"
        yield from _working(problem, working)
    elif is_accepted and abs(key - value) <= BAND * abs(key):
        yield f"It is {_apart(value, key)} from the key, which is near enough."
    elif part.quantity.routes:
        taught = _sentence(problem, _taught(marks, at, sheet))
        if not is_accepted:
            yield f"The right working, from the student's earlier answers: {taught}"
            if not (marks.finding_at(sheet, at) or marks.impossible[at, sheet] or is_bound):
                yield "No likely rounding or known mistake gives the answer, so it is a slip."
        elif abs(own - value) <= max(reach, BAND * abs(own)):
            yield f"It follows from the student's earlier answers: {taught}"
        elif part.tolerates(np.asarray(value), np.asarray(own)):
            yield f"It is within the config's tolerance of what their answers give: {taught}"
        else:
            yield "An earlier version accepted it, and kept no working."


def _apart(value: float, right: float) -> str:
    return f"{100 * abs(value / right - 1):.2g} %"


def _taught(marks: ProblemMarks, at: int, sheet: int) -> Step:
    part, walk = marks.problem.parts[at], marks.own_numbers
    route, result = part.quantity.routes[0], walk[part.id][sheet]
    carried = {name: walk.evaluate(Formula(name)) for name in route.parents}
    inputs = {name: values[sheet] for name, values in carried.items() if values.ndim == 1}
    return Step(part.id, route.source, inputs, result, result)


def _working(problem: Problem, working: Working) -> Iterator[str]:
    how = "cut to" if working.cuts else "rounded to"
    for step in (step for step in working.steps if step.formula and step.name in problem.graph):
        if step.formula == f"_{step.name}" and step.used == step.found:
            continue  # It only repeats the same result, which was found earlier.
        words = [_sentence(problem, step)]
        if step.inner:
            words.append(f"The results on the way are {how} {' or '.join(step.inner)}.")
        if step.used != step.found:
            is_rounded = step.rounding and not step.is_error
            words.append(
                f"It is {f'{how} {step.rounding}:' if is_rounded else 'taken as'} {step.used:.8g}."
            )
        yield " ".join([*words, *["This is the error."] * step.is_error])


def _sentence(problem: Problem, step: Step) -> str:
    """Such as `SE(b) = s / √(Sxx) = 0.10667, with s = 5.46 and Sxx = 2620.`"""
    symbols = {
        name: without_markup(problem.graph[name].symbol(problem.notation)).strip()
        for name in re.findall(r"\w+", f"{step.name} {step.formula}")
        if name in problem.graph
    }
    formula = re.sub(r"from_mean\((\w+), (\w)\)", r"(\1 - mean of \2)", step.formula)
    formula = re.sub(r"(sum|sqrt)\((\w+)\)", r"\1\2", rename(formula, symbols))
    for written, sign in _SIGNS.items():
        formula = formula.replace(written, sign)
    inputs = ", ".join(
        f"{symbols.get(name, name)} = {one:.8g}" for name, one in step.inputs.items()
    )
    is_worked = bool(inputs) and step.formula not in step.inputs
    result = f"{step.found:.8g}" if np.isfinite(step.found) else "no number"
    return f"{symbols[step.name]} = {formula} = {result}{f', with {inputs}' * is_worked}."
