"""Parts of statements. Each parameter is named after its column."""

from typing import Any

from sqlalchemy import BindParameter, ColumnElement, Table, and_, bindparam, func, select

MOST: BindParameter[int] = bindparam("most")  # A negative limit is none.


def given(*names: str) -> dict[str, BindParameter[Any]]:
    return {name: bindparam(name) for name in names}


def row(table: Table) -> dict[str, BindParameter[Any]]:
    """A value for each column but an id that SQLite gives."""
    return given(*(column.name for column in table.c if column is not table.autoincrement_column))


def matching(table: Table, *names: str) -> ColumnElement[bool]:
    return and_(*(table.c[name] == bindparam(name) for name in names))


def among(column: ColumnElement[str], name: str) -> ColumnElement[bool]:
    """The parameter is a JSON list."""
    return column.in_(select(func.json_each(bindparam(name)).table_valued("value")))
