"""The engine's state, and its answers about premises."""

import sqlite3
import time
from contextlib import suppress
from pathlib import Path

from fastapi.responses import JSONResponse

from mallet import __version__
from mallet.arrays import Array
from mallet.errors import MalletError
from mallet.index.store import Store
from mallet.lean.toolchain import Toolchain
from mallet.select.learned import LearnedProofs, Lesson
from mallet.select.models import load_selector
from mallet.select.scope import NO_ROWS
from mallet.select.selector import Selector
from mallet.service.catalog import Ranked
from mallet.service.engine.libraries import Librarian, OpenLibrary
from mallet.service.engine.models import Models, Preparation
from mallet.service.engine.remotes import Remotes, is_url
from mallet.service.requests import IndexRequest, SelectRequest


class Engine:
    def __init__(self, cache: Path, token: str) -> None:
        self.token = token
        self.stopping = False
        self.open_requests = 0
        self.last_active = time.monotonic()
        self._cache, self._store, self._learned = cache, Store(cache), LearnedProofs(cache)
        self._remotes = Remotes(self._store)
        self._shipped = Preparation(selector=load_selector("shipped", cache))
        self._shipped.finished.set()
        self._start_afresh()

    def _start_afresh(self) -> None:
        librarian = Librarian(self._store)
        self._shelves = librarian, Models(self._cache, self._store, librarian)

    def idle_seconds(self) -> float:
        if self.open_requests or any(shelf.is_busy() for shelf in self._shelves):
            self.last_active = time.monotonic()
        return time.monotonic() - self.last_active

    def _open(self, request: IndexRequest, is_remote: bool) -> tuple[Librarian, OpenLibrary, Preparation]:
        librarian, models = self._shelves
        if described := request.description:
            toolchain = Toolchain(described.lean, tuple(described.search_path))
            librarian.open(request.library, toolchain, described.modules)
        library = librarian.library(request.library)
        is_chosen = request.model and not is_remote
        preparation = models.prepare(request.model, library, request.may_download) if is_chosen else self._shipped
        deadline = time.monotonic() + request.patience / 1000
        for finished in (library.finished, preparation.finished):
            finished.wait(deadline - time.monotonic())
        return librarian, library, preparation

    def index(self, request: IndexRequest) -> JSONResponse:
        librarian, library, preparation = self._open(request, is_url(request.model))
        model = {"modelFinished": preparation.finished.is_set()}
        status = {"modelError": None if preparation.selector else preparation.status}
        return JSONResponse(vars(librarian.progress(library)) | model | status)

    def _learned_rows(self, librarian: Librarian, request: SelectRequest) -> Array:
        # `learn` reports a store that cannot be used. Selection goes on without it.
        with suppress(sqlite3.Error):
            if request.place:
                return librarian.learned_rows(self._learned.before(request.place), self._learned.facts)
        return NO_ROWS

    def select(self, request: SelectRequest) -> JSONResponse:
        deadline, is_remote = time.monotonic() + request.patience / 1000, bool(request.server) or is_url(request.model)
        librarian, library, preparation = self._open(request, is_remote)
        librarian.remember(request.facts)
        progress, chosen, ranked = librarian.progress(library), preparation.selector, None
        complaint = None if chosen else preparation.status
        if is_remote:
            try:
                ranked = self._remotes.select(request, librarian, library, deadline)
            except MalletError as error:
                complaint = str(error)
        selector = chosen or self._shipped.selector
        assert selector
        with librarian.lock:
            ranked = ranked or self._rank(request, librarian, library, selector)
            if progress.finished and librarian.is_bloated():
                self._start_afresh()
        return JSONResponse(
            dict(ranked) | {"progress": vars(progress), "modelError": complaint, "version": __version__}
        )

    def _rank(self, request: SelectRequest, librarian: Librarian, library: OpenLibrary, selector: Selector) -> Ranked:
        view = librarian.view(library, request.locals, self._learned_rows(librarian, request))
        return librarian.rank(selector, view, request, keep_embeddings=True)

    def learn(self, lesson: Lesson) -> None:
        try:
            self._learned.add(lesson)
        except sqlite3.Error as error:
            raise MalletError(f"Cannot add to {self._learned.path} ({error}). Move it away.") from error

    async def stop(self) -> None:
        self.stopping = True
