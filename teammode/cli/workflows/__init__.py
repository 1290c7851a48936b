"""`teammode workflow`."""

from teammode.cli.door import group
from teammode.cli.workflows import care, starting

_workflow = group("Run approved scripts that start many agents.")
_workflow.add_typer(starting.commands)
_workflow.add_typer(care.commands)

commands = group()
commands.add_typer(_workflow, name="workflow")
