"""The governance roles, and which of them a finished task calls for."""

from collections.abc import Iterable
from enum import StrEnum, auto

from teammode.core import files, words
from teammode.core.records import UNFINISHED, Task
from teammode.core.refusal import Code, Refusal
from teammode.core.team import Team

MANY_FILES = 3


class Role(StrEnum):
    ADVERSARIAL = auto()
    CONFLICT_AUDITOR = "conflict-auditor"
    TECHNICAL_VALIDATOR = "technical-validator"
    SECURITY = auto()
    CODE_HYGIENE = "code-hygiene"
    DOCS_UPDATER = "docs-updater"
    GIT_OPERATIONS = "git-operations"

    @property
    def label(self) -> str:
        return self.replace("-", " ").capitalize()


CRITICS = (Role.ADVERSARIAL, Role.CONFLICT_AUDITOR)


def named(names: Iterable[str]) -> list[Role]:
    """Each costs an agent's turn, so with none named it is the two critics and not all."""
    chosen = [role for name in names for role in (Role if name.lower() == "all" else [_role(name)])]
    return list(dict.fromkeys(chosen or CRITICS))


def _role(name: str) -> Role:
    try:
        return Role("-".join(name.lower().replace("_", " ").split()))
    except ValueError:
        why = f"There is no role {words.brief(name, 40)!r}."
        raise Refusal(Code.INVALID, why, f"Use one of: {', '.join(Role)}; or all.") from None


def after_task(team: Team, task: Task) -> list[Role]:
    remaining = any(other.id != task.id for state in UNFINISHED for other in team.tasks.having(state))
    changes = {team.locate(file)[1]: after for file, _, after in files.diff_of(team, task)}
    risky = len(changes) >= MANY_FILES or "" in changes.values()
    return [*(CRITICS if remaining else ()), *([Role.SECURITY] if risky else [])]
