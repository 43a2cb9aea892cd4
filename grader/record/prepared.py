"""Queries that each of a student's requests makes. Django takes ten times as long to build one as
the database does to run it, so each is built once."""

from collections.abc import Callable
from functools import cache
from typing import Any

from django.db import connection
from django.db.models import Q, QuerySet

type Query = Callable[[Q], QuerySet[Any, Any]]
"""Gives a `values_list` of the rows that meet a condition."""
_STAND_IN = -1


def rows_with(query: Query, field: str, value: int | str) -> list[Any]:
    """As `query(Q(field=value))` gives them."""
    sql, parameters, compiler, converters = _built(query, field, connection.vendor)
    with connection.cursor() as cursor:
        cursor.execute(sql, [value if each in (_STAND_IN, "-1") else each for each in parameters])
        return list(compiler.apply_converters(cursor.fetchall(), converters))


@cache
def _built(query: Query, field: str, vendor: str) -> tuple[Any, ...]:
    compiler = query(Q((field, _STAND_IN))).query.get_compiler(connection=connection)
    sql, parameters = compiler.as_sql()
    return sql, parameters, compiler, compiler.get_converters([c[0] for c in compiler.select])
