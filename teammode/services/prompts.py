"""The templates in `resources/prompts`."""

from functools import cache

lazy from jinja2 import Environment, FileSystemLoader, StrictUndefined

from teammode import locations


def render(name: str, /, **values: object) -> str:
    return _templates().get_template(f"{name}.md").render(**values).strip()


@cache
def _templates() -> Environment:
    return Environment(
        loader=FileSystemLoader(locations.resource("prompts")),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
