"""Finds and runs `lean` and `lake`, and checks that Mallet supports their version."""

import re
import shutil
import subprocess
from pathlib import Path

from mallet.errors import MalletError, require_posix

CHECKOUT = Path(__file__).parents[3]
WHEEL_SOURCES = Path(__file__).parents[2] / "mallet_lean"
#: Mallet's own Lean package.
SOURCES = WHEEL_SOURCES if WHEEL_SOURCES.exists() else CHECKOUT


def version_in(toolchain_file: Path) -> str:
    return toolchain_file.read_text(encoding="utf-8-sig").strip().rpartition(":")[2].removeprefix("v")


#: The oldest that Mallet builds with, and the one that it is tested on.
LEAN_VERSION = version_in(SOURCES / "lean-toolchain")


def _numbers(version: str) -> list[int]:
    """Empty for a name such as `stable` or `nightly-2026-10-01`."""
    return [*map(int, found.groups())] if (found := re.match(r"(\d+)\.(\d+)\.(\d+)", version)) else []


def check_version(version: str, source: object) -> None:
    if (numbers := _numbers(version)) and numbers < _numbers(LEAN_VERSION):
        raise MalletError(f"Mallet supports Lean {LEAN_VERSION} and later, but {source} gives Lean {version}.")


def check_pin(pin: Path, running: str) -> None:
    """Without Elan, the Lean on PATH may not be the project's, and Lake would build the whole project anew with it."""
    if _numbers(wanted := version_in(pin)) not in ([], _numbers(running)):
        raise MalletError(f"{pin} asks for Lean {wanted}, but `lean` is {running}. Put that one first on PATH.")


def output_of(program: str | Path, *arguments: str | Path, folder: Path | None) -> str:
    done = subprocess.run([program, *arguments], cwd=folder, capture_output=True, encoding="utf-8")
    if done.returncode:
        command, output = f"{Path(program).stem} {arguments[0]}", (done.stdout + done.stderr).strip()
        raise MalletError(f"`{command}` failed in {folder or Path.cwd()}:\n{output[-2000:]}")
    return done.stdout.strip()


def find_program(name: str) -> str:
    """The program that this checkout installed, or else the one on PATH."""
    if program := shutil.which(name, path=CHECKOUT / ".toolchain" / "bin") or shutil.which(name):
        return program
    raise MalletError(f"There is no `{name}` on PATH. Install Lean {LEAN_VERSION}.")


def lean_version(project: Path | None = None) -> str:
    """Elan picks its Lean by the project's folder."""
    require_posix()
    return output_of(find_program("lean"), "--short-version", folder=project)
