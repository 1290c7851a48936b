"""What `teammode` runs when it is given no command."""

from teammode.window import libraries
lazy from teammode.window import demonstration, desktop


def run(demo: bool = False) -> None:
    libraries.require()
    if demo:
        demonstration.run()
    else:
        desktop.run()
