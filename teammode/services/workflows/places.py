"""Where an agent's turn takes place.

An `inherit` agent works in the project's own folder, unless its changes could not be told from somebody else's there,
or must wait for the person. Then it gets a copy, and `changes` brings its work home.
"""

import asyncio
import itertools
import secrets
import shutil
import threading
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path

from teammode.core.records import Policy, Project
from teammode.core.refusal import Refusal
from teammode.core.workflows.claims import EVERYTHING
from teammode.core.workflows.options import Workspace
from teammode.core.workflows.records import AgentCall, Worktree
from teammode.services.app import App
from teammode.services.workflows import claims, worktrees
from teammode.services.workflows.orders import Order
from teammode.workspace.copies import Copies, Copy, write_out
from teammode.workspace.snapshots import Snapshots
lazy from teammode.services.worktrees import set_up

Changes = dict[str, tuple[str, str]]


@dataclass(eq=False)
class Visit:
    scope: tuple[str, ...]  # What it may change.
    folder: Path
    worktree: Worktree | None = None
    copy: Copy | None = None
    snapshots: Snapshots | None = None  # None if there is nothing to check.
    before: str = ""
    excused: set[str] = field(default_factory=set)  # What others could change in its folder meanwhile.

    @property
    def in_project(self) -> bool:
        return not (self.worktree or self.copy)

    @property
    def on_branch(self) -> bool:
        return bool(self.worktree and self.worktree.branch)


class _Looks:
    """Snapshots of one folder. Those who ask while one is being taken share the next."""

    def __init__(self, snapshots: Snapshots) -> None:
        self.snapshots = snapshots
        self._turn, self._moments = asyncio.Lock(), itertools.count(1)
        self._begun, self._tree = 0, ""

    async def take(self) -> str:
        asked = next(self._moments)
        async with self._turn:
            if self._begun < asked:
                begun = next(self._moments)
                self._tree, self._begun = await asyncio.to_thread(self.snapshots.take), begun
            return self._tree


class Places:
    def __init__(self, app: App, project: Project, folder: Path, source: str, *, hooked: bool) -> None:
        """`source` is what copies are made of, if not the project. A `hooked` client claims files as it edits."""
        self.folder, self._scratch = folder, folder / "scratch"
        self._app, self._hooked = app, hooked
        self._looks = self._source = _Looks(app.snapshots(project))
        if source:
            self._source = _Looks(Snapshots(Path(source), self._scratch / "source", project.settings.protected))
        self._copies = Copies(self._source.snapshots, self._scratch / "copies")
        self._present: set[Visit] = set()  # In the project's own folder.
        self._bound_home: set[Visit] = set()  # Writers in copies, whose changes are to land.
        self._spare: list[Copy] = []
        self._equipped: set[Path] = set()
        self.git = asyncio.Lock()
        self.restless = False  # Something in the project changed under an agent that was not to change it.

    def clear_away(self) -> None:
        shutil.rmtree(self._scratch, ignore_errors=True)

    def rescue_abandoned(self) -> Iterator[tuple[int, Path]]:
        """The agents that were at work in copies when the run was killed, and where their files are now."""
        for agent, copy in self._copies.abandoned():
            with suppress(Refusal):  # One damaged copy must not keep the run from resuming.
                blobs = {path: new for path, (_, new) in copy.changes().items()}
                if folder := self.set_aside(agent, copy.snapshots, blobs):
                    yield agent, folder

    def set_aside(self, agent: int, snapshots: Snapshots, blobs: Mapping[str, str]) -> Path | None:
        absent = {"", *snapshots.objects.stand_ins(blobs.values())}
        if not (blobs := {path: blob for path, blob in blobs.items() if blob not in absent}):
            return None
        write_out(snapshots, blobs, folder := self.folder / "kept" / f"{agent}-{secrets.token_hex(3)}")
        return folder

    @asynccontextmanager
    async def visit(self, order: Order, call: AgentCall) -> AsyncIterator[Visit]:
        visit = Visit((call.paths or EVERYTHING) if order.writes else (), Path(order.project.root))
        workspace = order.options.workspace
        if workspace in (Workspace.BRANCH, Workspace.SHARE):
            await self._enter_worktree(visit, order, call)
            yield visit
        elif workspace is Workspace.INHERIT and self._gets_the_project(visit, order.project, call):
            with self.presence(visit):
                if not (visit.scope == EVERYTHING and self._hooked):  # Its hook denies it what is protected.
                    visit.snapshots, visit.before = self._looks.snapshots, await self._looks.take()
                yield visit
        else:
            if homeward := order.writes and workspace is Workspace.INHERIT:
                self._bound_home.add(visit)
            try:
                copy = await self._enter_copy(visit, order, call)
                with copy.lent_to(call.number) if homeward else nullcontext():
                    yield visit
                self._spare.append(copy)
            finally:
                self._bound_home.discard(visit)

    async def changes(self, visit: Visit) -> Changes:
        if not (snapshots := visit.snapshots):
            return {}
        if visit.copy:
            return await asyncio.to_thread(visit.copy.changes)
        now = await (self._looks.take() if visit.in_project else asyncio.to_thread(snapshots.take))
        return {} if now == visit.before else await asyncio.to_thread(snapshots.changes, visit.before, now)

    @contextmanager
    def presence(self, visit: Visit) -> Iterator[None]:
        for other in self._present:
            other.excused.update(visit.scope)
            visit.excused.update(other.scope)
        self._present.add(visit)
        try:
            yield
        finally:
            self._present.remove(visit)

    def _gets_the_project(self, visit: Visit, project: Project, call: AgentCall) -> bool:
        writes = bool(visit.scope)
        if project.settings.policy is Policy.ASK if writes else self.restless:
            return False
        if any(bool(other.scope) != writes for other in self._present):
            return False
        # Nothing says which files this one will edit, so it needs them all. Those in copies would then have to wait.
        needs_all = visit.scope == EVERYTHING and not self._hooked
        if (needs_all and (self._present or self._bound_home)) or claims.team_at_work(self._app, project):
            return False
        return not (needs_all and claims.take(self._app, project, call, EVERYTHING))

    async def _enter_copy(self, visit: Visit, order: Order, call: AgentCall) -> Copy:
        used = self._take_spare(order, call)
        copy = visit.copy = await asyncio.to_thread(self._copies.ready, await self._source.take(), used)
        visit.folder = copy.snapshots.root
        if order.writes and await self._equip(order.project, visit.folder):
            await asyncio.to_thread(copy.rebase)
        if not (order.writes and order.options.workspace is Workspace.SCRATCH):
            visit.snapshots, visit.before = copy.snapshots, copy.base
        return copy

    def _take_spare(self, order: Order, call: AgentCall) -> Copy | None:
        """A writer's copy may have been given secrets, such as `.env`, which a reader is not to have."""
        fit = [copy for copy in self._spare if order.writes or copy.snapshots.root not in self._equipped]
        if not fit:
            return None
        # A client resumes a conversation only in the folder where it began.
        self._spare.remove(copy := max(fit, key=lambda each: str(each.snapshots.root) == call.folder))
        return copy

    async def _enter_worktree(self, visit: Visit, order: Order, call: AgentCall) -> None:
        on_branch = order.options.workspace is Workspace.BRANCH
        async with self.git:
            visit.worktree, visit.folder = await asyncio.to_thread(
                worktrees.provide, visit.folder, self.folder, call, on_branch=on_branch
            )
        if order.writes and not await asyncio.to_thread(worktrees.is_set_up, visit.worktree):
            try:
                await self._equip(order.project, visit.folder)
            except Refusal:
                if not call.worktree:  # The journal does not have it, so nothing else would clear it away.
                    await asyncio.to_thread(worktrees.discard, Path(order.project.root), visit.worktree)
                raise
        store = self._scratch / Path(visit.worktree.top).name
        visit.snapshots = Snapshots(visit.folder, store, order.project.settings.protected)
        visit.before = await asyncio.to_thread(visit.snapshots.take_base)

    async def _equip(self, project: Project, folder: Path) -> bool:
        """Whether anything was set up. Once for each copy, since its ignored files stay when it is used again."""
        if folder in self._equipped or not (project.settings.copied or project.settings.set_up):
            return False
        left = threading.Event()
        try:
            await asyncio.to_thread(set_up, project, folder, {}, left.is_set)
        finally:
            left.set()
        self._equipped.add(folder)
        return True
