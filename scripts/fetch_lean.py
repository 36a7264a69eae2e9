"""Installs conda-forge's Lean, with no conda: fetch_lean.py VERSION FOLDER"""

import asyncio
import sys
import tempfile
from pathlib import Path

from rattler import Gateway, VirtualPackage, install, solve


async def fetch(version: str, folder: Path) -> None:
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=f"{folder.name}-") as downloads:
        gateway = Gateway(cache_dir=Path(downloads, "index"))
        packages = await solve(
            ["conda-forge"], [f"lean4=={version}"], gateway, virtual_packages=VirtualPackage.detect()
        )
        await install(packages, folder, cache_dir=Path(downloads, "packages"), show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    asyncio.run(fetch(sys.argv[1], Path(sys.argv[2])))
