"""Rewrites a user's file. The file keeps its owner, its mode and its hard links, and is never lost."""

import os
import secrets
import shutil
import stat
from pathlib import Path

from mallet.cache import cache_folder
from mallet.errors import MalletError


def _store(path: Path, content: bytes, mode: str) -> None:
    with path.open(mode) as file:
        file.write(content)
        file.truncate()
        os.fsync(file.fileno())


def _by_rename(path: Path, content: bytes) -> bool:
    """Does nothing and returns `False`, if the new file would have another owner."""
    draft = path.with_name(f".mallet-{secrets.token_hex(8)}")
    try:
        draft.touch(0o600, exist_ok=False)
        new, old = draft.stat(), path.stat()
        if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
            return False
        shutil.copystat(path, draft)
        _store(draft, content, "wb")
        draft.replace(path)
        return True
    finally:
        draft.unlink(missing_ok=True)


def _in_place(path: Path, content: bytes, backup_folder: Path) -> None:
    backup, before = backup_folder / f"{path.name}.{secrets.token_hex(4)}.bak", path.read_bytes()
    backup_folder.mkdir(parents=True, exist_ok=True)
    backup.touch(0o600, exist_ok=False)
    try:
        _store(backup, before, "wb")
        _store(path, content, "r+b")
    except BaseException:
        try:
            if path.read_bytes() != before:
                _store(path, before, "r+b")
        except OSError as error:
            raise MalletError(f"It could not be written ({error.strerror}). Copy {backup} over it.") from error
        backup.unlink()
        raise
    backup.unlink()


def rewrite(path: Path, content: bytes) -> None:
    status = path.stat()
    # To root, every file is writable.
    if not (status.st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise MalletError("It is read-only, and is left as it is. Make it writable, and run this again.")
    if not os.access(path.parent, os.W_OK):
        _in_place(path, content, cache_folder())
    elif status.st_nlink > 1 or not _by_rename(path, content):
        _in_place(path, content, path.parent)
