"""The engine's routes. `docs/architecture.md` describes the protocol."""

import secrets
import time

from fastapi import APIRouter, FastAPI, Request
from fastapi.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from mallet import __version__
from mallet.provers.outcome import Outcome
from mallet.service.app import new_app, run_provers, unless_hung_up
from mallet.service.clients.team import prove_on
from mallet.service.engine.address import PROTOCOL
from mallet.service.engine.routes import Engine
from mallet.service.requests import ProveRequest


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


async def ping() -> dict[str, str]:
    return {"version": __version__}


async def prove(body: ProveRequest, request: Request) -> JSONResponse:
    async def anywhere() -> Outcome:
        return (body.server and await prove_on(body.server, body)) or await run_provers(body)

    return await unless_hung_up(request, anywhere())


def create_app(engine: Engine) -> FastAPI:
    router = APIRouter(prefix=f"/v{PROTOCOL}")
    for route in (ping, prove, engine.index, engine.select, engine.learn, engine.stop):
        router.add_api_route(f"/{route.__name__}", route, methods=["POST"])
    app = new_app()
    app.include_router(router)
    app.add_middleware(Gate, engine)
    return app
