"""Turns the formulas and prose that authors write into quantities, refusing what cannot work."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from grader.assignment.catalogue import CHANCE, Catalogue
from grader.assignment.model import option_value
from grader.assignment.settings import Asked
from grader.errors import GraderError, did_you_mean
from grader.statistics.formula import Formula
from grader.statistics.functions import FUNCTIONS
from grader.statistics.quantity import SLOT, TEXT_SLOT, Limits, Mistake, Quantity, Way, more_ways

_ATTRIBUTES = {"x": ("unit", "one_unit"), "y": ("unit",)}
_TRUTH = {"true": "1", "yes": "1", "false": "0", "no": "0"}


@dataclass
class Authored:
    """What one part adds to the graph."""

    quantities: list[Quantity] = field(default_factory=list)
    ways: list[Mistake] = field(default_factory=list)
    worked_from: list[str] = field(default_factory=list)
    """The ids that a student needs in order to answer."""
    mentions: list[str] = field(default_factory=list)
    """All other ids in its formulas and prose."""
    sayings: list[Formula] = field(default_factory=list)
    """The numbers in a model answer, and the conditions on its sentences."""


def is_column(node: ast.expr) -> bool:
    """Whether a formula gives a value for each row. Refuses, say, the sum of a single number."""
    if isinstance(node, ast.Name):
        return node.id in ("x", "y")
    if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Name)):
        inner = [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
        return any([is_column(child) for child in inner])  # noqa: C419 (each must be checked)
    function, found = FUNCTIONS[node.func.id], [is_column(each) for each in node.args]
    for position, column in enumerate(found):
        if position in function.columns and not column:
            raise GraderError(
                f"{node.func.id}() needs a column, such as x or y - slope * x, "
                f"and '{ast.unparse(node.args[position])}' is one number."
            )
        if column and position and function.columns and position not in function.columns:
            raise GraderError(f"The second value in {node.func.id}() must be a row's number.")
    return not function.of_column and (found[0] if function.columns else any(found))


def read_formula(catalogue: Catalogue, source: str, *, column: bool = False) -> Formula:
    formula = Formula(source)
    for name in formula.parents:
        _require_number(catalogue, name)
    if is_column(formula.tree) != column:
        raise GraderError(
            f"'{source}' is one number, and a plot needs one for each row. Use x or y in it."
            if column
            else f"'{source}' gives a value for each row, where one number is needed. "
            "Use sum(...), mean(...) or at(..., observation)."
        )
    return formula


def _require_number(catalogue: Catalogue, name: str) -> None:
    catalogue.require(name)
    if name not in catalogue.standard and catalogue[name].each_row:
        raise GraderError(f"'{name}' has a value for each row. Name one, such as {name}_1.")


def read_prose(catalogue: Catalogue, prose: str) -> list[str]:
    """The ids that its slots use."""
    if "{{" in SLOT.sub("", re.sub(r"\$[^$]*\$", "", prose)) or "{%" in prose:
        raise GraderError("Write a slot as {{ slope }} or {{ x.name }}, with both pairs of braces.")
    names: list[str] = []
    for slot in SLOT.findall(prose):
        if named := TEXT_SLOT.fullmatch(slot):
            _require_number(catalogue, named[1])
            known = ("name", "symbol", *_ATTRIBUTES.get(named[1], ()))
            if named[2] not in known:
                raise GraderError(f"After '{named[1]}.' put one of: {', '.join(known)}.")
            names += [named[1]] * (named[1] not in catalogue.standard)
        else:
            names += read_formula(catalogue, slot).parents
    return names


def authored(catalogue: Catalogue, name: str, mistakes: Mapping[str, Mistake]) -> Authored:
    part, result = catalogue[name], Authored()
    with catalogue.blaming(
        name, "rubric" if part.rubric else "formula" if part.formula else "options"
    ):
        _check_kind(name, part, is_standard=name in catalogue.standard)
    with catalogue.blaming(name, "right"):
        _check_right(part)
    with catalogue.blaming(name, "text"):
        result.mentions += read_prose(catalogue, part.text)
    if part.options:
        _add_choice(catalogue, name, mistakes, result)
    elif part.rubric:
        _add_written(catalogue, name, result)
    elif part.line:
        _add_equation(catalogue, name, result)
    elif name not in catalogue.standard:
        _add_number(catalogue, name, result)
    for index, wrong in enumerate(part.wrong):
        with catalogue.blaming(name, "wrong", index):
            formula = read_formula(catalogue, wrong.formula)
            explanation = wrong.feedback or _mistake(wrong.mistake, mistakes).lesson
            result.mentions += [*formula.parents, *read_prose(catalogue, explanation)]
            way = Way(explanation, {name: formula})
            result.ways.append(more_ways(_mistake(wrong.mistake, mistakes).id, way))
    if part.requires:
        with catalogue.blaming(name, "requires"):
            result.mentions += read_formula(catalogue, part.requires).parents
    return result


def _check_kind(name: str, part: Asked, *, is_standard: bool) -> None:
    if part.line and (
        is_standard
        or part.formula
        or part.options
        or part.rubric
        or part.given
        or part.wrong
        or part.each_row
    ):
        raise GraderError(
            f"Part '{name}' has a `line`, so it needs an id of its own, and takes no other kind of "
            "answer."
        )
    if part.answer and not part.rubric:
        raise GraderError(f"Part '{name}' has a model answer and no rubric. Add a `rubric`.")
    if part.rubric and (part.formula or part.options or part.given or part.wrong or part.each_row):
        raise GraderError(
            f"Part '{name}' has a rubric, so it is a written part, which takes no formula, "
            "options, `given`, `wrong` or `each_row`. Give your part another id, or remove those."
        )
    if is_standard and (part.defines_answer or part.given or part.each_row):
        raise GraderError(f"'{name}' is a standard quantity. Give your part another id.")
    if part.formula and part.options:
        raise GraderError(f"Part '{name}' has both a formula and options. Keep one.")
    if not (is_standard or part.defines_answer or name == CHANCE):
        raise GraderError(f"Part '{name}' is not a standard quantity. Add a formula or options.")
    if part.options and (part.given or part.wrong):
        raise GraderError("A choice takes neither `given` nor `wrong`. Options have a `mistake`.")


def _check_right(part: Asked) -> None:
    if part.right and not part.options:
        raise GraderError("Only a choice takes `right`. Remove it.")
    if max(part.right, default=0) > len(part.options) or (part.right[1:] and not part.several):
        raise GraderError(f"Give the number of one option, from 1 to {len(part.options)}.")


def _mistake(name: str, mistakes: Mapping[str, Mistake]) -> Mistake:
    if name not in mistakes:
        raise GraderError(
            f"There is no mistake '{name}'.{did_you_mean(name, mistakes)} "
            "A topic can declare one under `misconceptions`."
        )
    return mistakes[name]


def _quantity(name: str, part: Asked, routes: Iterable[Formula]) -> Quantity:
    words = part.name or part.part.replace("_", " ")
    return Quantity(name, words, part.symbol or (r"\text{answer}",), tuple(routes), exact=True)


def _add_number(catalogue: Catalogue, name: str, result: Authored) -> None:
    part = catalogue[name]
    with catalogue.blaming(name, "formula"):
        routes = [read_formula(catalogue, source) for source in part.formula]
    with catalogue.blaming(name, "upper_end_of"):
        if part.upper_end_of:
            _require_number(catalogue, part.upper_end_of)
            result.mentions.append(part.upper_end_of)
    is_share = part.proportion or part.p_value
    low, high = part.limits or ((0, 1) if is_share else Limits()[:2])
    reason = f"This always lies between {low:g} and {high:g}."
    number = replace(
        _quantity(name, part, routes),
        # A deviation of zero would otherwise have a key such as 1.8e-15.
        stable=Formula(f"round({part.formula[0]}, 12)") if catalogue.is_cell(name) else None,
        limits=Limits(low, high, reason),
        proportion=is_share,
        p_value=part.p_value,
        exact=part.exact or part.given,
        upper_end_of=part.upper_end_of,
    )
    result.quantities.append(number)
    (result.mentions if part.given else result.worked_from).extend(number.parents)


def _add_choice(
    catalogue: Catalogue, name: str, mistakes: Mapping[str, Mistake], result: Authored
) -> None:
    part = catalogue[name]
    for index, option in enumerate(part.options):
        with catalogue.blaming(name, "options", index):
            source = as_formula(option.when)
            result.worked_from += read_formula(catalogue, source).parents
            result.mentions += read_prose(catalogue, f"{option.text}\n{option.feedback}")
            if option.mistake:
                _mistake(option.mistake, mistakes)
            if option.text in [other.text for other in part.options[:index]]:
                raise GraderError("An earlier option has the same text. Change or remove one.")
            right = Formula(f"({source}) != 0", jotted=False)
            result.quantities.append(_quantity(f"{name}__{index}", part, [right]))
    with catalogue.blaming(name, "options"):
        if len(part.options) < 2:
            raise GraderError("A choice needs at least two options.")
        if all(as_formula(each.when) == "0" for each in part.options):
            raise GraderError("No option is right. Add `when: true`, or a formula, to one.")
        total = Formula(" + ".join(_terms(name, part)), jotted=False)
    result.quantities.append(_quantity(name, part, [total]))


def _add_written(catalogue: Catalogue, name: str, result: Authored) -> None:
    part = catalogue[name]
    for index, sentence in enumerate(part.answer):
        with catalogue.blaming(name, "answer", *[index] * (len(part.answer) > 1)):
            result.mentions += read_prose(catalogue, sentence.text)
            slots = [each for each in SLOT.findall(sentence.text) if not TEXT_SLOT.fullmatch(each)]
            result.sayings += [
                read_formula(catalogue, f) for f in (as_formula(sentence.when), *slots)
            ]
    result.worked_from += [parent for formula in result.sayings for parent in formula.parents]
    for index, item in enumerate(part.rubric):
        with catalogue.blaming(name, "rubric", index):
            result.mentions += read_prose(catalogue, item.text)
            result.mentions += read_formula(catalogue, item.quotes).parents if item.quotes else ()
            if item.text in [other.text for other in part.rubric[:index]]:
                raise GraderError("An earlier item has the same text. Change or remove one.")
    result.quantities.append(_quantity(name, part, [Formula("0", jotted=False)]))


def _add_equation(catalogue: Catalogue, name: str, result: Authored) -> None:
    part = catalogue[name]
    for side, (words, source) in enumerate(
        zip(("intercept", "slope"), part.line or (), strict=True)
    ):
        with catalogue.blaming(name, "line"):
            _require_number(catalogue, source)
        result.worked_from.append(source)
        symbol, route = (rf"\text{{{words}}}",), Formula(source, jotted=False)
        result.quantities.append(Quantity(f"{name}__{side}", words, symbol, (route,)))
    result.quantities.append(_quantity(name, part, [Formula("0", jotted=False)]))


def as_formula(condition: str) -> str:
    return _TRUTH.get(condition.casefold(), condition)


def _terms(name: str, part: Asked) -> Iterator[str]:
    for index in range(len(part.options)):
        yield f"{option_value(index, several=part.several)} * {name}__{index}"
