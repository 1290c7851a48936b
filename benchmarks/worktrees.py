"""Worktree set-up and merging, beside the bare git commands. Run as `python -m benchmarks.worktrees [FILES]...`."""

import os
import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks.snapshots import git, make_repository, milliseconds, source
from teammode.services import landing, projects, teams
from teammode.services.app import App
from teammode.services.engineer.call import Line
from teammode.services.engineer.tools import answer
from teammode.services.looking import looking

PLACES = ("A", "B", "combined")
ROUNDS = 3


def bare(root: Path, scratch: Path) -> tuple[float, float]:
    def set_up() -> None:
        for place in PLACES:
            git(root, "worktree", "add", "-q", "-b", place, str(scratch / place))

    def merge() -> None:
        for seat, other in ("AB", "BA"):
            git(scratch / seat, "add", "-A")
            git(scratch / seat, "commit", "-qm", seat)
            git(scratch / "combined", "merge", "-q", "--no-edit", seat)
            git(scratch / other, "merge", "-q", "--no-edit", "combined")
        git(root, "merge", "-q", "--ff-only", "combined")

    took = milliseconds(set_up)
    for number, seat in enumerate("AB"):
        git(scratch / seat, "status")  # As an engineer's work would have: the first look reads every file.
        (scratch / seat / source(number)).write_text("changed with bare git\n")
    git(scratch / "combined", "status")
    return took, milliseconds(merge)


def ours(root: Path, scratch: Path) -> tuple[float, float]:
    app = App(scratch / "home")
    project, kickoffs = projects.approve(app, root), []
    took = milliseconds(lambda: kickoffs.extend(teams.create(app, project, "Measure", ["Fast"], worktrees=True)))
    team = kickoffs[0].team

    def call(seat: int, tool: str, **arguments: object) -> dict:
        reply = answer(app, tool, {"key": kickoffs[seat].key, **arguments}, Line())
        assert "error" not in reply, reply
        return reply

    workdirs = [Path(call(seat, "join")["workdir"]) for seat in (0, 1)]
    for seat in (0, 1):
        call(seat, "plan", text="One file each")
        call(seat, "add_task", title=f"Part {seat}", paths=[source(seat)])
    for seat in (0, 1):
        call(seat, "confirm_split")
    for place in PLACES:
        git(workdirs[0].with_name(place), "status")
    for seat in (0, 1):
        (workdirs[seat] / source(seat)).write_text("changed\n")
        call(seat, "submit", task=f"T{seat + 1}", summary="Done")
    # A review takes a snapshot with or without worktrees. What follows it is the merge.
    after_review, merging = landing.after_review, []
    landing.after_review = lambda *given: merging.append(milliseconds(lambda: after_review(*given)))
    for seat in (0, 1):
        call(1 - seat, "review", task=f"T{seat + 1}", verdict="approve")
    landing.after_review = after_review
    with looking(app, team):
        merging.append(milliseconds(lambda: landing.deliver(app, team)))
    assert (root / source(1)).read_text() == "changed\n"
    return took, sum(merging)


if __name__ == "__main__":
    os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.null.Keyring"
    for count in map(int, sys.argv[1:] or ["50000"]):
        rounds = []
        for _ in range(ROUNDS):
            with tempfile.TemporaryDirectory() as folder:
                make_repository(root := Path(folder, "project"), count)
                rounds.append((*bare(root, Path(folder, "bare")), *ours(root, Path(folder, "ours"))))
        medians = [statistics.median(each) for each in zip(*rounds, strict=True)]
        theirs, mine = medians[:2], medians[2:]
        for what, one, other in zip(("set-up", "merging two tasks"), mine, theirs, strict=True):
            print(f"{count:,} files, {what}: {one:,.0f} ms, bare git {other:,.0f} ms, {one / other:.2f}x", flush=True)
