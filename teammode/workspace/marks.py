"""Whether anything under a claim was written, added or removed, by the files' own times. No process is started."""

import hashlib
import os
import stat
import time
from dataclasses import replace

from teammode.core import paths
from teammode.core.team import Team

_CLOCK_SLACK = 0.02  # File times come from a coarser clock than ours.
_WORTH_WALKING = 500


def take(team: Team) -> None:
    """Inside a transaction, for the claims that it has granted."""
    for id in [id for id, before in team.claims.replaced.items() if before is None and id in team.claims]:
        claim = team.claims[id]
        team.claims.put(replace(claim, marks=marks_of(team.workdir(claim.holder), claim.path)))


def marks_of(root: str, claim: str) -> str:
    """Text that differs after any such change, whatever the clock does meanwhile. Empty if none can be given."""
    found, now = _statuses(root, claim), time.time()
    if not found or any(abs(now - _changed_at(each)) <= _CLOCK_SLACK for each in found):
        return ""  # A second write in the same tick would leave the same times.
    marks = sorted((each.st_ino, each.st_size, each.st_mtime_ns, each.st_ctime_ns) for each in found)
    return hashlib.sha256(repr(marks).encode()).hexdigest()[:16]


def untouched(root: str, claim: str, marks: str) -> bool:
    return bool(marks) and marks_of(root, claim) == marks


def maybe_touched(root: str, claim: str, since: float) -> bool:
    """For where no marks were taken. It misses a change that was made while the clock was set back."""
    found = _statuses(root, claim)
    return not found or since > time.time() or any(_changed_at(each) >= since - _CLOCK_SLACK for each in found)


def _changed_at(status: os.stat_result) -> float:
    return max(status.st_mtime, status.st_ctime)


def _statuses(root: str, claim: str) -> list[os.stat_result]:
    """Of all that is under the claim, or none if that is too much or cannot be read."""
    path = os.path.join(root, paths.stem(claim)).rstrip("/")
    below = os.path.lexists(path)
    while not os.path.lexists(path) and len(path) > len(root):  # A removal shows on the nearest folder left.
        path = os.path.dirname(path)
    pending, found = [path], list[os.stat_result]()
    try:
        while pending and len(found) + len(pending) <= _WORTH_WALKING:
            found.append(os.lstat(path := pending.pop()))
            if below and stat.S_ISDIR(found[-1].st_mode):
                pending += (entry.path for entry in os.scandir(path))
    except OSError:
        return []
    return [] if pending else found
