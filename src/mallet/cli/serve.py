"""`mallet serve`."""

import ipaddress
import socket
from pathlib import Path
from typing import Annotated

import typer

from mallet.cache import cache_folder
from mallet.cli.common import progress_bar
from mallet.errors import MalletError, reading

MIN_TOKEN_LENGTH = 16


def read_tokens(file: Path) -> list[bytes]:
    """A line's first word is its token. The rest is a label, and a line that begins with `#` is a comment."""
    with reading(file, "a list of tokens", "Begin each line with one, in ASCII."):
        lines = map(str.split, file.read_text(encoding="utf-8-sig").split("\n"))
        tokens = [words[0].encode("ascii") for words in lines if words and not words[0].startswith("#")]
    if min(map(len, tokens), default=0) < MIN_TOKEN_LENGTH:
        raise MalletError(f"Each line of {file} must begin with a token, of at least {MIN_TOKEN_LENGTH} characters.")
    return tokens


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
) -> None:
    """Select premises and run provers for a team, and for LeanHammer's clients."""
    with reading(host, "an address of this machine", "Give one such as 127.0.0.1."):
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
    is_loopback = ipaddress.ip_address(address[0]).is_loopback
    if not (is_loopback or tokens or allow_anyone):
        raise MalletError(f"Others can reach {host}. Give --tokens FILE, or --allow-anyone to let everyone in.")

    import uvicorn

    from mallet.index.store import Store
    from mallet.provers import race
    from mallet.service.gate import Access
    from mallet.service.server.app import create_app

    access = Access(read_tokens(tokens) if tokens else [], is_loopback)
    with socket.create_server(address, family=family) as listener:
        race.warm_up()
        with progress_bar() as bar:
            bar.add_task("Indexing", total=None)
            app = create_app(Store(cache_folder()), modules or [], model, access)
        shown = f"[{host}]" if ":" in host else host
        print(f"Serving on http://{shown}:{listener.getsockname()[1]}", flush=True)
        uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1)).run([listener])
