"""The cache folder, safe writing, and the checksums that tell what must be made again."""

import hashlib
import os
import secrets
import shutil
import zlib
from collections.abc import Iterable
from mmap import mmap
from pathlib import Path

CHECKSUM_BYTES = 4


def cache_folder() -> Path:
    """Must agree with `cacheFolder` in `Mallet/Engine/Client.lean`."""
    if folder := os.environ.get("MALLET_CACHE"):
        return Path(folder).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "mallet"


def write_atomically(path: Path, content: bytes) -> None:
    """A reader sees the old content or the new, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(8)}")
    try:
        draft.write_bytes(content)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _checksum(content: bytes | memoryview) -> bytes:
    return zlib.crc32(content).to_bytes(CHECKSUM_BYTES)


def seal(content: bytes) -> bytes:
    """Prefixes a checksum."""
    return _checksum(content) + content


def is_sealed(sealed: bytes | mmap) -> bool:
    """Copies nothing."""
    return len(sealed) > CHECKSUM_BYTES and sealed[:CHECKSUM_BYTES] == _checksum(memoryview(sealed)[CHECKSUM_BYTES:])


def unseal(sealed: bytes) -> bytes | None:
    """The content that `seal` was given, or `None` if it has been damaged since."""
    return sealed[CHECKSUM_BYTES:] if is_sealed(sealed) else None


def _checksums(folder: Path, patterns: Iterable[str]) -> bytes:
    files = sorted(file for pattern in patterns for file in folder.glob(pattern))
    return b"".join(_checksum(file.read_bytes()) for file in files)


def record_checksums(folder: Path, patterns: Iterable[str]) -> None:
    """For files that other programs read, and that therefore cannot be sealed."""
    write_atomically(folder / "checksums", _checksums(folder, patterns))


def is_intact(folder: Path, patterns: Iterable[str]) -> bool:
    try:
        return (folder / "checksums").read_bytes() == _checksums(folder, patterns)
    except OSError:
        return False


def digest_files(paths: Iterable[Path]) -> str:
    """A hash of the content of those that exist."""
    whole = hashlib.sha256()
    for path in filter(Path.is_file, paths):
        with path.open("rb") as file:
            whole.update(hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()[:32]
