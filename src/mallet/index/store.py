"""The facts of each compiled module, cached under the hash of its content."""

import io
import json
import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from mmap import ACCESS_READ, mmap
from pathlib import Path

import numpy as np
from pydantic import BaseModel
from pydantic.alias_generators import to_camel

from mallet.arrays import Array
from mallet.cache import CHECKSUM_BYTES, digest_files, is_sealed, seal, unseal, write_atomically
from mallet.errors import MalletError
from mallet.index.facts import Fact, Facts
from mallet.lean.toolchain import Printing, Toolchain, components_of, read_each

# Raise this whenever the facts or their features change. Each version has a folder of its own.
INDEX_VERSION = 3
# A `module` keeps its positions in the second part, and its proofs in the third.
PARTS = (".olean", ".olean.server", ".olean.private")
IMAGE = "image"


class Premise(BaseModel, alias_generator=to_camel):
    name: str
    kind: str
    signature: str
    is_private: bool
    first_line: int
    last_line: int


class _Described(BaseModel):
    module: str
    facts: list[Fact]


class _Printed(BaseModel):
    module: str
    premises: list[Premise]


class Store:
    def __init__(self, cache: Path) -> None:
        self.cache, self._folder = cache, cache / f"index-{INDEX_VERSION}"
        self._lock = threading.Lock()
        # Hashing a big library takes seconds, so a hash is kept for as long as its files are untouched.
        self._stamps: dict[str, tuple[list[int], str]] = json.loads(self._read("stamps") or "{}")

    def digests(self, toolchain: Toolchain, modules: Sequence[str]) -> dict[str, str]:
        """The content hash of each module that is built."""
        homes: dict[str, str | None] = {}
        found, changed = {}, False
        with self._lock:
            for module in modules:
                components = components_of(module)
                if components[0] not in homes:
                    homes[components[0]] = _library_folder(toolchain, components[0])
                if (home := homes[components[0]]) is None:
                    continue
                stem = os.sep.join([home, *components])  # noqa: PTH118 (pathlib is too slow here)
                if not (stamp := _stamp(stem)):
                    continue
                if stem not in self._stamps or self._stamps[stem][0] != stamp:
                    self._stamps[stem], changed = (stamp, digest_files(Path(stem + part) for part in PARTS)), True
                found[module] = self._stamps[stem][1]
            if changed:
                self._write("stamps", json.dumps(self._stamps).encode())
        return found

    def load(self, digest: str) -> Facts | None:
        """A missing or damaged entry gives `None`, and is then simply made again."""
        content = self._read(f"{digest}.facts")
        return Facts.from_bytes(content) if content else None

    def save(self, digest: str, facts: Facts) -> None:
        self._write(f"{digest}.facts", facts.to_bytes())

    def load_image(self) -> dict[str, Array]:
        """The arrays of a large library's whole catalog; none if they are missing or damaged."""
        # An empty file cannot be mapped, which is a `ValueError`.
        with (
            suppress(OSError, ValueError),
            (self._folder / IMAGE).open("rb") as file,
            mmap(file.fileno(), 0, access=ACCESS_READ) as mapped,
        ):
            if is_sealed(mapped):
                file.seek(CHECKSUM_BYTES)
                return {name: np.load(file) for name in np.load(file).tolist()}
        return {}

    def save_image(self, arrays: Mapping[str, Array]) -> None:
        stream = io.BytesIO()
        for array in (np.array(list(arrays)), *arrays.values()):
            np.save(stream, array)
        self._write(IMAGE, stream.getvalue())

    def entries(self) -> list[Path]:
        """The cached files, without the drafts of unfinished writes."""
        return sorted(self._folder.glob("[!.]*"))

    def discard_damaged(self) -> list[Path]:
        damaged = [entry for entry in self.entries() if self._read(entry.name) is None]
        for entry in damaged:
            entry.unlink(missing_ok=True)
        return damaged

    def index(
        self, toolchain: Toolchain, digests: dict[str, str], focus: Sequence[str] = ()
    ) -> Iterator[tuple[str, Facts | MalletError]]:
        """Reads and caches modules, and first those that speak of the constants in `focus`."""

        def read(modules: Sequence[str]) -> Iterator[tuple[str, Facts]]:
            for line in toolchain.run("facts", modules=modules, focus=focus):
                described = _Described.model_validate_json(line)
                facts = Facts.of(described.facts)
                self.save(digests[described.module], facts)
                yield described.module, facts

        return read_each(read, list(digests))

    def facts(self, toolchain: Toolchain, digests: dict[str, str]) -> dict[str, Facts | MalletError]:
        """Each module's facts, from the cache if possible, in the order given."""
        cached = {module: facts for module, digest in digests.items() if (facts := self.load(digest))}
        read = dict(self.index(toolchain, {module: digests[module] for module in digests if module not in cached}))
        return {module: cached.get(module) or read[module] for module in digests}

    def premises(
        self, toolchain: Toolchain, digests: dict[str, str], printing: Printing
    ) -> Iterator[tuple[str, list[Premise] | MalletError]]:
        """Each module's premises as text. Printing is slow, so it is done only for those who ask."""

        def read(modules: Sequence[str]) -> Iterator[tuple[str, list[Premise]]]:
            for line in toolchain.run("signatures", modules=modules, printing=printing):
                printed = _Printed.model_validate_json(line)
                self._write(f"{digests[printed.module]}.{printing}", line)
                yield printed.module, printed.premises

        missing = []
        for module, digest in digests.items():
            if line := self._read(f"{digest}.{printing}"):
                yield module, _Printed.model_validate_json(line).premises
            else:
                missing.append(module)
        yield from read_each(read, missing)

    def signatures(
        self, toolchain: Toolchain, digests: dict[str, str], printing: Printing
    ) -> Iterator[tuple[str, dict[str, str]]]:
        """Each module's signatures by name. A module that cannot be read is an error."""
        for module, premises in self.premises(toolchain, digests, printing):
            if isinstance(premises, MalletError):
                raise premises
            yield module, {premise.name: premise.signature for premise in premises}

    def _read(self, name: str) -> bytes | None:
        try:
            with open(f"{self._folder}/{name}", "rb", buffering=0) as file:  # noqa: PTH123
                return unseal(file.readall())
        except OSError:
            return None

    def _write(self, name: str, content: bytes) -> None:
        # A full or read-only cache costs time at the next start, and nothing else.
        with suppress(OSError):
            write_atomically(self._folder / name, seal(content))


def _library_folder(toolchain: Toolchain, root: str) -> str | None:
    """As in Lean, the first folder that has a library's root holds all of that library."""
    for folder in toolchain.search_path:
        if Path(folder, root).is_dir() or Path(folder, f"{root}.olean").exists():
            return folder
    return None


def _stamp(stem: str) -> list[int]:
    """The sizes and times of a module's files; empty if it is not built."""
    stamp = []
    for part in PARTS:
        try:
            status = os.stat(stem + part)  # noqa: PTH116
        except OSError:
            break
        stamp += [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    return stamp
