"""The engine's state and routes. `docs/architecture.md` describes them."""

import time
from pathlib import Path

from fastapi import Request
from fastapi.responses import JSONResponse

from mallet import __version__
from mallet.errors import MalletError
from mallet.index.store import Store
from mallet.provers.outcome import Outcome
from mallet.select.learned import FoundProof, LearnedProofs
from mallet.select.models import is_url, load_selector
from mallet.select.scope import NO_ROWS, View
from mallet.service.app import Routes, versioned
from mallet.service.clients.team import prove_on
from mallet.service.engine.libraries import EngineCatalog, OpenLibrary
from mallet.service.engine.models import Models, Preparation
from mallet.service.engine.remotes import Remotes
from mallet.service.proving import run_provers, unless_hung_up
from mallet.service.requests import IndexRequest, ProveRequest, SelectRequest


class Engine:
    def __init__(self, cache: Path) -> None:
        self.stopping, self._store, self._learned = False, Store(cache), LearnedProofs(cache)
        self._models, self._remotes = Models(self._store), Remotes(self._store)
        self._shipped = load_selector("shipped", cache)

    def routes(self) -> Routes:
        return versioned(self.index, self.select, self.prove, self.learn, self.ping, self.stop)

    def _open(self, request: IndexRequest, is_remote: bool) -> tuple[EngineCatalog, OpenLibrary, Preparation]:
        """Waits, as long as the request allows, for its library and its model."""
        models = self._models
        library = models.catalog.open(request)
        if request.model and not is_remote:
            preparation = models.prepare(request.model, library, request.may_download)
        else:
            (preparation := Preparation(selector=self._shipped)).finished.set()
        deadline = time.monotonic() + request.patience / 1000
        for work in (library, preparation):
            work.finished.wait(deadline - time.monotonic())
        return models.catalog, library, preparation

    def index(self, request: IndexRequest) -> JSONResponse:
        catalog, library, preparation = self._open(request, is_url(request.model))
        model = {"modelFinished": preparation.finished.is_set(), "modelError": preparation.complaint()}
        return JSONResponse(catalog.progress(library) | model)

    def _view(self, request: SelectRequest, catalog: EngineCatalog, library: OpenLibrary) -> View:
        learned_rows = NO_ROWS
        if request.place:
            learned_rows = catalog.learned_rows(self._learned.before(request.place), self._learned.facts)
        return catalog.view(catalog.scope_rows(library), request.locals, learned_rows)

    def select(self, request: SelectRequest) -> JSONResponse:
        deadline, is_remote = time.monotonic() + request.patience / 1000, bool(request.server) or is_url(request.model)
        catalog, library, preparation = self._open(request, is_remote)
        catalog.add_locals(request.facts)
        progress, complaint, ranked = catalog.progress(library), preparation.complaint(), None
        selector = (not complaint and preparation.selector) or self._shipped
        if is_remote:
            try:
                ranked = self._remotes.select(request, catalog, library, deadline)
            except MalletError as error:
                complaint = str(error)
        with catalog.lock:
            if ranked is None:
                ranked = catalog.rank(selector, self._view(request, catalog, library), request, keep_embeddings=True)
            if progress["finished"] and catalog.is_bloated():
                self._models = Models(self._store)
        return JSONResponse(dict(ranked) | {"progress": progress, "modelError": complaint})

    async def prove(self, body: ProveRequest, request: Request) -> JSONResponse:
        async def on_server_or_here() -> Outcome:
            return (body.server and await prove_on(body.server, body)) or await run_provers(body)

        return await unless_hung_up(request, on_server_or_here())

    def learn(self, proof: FoundProof) -> None:
        self._learned.add(proof)

    async def ping(self) -> dict[str, str]:
        return {"version": __version__}

    async def stop(self) -> None:
        self.stopping = True
