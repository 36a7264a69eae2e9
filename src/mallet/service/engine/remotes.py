"""The servers that clients have named. The imports of a file are sent to each in the background."""

import threading
import time

from cachetools import LRUCache

from mallet.errors import MalletError
from mallet.index.store import Store
from mallet.service.clients.base import ForgottenError
from mallet.service.clients.paper import PaperClient
from mallet.service.clients.team import TeamClient
from mallet.service.engine.background import Background
from mallet.service.engine.libraries import MAX_LIBRARIES, EngineCatalog, OpenLibrary
from mallet.service.requests import Ranked, ResendError, SelectRequest, Server

#: Selects on a server, for one set of imports.
RemoteSelector = TeamClient | PaperClient


class Remotes:
    def __init__(self, store: Store) -> None:
        self._store, self._lock = store, threading.Lock()
        self._remotes = LRUCache[tuple[Server | str, int], tuple[RemoteSelector, Background]](MAX_LIBRARIES)

    def _connect(self, request: SelectRequest, library: OpenLibrary) -> tuple[RemoteSelector, Background]:
        def prepare() -> None:
            library.finished.wait()
            remote.prepare(self._store, library.toolchain, library.digests)

        remote = TeamClient(request.server) if request.server else PaperClient(Server(url=request.model))
        (preparing := Background()).start(prepare)
        return remote, preparing

    def select(self, request: SelectRequest, catalog: EngineCatalog, library: OpenLibrary, deadline: float) -> Ranked:
        key = (request.server or request.model, library.key)
        with self._lock:
            self._remotes[key] = remote, preparing = self._remotes.get(key) or self._connect(request, library)
        if not preparing.finished.wait(deadline - time.monotonic()):
            raise MalletError("The server that you chose is still being told of your imports.")
        try:
            if preparing.error is None:
                return remote.select(request, catalog)
            failure: Exception = MalletError(preparing.error)
        except ForgottenError:
            failure = ResendError()
        # The next call connects anew.
        with self._lock:
            self._remotes.pop(key, None)
        raise failure
