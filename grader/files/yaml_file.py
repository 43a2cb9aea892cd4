"""A YAML file checked against a model, with errors that give the line."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any, get_args

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from grader.assignment.schema import Place, Section, SettingError
from grader.errors import GraderError, did_you_mean
from grader.files.uploads import Upload

LARGEST_FILE = 2_000_000
MOST_VALUES = 200_000
DEEPEST = 20
MOST_ERRORS = 40

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NOTHING = ("", "~", "null", "Null", "NULL")
_REMEDIES = {
    "missing": "This is missing. Add it.",
    "model_type": "Settings such as `name: value` belong here, indented on the lines below",
    "dict_type": "Entries such as `id: ...` belong here, indented on the lines below",
    "tuple_type": "A list belongs here, as [a, b] or as lines that each start with `- `",
    "string_type": "Text belongs here. Put quotes round it if it has a colon or starts with [ or {",
    "float_parsing": "A number belongs here, with a decimal point and no unit, such as 1.5",
    "int_parsing": "A whole number belongs here",
    "bool_parsing": "Write true or false",
}


class YamlFile:
    """Every value is read as text and left to the model, so `007` and `no` stay as typed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lines: dict[Place, int] = {}
        self._repeated: list[Place] = []
        if path.is_file() and path.stat().st_size > LARGEST_FILE:
            raise GraderError(f"{path} is over {LARGEST_FILE // 10**6} MB. Is it the right file?")
        # Text copied from a web page has no-break spaces, which YAML does not count as spaces.
        text = Upload.read(path).text().replace("\N{NO-BREAK SPACE}", " ")
        try:
            self._check_depth(text)
            root = yaml.compose(text, _LOADER)
        except yaml.YAMLError as error:
            raise GraderError(_not_yaml(path, text, error)) from None
        if not isinstance(root, yaml.MappingNode):
            raise GraderError(f"{path} should hold settings, one to a line, such as `title: ...`.")
        self._data = self._plain(root, ())

    def validated[M: BaseModel](self, model: type[M]) -> M:
        settings, errors = self.salvaged(model)
        if errors or settings is None:
            raise GraderError(report(map(self.explain, errors)))
        return settings

    def salvaged[M: BaseModel](self, model: type[M]) -> tuple[M | None, list[SettingError]]:
        """The errors, and the settings without the faulty ones if they then stand."""
        errors = [SettingError(place, "This is given twice. Keep one.") for place in self._repeated]
        try:
            return model.model_validate(self._data), errors
        except ValidationError as refusal:
            errors += _setting_errors(model, refusal.errors())
        try:
            return model.model_validate(_without(self._data, (), {e.place for e in errors})), errors
        except ValidationError:
            return None, errors

    def where(self, place: Place) -> str:
        """The file, the line of the nearest key that is written there, and the key's full name."""
        written = next(
            (place[:n] for n in range(len(place), 0, -1) if place[:n] in self._lines), ()
        )
        keys = "".join(f"[{key + 1}]" if isinstance(key, int) else f".{key:.60}" for key in place)
        return f"{self.path}, line {self._lines.get(written, 1)}: {keys.lstrip('.')}"

    def explain(self, error: SettingError) -> str:
        return f"{self.where(error.place)}: {error}"

    def texts(self) -> dict[str, Place]:
        """Each value, and the first place where it is written."""
        found: dict[str, Place] = {}
        for place in self._lines:
            with suppress(LookupError, TypeError):
                if isinstance(value := reduce(getitem, place, self._data), str):
                    found.setdefault(value, place)
        return found

    def _check_depth(self, text: str) -> None:
        # Building the tree recurses in C, where running out of stack ends the process.
        if sum(map(text.count, "[{-:?")) < 2000:
            return
        depth = 0
        for count, event in enumerate(yaml.parse(text, _LOADER)):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            self._check_size(count, depth)

    def _check_size(self, values: int, depth: int) -> None:
        if values > MOST_VALUES or depth > DEEPEST:
            raise GraderError(f"{self.path} has too many values, or nests them too deeply.")

    def _plain(self, node: yaml.Node, place: Place) -> Any:
        self._lines.setdefault(place, node.start_mark.line + 1)
        self._check_size(len(self._lines), len(place))
        if isinstance(node, yaml.ScalarNode):
            return None if not node.style and node.value in _NOTHING else node.value
        if isinstance(node, yaml.SequenceNode):
            return [self._plain(item, (*place, at)) for at, item in enumerate(node.value)]
        values: dict[str, Any] = {}
        for key, value in node.value:
            name = key.value if isinstance(key, yaml.ScalarNode) else "{...}"
            self._lines[*place, name] = key.start_mark.line + 1
            if name in values:
                self._repeated.append((*place, name))
            else:
                values[name] = self._plain(value, (*place, name))
        # An unknown key stays even when empty: it may be the tail of a value cut at a comma.
        return {k: v for k, v in values.items() if v is not None or not k.isidentifier()}


def with_values(path: Path, values: Mapping[tuple[str, ...], str]) -> str:
    """A valid file's text with other values at these keys, and its comments as they are."""
    text = Upload.read(path).text().replace("\N{NO-BREAK SPACE}", " ")
    for keys, value in values.items():
        node: Any = yaml.compose(text, yaml.BaseLoader)
        for key in keys:
            node = next(child for name, child in node.value if name.value == key)
        text = text[: node.start_mark.index] + value + text[node.end_mark.index :]
    return text


def report(messages: Iterable[str]) -> str:
    lines = list(dict.fromkeys(messages))
    more = [f"... and {len(lines) - MOST_ERRORS} more."] * (len(lines) > MOST_ERRORS)
    return "\n".join(lines[:MOST_ERRORS] + more)


def _not_yaml(path: Path, text: str, error: yaml.YAMLError) -> str:
    problem = getattr(error, "problem", None) or "unreadable text"
    mark = getattr(error, "problem_mark", None)
    line = mark.line + 1 if mark else text.count("\n", 0, getattr(error, "position", 0)) + 1
    opened = getattr(error, "context_mark", None)
    start = (
        f", in what starts on line {opened.line + 1}" if opened and opened.line + 1 < line else ""
    )
    remedy = (
        "Put text with TeX in 'single quotes', not double."
        if "escape" in problem or "hexadecimal" in problem or "hexdecimal" in problem
        else "Indent with spaces, not tabs; close each bracket and quote; and put quotes around "
        "text that contains a colon or starts with a bracket."
    )
    return f"{path}, line {line}: this is not valid YAML ({problem}{start}). {remedy}"


def _without(data: Any, place: Place, faulty: set[Place]) -> Any:
    if isinstance(data, list):
        return [_without(item, (*place, at), faulty) for at, item in enumerate(data)]
    if isinstance(data, dict):
        kept = (key for key in data if (*place, key) not in faulty)
        return {key: _without(data[key], (*place, key), faulty) for key in kept}
    return data


def _setting_errors(model: type[BaseModel], errors: list[ErrorDetails]) -> list[SettingError]:
    # A list whose items were refused is not also too short.
    inner = {error["loc"][:n] for error in errors for n in range(len(error["loc"]))}
    return [
        SettingError(tuple(key for key in error["loc"] if key != "[key]"), _message(model, error))
        for error in errors[: 5 * MOST_ERRORS]
        if not (error["type"] == "too_short" and error["loc"] in inner)
    ]


def _message(model: type[BaseModel], error: ErrorDetails) -> str:
    kind, found, (*above, key) = error["type"], error["input"], error["loc"] or ("",)
    if kind == "extra_forbidden":
        if found is None:
            return "There is no such setting. If this is part of a value, put quotes round that."
        hint = did_you_mean(str(key), _keys_at(model, above))
        if key in _known_keys():
            return f"This setting does not belong here. Check its place and its indentation.{hint}"
        return f"There is no such setting.{hint}"
    if kind == "missing":
        return "Give both ends, as [low, high]." if isinstance(key, int) else _REMEDIES[kind]
    if kind == "string_pattern_mismatch":
        letters = (
            "small letters, digits and _"
            if "A-Z" not in error["msg"]
            else "letters, digits, - and _"
        )
        return f"{found!r:.60} must start with a letter, and may have only {letters}."
    message = _REMEDIES.get(kind) or error["msg"].removeprefix("Value error, ")
    message = message.replace("Input should", "This should").replace("Tuple should", "This should")
    hint = ""
    if kind in ("enum", "literal_error"):
        hint = did_you_mean(str(found), error["ctx"]["expected"].split("'")[1::2])
    elif kind in ("less_than", "less_than_equal") and 1 in error["ctx"].values():
        hint = " For a percentage, add the % sign."
    return f"{message.replace(' after validation', '')}; found {found!r:.60}.{hint}"


def _keys_at(model: type[BaseModel], place: Iterable[str | int]) -> list[str]:
    for key in place:
        if field := model.model_fields.get(str(key)):
            model = _section_in(field.annotation) or model
    return list(model.model_fields)


def _section_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_section_in, get_args(annotation))), None)


def _known_keys(model: type[Section] = Section) -> set[str]:
    return set(model.model_fields).union(*map(_known_keys, model.__subclasses__()))
