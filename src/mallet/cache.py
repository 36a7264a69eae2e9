"""The cache folder, and safe writing."""

import os
import secrets
import shutil
from pathlib import Path


def cache_folder() -> Path:
    """Must agree with `cacheFolder` in `Mallet/Engine/Client.lean`."""
    if folder := os.environ.get("MALLET_CACHE"):
        return Path(folder).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "mallet"


def write_atomically(path: Path, content: bytes) -> None:
    """A reader sees the old file or the new one, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(8)}")
    try:
        draft.write_bytes(content)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
