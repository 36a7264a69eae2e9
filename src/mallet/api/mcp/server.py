"""Serves the tools over stdio. The `mcp` package keeps all other output off the wire."""

import inspect
import os
import signal
from pathlib import Path
from typing import Any

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, InputRequiredResult
from pydantic import ValidationError

from mallet import __version__
from mallet.api.mcp.files import FileTools
from mallet.api.mcp.goals import GoalTools
from mallet.api.mcp.session import Session

INSTRUCTIONS = """Mallet is a hammer for the Lean 4 project in {folder}. It finds short proofs of routine goals, which \
Lean's kernel has checked, and counterexamples to false ones. Try it before you write such a proof yourself. It sees \
each file as it is saved, and changes none: apply its scripts and diffs yourself. The first call in a file waits for \
Lean to build the imports and read the file, and later calls are quick. Do not write `hammer` in a file: where a \
message suggests `hammer [foo]`, `+conditional` or `(timeout := 30)`, send `hints`, `conditional` or `timeout`."""


class Server(MCPServer[None]):
    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[None, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        """The package would pass over a misspelt argument, and would not say what a bad one should be."""
        tools = {tool.name: tool.input_schema["properties"] for tool in await self.list_tools()}
        if (fields := tools.get(name)) is None:
            raise ToolError(f"There is no tool `{name}`. Call one of: {', '.join(tools)}.")
        if unknown := sorted(arguments.keys() - fields):
            raise ToolError(f"`{name}` has no argument `{unknown[0]}`. It takes: {', '.join(fields)}.")
        # Many models send null for what they mean to leave out.
        given = {field: value for field, value in arguments.items() if value is not None}
        try:
            return await super().call_tool(name, given, context)
        except ToolError as error:
            if type(error) is not ToolError or not isinstance(error.__cause__, ValidationError):
                raise
            faults = {str(fault["loc"][0]): fault["msg"] for fault in error.__cause__.errors()}
            lines = (f"Bad `{field}`: {fault}. {fields[field]['description']}" for field, fault in faults.items())
            raise ToolError("\n".join(lines)) from error


def serve(folder: Path, workers: int) -> None:
    """Until the client closes standard input."""
    session = Session(folder, workers)
    # A diff names its file from here, wherever the client started the server.
    os.chdir(session.folder)
    instructions = INSTRUCTIONS.format(folder=session.folder)
    server = Server("mallet", instructions=instructions, version=__version__, log_level="WARNING")
    goals, files = GoalTools(session), FileTools(session)
    # No tool is marked read-only, which a client may take for leave not to ask: Lean runs the code that it is sent.
    for tool in (goals.prove, goals.premises, files.fill, files.repair):
        server.add_tool(tool, description=inspect.getdoc(tool))
    # Python would wait for the thread that reads standard input. The workers leave with this process.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        server.run()
    finally:
        session.close()
