"""`mallet mcp`."""

import json
import os
import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from mallet.console import warn
from mallet.errors import MalletError, needing_extra

#: A client starts its servers with few variables of the shell, or none. A token does not belong in its files.
KEPT_VARIABLE = re.compile(r"PATH|PYTHONPATH|ELAN_HOME|XDG_CACHE_HOME|MALLET_(?!TOKEN)\w+")


def _configuration(folder: Path, workers: int) -> str:
    server = {
        "command": str(Path(sys.argv[0]).absolute()),
        "args": ["mcp", str(folder), "--workers", str(workers)],
        "env": {name: value for name, value in os.environ.items() if KEPT_VARIABLE.fullmatch(name)},
    }
    return json.dumps({"mcpServers": {"mallet": server}}, indent=2)


def mcp(
    folder: Annotated[Path, typer.Argument(help="The Lean project.", exists=True, file_okay=False)] = Path(),
    workers: Annotated[int, typer.Option(min=1, max=64, help="How many files Lean keeps elaborated.")] = 2,
    config: Annotated[
        bool, typer.Option("--config", help="Print the JSON that registers this server with a client, and exit.")
    ] = False,
) -> None:
    """Serve a coding agent over stdio, by the Model Context Protocol."""
    with needing_extra("mcp"):
        from mallet.api.mcp.server import serve
    from mallet.lean.workspace import root_of

    # A client may start its servers in any folder, even in `/`.
    if not (root := root_of(folder.resolve())):
        raise MalletError(f"There is no lakefile in or above {folder.resolve()}. Give your project's folder.")
    if config:
        typer.echo(_configuration(root, workers))
        return
    if sys.stdin.isatty():
        warn("This waits for an agent's client, which should start it. `mallet mcp --config` prints the entry for one.")
    serve(root, workers)
