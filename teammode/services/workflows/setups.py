"""Who answers a run's agent calls: the client, and its model for each size."""

from dataclasses import replace

from teammode.clients.custom import custom
from teammode.core.records import Project, Settings
from teammode.core.refusal import Code, Refusal
from teammode.core.workflows import options, runs
from teammode.core.workflows.records import Setup
from teammode.runner import client
from teammode.services import projects
from teammode.services.app import App
from teammode.store.workflows import Workflows


def client_of(setup: Setup) -> client.Client:
    return client.find(setup.client, setup.command, setup.folder)


def named(name: str, command: str | None, folder: str) -> Setup:
    """An empty command, as from an unset shell variable, must not fall back on a client that costs money."""
    if command is not None:
        custom(command)
    return Setup(name, command or "", folder)


def usual(app: App, project: int, setup: Setup) -> Setup:
    """With nobody named, the client of the project's last run, or else the first that is installed, if any is."""
    if setup.client or setup.command:
        return setup
    earlier = (run.setup for run in Workflows(app.database).latest(project, 50) if run.starts)
    before = next(earlier, None) or Setup(client=next(iter(client.installed()), ""))
    return replace(setup, client=before.client, command=before.command, folder=before.folder)


def chosen(app: App, project: int, setup: Setup) -> Setup:
    """A setup whose client can be started, and whose limits are in range."""
    setup = runs.overlaid(Setup(), usual(app, project, setup))
    if not (setup.client or setup.command):
        instead = "Install Claude Code, Codex or Gemini CLI, or name a program with --client-command."
        raise Refusal(Code.UNAVAILABLE, "No agent client was found.", instead)
    client_of(setup)
    return setup


def choose_model(app: App, project: Project, name: str, size: str, model: str) -> None:
    """An empty `model` goes back to the client's usual one."""
    if (name := name.lower()) not in (known := [*client.names(), client.CUSTOM]):
        raise Refusal(Code.INVALID, f"{name!r} is not a client that can be started.", f"Use {', '.join(known)}.")
    if (size := size.lower()) not in options.SIZES:
        raise Refusal(Code.INVALID, f"{size!r} is not a size.", f"Use one of: {', '.join(options.SIZES)}.")
    new = [(name, size, options.model_name(model))] if model else []

    def change(old: Settings) -> Settings:
        return replace(old, models=(*(each for each in old.models if each[:2] != (name, size)), *new))

    projects.configure(app, project.id, change)
