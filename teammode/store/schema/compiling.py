"""The schema's statements as SQL for SQLite."""

import textwrap
from typing import Any

from sqlalchemy import BindParameter, Delete, Insert, Select, Update
from sqlalchemy.dialects import sqlite
from sqlalchemy.dialects.sqlite.base import SQLiteCompiler

from teammode.store.schema import conflicts, events, teams, workflows


class _Compiler(SQLiteCompiler):
    def visit_bindparam(self, bindparam: BindParameter[Any], *positional: Any, **options: Any) -> Any:
        """A constant is written out, so that only what a caller gives is a parameter."""
        options["literal_binds"] = not bindparam.required
        return super().visit_bindparam(bindparam, *positional, **options)  # type: ignore[no-untyped-call]


def statements() -> dict[str, str]:
    dialect = sqlite.dialect(paramstyle="named")
    return {
        name: " ".join(str(_Compiler(dialect, statement)).split())
        for subject in (teams, events, conflicts, workflows)
        for name, statement in vars(subject).items()
        if isinstance(statement, Select | Insert | Update | Delete) and not name.startswith("_")
    }


def module() -> str:
    lines = ['"""Made from `schema/` by `python -m teammode.store.schema`. Make changes there."""', "", "# fmt: off"]
    for name, sql in statements().items():
        lines += [f"{name} = (", *(f"    {part!r}" for part in textwrap.wrap(sql, 110, drop_whitespace=False)), ")"]
    return "\n".join(lines) + "\n"
