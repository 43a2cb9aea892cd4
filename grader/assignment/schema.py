"""What all of the settings' models share."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema
from pydantic.functional_validators import AfterValidator

from grader.errors import GraderError

type Place = tuple[str | int, ...]
"""The keys that lead to a setting."""


class SettingError(GraderError):
    """A setting that is well formed but cannot work. The loader adds the file and line."""

    def __init__(self, place: Place, message: str, *, topic: str = "") -> None:
        """With `topic`, the place is in that topic's file, and otherwise in the config."""
        super().__init__(message)
        self.place = place
        self.topic = topic


class SettingErrors(GraderError):
    """Gathers errors, so that one run reports them all."""

    def __init__(self) -> None:
        super().__init__()
        self.errors: list[SettingError] = []

    def __str__(self) -> str:
        return "\n".join(map(str, self.errors))

    @contextmanager
    def at(self, *place: str | int) -> Iterator[None]:
        """Notes what the block refuses as being at this place, or below it, and carries on."""
        try:
            yield
        except GraderError as caught:
            for error in caught.errors if isinstance(caught, SettingErrors) else [caught]:
                if not isinstance(error, SettingError):
                    error = SettingError(place, str(error))
                elif not error.topic:
                    error = SettingError((*place, *error.place), str(error))
                if not any(_same(error, earlier) for earlier in self.errors):
                    self.errors.append(error)

    def raise_any(self) -> None:
        if self.errors:
            raise self


def _same(one: SettingError, other: SettingError) -> bool:
    return (one.place, one.topic, one.args) == (other.place, other.topic, other.args)


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        defer_build=True,
        use_attribute_docstrings=False,
    )

    def over(self, base: Section | None) -> Self:
        """These settings, with those of `base` wherever none is given."""
        if base is None:
            return self
        inherited = {}
        for name in base.model_fields_set:
            mine, theirs = getattr(self, name), getattr(base, name)
            if name not in self.model_fields_set:
                inherited[name] = theirs
            elif isinstance(mine, Section) and type(theirs) is type(mine):
                inherited[name] = mine.over(theirs)
        return self.model_copy(update=inherited)


def as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def one_or_more(item: Any) -> BeforeValidator:
    """Lets a list of one be written without its brackets."""
    return BeforeValidator(as_list, json_schema_input_type=item | list[item])


def _pair(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value, value]


def _in_order(ends: tuple[float, float]) -> tuple[float, float]:
    if ends[0] > ends[1]:
        raise ValueError("put the lower end first")
    return ends


def _percent(value: Any) -> Any:
    if isinstance(value, str) and value.strip().endswith("%"):
        with suppress(ValueError):
            return round(float(value.strip().removesuffix("%")) / 100, 12)
    return value


def _not_a_bare_one(value: Any) -> Any:
    if re.fullmatch(r"\+?0*1(\.0*)?", str(value).strip()):
        raise ValueError("This could mean 1% or 100%. For a percentage, add the % sign")
    return _percent(value)


Number = Annotated[float, Field(ge=-1e15, le=1e15)]
Span = Annotated[tuple[Number, Number], AfterValidator(_in_order)]
FixedOrSpan = Annotated[Span, BeforeValidator(_pair, json_schema_input_type=float | Span)]
_Percentage = Annotated[str, WithJsonSchema({"type": "string", "pattern": "%$"})]
_OR_PERCENT = BeforeValidator(
    _percent, json_schema_input_type=Annotated[float, Field(ge=0, le=1)] | _Percentage
)
Share = Annotated[float, Field(ge=0, le=1), _OR_PERCENT]
SmallShare = Annotated[
    float,
    Field(ge=0, le=1),
    BeforeValidator(
        _not_a_bare_one, json_schema_input_type=Annotated[float, Field(ge=0, lt=1)] | _Percentage
    ),
]
"""A share for which 1 is more likely to mean 1% than the whole."""
Level = Annotated[float, Field(gt=0, lt=1), _OR_PERCENT]
Points = Annotated[float, Field(ge=0, le=1e6)]
Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$", max_length=60)]
PartId = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$", max_length=60)]
