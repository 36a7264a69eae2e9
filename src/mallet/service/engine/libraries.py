"""Keeps the libraries of all open files indexed, and their scopes ready."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from mallet.arrays import Array
from mallet.errors import MalletError
from mallet.index.facts import Fact, Facts
from mallet.index.store import Store
from mallet.lean.toolchain import Toolchain
from mallet.select.scope import View
from mallet.service.catalog import Shelves, UnknownError

MAX_LIBRARIES = 64
MAX_SCOPES = 6
# Old versions of modules and local lemmas pile up. Past this many rows, starting afresh is worth it.
MAX_UNUSED_ROWS = 300_000


@dataclass(frozen=True)
class Progress:
    indexed: int
    total: int
    finished: bool
    error: str | None


@dataclass
class OpenLibrary:
    name: int
    toolchain: Toolchain
    modules: Sequence[str]
    digests: dict[str, str] = field(default_factory=dict)
    finished: threading.Event = field(default_factory=threading.Event)
    error: str | None = None
    #: The scope last built for it, and until when that will do even if it is incomplete.
    scope_key: tuple[range, ...] = ()
    scope_expiry: float = 0


class Librarian(Shelves):
    def __init__(self, store: Store) -> None:
        super().__init__(MAX_SCOPES)
        self._store = store
        self._learned_rows: dict[int, int] = {}
        self._libraries: OrderedDict[int, OpenLibrary] = OrderedDict()
        self._indexing = threading.Lock()
        self._largest_scope = 0

    def is_busy(self) -> bool:
        return self._indexing.locked()

    def is_bloated(self) -> bool:
        return not self.is_busy() and len(self.catalog) > 3 * self._largest_scope + MAX_UNUSED_ROWS

    def open(self, name: int, toolchain: Toolchain, modules: Sequence[str]) -> None:
        """Starts reading in the background whatever is new."""
        with self.lock:
            if name in self._libraries:
                return
            self._libraries[name] = library = OpenLibrary(name, toolchain, modules)
            if len(self._libraries) > MAX_LIBRARIES:
                self._libraries.popitem(last=False)
        threading.Thread(target=self._fill, args=[library], daemon=True).start()

    def library(self, name: int) -> OpenLibrary:
        with self.lock:
            if name not in self._libraries:
                raise UnknownError
            self._libraries.move_to_end(name)
            return self._libraries[name]

    def progress(self, library: OpenLibrary) -> Progress:
        finished = library.finished.is_set()
        indexed = sum(digest in self.rows_by_digest for digest in library.digests.values())
        return Progress(indexed, len(library.modules), finished, library.error)

    def learned_rows(self, ids: Sequence[int], read: Callable[[Sequence[int]], dict[int, Fact]]) -> Array:
        if new := read([number for number in ids if number not in self._learned_rows]):
            self._learned_rows.update(zip(new, self.catalog.add(Facts.of(list(new.values()))), strict=True))
        return np.array([self._learned_rows[number] for number in ids if number in self._learned_rows], np.int64)

    def spans(self, library: OpenLibrary) -> dict[str, tuple[str, range]]:
        """The digest and the rows of each module that has been read."""
        digests = library.digests.items()
        return {
            module: (digest, self.rows_by_digest[digest]) for module, digest in digests if digest in self.rows_by_digest
        }

    def view(self, library: OpenLibrary, local_digests: Sequence[int], learned_rows: Array) -> View:
        """The caller holds `lock` for as long as it uses the view."""
        if library.finished.is_set() or time.monotonic() > library.scope_expiry:
            library.scope_key = tuple(span for _, span in self.spans(library).values())
            library.scope_expiry = time.monotonic() + 2
        return self.view_of(library.scope_key, local_digests, learned_rows)

    def _missing(self, library: OpenLibrary) -> dict[str, str]:
        return {module: digest for module, digest in library.digests.items() if digest not in self.rows_by_digest}

    def _fill(self, library: OpenLibrary) -> None:
        try:
            library.digests = self._store.digests(library.toolchain, library.modules)
            if absent := [module for module in library.modules if module not in library.digests]:
                library.error = f"{absent[0]} is not built. Run `lake build`."
            for digest in self._missing(library).values():
                if facts := self._store.load(digest):
                    self.shelve(digest, facts)
            if self._missing(library):
                with self._indexing:
                    for module, outcome in self._store.index(library.toolchain, self._missing(library)):
                        if isinstance(outcome, MalletError):
                            library.error = str(outcome)
                        else:
                            self.shelve(library.digests[module], outcome)
            with self.lock:
                size = sum(len(self.rows_by_digest.get(digest, ())) for digest in library.digests.values())
                self._largest_scope = max(self._largest_scope, size)
                self.catalog.post()
        except (MalletError, OSError) as error:
            library.error = str(error)
        finally:
            library.finished.set()
