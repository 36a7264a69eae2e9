"""The parts of the cache folder, their sizes, and the deletion of what is no longer used."""

import shutil
import time
from pathlib import Path

#: What is made again when it is missing. By exact name, as the folder may hold a user's own files too.
REMADE = {
    "index-1": "The index of an older Mallet",
    "index-2": "The index of an older Mallet",
    "index-3": "The facts and signatures of modules",
    "embeddings-1": "The embeddings of an older Mallet",
    "embeddings-2": "The embeddings of signatures",
    "encoders-1": "Encoders that were exported",
    "links-1": "Links to modules in Lake's artifact cache",
    "packages-1": "Mallet's Lean package, for a wheel",
    "scripts-1": "Scripts that `hammer` tries first",
}
LEARNED = {"learned-1.sqlite": "Proofs that `hammer` found (never pruned)"}
DAY_SECONDS = 24 * 3600


def _files_of(path: Path) -> list[Path]:
    return [file for file in (path, *path.rglob("*")) if file.is_file() and not file.is_symlink()]


def _mebibytes(files: list[Path]) -> str:
    return f"{sum(file.stat().st_size for file in files) / (1 << 20):.1f} MiB"


def parts_of(cache: Path) -> list[list[str]]:
    """The name, size and content of each part that exists."""
    parts = [(cache / name, what) for name, what in (REMADE | LEARNED).items()]
    return [[path.name, _mebibytes(_files_of(path)), what] for path, what in parts if path.exists()]


def prune(cache: Path, days: int) -> str:
    """Returns how much was freed."""
    limit = time.time() - days * DAY_SECONDS
    # An entry goes whole or not at all: half a package or an encoder would be taken for a finished one.
    entries = {entry: _files_of(entry) for name in REMADE for entry in cache.glob(f"{name}/*")}
    used = {entry for entry in entries for s in map(Path.stat, entries[entry]) if max(s.st_atime, s.st_mtime) > limit}
    freed = _mebibytes([file for entry in entries.keys() - used for file in entries[entry]])
    for entry in entries.keys() - used:
        shutil.rmtree(entry) if entry.is_dir() and not entry.is_symlink() else entry.unlink()
    return freed
