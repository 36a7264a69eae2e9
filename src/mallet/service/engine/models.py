"""The selectors that clients have asked for. One that is slow to get ready does so in the background."""

import threading
from collections import OrderedDict
from dataclasses import dataclass, field
from pathlib import Path

from mallet.errors import MalletError
from mallet.index.store import Store
from mallet.select.models import load_selector
from mallet.select.selector import Selector
from mallet.select.signatures import embed_modules
from mallet.service.engine.libraries import Librarian, OpenLibrary

MAX_MODELS = 12


@dataclass
class Preparation:
    """One model, on its way to serving one library."""

    status: str = "The model that you chose is still loading."
    selector: Selector | None = None
    finished: threading.Event = field(default_factory=threading.Event)


@dataclass
class _Model:
    selector: Selector | None = None
    embedded: set[str] = field(default_factory=set)
    preparations: dict[int, Preparation] = field(default_factory=dict)
    working: threading.Lock = field(default_factory=threading.Lock)


def _stamp(model: str) -> int:
    """A model that is trained anew in the same place is another model."""
    path = Path(model)
    files = [path, *path.glob("*")] if path.is_absolute() and path.exists() else []
    return max((file.stat().st_mtime_ns for file in files), default=0)


class Models:
    """Embeddings go by the rows of a catalog, so this serves one librarian."""

    def __init__(self, cache: Path, store: Store, librarian: Librarian) -> None:
        self._cache, self._store, self._librarian = cache, store, librarian
        self._models: OrderedDict[tuple[str, int], _Model] = OrderedDict()

    def is_busy(self) -> bool:
        return any(model.working.locked() for model in list(self._models.values()))

    def prepare(self, name: str, library: OpenLibrary, may_download: bool) -> Preparation:
        key = (name, _stamp(name))
        with self._librarian.lock:
            for outdated in [other for other in self._models if other[0] == name and other != key]:
                del self._models[outdated]
            model = self._models.setdefault(key, _Model())
            self._models.move_to_end(key)
            if len(self._models) > MAX_MODELS:
                self._models.popitem(last=False)
            if library.name not in model.preparations:
                model.preparations[library.name] = Preparation()
                threading.Thread(target=self._work, args=[name, model, library, may_download], daemon=True).start()
            return model.preparations[library.name]

    def _work(self, name: str, model: _Model, library: OpenLibrary, may_download: bool) -> None:
        preparation, librarian = model.preparations[library.name], self._librarian
        try:
            with model.working:
                model.selector = model.selector or load_selector(name, self._cache, may_download)
                if embeddings := model.selector.embeddings:
                    library.finished.wait()
                    spans = librarian.spans(library).items()
                    new = {module: span for module, span in spans if span[0] not in model.embedded}
                    work = embed_modules(embeddings, librarian.catalog, self._store, library.toolchain, new)
                    for done, module in enumerate(work, 1):
                        model.embedded.add(new[module][0])
                        preparation.status = f"The model that you chose has embedded {done} of {len(new)} modules."
            preparation.selector = model.selector
        except (MalletError, OSError) as error:
            preparation.status = str(error)
        finally:
            preparation.finished.set()
