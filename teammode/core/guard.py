"""Whether a chat may go ahead with an edit or a command. Hooks and the app's own file tools both ask here.

Hooks import this before every edit, so it stays free of `dataclasses` and `typing`.
"""

lazy from collections.abc import Callable, Iterable, Sequence

from teammode.core import paths
from teammode.core.refusal import Code, Refusal

_NAMED = 5  # How many of a patch's faults are spelled out.
_IF_ENGINEER = "If you are one of the team's engineers, call join(key) again, so that this chat is recognised."


class Hold:
    """The claim that covers a file."""

    def __init__(self, path: str, holder: str, task: str, frozen: bool) -> None:
        self.path, self.holder, self.task, self.frozen = path, holder, task, frozen


class Standing:
    """As much of a team's state as these rules need. `seat` is empty for a chat that is no engineer."""

    def __init__(
        self,
        seat: str,
        *,
        paused: bool,
        busy: bool,
        split: bool,
        read_only: bool,
        protected: Sequence[str],
        hold_on: Callable[[str], Hold | None],
    ) -> None:
        self.seat, self.paused, self.busy, self.split = seat, paused, busy, split
        self.read_only, self.protected, self.hold_on = read_only, protected, hold_on


def require_edits(standing: Standing, files: Iterable[str]) -> None:
    """All of these files, given relative to the project, or none."""
    wanted = list(dict.fromkeys(files))
    if wanted and standing.seat:
        _require_editing_time(standing)
    faults = [fault for file in wanted if (fault := _fault(standing, file))]
    if faults:
        message = " ".join(fault.message for fault in faults[:_NAMED])
        if faults[_NAMED:]:
            message += f" {len(faults) - _NAMED:,} more files are refused too."
        if wanted[1:]:
            message += " So none of the files was changed."
        raise Refusal(faults[0].code, message, " ".join(dict.fromkeys(fault.instead for fault in faults[:_NAMED])))


def _require_editing_time(standing: Standing) -> None:
    follow = "Call status() and follow its next step."
    if standing.paused:
        raise Refusal(Code.PAUSED, "The team is paused, so edit nothing.", follow)
    if not standing.busy:
        instead = "If the person has asked for something, call request(goal, criteria) first."
        raise Refusal(Code.WRONG_STAGE, "No request is open, so nothing can be edited.", instead)
    if standing.read_only:
        raise Refusal(Code.NEEDS_APPROVAL, "The person made this project read-only.", "Report what you would change.")
    if not standing.split:
        raise Refusal(Code.WRONG_STAGE, "Nothing can be edited until the split is confirmed.", follow)


def _fault(standing: Standing, file: str) -> Refusal | None:
    if standing.seat and paths.is_protected(file, standing.protected):
        return Refusal(Code.BAD_PATH, f"{file} is protected.", "If it has to change, ask with say(to='person').")
    hold = standing.hold_on(file)
    if hold is None:
        claim = f"Call claim(paths={[file]}) for your active task, then edit it."
        return Refusal(Code.NOT_OWNER, f"You have no claim on {file}.", claim) if standing.seat else None
    if hold.holder == standing.seat:
        frozen = f"{file} is frozen while {hold.task} is in review."
        return Refusal(Code.WRONG_STAGE, frozen, "Call status() to wait for the verdict.") if hold.frozen else None
    through = "" if paths.fold(hold.path) == paths.fold(file) else f", as part of {hold.path}"
    held = f"{hold.holder} holds {file} for {hold.task}{through}."
    if standing.seat:
        instead = f"Ask {hold.holder} for the change with say(text), or wait in line with claim(paths, wait)."
        return Refusal(Code.CONFLICT, held, instead)
    return Refusal(Code.CONFLICT, f"Engineer {held}", f"Leave it until that task is done. {_IF_ENGINEER}")


def astray(file: str, workdir: str) -> Refusal:
    return Refusal(Code.BAD_PATH, f"{file} is outside your worktree.", f"Edit your own copy, under {workdir}.")


def sweeping(command: str) -> Refusal:
    return Refusal(
        Code.CONFLICT,
        f"`{command}` acts on the whole checkout, which holds the unfinished work of a team's engineers.",
        "To undo your own change to a file, name it: `git restore -- FILE`. For anything wider, ask the person.",
    )


def reserved(command: str) -> Refusal:
    return Refusal(
        Code.NEEDS_APPROVAL, f"`{command}` is for the person alone.", "Ask for it with say(text, to='person')."
    )
