"""A store as format 1 wrote it opens whole. `format_1.sql` never changes.

Its first project's team really worked, so that a migration can be seen to keep its meaning. The second holds one
made-up specimen of each kind of record, with no field left at its default.
"""

import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlmodel import SQLModel

from teammode import locations
from teammode.core.team import Team
from teammode.services import progress, teams
from teammode.services.app import App
from teammode.store import codec
from teammode.store.conflicts import Conflicts
from teammode.store.journal import Journal
from teammode.store.workflows import Workflows
from tests.store.test_schema import differences_from_the_models

SQL = Path(__file__).with_name("format_1.sql").read_text("utf-8")
PLAYED, SPECIMENS = 1, 2  # Each is a project and its team.


@pytest.fixture
def stored():
    """The rows before any migration."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(SQL)
        yield lambda query, *values: db.execute(query, values).fetchall()


@pytest.fixture
def app(home):
    with closing(sqlite3.connect(locations.database(home))) as db:
        db.executescript(f"PRAGMA journal_mode = WAL; {SQL}")
    with closing(App(home)) as opened:
        yield opened


def assert_whole(record, data):
    """Reading drops a field that it does not know, so each stored value is looked for. New fields may stand beside."""

    def kept(old, new):
        if isinstance(old, dict):
            return {name: kept(old[name], new[name]) for name in old if name in new}
        return [kept(*pair) for pair in zip(old, new, strict=True)] if isinstance(old, list) else new

    assert kept(json.loads(data), json.loads(codec.encode(record))) == json.loads(data)


def test_it_has_every_table_and_every_kind_of_record(app, stored):
    """A new table or kind of record is a new format, which needs a migration and a fixture of its own."""
    assert stored("SELECT * FROM alembic_version") == [("1",)]
    assert [table for table in SQLModel.metadata.tables if not stored(f"SELECT 1 FROM {table}")] == []
    (team := Team(0, None)).turn_to(1)
    assert set(stored("SELECT request, kind FROM record WHERE team = ?", SPECIMENS)) == set(team.tables)
    assert differences_from_the_models(app.home) == []


def test_it_names_no_real_folder():
    assert set(re.findall(r"""['" ](/\w[\w/.-]*)""", SQL)) == {"/projects/example", "/projects/specimens"}


def test_every_record_opens_whole(app, stored):
    for team, request, kind, id, data in stored("SELECT team, request, kind, id, data FROM record WHERE data NOTNULL"):
        assert_whole(app.teams.past(team, request or 1).tables[request, kind][id.decode()], data)
    for id, settings in stored("SELECT id, settings FROM project"):
        assert_whole(app.projects.get(id).settings, settings)
    for key_hash, team, seat in stored("SELECT hash, team, seat FROM seat_key"):
        assert app.teams.seat_of(key_hash) == (team, seat)


def test_every_event_and_conflict_opens_whole(app, stored):
    def assert_same(found, table, columns, where, id):
        quoted = ", ".join(f'"{column}"' for column in columns.split())
        rows = stored(f"SELECT {quoted} FROM {table} WHERE {where} = ?", id)
        assert rows and {tuple(getattr(each, column) for column in columns.split()) for each in found} == set(rows)

    for id in (PLAYED, SPECIMENS):
        columns = "id revision request at actor kind text words subject to news"
        assert_same(app.events.latest(id, None), "event", columns, "team", id)
        columns = "id team request kind file description at resolution resolved_at"
        assert_same(Conflicts(app.database, id).all(), "conflict", columns, "project", id)


def test_a_workflow_opens_whole(app, stored):
    workflows = Workflows(app.database)
    ((id, data),) = stored("SELECT id, data FROM workflow_run")
    assert_whole(run := workflows.get(id), json.dumps(json.loads(data) | {"id": id}))
    assert workflows.approved(SPECIMENS, run.digest)
    assert [(workflows.script(SPECIMENS, run.digest).content,)] == stored("SELECT content FROM workflow_script")
    assert [(line.kind, line.text) for line in workflows.lines(id)] == stored("SELECT kind, text FROM workflow_line")
    (call,) = (journal := Journal(app.database, id)).calls()
    assert_whole(call, *stored("SELECT data FROM workflow_call")[0])
    assert journal.texts(call.key) == ("A prompt", {"an": "answer"})
    assert [(claim.agent, claim.path) for claim in journal.claims(SPECIMENS)] == [(call.number, "src/")]


def test_the_team_stands_where_it_stood_and_can_be_steered(app):
    view = progress.of(app, PLAYED)
    assert (view.stage, [task.state for task in view.tasks]) == ("implementing", ["review", "changes"])
    assert {claim.path: claim.holder for claim in view.claims} == {"src/": "A", "docs/": "B"}
    assert len(view.strays) == 1 and app.teams.past(PLAYED, 1).request.summary == "Delivered"
    teams.pause(app, PLAYED)
    assert progress.of(app, PLAYED).paused
