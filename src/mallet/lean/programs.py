"""Runs `lean` or `lake` to its end."""

import subprocess
from pathlib import Path

from mallet.errors import MalletError


def output_of(program: str | Path, *arguments: str | Path, folder: Path | None) -> str:
    done = subprocess.run([program, *arguments], cwd=folder, capture_output=True, encoding="utf-8")
    if done.returncode:
        command, output = f"{Path(program).stem} {arguments[0]}", (done.stdout + done.stderr).strip()
        raise MalletError(f"`{command}` failed in {folder or Path.cwd()}:\n{output[-2000:]}")
    return done.stdout.strip()
