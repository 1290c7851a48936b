"""What may be run, within which limits, and how a run reads when it ends."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, replace

from teammode.core import limits, words
from teammode.core.refusal import Code, Refusal
from teammode.core.turns import Spend
from teammode.core.workflows.records import RESUMABLE, AgentCall, CallState, RunState, Script, Setup, WorkflowRun

SCRIPT_BYTES = 256 * 1024
ARGS = 200
PROPOSALS = 20
SCRIPT_RIGHTS = "The script itself runs with all your rights. Its agents get only those that the project gives them."

# Each agent of a real client spends the person's quota, and takes a few hundred MB.
CLIENT_LIMITS = Setup(at_once=8, agents=200, seconds=4 * 3600)
COMMAND_LIMITS = Setup(at_once=20, agents=2000, seconds=4 * 3600)
_HIGHEST = Setup(at_once=100, agents=100_000, seconds=7 * 86_400)
_LIMITS = {"at_once": "agents at once", "agents": "agent calls", "seconds": "seconds"}


def script(content: bytes) -> Script:
    limits.at_most(len(content), SCRIPT_BYTES, "bytes for a script")
    made = Script(hashlib.sha256(content).hexdigest(), content)
    try:
        text = made.text
    except UnicodeDecodeError:
        raise Refusal(Code.INVALID, "The script is not UTF-8 text.", "Save it with the UTF-8 encoding.") from None
    if not text.strip():
        raise Refusal(Code.INVALID, "The script is empty.", "See the examples with: teammode workflow list")
    for number, line in enumerate(text.split("\n"), 1):
        if words.printable(line) != line:  # The person would approve something other than what they were shown.
            why = f"The script's line {number} has a control character or a seat's key, which cannot be shown."
            raise Refusal(Code.INVALID, why, "Take it out, or write it as an escape such as \\x1b.")
    return made


def file_name(name: str, what: str) -> str:
    """A name that is safe, and the same, as a file on every platform."""
    if not re.fullmatch(r"[^\W_][\w-]{0,63}", name := name.strip().lower()):
        raise Refusal(Code.INVALID, f"{words.brief(name, 70)!r} cannot be {what}.", "Use letters, digits, - and _.")
    return name


def id_in(label: str) -> int | None:
    """The number in a run's label, such as W3."""
    return int(found[1]) if (found := re.fullmatch(r"[Ww]?([0-9]{1,12})", label.strip())) else None


def args(pairs: Sequence[str]) -> dict[str, str]:
    limits.at_most(len(pairs), ARGS, "arguments for a script")
    found = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not (name := name.strip()) or not equals:
            raise Refusal(Code.INVALID, f"{words.brief(pair, 60)!r} is not an argument.", "Give it as NAME=VALUE.")
        if name in found:
            raise Refusal(Code.INVALID, f"The argument {name!r} is given twice.", "Give it once.")
        limits.at_most(len(pair.encode(errors="replace")), limits.TEXT_BYTES, "bytes for an argument")
        found[name] = value
    return found


def overlaid(setup: Setup, chosen: Setup) -> Setup:
    """What is `chosen` now, and for the rest what was chosen before."""
    if chosen.client and chosen.command:
        raise Refusal(Code.INVALID, "Both a client and a client command were given.", "Choose one.")
    given = {name: value for name, value in asdict(chosen).items() if name in _LIMITS and value}
    for name, value in given.items():
        most = getattr(_HIGHEST, name)
        if not 0 < value <= most:
            raise Refusal(Code.INVALID, f"The limit cannot be {value:g} {_LIMITS[name]}.", f"Give up to {most:,}.")
    who = chosen if chosen.client or chosen.command else setup
    return replace(setup, client=who.client, command=who.command, folder=who.folder, **given)


def in_force(setup: Setup) -> Setup:
    return overlaid(COMMAND_LIMITS if setup.command else CLIENT_LIMITS, setup)


def require_proposed(run: WorkflowRun) -> None:
    if run.state is not RunState.PROPOSED:
        raise Refusal(Code.WRONG_STAGE, f"{run.label} is not waiting for approval: it is {run.state}.", next_step(run))


def require_resumable(run: WorkflowRun) -> None:
    if run.state not in RESUMABLE:
        code = Code.NEEDS_APPROVAL if run.state is RunState.PROPOSED else Code.WRONG_STAGE
        raise Refusal(code, f"{run.label} is {run.state}, so it cannot be resumed.", next_step(run))


def next_step(run: WorkflowRun) -> str:
    if run.state in RESUMABLE:
        corrected = " (add --script FILE if you correct it)" * (run.state is RunState.FAILED)
        return f"To go on, repeating nothing that finished{corrected}: teammode workflow resume {run.label}"
    if run.state is RunState.PROPOSED:
        return f"To read and approve it: teammode workflow approve {run.label}"
    return f"To see it: teammode workflow show {run.label}{' --follow' * (run.state is RunState.RUNNING)}"


def outcome(problem: str, failed_items: int, calls: Collection[AgentCall]) -> tuple[RunState, str]:
    """For a script that came to its end. A failure counts even if the script caught it, unless a retry made it good."""
    failed = [call for call in calls if call.state is CallState.FAILED]
    if not problem and failed_items:
        problem = f"{words.counted(failed_items, 'item')} failed."
    if not problem and failed:
        problem = f"Agent {failed[0].number} failed: {failed[0].note}"
    return RunState.FAILED if problem else RunState.COMPLETED, problem


def tally(calls: Collection[AgentCall]) -> Mapping[CallState, int]:
    counts = Counter(call.state for call in calls)
    return {state: counts[state] for state in CallState if counts[state]}


def progress(calls: Collection[AgentCall]) -> str:
    counts = ", ".join(f"{count:,} {state}" for state, count in tally(calls).items())
    used = sum((call.spent for call in calls), Spend()).text
    return f"Agents: {counts}{f' ({used})' if used else ''}." if calls else "No agent was started."


def summary(run: WorkflowRun, calls: Collection[AgentCall], reused: int) -> str:
    verb = {RunState.INCOMPLETE: "is incomplete", RunState.STOPPED: "was stopped"}.get(run.state, run.state)
    earlier = f" {reused:,} of the answers came from the journal." if reused else ""
    return (
        f"{run.label} ({run.name}) {verb} after {run.seconds:,.1f} s. {progress(calls)}{earlier}\n{run.problem}".strip()
    )
