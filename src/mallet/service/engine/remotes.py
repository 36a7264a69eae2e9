"""The servers that clients have named. Each is made ready for a library in the background."""

import threading
import time
from collections import OrderedDict
from dataclasses import dataclass, field

from mallet.errors import MalletError
from mallet.index.store import Store
from mallet.service.catalog import Ranked, UnknownError
from mallet.service.clients.base import ForgottenError, Remote
from mallet.service.clients.paper import PaperServer
from mallet.service.clients.team import TeamServer
from mallet.service.engine.libraries import Librarian, OpenLibrary
from mallet.service.requests import SelectRequest, Server

MAX_LINKS = 64


def is_url(model: str) -> bool:
    return model.startswith(("http://", "https://"))


@dataclass
class _Link:
    remote: Remote
    ready: threading.Event = field(default_factory=threading.Event)
    error: str | None = None


class Remotes:
    def __init__(self, store: Store) -> None:
        self._store, self._lock = store, threading.Lock()
        self._links: OrderedDict[tuple[Server | str, int], _Link] = OrderedDict()

    def _prepare(self, link: _Link, library: OpenLibrary) -> None:
        try:
            library.finished.wait()
            link.remote.prepare(self._store, library.toolchain, library.digests)
        except (MalletError, OSError) as error:
            link.error = str(error)
        finally:
            link.ready.set()

    def select(self, request: SelectRequest, librarian: Librarian, library: OpenLibrary, deadline: float) -> Ranked:
        key = (request.server or request.model, library.name)
        with self._lock:
            if key not in self._links:
                remote = TeamServer(request.server) if request.server else PaperServer(Server(url=request.model))
                self._links[key] = _Link(remote)
                threading.Thread(target=self._prepare, args=[self._links[key], library], daemon=True).start()
            self._links.move_to_end(key)
            if len(self._links) > MAX_LINKS:
                self._links.popitem(last=False)
            link = self._links[key]
        if not link.ready.wait(deadline - time.monotonic()):
            raise MalletError("The server that you chose is still being told of your imports.")
        try:
            if link.error is None:
                return link.remote.select(request, librarian)
            failure: Exception = MalletError(link.error)
        except ForgottenError:
            failure = UnknownError()
        # The next call starts anew.
        with self._lock:
            self._links.pop(key, None)
        raise failure
