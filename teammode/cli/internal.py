"""The processes that the app and its clients start for themselves."""

from collections.abc import Callable


def mcp(*, files: bool = False) -> None:
    from teammode.server import stdio
    from teammode.services.app import App

    if files:
        from teammode.services.engineer.file_tools import WITH_FILE_TOOLS

        stdio.serve(App(), WITH_FILE_TOOLS)
    else:
        stdio.serve(App())


def _run_checks(team: str, request: str, *runs: str) -> None:
    from teammode.services import checking
    from teammode.services.app import App

    checking.carry_out(App(), int(team), int(request), runs)


def _sentinel(team: str) -> None:
    from teammode.services.app import App
    from teammode.services.briefs.sentinel import keep_watch

    keep_watch(App(), int(team))


def _supervise(team: str) -> None:
    from teammode.services import supervisor
    from teammode.services.app import App

    supervisor.supervise(App(), int(team))


def _conduct(run: str) -> None:
    from teammode.cli.interruption import interruption
    from teammode.services.app import App
    from teammode.services.workflows import conductor

    conductor.conduct(App(), int(run), lambda line: None, interruption())


def _host() -> None:
    from teammode.host.main import main

    main()


def _warden(mark: str) -> None:
    from teammode.runner import warden

    warden.watch(mark)


COMMANDS: dict[str, Callable[..., None]] = {
    "run-checks": _run_checks,
    "sentinel": _sentinel,
    "supervise": _supervise,
    "conduct": _conduct,
    "host": _host,
    "warden": _warden,
}
