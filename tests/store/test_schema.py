"""The models, the migrations and the compiled statements say the same."""

import re
import subprocess
import sys

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import URL, NullPool, create_engine
from sqlmodel import SQLModel

from teammode import locations
from teammode.store import opening, sql
from teammode.store.schema import compiling


def differences_from_the_models(home):
    with create_engine(URL.create("sqlite", database=locations.database(home)), poolclass=NullPool).connect() as db:
        context = MigrationContext.configure(db, opts={"compare_type": True})
        assert context.get_current_revision() == opening.FORMAT
        return compare_metadata(context, SQLModel.metadata)


def explained(app, statement, how="EXPLAIN"):
    with app.database.transaction() as db:
        return db.execute(f"{how} {statement}", dict.fromkeys(re.findall(r":(\w+)", statement))).fetchall()


def test_the_migrations_give_exactly_the_tables_that_the_models_describe(app):
    assert differences_from_the_models(app.home) == []
    with app.database.transaction() as db:
        assert db.execute("PRAGMA journal_mode").fetchall() == [("wal",)]


def test_the_compiled_statements_are_up_to_date(app):
    """By the program that SQLite makes of each, since SQLAlchemy's releases spell the same statement differently."""
    kept = {name: statement for name, statement in vars(sql).items() if name.isupper()}
    fresh = compiling.statements()
    assert kept.keys() == fresh.keys()
    assert [name for name in kept if explained(app, kept[name]) != explained(app, fresh[name])] == []


@pytest.mark.parametrize("table", ["record", "event", "conflict", "workflow_call", "workflow_line"])
def test_no_statement_scans_a_table_that_grows(app, table):
    for name, statement in compiling.statements().items():
        plan = [step[-1] for step in explained(app, statement, "EXPLAIN QUERY PLAN")]
        assert not [step for step in plan if re.match(rf"SCAN (TABLE )?{table}\b", step)], name


def test_opening_a_store_loads_neither_sqlalchemy_nor_alembic(app):
    script = "import sys; from teammode.services.app import App; App().teams.all(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "sqlite3" in loaded and not {"sqlalchemy", "alembic", "pydantic"} & set(loaded)
