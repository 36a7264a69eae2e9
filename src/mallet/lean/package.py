"""Finds Mallet's compiled Lean package. A wheel holds only its sources, which are built in the cache on first use."""

import hashlib
import shutil
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from filelock import FileLock

from mallet.cache import cache_folder, digest_files, is_intact, record_checksums
from mallet.errors import MalletError
from mallet.lean.programs import CHECKOUT, SOURCES, WHEEL_SOURCES, output_of

MODULES = Path(".lake", "build", "lib", "lean")
#: What Lean loads of a built package.
LOADED = (".lake/build/lib/*mallet_Mallet*", ".lake/build/lib/lean/**/*.olean*", ".lake/build/lib/lean/**/*.ir")


@dataclass(frozen=True)
class Package:
    """Mallet's own compiled modules, and their native code."""

    modules: Path
    plugin: Path


def _package_in(folder: Path) -> Package | None:
    libraries = folder.parent.glob("*mallet_Mallet.*") if (folder / "Mallet.olean").exists() else []
    return next((Package(folder, file) for file in libraries if file.suffix in (".so", ".dylib", ".dll")), None)


@cache
def _digest(lake: Path) -> str:
    """Of the toolchain's path, and of the sources with the data that they include."""
    return hashlib.sha256(f"{lake} {digest_files(sorted(SOURCES.rglob('*')))}".encode()).hexdigest()[:16]


def _build(lake: Path) -> Package | None:
    folder = cache_folder() / "packages-1" / _digest(lake)
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if not is_intact(folder, LOADED):
            # Lake would trust what it has built.
            shutil.rmtree(folder / ".lake", ignore_errors=True)
            print(f"Building Mallet's Lean package in {folder}. That takes a few minutes, once.", file=sys.stderr)
            shutil.copytree(SOURCES, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
            output_of(lake, "build", folder=folder)
            record_checksums(folder, LOADED)
    return _package_in(folder / MODULES)


def find_package(search_path: Iterable[str], lake: Path) -> Package:
    """The package of a project that requires Mallet comes first."""
    found = next(filter(None, map(_package_in, [*map(Path, search_path), CHECKOUT / MODULES])), None)
    if package := found or (_build(lake) if SOURCES == WHEEL_SOURCES else None):
        return package
    raise MalletError("Mallet's Lean package is not built. Run `lake build Mallet`.")


def find_tools(package: Package, lake: Path) -> Path:
    """The native code of `MalletTools`. A project that requires Mallet builds it only here."""
    root, built = package.modules.parents[len(MODULES.parts) - 1], package.plugin
    tools = built.with_stem(f"{built.stem}Tools")
    newest = max(file.stat().st_mtime for file in [built, *root.glob("MalletTools/**/*.lean")])
    cache_folder().mkdir(parents=True, exist_ok=True)
    with FileLock(cache_folder() / "tools.lock"):
        if not tools.exists() or tools.stat().st_mtime < newest:
            print(f"Building Mallet's tools in {root}. That takes a minute, once.", file=sys.stderr)
            output_of(lake, "build", "MalletTools", folder=root)
            # Lake leaves the library alone if it was up to date after all.
            tools.touch()
    return tools
