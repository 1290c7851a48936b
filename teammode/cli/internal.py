"""The processes that the app and its clients start for themselves."""

from collections.abc import Callable
lazy import unittest

lazy from teammode.cli.interruption import interruption
lazy from teammode.host.main import main
lazy from teammode.runner import warden
lazy from teammode.server import stdio
lazy from teammode.services import checking, supervisor
lazy from teammode.services.app import App
lazy from teammode.services.briefs.sentinel import keep_watch
lazy from teammode.services.engineer.file_tools import WITH_FILE_TOOLS
lazy from teammode.services.workflows import conductor


def mcp(*, files: bool = False) -> None:
    if files:
        stdio.serve(App(), WITH_FILE_TOOLS)
    else:
        stdio.serve(App())


def _run_checks(team: str, request: str, *runs: str) -> None:
    checking.carry_out(App(), int(team), int(request), runs)


def _sentinel(team: str) -> None:
    keep_watch(App(), int(team))


def _supervise(team: str) -> None:
    supervisor.supervise(App(), int(team))


def _conduct(run: str) -> None:
    conductor.conduct(App(), int(run), lambda line: None, interruption())


def _host() -> None:
    main()


def _warden(mark: str) -> None:
    warden.watch(mark)


def _unittest() -> None:
    """The demo's check in a bundle, where there may be no Python to run `-m unittest`."""
    unittest.main(module=None, argv=["unittest"])


COMMANDS: dict[str, Callable[..., None]] = {
    "run-checks": _run_checks,
    "sentinel": _sentinel,
    "supervise": _supervise,
    "conduct": _conduct,
    "host": _host,
    "warden": _warden,
    "unittest": _unittest,
}
