"""The engine's routes. `docs/architecture.md` describes the protocol."""

import asyncio
import os
import secrets
import time
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import numpy as np
from fastapi import APIRouter, FastAPI, HTTPException, Request
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from pydantic.alias_generators import to_camel
from starlette.types import ASGIApp, Receive, Scope, Send

from mallet.corpus.facts import Entry, Fact, Key
from mallet.corpus.store import Store
from mallet.corpus.toolchain import Toolchain
from mallet.engine.address import PROTOCOL
from mallet.engine.librarian import Librarian, OpenLibrary, UnknownError
from mallet.errors import MalletError
from mallet.provers import race
from mallet.provers.problem import Problem
from mallet.provers.slices import SLICES
from mallet.select.ranker import SHIPPED, Ranker

Millis = Annotated[int, Field(ge=0, le=3_600_000)]


class Description(BaseModel, alias_generator=to_camel):
    lean: str
    search_path: list[str]
    modules: list[str]


class IndexRequest(BaseModel):
    #: The client's name for a set of imports. It describes them once, and again after a 409.
    library: Key
    description: Description | None = None
    #: How long to wait for an unfinished index.
    patience: Millis = 0


class SelectRequest(IndexRequest):
    goal: list[Entry]
    count: Annotated[int, Field(ge=0)]
    #: The digests of the open file's declarations, in order; and those that are new.
    locals: list[Key] = []
    facts: list[tuple[Key, Fact | None]] = []


class ProveRequest(BaseModel):
    problem: Problem
    slices: Annotated[list[str], Field(min_length=1, max_length=8)]
    millis: Millis


class Engine:
    def __init__(self, cache: Path, token: str) -> None:
        self.token = token
        self.stopping = False
        self.open_requests = 0
        self.last_active = time.monotonic()
        self._ranker = Ranker.load(Path(os.environ.get("MALLET_MODEL") or SHIPPED))
        self._store = Store(cache)
        self._librarian = Librarian(self._store)

    def idle_seconds(self) -> float:
        if self.open_requests or self._librarian.is_busy():
            self.last_active = time.monotonic()
        return time.monotonic() - self.last_active

    def _open(self, request: IndexRequest) -> tuple[Librarian, OpenLibrary]:
        librarian = self._librarian
        if described := request.description:
            toolchain = Toolchain(described.lean, tuple(described.search_path))
            librarian.open(request.library, toolchain, described.modules)
        library = librarian.library(request.library)
        library.finished.wait(request.patience / 1000)
        return librarian, library

    def index(self, request: IndexRequest) -> JSONResponse:
        librarian, library = self._open(request)
        return JSONResponse(asdict(librarian.progress(library)))

    def select(self, request: SelectRequest) -> JSONResponse:
        librarian, library = self._open(request)
        with librarian.lock:
            librarian.remember(request.facts)
            progress = librarian.progress(library)
            view = librarian.view(library, request.locals)
            ranking = self._ranker.rank(view, np.array(request.goal, np.int32), request.count)
            if progress.finished and librarian.is_bloated():
                self._librarian = Librarian(self._store)
        return JSONResponse({**vars(ranking), "progress": vars(progress)})

    async def stop(self) -> None:
        self.stopping = True


class Gate:
    """Turns away whoever lacks the token before reading their request. Notes when the engine is in use."""

    def __init__(self, app: ASGIApp, engine: Engine) -> None:
        self._app, self._engine = app, engine

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        given = dict(scope["headers"]).get(b"authorization", b"")
        if not secrets.compare_digest(given, f"Bearer {self._engine.token}".encode()):
            return await JSONResponse({"detail": "wrong or missing token"}, 401)(scope, receive, send)
        self._engine.open_requests += 1
        try:
            await self._app(scope, receive, send)
        finally:
            self._engine.open_requests -= 1
            self._engine.last_active = time.monotonic()


async def ping() -> None:
    pass


async def prove(body: ProveRequest, request: Request) -> JSONResponse:
    if unknown := set(body.slices) - set(SLICES):
        raise HTTPException(422, f"unknown prover slices {sorted(unknown)}; choose from {list(SLICES)}")
    proving = asyncio.create_task(race.race(body.problem, body.slices, body.millis))
    # With the body read, the only message left to receive is the client hanging up.
    hung_up = asyncio.ensure_future(request.receive())
    await asyncio.wait([proving, hung_up], return_when=asyncio.FIRST_COMPLETED)
    hung_up.cancel()
    if proving.cancel():
        raise HTTPException(499, "the client hung up")
    return JSONResponse(vars(proving.result()))


def create_app(engine: Engine) -> FastAPI:
    router = APIRouter(prefix=f"/v{PROTOCOL}")
    for route in (ping, prove, engine.index, engine.select, engine.stop):
        router.add_api_route(f"/{route.__name__}", route, methods=["POST"])
    app = FastAPI(openapi_url=None)
    app.include_router(router)
    app.add_middleware(Gate, engine)
    app.add_exception_handler(UnknownError, lambda *_: JSONResponse({"detail": "send it all again"}, 409))
    app.add_exception_handler(MalletError, lambda _, error: JSONResponse({"detail": str(error)}, 422))
    return app
