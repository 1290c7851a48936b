"""Approved projects."""

from teammode.core.records import Project, Settings
from teammode.store import codec, sql
from teammode.store.database import Database


class Projects:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Project]:
        return self._database.each(_project, sql.PROJECTS)

    def get(self, id: int) -> Project:
        return self._database.one(_project, sql.PROJECT_BY_ID, id=id)

    def put(self, root: str, settings: Settings) -> Project:
        with self._database.transaction(write=True):
            self._database.write(sql.PUT_PROJECT, root=root, settings=codec.encode(settings))
            self._outdate(id := self._database.one(int, sql.PROJECT_ID, root=root))
        return Project(id, root, settings)

    def move(self, id: int, root: str) -> None:
        with self._database.transaction(write=True):
            self._database.write(sql.MOVE_PROJECT, project=id, root=root)
            self._outdate(id)

    def remove(self, id: int) -> None:
        """Only one that nothing refers to."""
        self._database.write(sql.DROP_PROJECT, id=id)

    def _outdate(self, id: int) -> None:
        """The rules read a project through its team, so every process has to load that again."""
        self._database.write(sql.OUTDATE_TEAMS, changed=id)


def _project(id: int, root: str, settings: str) -> Project:
    return Project(id, root, codec.decode(Settings, settings))
