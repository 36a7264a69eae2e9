"""`mallet engine` and `mallet index`."""

import os
import secrets
from pathlib import Path

import typer

from mallet.cache import cache_folder
from mallet.cli.common import Modules, progress_bar
from mallet.errors import MalletError
from mallet.service.engine import launch

app = typer.Typer(help="The background process. `hammer` starts it when needed.", no_args_is_help=True)


@app.command()
def start() -> None:
    """Start the engine, unless it is running."""
    launch.start(cache_folder())


@app.command()
def stop() -> None:
    """Stop the engine."""
    print("Stopped." if launch.stop(cache_folder()) else "No engine was running.")


@app.command()
def status() -> None:
    """Say whether the engine is running. Exits with 1 if it is not."""
    if (address := launch.find(cache_folder())) is None:
        print(f"No engine is running for {cache_folder()}.")
        raise typer.Exit(1)
    print(f"The engine for {cache_folder()} is process {address.pid}.")


def index(modules: Modules) -> None:
    """Index compiled modules, for the model that MALLET_MODEL names, and return when that is done."""
    from mallet.lean.toolchain import Toolchain

    toolchain = Toolchain.from_environment()
    wanted = [header.module for header in toolchain.headers(modules) if not header.denied]
    address = launch.start(cache_folder())
    if (model := os.environ.get("MALLET_MODEL", "")) and Path(model).exists():
        model = str(Path(model).resolve())
    description = {"lean": toolchain.lean, "searchPath": toolchain.search_path, "modules": wanted}
    request = {"library": secrets.randbits(52), "description": description, "model": model, "patience": 250}
    with progress_bar() as bar:
        task = bar.add_task("Indexing", total=len(wanted))
        while not ((progress := address.call("index", request))["finished"] and progress["modelFinished"]):
            doing = progress["modelError"] if progress["finished"] else "Indexing"
            bar.update(task, completed=progress["indexed"], description=doing)
    print(f"{progress['indexed']} of {progress['total']} modules are indexed.")
    if error := progress["error"] or progress["modelError"]:
        raise MalletError(error)
