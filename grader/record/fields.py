"""JSON kept as text, because PostgreSQL's own type refuses some characters that people can type."""

import json
from typing import Any

from django.db import models

_encode = json.JSONEncoder(separators=(",", ":")).encode


class JSONText(models.Field):
    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, *_: object) -> Any:
        return value and json.loads(value)

    def get_prep_value(self, value: Any) -> str:
        return _encode(value)
