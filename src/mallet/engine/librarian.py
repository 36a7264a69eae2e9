"""Keeps the libraries of all open files indexed, and their scopes ready."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from mallet.arrays import Array
from mallet.corpus.facts import Fact, Facts
from mallet.corpus.store import Store
from mallet.corpus.toolchain import Toolchain
from mallet.errors import MalletError
from mallet.select.catalog import Catalog
from mallet.select.scope import Scope, View

MAX_LIBRARIES = 64
MAX_SCOPES = 6
# Old versions of modules and local lemmas pile up. Past this many rows, starting afresh is worth it.
MAX_UNUSED_ROWS = 300_000


class UnknownError(Exception):
    """The client counts on something that this engine does not hold, and must send it again.

    Its message, if any, is the printing in which the client must send text as well.
    """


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
    scope_key: tuple[str, ...] = ()
    scope_expiry: float = 0


class Librarian:
    def __init__(self, store: Store) -> None:
        #: Held while the catalog is read or grows.
        self.lock = threading.RLock()
        self._store = store
        self.catalog = Catalog()
        self._spans: dict[str, range] = {}
        self._local_rows: dict[int, int] = {}
        self._learned_rows: dict[int, int] = {}
        self._libraries: OrderedDict[int, OpenLibrary] = OrderedDict()
        self._scopes: OrderedDict[tuple[str, ...], Scope] = OrderedDict()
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
        indexed = sum(digest in self._spans for digest in library.digests.values())
        return Progress(indexed, len(library.modules), finished, library.error)

    def remember(self, facts: Sequence[tuple[int, Fact | None]]) -> None:
        """Takes in declarations of an open file, each under its digest."""
        with self.lock:
            self._local_rows |= {digest: -1 for digest, fact in facts if fact is None}
            if new := {digest: fact for digest, fact in facts if fact and digest not in self._local_rows}:
                self._local_rows.update(zip(new, self.catalog.add(Facts.of(list(new.values()))), strict=True))

    def row_of(self, digest: int) -> int:
        if digest not in self._local_rows:
            raise UnknownError
        return self._local_rows[digest]

    def learned_rows(self, ids: Sequence[int], read: Callable[[Sequence[int]], dict[int, Fact]]) -> Array:
        if new := read([number for number in ids if number not in self._learned_rows]):
            self._learned_rows.update(zip(new, self.catalog.add(Facts.of(list(new.values()))), strict=True))
        return np.array([self._learned_rows[number] for number in ids if number in self._learned_rows], np.int64)

    def spans(self, library: OpenLibrary) -> dict[str, tuple[str, range]]:
        """The digest and the rows of each module that has been read."""
        digests = library.digests.items()
        return {module: (digest, self._spans[digest]) for module, digest in digests if digest in self._spans}

    def view(self, library: OpenLibrary, local_digests: Sequence[int], learned_rows: Array) -> View:
        """The caller holds `lock` for as long as it uses the view."""
        rows = np.array([self.row_of(digest) for digest in local_digests], np.int64)
        return View(self._scope(library), rows[rows >= 0], learned_rows)

    def _scope(self, library: OpenLibrary) -> Scope:
        if library.finished.is_set() or time.monotonic() > library.scope_expiry:
            library.scope_key = tuple(digest for digest in library.digests.values() if digest in self._spans)
            library.scope_expiry = time.monotonic() + 2
        key = library.scope_key
        if key not in self._scopes:
            self._scopes[key] = Scope(self.catalog, [self._spans[digest] for digest in dict.fromkeys(key)])
            if len(self._scopes) > MAX_SCOPES:
                self._scopes.popitem(last=False)
        self._scopes.move_to_end(key)
        return self._scopes[key]

    def _missing(self, library: OpenLibrary) -> dict[str, str]:
        return {module: digest for module, digest in library.digests.items() if digest not in self._spans}

    def _shelve(self, digest: str, facts: Facts) -> None:
        with self.lock:
            if digest not in self._spans:
                self._spans[digest] = self.catalog.add(facts)

    def _fill(self, library: OpenLibrary) -> None:
        try:
            library.digests = self._store.digests(library.toolchain, library.modules)
            if absent := [module for module in library.modules if module not in library.digests]:
                library.error = f"{absent[0]} is not built. Run `lake build`."
            for digest in self._missing(library).values():
                if facts := self._store.load(digest):
                    self._shelve(digest, facts)
            if self._missing(library):
                with self._indexing:
                    for module, outcome in self._store.index(library.toolchain, self._missing(library)):
                        if isinstance(outcome, MalletError):
                            library.error = str(outcome)
                        else:
                            self._shelve(library.digests[module], outcome)
            with self.lock:
                size = sum(len(self._spans.get(digest, ())) for digest in library.digests.values())
                self._largest_scope = max(self._largest_scope, size)
                self.catalog.post()
        except (MalletError, OSError) as error:
            library.error = str(error)
        finally:
            library.finished.set()
