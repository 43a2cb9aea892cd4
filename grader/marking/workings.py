"""Reads the working behind an answer out of the filter."""

import numpy as np

from grader.marking.habits import STYLES
from grader.marking.retrace import Retrace
from grader.marking.story import Step, Working
from grader.statistics.arrays import Flags
from grader.statistics.paths import ALL_HABITS, UNROUNDED, routes
from grader.statistics.walk import LONGEST_HAND_TABLE


class Workings:
    """The path that gave each of some answers, traced back through its forebears.

    It outlives the filter's arrays, so that only the winning story's workings are written out.
    """

    def __init__(self, run: Retrace, cells: Flags) -> None:
        batch, (parts, sheets) = run.batch, cells.nonzero()
        self._problem, self._count, self._is_number = batch.problem, run.count, batch.is_number
        self._is_by_hand = len(batch.given["x"]) <= LONGEST_HAND_TABLE
        self._cell, self._steps = np.cumsum(cells).reshape(cells.shape) - 1, {}
        last = np.array([part.id for part in batch.problem.parts])[parts]
        self._mistakes, self._slips, path = batch.mistakes, batch.slips, run.giver[cells]
        for name, trace in reversed(run.traces.items()):
            after = path
            if trace.ancestors is not None:
                path = trace.ancestors[path, sheets] // len(batch)
                path = np.where(last == name, run.giver[cells], path)
            if trace.used.ndim == 2:
                found, used = (
                    values[at % len(values), sheets % values.shape[1]]
                    for values, at in ((trace.found, path), (trace.used, after))
                )
                self._steps[name] = np.array([found, used, path, trace.style[path, sheets]])

    def of(self, at: int, sheet: int) -> Working:
        """Back from the answer to the student's own earlier ones, without the exact steps."""
        problem, cell, last = self._problem, self._cell[at, sheet], self._problem.parts[at].id
        answered = {
            p.id for p, is_so in zip(problem.parts, self._is_number[:, sheet], strict=True) if is_so
        }
        wrong = [way.formulas for way, sheets in self._mistakes if sheet in sheets]
        steps, needed, earlier = [], {last}, set(self._steps)
        for name, values in self._steps.items():
            earlier.remove(name)
            if name not in needed or not (choices := problem.graph[name].routes):
                continue
            found, used, path, style = values[:, cell].tolist()
            found, used = _short(found), _short(found if name == last else used)
            if name in answered and name != last:
                steps.append(Step(name, "", {}, used, used))
                continue
            route = choices[routes(name, self._count, len(choices))[int(path)]]
            route = next((formulas[name] for formulas in wrong if name in formulas), route)
            inputs = {p: _short(self._steps[p][1, cell]) for p in route.parents if p in earlier}
            jots = route.jots if self._is_by_hand or len(inputs) == len(route.parents) else []
            own, *inner = (
                STYLES.habit_at(step, int(style), int(path), self._count, inner=step != name)
                for step in (name, *jots)
            )
            rounding = ALL_HABITS[own].name if used != found and own != UNROUNDED else ""
            within = dict.fromkeys(ALL_HABITS[one].name for one in inner if one != UNROUNDED)
            is_slip = name in self._slips and np.isfinite(self._slips[name].value[sheet])
            is_error = bool(is_slip) or route not in choices
            steps.append(
                Step(name, route.source, inputs, found, used, rounding, (*within,), is_error)
            )
            needed.update(inputs)
        cuts = STYLES.cuts[int(self._steps[last][3, cell])]
        return Working(_inexact(steps[::-1]), bool(cuts))


def _inexact(steps: list[Step]) -> list[Step]:
    kept: dict[str, Step] = {}
    for step in steps:
        is_plain = step.formula and step.found == step.used and not (step.inner or step.is_error)
        if step is steps[-1] or not is_plain or kept.keys() & step.inputs:
            kept[step.name] = step
    return list(kept.values())


def _short(value: float) -> float:
    return float(f"{value:.8g}")
