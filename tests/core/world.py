"""The pure rules on a simulated disk and clock. Each action looks at the disk exactly when its service does."""

from contextlib import contextmanager
from dataclasses import replace

from teammode.core import (
    claims,
    clock,
    controls,
    evidence,
    files,
    helping,
    requests,
    review,
    runs,
    seats,
    split,
    steps,
    tasks,
)
from teammode.core.records import SEATS, Actor, Policy, Project, Settings, Staffing, TaskState, Verdict
from teammode.core.refusal import Refusal
from teammode.core.team import Team
from tests.core.ledger import Ledger

PERSON = Actor.PERSON
FILES = ("src/a.py", "src/b.py", "docs/guide.md", "lock.txt", ".env")
COVERED = {
    "src/": {"src/a.py", "src/b.py"},
    "src/a.py": {"src/a.py"},
    "**/b.*": {"src/b.py"},
    "docs/": {"docs/guide.md"},
    "lock.txt": {"lock.txt"},
    "**": set(FILES),
}
PROJECT_CHECK = "test"
SOLO_GOALS = {Staffing.SOLO: "Fix typo", Staffing.QUESTION: "Why does it fail", Staffing.CHECK: "Verify release"}


class World:
    def __init__(self, policy=Policy.ALLOW, criteria=(f"Works [check: {PROJECT_CHECK}]",), kind=None):
        self.disk = {path: f"first:{path}" for path in FILES if path != "src/b.py"}
        self.trees, self.count, self.completed, self.seen = {}, 0, 0, {}
        self.ledger = Ledger(self.disk, [PROJECT_CHECK])
        self.team = Team(1, Project(1, "/project", Settings((PROJECT_CHECK,), policy)))
        self.stored = {}
        seats.set_up(self.team)
        for seat in SEATS:
            seats.issue_key(self.team, seat, seat)
        requests.register(self.team, self._wish(PERSON, criteria, kind), self.tree())
        self._save()

    def fresh(self, word):
        self.count += 1
        return f"{word}{self.count}"

    def tree(self):
        name = repr(sorted(item for item in self.disk.items() if item[1]))
        self.trees.setdefault(name, dict(self.disk))
        return name

    def records(self):
        return {(*place, each.id): each for place, table in self.team.tables.items() for each in table}

    def _save(self):
        self.team.advance()
        for place, table in self.team.tables.items():
            for id in table.replaced:
                self.stored[*place, id] = table.get(id)
        self.team.mark_saved()

    @contextmanager
    def change(self, by=PERSON, *, look=False):
        team = self.team
        if by in SEATS:
            seats.require_key(team, by, by)
            seats.require_joined(team, by, by)
            controls.require_unpaused(team)
        if look:
            self.look()
        before = self.records()
        try:
            clock.tick(team)
            if by in SEATS:
                seats.note_activity(team, by)
            yield team
        except Refusal as refusal:
            team.undo()
            assert refusal.message and self.records() == before and not team.changed
            raise
        self._save()

    def look(self):
        team, base = self.team, self.trees[self.team.request.base]
        if team.busy and files.before_anyone_joined(team):
            self.ledger.base = dict(self.disk)
        pairs = {path: (base.get(path, ""), self.disk.get(path, "")) for path in sorted({*base, *self.disk})}
        files.observe(team, self.tree(), {path: pair for path, pair in pairs.items() if pair[0] != pair[1]})
        self._save()

    def holders(self, path):
        return {claim.task for claim in self.team.claims if path in COVERED.get(claim.path, {claim.path})}

    def write(self, by, path):
        line = self.fresh(by)
        held = [self.team.tasks[id] for id in self.holders(path)]
        entitled = any(task.owner is by and task.state is not TaskState.REVIEW for task in held)
        if entitled and not self.team.paused and path not in self.team.strays:
            self.ledger.author[line] = by
        self.disk[path] = f"{self.disk.get(path, '')} {line}".strip()

    def drop_last_line(self, path):
        self.disk[path] = self.disk.get(path, "").rpartition(" ")[0]

    def join(self, seat):
        if files.before_anyone_joined(self.team):
            self.look()
        with self.change() as team:
            seats.require_key(team, seat, seat)
            seats.join(team, seat, seat, "")
            seats.note_activity(team, seat)

    def reseat(self, seat):
        with self.change() as team:
            seats.reseat(team, seat)
            seats.issue_key(team, seat, seat)
        self.seen = {place: spans for place, spans in self.seen.items() if place[0] is not seat}

    def do(self, by, rule, *arguments, look=False, **named):
        with self.change(by, look=look) as team:
            return rule(team, by, *arguments, **named)

    def add_task(self, seat, scope, after=(), as_help=False):
        with self.change(seat) as team:
            task = tasks.add(team, seat, self.fresh("Task "), scope, after=after)
            if as_help:
                helping.mark(team, task)

    def release(self, by, given):
        with self.change(by, look=True) as team:
            claims.free(team, by, claims.named(team, given) if by is PERSON else claims.releasable(team, by, given))

    def diff(self, seat, id):
        with self.change(seat, look=True) as team:
            task = team.task(id)
            self.seen[seat, id] = files.diff_of(team, task)
            review.note_read(team, seat, task, files.content_of(team, task))

    def review(self, by, id, verdict):
        with self.change(by, look=True) as team:
            before = team.task(id)
            spans = self.seen.get((by, id), files.diff_of(team, before))
            held = {path for path in self.disk if id in self.holders(path)}
            findings = [self.fresh("Fix ")] if verdict is Verdict.CHANGES else []
            if review.give(team, by, id, verdict, findings).reviews != before.reviews:
                self.seen.pop((by, id), None)
                if verdict is Verdict.APPROVE:
                    self.ledger.approve(by, spans)
                if team.task(id).state is TaskState.DONE:
                    assert not held & {*team.strays.ids()} - {".env"}, "Approved, though its files had changed"
                    for span in files.diff_of(team, before):
                        self.ledger.check_reviewed(*span)

    def accept(self, paths):
        with self.change(look=True) as team:
            strays = files.strays_under(team, paths)
            files.accept(team, strays)
        self.ledger.approve(PERSON, [(stray.id, stray.before, self.disk[stray.id]) for stray in strays])

    def restore(self, path):
        self.look()
        if stray := self.team.strays.get(path):
            self.disk[path] = stray.before
            self.look()

    def verify(self, seat, id, command="", note=""):
        with self.change(seat, look=True) as team:
            team.require_request()
            if command and not team.criterion(id).check:
                runs.propose(team, seat, command)
        self.do(seat, evidence.verify, id, command, note)
        if offer := self.team.evidence.get(id):
            self.ledger.observed[id, offer.command or self.tree()].add(seat)

    def confirm_evidence(self, id):
        with self.change(look=True) as team:
            evidence.confirm(team, PERSON, team.criteria[id])
        self.ledger.observed[id, team.evidence[id].command or self.tree()].add(PERSON)

    def finish_runs(self, status=0):
        for run in runs.running(self.team):
            with self.change(look=True) as team:
                runs.finish(team, replace(run, tree=self.tree(), status=status))
            if status == 0:
                self.ledger.passed.add((run.command, self.tree()))

    def complete(self, seat):
        with self.change(seat, look=True) as team:
            if requests.just_completed(team, seat) or requests.refresh_evidence(team, seat):
                return
            criteria, commands = list(team.criteria), {offer.id: offer.command for offer in team.evidence}
            done = {task.id: task.owner for task in team.tasks if task.state is TaskState.DONE}
            authors = {edit.author for file in team.files for edit in file.edits if edit.task in done}
            owners = {*done.values(), *authors, *team.request.excused} - {PERSON}
            kind = team.request.staffing
            states = {task.state for task in team.tasks}
            requests.complete(team, seat, "Delivered")
        assert len(owners) >= {Staffing.SPLIT: 2, Staffing.SOLO: 1}.get(kind, 0)
        assert states <= {TaskState.DONE, TaskState.CANCELLED}
        if kind is Staffing.QUESTION and not states:  # Whoever asked judges the answer.
            criteria = [each for each in criteria if each.check]
        self.ledger.check_completion(self.disk, self.tree(), criteria, commands)
        self.completed += 1
        self._begin()

    def request(self, by, criteria, kind=None):
        with self.change(by, look=True) as team:
            if requests.register(team, self._wish(by, criteria, kind), self.tree()) is requests.Placed.OPENED:
                self._begin()

    def _wish(self, by, criteria, kind):
        wish = requests.wish(by, self.fresh(SOLO_GOALS.get(kind, "Goal")), criteria, solo=kind and True)
        self.ledger.allowed |= {each.check for each in wish.criteria if by is PERSON}
        return wish

    def cancel_request(self):
        with self.change(look=True) as team:
            requests.cancel(team, "")
        self._begin()

    def _begin(self):
        self.ledger.begin(self.disk)
        self.seen = {}

    def decide(self, command, approve):
        with self.change() as team:
            runs.decide(team, command, approve=approve)
        self.ledger.allowed |= {command} if approve else set()

    def waive(self, id):
        with self.change() as team:
            evidence.waive(team, id, "")
        self.ledger.waived.add(id)

    def reword(self, id, line):
        with self.change() as team:
            self.ledger.allowed.add(evidence.reword(team, id, line).check)
        self.ledger.waived.discard(id)

    def configure(self, **settings):
        with self.change(look=True) as team:
            team.approved = replace(team.project, settings=replace(team.project.settings, **settings))
            if settings.get("policy") is Policy.READ_ONLY:
                claims.free(team, PERSON, list(team.claims))
            split.start_if_agreed(team)

    def next_step(self, seat):
        """As the end of a reply, which also brings the engineer's news."""
        presence = self.team.presence[seat]
        self.team.presence.put(replace(presence, heard=presence.mail))
        self._save()
        return steps.next_step(self.team, seat)

    def tick(self):
        with self.change():
            pass

    def pause(self):
        with self.change(look=True) as team:
            controls.pause(team)

    def resume(self):
        with self.change(look=True) as team:
            controls.resume(team)
