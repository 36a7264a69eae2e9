"""The selectors that clients have asked for. Each is loaded, and embeds a library, in the background."""

import threading
from dataclasses import dataclass, field
from pathlib import Path

from cachetools import LRUCache

from mallet.index.store import Store
from mallet.select.models import load_selector
from mallet.select.selector import Selector
from mallet.service.engine.background import Background
from mallet.service.engine.libraries import MAX_LIBRARIES, EngineCatalog, OpenLibrary

MAX_MODELS = 12


@dataclass
class Preparation(Background):
    """The work of making one model ready for one library."""

    status: str = "The model that you chose is still loading."
    selector: Selector | None = None

    def complaint(self) -> str | None:
        return None if self.selector else self.error or self.status


@dataclass
class _Model:
    selector: Selector | None = None
    embedded_digests: set[str] = field(default_factory=set)
    preparations: LRUCache[int, Preparation] = field(default_factory=lambda: LRUCache(MAX_LIBRARIES))
    lock: threading.Lock = field(default_factory=threading.Lock)


def _modified(model: str) -> int:
    """A model that is trained anew in the same place is another model."""
    path = Path(model)
    files = [path, *path.glob("*")] if path.is_absolute() and path.exists() else []
    return max((file.stat().st_mtime_ns for file in files), default=0)


class Models:
    """Embeddings are stored by row, so these models serve one catalog."""

    def __init__(self, store: Store) -> None:
        self._store, self.catalog = store, EngineCatalog(store)
        self._models = LRUCache[tuple[str, int], _Model](MAX_MODELS)

    def prepare(self, name: str, library: OpenLibrary, may_download: bool) -> Preparation:
        def work() -> None:
            with model.lock:
                model.selector = model.selector or load_selector(name, self._store.cache, may_download)
                if embeddings := model.selector.embeddings:
                    library.finished.wait()
                    rows, digests = self.catalog.indexed(library), library.digests
                    new = {module: digests[module] for module in rows if digests[module] not in model.embedded_digests}
                    printed = self._store.signatures(library.toolchain, new, embeddings.printing)
                    for done, (module, signatures) in enumerate(printed, 1):
                        embeddings.add_module(self.catalog, rows[module], signatures)
                        model.embedded_digests.add(new[module])
                        preparation.status = f"The model that you chose has embedded {done} of {len(new)} modules."
            preparation.selector = model.selector

        key = (name, _modified(name))
        with self.catalog.lock:
            for outdated in [other for other in self._models if other[0] == name and other != key]:
                del self._models[outdated]
            model = self._models.setdefault(key, _Model())
            if library.key not in model.preparations:
                model.preparations[library.key] = preparation = Preparation()
                preparation.start(work)
            return model.preparations[library.key]
