"""The engine's catalog, which indexes the imports of every open file."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import inf

import numpy as np
from cachetools import LRUCache

from mallet.arrays import Array
from mallet.errors import MalletError
from mallet.index.facts import Fact
from mallet.index.store import Store
from mallet.lean.artifacts import with_artifacts
from mallet.lean.toolchain import Toolchain
from mallet.select.catalog import LONG_STRETCH
from mallet.service.catalog import DigestCatalog
from mallet.service.engine.background import Background
from mallet.service.requests import IndexRequest, ResendError

MAX_LIBRARIES = 64
MAX_SCOPES = 6
# Old versions of modules and local lemmas pile up. Past this many rows, starting afresh is worth it.
MAX_UNUSED_ROWS = 300_000
# Building a scope is slow, so while indexing goes on a scope is used for this long.
SCOPE_SECONDS = 2
MODULES_AT_ONCE = 512
MODULES_WORTH_AN_IMAGE = 3000


@dataclass
class OpenLibrary(Background):
    """The imports of an open file, and their indexing."""

    key: int
    toolchain: Toolchain
    modules: Sequence[str]
    digests: dict[str, str] = field(default_factory=dict)
    #: The rows of the modules in the latest scope, and when that scope is out of date.
    scope_rows: tuple[range, ...] = ()
    scope_expiry: float = 0


class EngineCatalog(DigestCatalog):
    def __init__(self, store: Store) -> None:
        super().__init__(MAX_SCOPES)
        self._store, self._indexing, self._largest_scope = store, threading.Lock(), 0
        self._learned_rows: dict[int, int] = {}
        self._libraries = LRUCache[int, OpenLibrary](MAX_LIBRARIES)

    def is_bloated(self) -> bool:
        return not self._indexing.locked() and len(self) > 3 * self._largest_scope + MAX_UNUSED_ROWS

    def open(self, request: IndexRequest) -> OpenLibrary:
        """A new library is indexed in the background."""
        with self.lock:
            if request.library not in self._libraries:
                if (described := request.description) is None:
                    raise ResendError
                toolchain = Toolchain(described.lean, with_artifacts(described.search_path, described.artifacts))
                self._libraries[request.library] = library = OpenLibrary(request.library, toolchain, described.modules)
                if not len(self):
                    self._restore(described.modules)
                library.start(lambda: self._index(library, described.focus))
            return self._libraries[request.library]

    def indexed(self, library: OpenLibrary) -> dict[str, range]:
        """The rows of each module that has been read."""
        rows = self.module_rows
        return {module: rows[digest] for module, digest in library.digests.items() if digest in rows}

    def progress(self, library: OpenLibrary) -> dict[str, object]:
        state = {"finished": library.finished.is_set(), "error": library.error}
        indexed = library.scope_rows if library.scope_expiry == inf else self.indexed(library)
        return {**state, "indexed": len(indexed), "total": len(library.modules)}

    def learned_rows(self, ids: Sequence[int], read: Callable[[Sequence[int]], dict[int, Fact]]) -> Array:
        self._learned_rows |= self.add_each(read([number for number in ids if number not in self._learned_rows]))
        return np.array([self._learned_rows[number] for number in ids if number in self._learned_rows], np.int64)

    def scope_rows(self, library: OpenLibrary) -> tuple[range, ...]:
        is_final = library.finished.is_set()
        if library.scope_expiry < (inf if is_final else time.monotonic()):
            library.scope_rows = tuple(self.indexed(library).values())
            library.scope_expiry = inf if is_final else time.monotonic() + SCOPE_SECONDS
        return library.scope_rows

    def _missing(self, library: OpenLibrary) -> dict[str, str]:
        return {module: digest for module, digest in library.digests.items() if digest not in self.module_rows}

    def _index(self, library: OpenLibrary, focus: Sequence[str]) -> None:
        known = len(self.module_rows)
        # To hash a new Mathlib takes many seconds, in which what is cached can already serve.
        for start in range(0, len(library.modules), MODULES_AT_ONCE):
            digests = self._store.digests(library.toolchain, library.modules[start : start + MODULES_AT_ONCE])
            new = (digest for digest in digests.values() if digest not in self.module_rows)
            self.add_modules({digest: facts for digest in new if (facts := self._store.load(digest))})
            library.digests = library.digests | digests
            Background().start(lambda: self.update_postings(LONG_STRETCH))
        if absent := [module for module in library.modules if module not in library.digests]:
            library.error = f"{absent[0]} is not built. Run `lake build`."
        if self._missing(library):
            with self._indexing:
                for module, outcome in self._store.index(library.toolchain, self._missing(library), focus):
                    if isinstance(outcome, MalletError):
                        library.error = str(outcome)
                    else:
                        self.add_modules({library.digests[module]: outcome})
        with self.lock:
            size = sum(map(len, self.indexed(library).values()))
            self._largest_scope = max(self._largest_scope, size)
        if min(len(library.modules), 2 * (len(self.module_rows) - known)) >= MODULES_WORTH_AN_IMAGE:
            # Old versions of modules must not be handed on from one image to the next.
            Background().start(lambda: self._store.save_image(self._image(library) if size > 0.8 * len(self) else {}))

    def _image(self, library: OpenLibrary) -> dict[str, Array]:
        with self.lock:
            bounds = [(rows.start, rows.stop) for rows in self.module_rows.values()]
            lists = {"modules": library.modules, "digests": list(self.module_rows), "bounds": bounds}
            return self.image() | {name: np.array(own) for name, own in lists.items()}

    def _restore(self, modules: Sequence[str]) -> None:
        """Starts from the stored image, if that is mostly of these modules. To load thousands takes seconds."""
        if len(modules) < MODULES_WORTH_AN_IMAGE or not (image := self._store.load_image()):
            return
        if len(set(modules).intersection(image["modules"].tolist())) > len(image["modules"]) / 2:
            self.restore(image)
            rows = (range(*bounds) for bounds in image["bounds"].tolist())
            self.module_rows.update(zip(image["digests"].tolist(), rows, strict=True))
