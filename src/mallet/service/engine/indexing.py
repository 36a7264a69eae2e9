"""Has the engine index modules ahead of any goal."""

import os
import secrets
from collections.abc import Sequence
from pathlib import Path

from mallet.cache import cache_folder
from mallet.console import progress_bar
from mallet.errors import MalletError
from mallet.lean.toolchain import Toolchain
from mallet.service.engine import launch


def index_modules(roots: Sequence[str]) -> None:
    toolchain = Toolchain.from_environment()
    modules, address = toolchain.indexable(roots), launch.start(cache_folder())
    if (model := os.environ.get("MALLET_MODEL", "")) and Path(model).exists():
        model = str(Path(model).resolve())
    description = {"lean": toolchain.lean, "searchPath": toolchain.search_path, "modules": modules}
    request = {"library": secrets.randbits(52), "description": description, "model": model, "patience": 250}
    with progress_bar() as bar:
        task = bar.add_task("Indexing", total=len(modules))
        while not ((progress := address.call("index", request))["finished"] and progress["modelFinished"]):
            doing = progress["modelError"] if progress["finished"] else "Indexing"
            bar.update(task, completed=progress["indexed"], description=doing)
    print(f"{progress['indexed']} of {progress['total']} modules are indexed.")
    if error := progress["error"] or progress["modelError"]:
        raise MalletError(error)
