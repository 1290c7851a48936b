"""What a script asks of an agent: checked as it arrives, and worded for the client."""

from __future__ import annotations  # Or a dataclass would load the lazy imports that its fields name.

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from teammode.core import paths
from teammode.core.records import Policy, Project
from teammode.core.refusal import Code, Refusal
from teammode.core.workflows import options
from teammode.core.workflows.options import AgentType, Options, Workspace
from teammode.runner.client import CUSTOM, Client
from teammode.services import prompts
from teammode.services.workflows import scripts
from teammode.workspace import spelling
lazy from teammode.services.workflows import answers
lazy from teammode.services.workflows.answers import Schema


@dataclass(frozen=True, slots=True)
class Order:
    project: Project  # With its settings as they were when the agent was asked for.
    prompt: str
    options: Options
    type: AgentType
    schema: Schema | None

    @property
    def writes(self) -> bool:
        allowed = self.project.settings.policy is not Policy.READ_ONLY or self.options.workspace is Workspace.SCRATCH
        return self.type.writes and allowed

    def model(self, client: Client) -> str:
        name = self.type.model if self.options.model == options.INHERIT else self.options.model
        usual = {size: size for size in options.SIZES} if client.name == CUSTOM else client.headless.models
        return options.model_for(name, client.name, self.project.settings.models, usual)

    def worded(self, message: str, earlier: Sequence[tuple[str, Any]] | None) -> str:
        """`earlier` is the conversation so far, or None for a client that remembers it and its instructions."""
        fresh = earlier is not None
        around = {
            "instructions": fresh and self.type.instructions,
            "role": fresh and self.options.role,
            "read_only": fresh and not self.writes,
            "paths": fresh and self.options.paths,
            "earlier": earlier,
            "schema": self.schema and self.schema.text,
        }
        return prompts.render("workflow/turn", message=message, **around) if any(around.values()) else message


def read(project: Project, prompt: str, given: Mapping[str, Any]) -> Order:
    chosen = options.read(prompt, given)
    if chosen.paths:
        chosen = replace(chosen, paths=tuple(spelling.claims(project.root, chosen.paths)))
        if any(map(paths.is_resource, chosen.paths)):
            raise Refusal(Code.BAD_PATH, "An agent's `paths` are files, not resources.", "For a file, write ./@name.")
    schema = None
    if chosen.schema is not None:
        schema = answers.schema(chosen.schema)
    return Order(project, prompt, chosen, scripts.agent_type(project, chosen.type_name), schema)
