"""`mallet cache`."""

import shutil
import time
from pathlib import Path
from typing import Annotated

import typer

from mallet.cache import cache_folder
from mallet.cli.common import print_markdown
from mallet.service.engine import launch

app = typer.Typer(help="Show or prune the cache folder.", invoke_without_command=True)

#: What is made again when it is missing. By exact name, as the folder may hold a user's own files too.
REMADE = {
    "index-1": "The index of an older Mallet",
    "index-2": "The facts and signatures of modules",
    "embeddings-1": "The embeddings of an older Mallet",
    "embeddings-2": "The embeddings of signatures",
    "encoders-1": "Encoders that were exported",
    "packages-1": "Mallet's Lean package, for a wheel",
}
LEARNED = {"learned-1.sqlite": "Proofs that `hammer` found (never pruned)"}
DAY_SECONDS = 24 * 3600


def files_of(path: Path) -> list[Path]:
    return [file for file in (path, *path.rglob("*")) if file.is_file()]


def mebibytes(files: list[Path]) -> str:
    return f"{sum(file.stat().st_size for file in files) / (1 << 20):.1f} MiB"


@app.callback()
def show(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        parts = [(path, what) for pattern, what in (REMADE | LEARNED).items() for path in cache_folder().glob(pattern)]
        print(f"The cache is {cache_folder()}.\n")
        print_markdown(
            [["Part", "Size", "Holds"], *([path.name, mebibytes(files_of(path)), what] for path, what in parts)]
        )


@app.command()
def prune(days: Annotated[int, typer.Option(min=0, help="Keep what was used in these last days.")] = 30) -> None:
    """Stop the engine, and delete what can be made again and has not been used lately."""
    cache, limit = cache_folder(), time.time() - days * DAY_SECONDS
    launch.stop(cache)
    # An entry goes whole or not at all: half a package or an encoder would be taken for a finished one.
    entries = {entry: files_of(entry) for pattern in REMADE for entry in cache.glob(f"{pattern}/*")}
    stale = [entry for entry, files in entries.items() if all(last_use(file) <= limit for file in files)]
    freed = mebibytes([file for entry in stale for file in entries[entry]])
    for entry in stale:
        shutil.rmtree(entry) if entry.is_dir() and not entry.is_symlink() else entry.unlink()
    print(f"Freed {freed}.")


def last_use(file: Path) -> float:
    status = file.stat()
    return max(status.st_atime, status.st_mtime)
