"""Finds the source of a compiled module, and the options that it was built with."""

import os
from collections.abc import Sequence
from pathlib import Path

from mallet.corpus.store import components_of
from mallet.corpus.toolchain import Toolchain


class Sources:
    def __init__(self, toolchain: Toolchain, folders: Sequence[Path], options: Sequence[tuple[str, str]]) -> None:
        from_lake = [Path(folder) for folder in os.environ.get("LEAN_SRC_PATH", "").split(os.pathsep) if folder]
        self._folders = [*folders, *from_lake, Path(toolchain.lean).parents[1] / "src" / "lean"]
        # Lake keeps `.lake/build/ir` beside `.lake/build/lib/lean`.
        self._setups = [Path(folder).parent.parent / "ir" for folder in toolchain.search_path]
        self._options = options

    def find(self, module: str) -> dict[str, object] | None:
        """As `Source` in `Mallet/Dataset/Source.lean`."""
        *parents, stem = components_of(module)

        def first(folders: Sequence[Path], extension: str) -> str | None:
            paths = (folder.joinpath(*parents, stem + extension) for folder in folders)
            return next((str(path) for path in paths if path.exists()), None)

        if (file := first(self._folders, ".lean")) is None:
            return None
        return {"file": file, "setup": first(self._setups, ".setup.json"), "options": self._options}
