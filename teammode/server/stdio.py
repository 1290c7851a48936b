"""`teammode mcp`."""

from collections.abc import Mapping

import anyio
from mcp.server.stdio import stdio_server

from teammode.server import pipes
from teammode.server.tools import build_server
from teammode.services.app import App
from teammode.services.engineer.definition import Tool
from teammode.services.engineer.tools import TOOLS
from teammode.services.watching import keep_watching


def serve(app: App, tools: Mapping[str, Tool] = TOOLS) -> None:
    server = build_server(app, tools)

    async def run() -> None:
        async with stdio_server(*await pipes.take_over()) as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    with keep_watching(app):
        anyio.run(run)
