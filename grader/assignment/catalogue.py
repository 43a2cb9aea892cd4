"""The parts that one problem can ask, as topics and the config write them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import reduce
from typing import Any, NamedTuple

from grader.assignment.gives import FIGURES, Gives
from grader.assignment.schema import Place, SettingError
from grader.assignment.settings import Asked, PartSettings, ProblemSettings, Topic
from grader.errors import GraderError, did_you_mean
from grader.statistics.declared.inference import Alternative
from grader.statistics.formula import rename
from grader.statistics.quantity import is_internal, rename_slots

LONGEST_GRID = 25
CHANCE = "chance"
"""A given between 0 and 1 that differs from student to student."""
_READ_FROM_OUTPUT = {
    **{f"shown_{name}": name for name in ("slope", "intercept", "se_intercept", "t", "r", "s")},
    **{"shown_t_intercept": "t_intercept", "shown_r_squared": "r_squared", "shown_se": "se_slope"},
    **{"shown_p": "f_p_value", "shown_adjusted": "adjusted_r_squared"},
}
"""Where output is given, the topic `output` reads that and not its own tables."""
_SIDES = {
    Alternative.TWO_SIDED: (0, r"\ne", "differs from", "changes"),
    Alternative.GREATER: (1, ">", "is greater than", "rises"),
    Alternative.LESS: (-1, "<", "is less than", "falls"),
}


class Layer(NamedTuple):
    settings: PartSettings
    topic: str
    """Empty for the config."""
    place: Place


class Catalogue:
    def __init__(
        self, settings: ProblemSettings, gives: Gives, topics: Mapping[str, Topic], rows: int
    ) -> None:
        self.settings, self.gives, self.topics, self.rows = settings, gives, topics, rows
        self.standard = gives.graph
        # Where the test's critical value is also the intervals' multiplier, they are one quantity.
        self.aliases = {} if "t_multiplier" in gives.graph else {"t_multiplier": "t_critical"}
        self._layers = {name: [Layer(part, "", ())] for name, part in _facts(settings).items()}
        self._merged: dict[str, Asked] = {}
        for topic_name, topic in topics.items():
            for name, part in topic.parts.items():
                below = [] if part.defines_answer else self._layers.get(name, [])
                self._layers[name] = [*below, Layer(part, topic_name, ("parts", name))]
        for name in gives.table:
            if name in self and name not in self.standard and not self._written(name).given:
                figure = f"figures({self._written(name).formula[0]}, {FIGURES})"
                shown = PartSettings(formula=(figure,), given=True)
                self._layers[name].append(Layer(shown, "", ("gives",)))
        if gives.output:
            zero_null = {"shown_t": "t_zero"} if settings.null_slope else {}
            one_test = {"shown_p": "p_value"} if "p_value" in gives.output.figures else {}
            two_sided = settings.alternative is Alternative.TWO_SIDED
            self.aliases |= _READ_FROM_OUTPUT | zero_null | (one_test if two_sided else {})

    def __contains__(self, name: str) -> bool:
        return name in self._layers or name in self.standard or bool(self._cell(name))

    def __getitem__(self, name: str) -> Asked:
        """The part as finally written. For a cell such as `row_dx_3`, that row's."""
        if name not in self._merged:
            part = self._written(name)
            if cell := self._cell(name):
                part = part.over(self._in_row(*cell))
            self._merged[name] = self._renamed(_as_ruled(part), self.aliases)
        return self._merged[name]

    def names(self) -> list[str]:
        return [
            name for name in (*self._layers, *self.standard.quantities) if not is_internal(name)
        ]

    def cover(self, name: str, entry: Asked, place: Place) -> None:
        """Puts an entry of the config's `ask` over what topics say."""
        self._layers.setdefault(name, []).append(Layer(entry, "", place))
        self._merged.clear()

    def require(self, name: str) -> None:
        if name not in self:
            raise GraderError(f"'{name}' is not a quantity here.{did_you_mean(name, self.names())}")

    @contextmanager
    def blaming(self, name: str, field: str, *within: int | str) -> Iterator[None]:
        """Places what the block refuses where this setting of the part is written."""
        try:
            yield
        except SettingError:
            raise
        except GraderError as error:
            cell = self._cell(name)
            layers = self._layers.get(cell[0] if cell else name) or [Layer(self[name], "", ())]
            having = [layer for layer in layers if field in layer.settings.model_fields_set]
            _, topic, place = (having or layers)[-1]
            place = (*place, field, *within) if having else place
            raise SettingError(place, str(error), topic=topic) from None

    def row_names(self, row: int) -> dict[str, str]:
        """What the ids of `each_row` parts, and `row` itself, stand for in one row."""
        repeated = (
            name
            for name, layers in self._layers.items()
            if any(layer.settings.each_row for layer in layers)
        )
        return {"row": str(row)} | {name: f"{name}_{row}" for name in repeated}

    def _written(self, name: str) -> Asked:
        layers = [layer.settings for layer in self._layers.get(name, ())]
        top = Asked(part=name)
        return reduce(lambda part, below: part.over(below), reversed(layers), top)

    def _cell(self, name: str) -> tuple[str, int] | None:
        column, _, row = name.rpartition("_")
        if re.fullmatch("[1-9][0-9]?", row) and int(row) <= self.rows and column in self._layers:
            return (column, int(row)) if self._written(column).each_row else None
        return None

    def _in_row(self, column: str, row: int) -> Asked:
        part = self._renamed(self._written(column), self.row_names(row))
        return part.model_copy(
            update={
                "each_row": False,
                "name": f"{part.name or column} in row {row}",
                "symbol": tuple(rename(symbol, {"row": str(row)}) for symbol in part.symbol),
            }
        )

    def is_cell(self, name: str) -> bool:
        return self._cell(name) is not None

    def _renamed(self, part: Asked, names: Mapping[str, str]) -> Asked:
        def changed(item: Any, formulas: Iterable[str], texts: Iterable[str]) -> dict[str, str]:
            return {field: rename(getattr(item, field), names) for field in formulas} | {
                field: rename_slots(getattr(item, field), names) for field in texts
            }

        update: dict[str, Any] = changed(part, ["requires"], ["text"])
        update["formula"] = tuple(rename(route, names) for route in part.formula)
        update["options"] = tuple(
            option.model_copy(update=changed(option, ["when"], ["text", "feedback"]))
            for option in part.options
        )
        update["answer"] = tuple(
            each.model_copy(update=changed(each, ["when"], ["text"])) for each in part.answer
        )
        update["wrong"] = tuple(
            wrong.model_copy(update=changed(wrong, ["formula"], ["feedback"]))
            for wrong in part.wrong
        )
        return part.model_copy(update=update)


def _as_ruled(part: Asked) -> Asked:
    if not part.right:
        return part
    options = tuple(
        option.model_copy(update={"when": str(int(number in part.right))})
        for number, option in enumerate(part.options, 1)
    )
    return part.model_copy(update={"options": options, "requires": ""})


def _facts(settings: ProblemSettings) -> dict[str, PartSettings]:
    """The problem's settings as givens, for wording and for the `when` of options."""
    side, sign, comparison, trend = _SIDES[settings.alternative]
    x, y = settings.x.name, settings.y.name
    claim = f"mean {y} {trend} as {x} increases"
    if settings.null_slope:
        null = f"{settings.null_slope:.15g}".replace("-", "−")
        claim = f"the slope of mean {y} against {x} {comparison} {null}"
    facts = {
        "alternative": (side, comparison, sign),
        "claim": (side, claim, "H_a"),
        "experiment": (int(settings.experiment), "random assignment", ""),
        "individual": (1, settings.individual, ""),
        "individuals": (1, settings.individuals, ""),
    }
    return {CHANCE: PartSettings(given=True)} | {
        name: PartSettings(formula=(str(value),), given=True, name=words, symbol=(symbol,))
        for name, (value, words, symbol) in facts.items()
    }
