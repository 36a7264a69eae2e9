"""Reads Lean files, and finds the source of a compiled module with the options that it was built with."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mallet.errors import MalletError, reading
from mallet.lean.toolchain import Toolchain, components_of

BOM = "\ufeff"


def read_lean_file(file: Path) -> str:
    """An encoding or a line ending that Lean would misread is an error."""
    with reading(file, "a Lean file", "Check its path, and save it as UTF-8."):
        if b"\0" in (content := file.read_bytes()):
            raise ValueError("it has NUL bytes, as UTF-16 text does")
        text = content.decode()
    # Lean may even accept such a file, as one long comment.
    if text.count("\r") - text.count("\r\n") > text.count("\n"):
        raise MalletError(f"{file} ends its lines with CR alone, which Lean does not read. Save it with LF or CRLF.")
    return text


@dataclass(frozen=True)
class Source:
    """As in `MalletTools/Dataset/Source.lean`."""

    file: str
    setup: str | None
    options: tuple[tuple[str, str], ...]
    text: str | None = None


def _first(folders: Sequence[Path], module: str, extension: str) -> Path | None:
    *parents, stem = components_of(module) or [""]
    paths = (folder.joinpath(*parents, stem + extension).absolute() for folder in folders)
    return next((path for path in paths if path.exists()), None)


class Sources:
    def __init__(self, folders: Sequence[Path] | None, options: Sequence[tuple[str, str]]) -> None:
        self.toolchain = toolchain = Toolchain.from_environment()
        from_lake = [Path(folder) for folder in os.environ.get("LEAN_SRC_PATH", "").split(os.pathsep) if folder]
        self._folders = [*(folders or []), *from_lake, Path(toolchain.lean).parents[1] / "src" / "lean"]
        # Lake keeps `.lake/build/ir` beside `.lake/build/lib/lean`.
        self._setups = [Path(folder).parent.parent / "ir" for folder in toolchain.search_path]
        self._options = tuple(options)

    def describe(self, module: str, file: Path) -> Source:
        setup = _first(self._setups, module, ".setup.json")
        return Source(str(file), str(setup) if setup else None, self._options)

    def find(self, module: str) -> Source | None:
        return self.describe(module, file) if (file := _first(self._folders, module, ".lean")) else None
