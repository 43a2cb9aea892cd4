"""How each mark on one sheet was reached, in enough detail to settle a dispute."""

import re
from collections.abc import Iterator

import numpy as np

from grader.assignment.model import Part
from grader.assignment.wording import plain_texts
from grader.generation.variants import givens
from grader.marking import marks as verdicts
from grader.marking.marks import ProblemMarks
from grader.review.overview import shortened
from grader.statistics import paths
from grader.statistics.arrays import Array
from grader.statistics.formula import Formula
from grader.statistics.walk import LONGEST_HAND_TABLE, Walk

_PATHS, _ON_LONG_TABLE = 4096, 384
_COMPARED = 200
"""Of the paths that give an answer, so many are searched for the plainest."""


class _Replay(Walk):
    """The honest paths of one sheet, open to view at every step."""

    def __init__(self, marks: ProblemMarks, sheet: int) -> None:
        problem, one = marks.problem, np.array([sheet])
        typed = marks.answers.take(one).carried(problem)
        count = _PATHS if problem.recipe.n <= LONGEST_HAND_TABLE else _ON_LONG_TABLE
        super().__init__(problem.graph, givens(problem, marks.variants.take(one)), count, typed)
        self.sheet = sheet
        self.typed = {name: answer.value[0] for name, answer in typed.items()}

    def on_path(self, name: str, path: int) -> tuple[Array, Array]:
        """What one path finds at a step, and what it takes on to the later steps."""
        found, used = self.result(name), self.carried(name)
        return found[..., path % found.shape[-2], 0], used[..., path % used.shape[-2], 0]


def reasons(marks: ProblemMarks, at: int, sheet: int) -> Iterator[str]:
    return _reasons(marks, at, _Replay(marks, sheet))


def _reasons(marks: ProblemMarks, at: int, replay: _Replay) -> Iterator[str]:
    sheet = replay.sheet
    part, verdict, answers = marks.problem.parts[at], marks.verdicts[at, sheet], marks.answers
    key = marks.expected_texts[at][sheet] if part.options else f"{marks.expected[at, sheet]:.8g}"
    typed = f"Answer “{shortened(answers.texts[at][sheet])}”{_reading(marks, at, sheet)}"
    yield f"{'No answer' if verdict == verdicts.BLANK else typed}. The key is {key}."
    if (note := answers.notes.get((at, sheet))) and not re.fullmatch(r"Read as \S+\.", note):
        yield note
    if not np.isnan(answers.value[at, sheet]):
        yield from _working(marks, at, replay)
    if marks.impossible[at, sheet]:
        yield f"The value is impossible. {part.quantity.limits.reason}".strip()
    if marks.withheld[at, sheet]:
        yield "Follow-through is withheld, because the sheet does not fit this student's data."
    if (found := marks.finding_at(sheet, at)) and found.parts[0] == at:
        said = plain_texts(marks.problem, found.explanation, marks.own_numbers)[sheet]
        yield f"Known mistake {found.mistake.id}: {said}"
    elif found:
        number = marks.problem.parts[found.parts[0]].box.number
        yield f"This goes back to the mistake {found.mistake.id}, charged at part {number}."
    if part.dropped or part.credit_everyone:
        yield "The part is dropped." if part.dropped else "Everyone is given the points."


def _reading(marks: ProblemMarks, at: int, sheet: int) -> str:
    value, reach = marks.answers.value[at, sheet], marks.answers.reach[at, sheet]
    if np.isnan(value) or marks.problem.parts[at].options:
        return ""
    if marks.answers.is_bound[at, sheet]:
        return f", read as between {value - reach:.6g} and {value + reach:.6g}"
    return f", read as {value:.12g}" + f" ± {reach:.3g}" * bool(reach)


def _working(marks: ProblemMarks, at: int, replay: _Replay) -> Iterator[str]:
    sheet = replay.sheet
    part, value = marks.problem.parts[at], marks.answers.value[at, sheet]
    reach = marks.answers.reach[at, sheet] * (1 + 1e-9) + 1e-12 * abs(value)
    is_credited = marks.verdicts[at, sheet] != verdicts.INCORRECT
    is_bound = marks.answers.is_bound[at, sheet]
    is_replayed = part.is_replayed or is_bound
    key, own = marks.expected[at, sheet], replay[part.id][0]
    if part.options:
        if marks.verdicts[at, sheet] == verdicts.FOLLOW_THROUGH:
            yield "It is the choice that the student's own earlier answers lead to."
        elif is_credited and value != key:
            yield "The result is so near the boundary that honest rounding leads to this choice."
    elif abs(key - value) <= reach and is_replayed:
        yield "It agrees with the key to that precision."
    elif is_credited and not is_bound and (target := _within_tolerance(part, value, key, own)):
        yield f"It is within the config's tolerance of {target}."
    elif not is_replayed:
        yield "It is outside the config's tolerance, and the replay of rounding is turned off."
    elif part.quantity.routes:
        misses = np.nan_to_num(np.abs(replay.result(part.id)[:, 0] - value), nan=np.inf)
        matching = np.flatnonzero(misses <= reach).tolist()
        plainest = min(
            matching[:_COMPARED],
            key=lambda p: sum(map(len, _rounded(replay, part.id, p).values())),
            default=None,
        )
        is_mistake = not matching and marks.finding_at(sheet, at)
        path = (0 if is_mistake else int(misses.argmin())) if plainest is None else plainest
        if matching:
            how = "This working gives it"
        elif is_mistake:
            how = "The right working on their numbers"
        elif is_credited:
            how = "Honest working comes close enough"
        else:
            how = "The nearest honest working misses it"
        yield f"{how}: {_step(replay, part.id, path)}"
        if rounded := _rounded(replay, part.id, path):
            carried = (f"{', '.join(steps)} {how}" for how, steps in rounded.items())
            yield f"Carried into it: {'; '.join(carried)}."
        if matching and not (
            is_credited or marks.withheld[at, sheet] or marks.impossible[at, sheet]
        ):
            yield (
                f"But only {len(matching)} of {len(misses)} ways of working do, "
                "and an error fits the sheet as a whole better."
            )


def _within_tolerance(part: Part, value: float, key: float, own: float) -> str:
    for target, name in ((key, "the key"), (own, f"{own:.8g}, which their earlier answers give")):
        if part.tolerates(np.asarray(value), np.asarray(target)):
            return name
    return ""


def _route(replay: _Replay, name: str, path: int) -> Formula:
    routes = replay.graph[name].routes
    return routes[int(paths.routes(name, len(replay.paths), len(routes))[path])]


def _step(replay: _Replay, name: str, path: int) -> str:
    """Such as `s / sqrt(sxx) = 0.10667, with s = 5.46, sxx = 2620`."""
    route = _route(replay, name, path)
    inputs = ((parent, replay.on_path(parent, path)[1]) for parent in route.parents)
    numbers = ", ".join(f"{parent} = {used:.8g}" for parent, used in inputs if used.ndim == 0)
    text = f"{route.source} = {replay.on_path(name, path)[0]:.8g}" + f", with {numbers}" * bool(
        numbers
    )
    return re.sub(r"\b_", "", text) + "."


def _rounded(replay: _Replay, name: str, path: int) -> dict[str, list[str]]:
    """The earlier steps at which this path went on with another number than it found, by how."""
    rounded: dict[str, list[str]] = {}
    steps = list(_route(replay, name, path).parents)
    for step in (step for step in steps if replay.graph[step].routes):
        (found, used), habit = replay.on_path(step, path), replay.paths.habits(step)[path, 0]
        if np.allclose(used, replay.typed.get(step, np.nan), 1e-12, 0):
            how = "as answered"
        else:
            how = (
                "near the answer" if habit == paths.UNROUNDED else f"to {paths.HABITS[habit].name}"
            )
            steps += [one for one in _route(replay, step, path).parents if one not in steps]
        if not np.allclose(found, used, 1e-12, 0):
            rounded.setdefault(how, []).append(step.lstrip("_"))
    return rounded
