"""What becomes of the files that an agent changed: they are checked, and then land, are committed, or are kept."""

import asyncio
from dataclasses import dataclass

from teammode.core import words
from teammode.core.records import Policy
from teammode.core.refusal import Code, Refusal
from teammode.core.workflows.claims import outside, require_unprotected
from teammode.services.app import App
from teammode.services.workflows import worktrees
from teammode.services.workflows.places import Changes, Places, Visit
from teammode.services.workflows.turn import AgentTurn
from teammode.workspace.patches import patches
from teammode.workspace.snapshots import PartlyWritten, Snapshots


class Overstep(Refusal):
    """A change that is on disk and should not be. A second try would not show it again, so none is made."""


async def settle(app: App, places: Places, visit: Visit, turn: AgentTurn, *, finished: bool) -> str:
    """Only a `finished` agent's work lands or is committed. Returns what the person should know."""
    changes = await places.changes(visit)
    # A turn that starts over may find all its work done, and not yet committed.
    if not (visit.snapshots and (changes or (visit.on_branch and visit.scope))):
        return ""
    work = _Work(app, places, visit, turn, visit.snapshots, changes)
    return await (work.from_copy(finished) if visit.copy else work.in_place(finished))


async def rescue(app: App, places: Places, visit: Visit, turn: AgentTurn) -> str:
    """For an agent that was stopped: its copy goes with the run, so its files are set aside."""
    if not (visit.copy and visit.snapshots and (changes := await places.changes(visit))):
        return ""
    return await _Work(app, places, visit, turn, visit.snapshots, changes).keep()


@dataclass(frozen=True)
class _Work:
    app: App
    places: Places
    visit: Visit
    turn: AgentTurn
    snapshots: Snapshots
    changes: Changes

    async def from_copy(self, finished: bool) -> str:
        try:
            self._require_allowed()
            if finished:
                await self._land()
                return ""
        except Refusal as refusal:
            instead = f"{await self.keep()} {refusal.instead}"
            unchanged = "" if isinstance(refusal, PartlyWritten) else " The project is unchanged."
            raise Refusal(refusal.code, refusal.message + unchanged, instead) from None
        return await self.keep()

    async def in_place(self, finished: bool) -> str:
        visit = self.visit
        try:
            self._require_allowed()
        except Refusal as refusal:
            self.places.restless |= visit.in_project
            raise Overstep(refusal.code, refusal.message, await self.keep()) from None
        if not (finished and visit.on_branch):
            return ""
        try:
            async with self.places.git:
                left = await asyncio.to_thread(worktrees.commit, self.snapshots, visit.scope, self.turn.call.title)
        except Refusal as refusal:
            return f"Its work is in {visit.folder}, uncommitted: {refusal.message}"
        return f"Protected or outside its paths, so not committed: {words.listed(left)}." if left else ""

    def _require_allowed(self) -> None:
        visit = self.visit
        if beyond := outside(self.changes, {*visit.scope, *visit.excused}):
            rights = "outside its paths" if visit.scope else "although it is read-only"
            # In the project's own folder, it may have been the person.
            what = "Files changed while this agent ran," if visit.in_project else "This agent changed files"
            raise Refusal(Code.NOT_OWNER, f"{what} {rights}: {words.listed(beyond)}.")
        require_unprotected(outside(self.changes, visit.excused), self.turn.order.project.settings.protected)

    async def _land(self) -> None:
        if self.turn.order.project.settings.policy is Policy.ASK and not await self._approved():
            raise Refusal(Code.NEEDS_APPROVAL, "The person declined this agent's changes.")
        await self.turn.claim(self.changes)
        with self.places.presence(Visit(tuple(self.changes), self.visit.folder)):
            await asyncio.to_thread(self._apply)

    async def _approved(self) -> bool:
        call, diff = self.turn.call, await asyncio.to_thread(self._diff)
        where = f"Its output has the diff (teammode workflow show W{call.run} --agent {call.number})."
        return await self.turn.ask(f"Apply its changes to {words.listed(self.changes, 20)}? {where}", diff)

    def _diff(self) -> str:
        project = self.app.snapshots(self.turn.order.project)
        guarded = Snapshots(self.snapshots.root, self.snapshots.folder, project.protected.patterns)
        edits = [(path, *blobs) for path, blobs in self.changes.items()]
        return "".join(patch.text for patch in patches(guarded, edits, project.files(project.take()).items()))

    def _apply(self) -> None:
        changes, project = self.changes, self.app.snapshots(self.turn.order.project)
        if large := self.snapshots.objects.stand_ins(after for _, after in changes.values()):
            raise Refusal(Code.TOO_LARGE, f"One of its files cannot be brought over. {next(iter(large.values()))}.")
        with project.lock:
            now = project.files(project.take())
            # A file that the project has, and does not watch, was never in the copy.
            unseen = {path for path in changes if path not in now and (project.root / path).is_file()}
            if moved := [path for path in changes if path in unseen or now.get(path, "") not in changes[path]]:
                why = f"Somebody else changed {words.listed(moved)} while this agent worked."
                raise Refusal(Code.STALE, why, "A retry or a resume has it start from the files as they are now.")
            project.put_all_or_none({path: after for path, (_, after) in changes.items()}, now, self.snapshots.objects)

    async def keep(self) -> str:
        """Set aside what would be lost: a copy's files as they are now, and any other folder's as they were."""
        visit = self.visit
        blobs = {path: new if visit.copy else old for path, (old, new) in self.changes.items()}
        folder = await asyncio.to_thread(self.places.set_aside, self.turn.call.number, self.snapshots, blobs)
        return f"{'Its files are' if visit.copy else 'The earlier content is'} kept in {folder}." if folder else ""
