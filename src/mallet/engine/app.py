"""The engine's routes. `docs/architecture.md` describes the protocol."""

import asyncio
import secrets
import time

from fastapi import APIRouter, FastAPI, HTTPException, Request
from fastapi.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from mallet.engine.address import PROTOCOL
from mallet.engine.librarian import UnknownError
from mallet.engine.requests import ProveRequest
from mallet.engine.service import Engine
from mallet.errors import MalletError
from mallet.provers import race
from mallet.provers.outcome import Budget
from mallet.provers.slices import SLICES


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
    proving = asyncio.create_task(race.race(body.problem, body.slices, Budget(body.millis, body.seed)))
    # With the body read, the only message left to receive is the client hanging up.
    hung_up = asyncio.ensure_future(request.receive())
    await asyncio.wait([proving, hung_up], return_when=asyncio.FIRST_COMPLETED)
    hung_up.cancel()
    if proving.cancel():
        raise HTTPException(499, "the client hung up")
    return JSONResponse(vars(proving.result()))


def ask_again(_: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"detail": "send it all again", "printing": str(error) or None}, 409)


def create_app(engine: Engine) -> FastAPI:
    router = APIRouter(prefix=f"/v{PROTOCOL}")
    for route in (ping, prove, engine.index, engine.select, engine.learn, engine.stop):
        router.add_api_route(f"/{route.__name__}", route, methods=["POST"])
    app = FastAPI(openapi_url=None)
    app.include_router(router)
    app.add_middleware(Gate, engine)
    app.add_exception_handler(UnknownError, ask_again)
    app.add_exception_handler(MalletError, lambda _, error: JSONResponse({"detail": str(error)}, 422))
    return app
