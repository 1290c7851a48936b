"""What `teammode` runs when it is given no command."""

from teammode.window import libraries


def run(demo: bool = False) -> None:
    libraries.require()
    from teammode.window import desktop

    if demo:
        from teammode.window import demonstration

        demonstration.run()
    else:
        desktop.run()
