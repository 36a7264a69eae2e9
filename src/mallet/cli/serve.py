"""`mallet serve`."""

from pathlib import Path
from typing import Annotated

import typer


def serve(
    modules: Annotated[
        list[str] | None, typer.Argument(help="Modules on LEAN_PATH that all clients share, with what they import.")
    ] = None,
    host: str = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="Zero picks a free one.")] = 8417,
    tokens: Annotated[
        Path | None,
        typer.Option(help="A file whose lines each begin with a user's token.", exists=True, dir_okay=False),
    ] = None,
    allow_anyone: Annotated[bool, typer.Option("--allow-anyone", help="Serve beyond loopback with no token.")] = False,
    model: Annotated[str, typer.Option(help="The selector.", envvar="MALLET_MODEL")] = "shipped",
    notation: Annotated[
        bool, typer.Option("--notation", help="Expect goals with notation at /retrieve, as lean-lsp-mcp sends them.")
    ] = False,
) -> None:
    """Select premises and run provers for a team, and for LeanHammer's clients."""
    from mallet.service.server import run

    run.serve(modules or [], host, port, tokens, allow_anyone, model, notation)
