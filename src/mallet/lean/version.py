"""Which Leans Mallet runs on."""

import re
from pathlib import Path

from mallet.errors import MalletError
from mallet.lean.package import SOURCES


def version_in(toolchain_file: Path) -> str:
    return toolchain_file.read_text(encoding="utf-8-sig").strip().rpartition(":")[2].removeprefix("v")


#: The oldest that Mallet builds with, and the one that it is tested on.
LEAN_VERSION = version_in(SOURCES / "lean-toolchain")


def _numbers(version: str) -> list[int]:
    """Empty for a name such as `stable` or `nightly-2026-10-01`."""
    return [*map(int, found.groups())] if (found := re.match(r"(\d+)\.(\d+)\.(\d+)", version)) else []


def check_version(version: str, source: object) -> None:
    if [] < _numbers(version) < _numbers(LEAN_VERSION):
        raise MalletError(f"Mallet supports Lean {LEAN_VERSION} and later, but {source} gives Lean {version}.")


def check_pin(pin: Path, running: str) -> None:
    """Without Elan, the Lean on PATH may not be the project's, and Lake would build the whole project anew with it."""
    if _numbers(wanted := version_in(pin)) not in ([], _numbers(running)):
        raise MalletError(f"{pin} asks for Lean {wanted}, but `lean` is {running}. Put that one first on PATH.")
