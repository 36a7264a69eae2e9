"""Builds the application from its routes. The engine and the server differ only in routes and in `Access`."""

from collections.abc import Callable, Mapping

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.types import ASGIApp

from mallet.errors import MalletError, reason_of
from mallet.service import PROTOCOL
from mallet.service.gate import Access, Gate
from mallet.service.requests import ResendError

#: The function for each method and path.
Routes = Mapping[tuple[str, str], Callable[..., object]]


def versioned(*functions: Callable[..., object]) -> Routes:
    """Mallet's own routes, each named after its function."""
    return {("POST", f"/v{PROTOCOL}/{function.__name__}"): function for function in functions}


def _ask_again(_: Request, error: ResendError) -> JSONResponse:
    return JSONResponse({"detail": "send it all again", "printing": error.printing}, 409)


def create_app(routes: Routes, access: Access) -> Gate:
    app = FastAPI(openapi_url=None)
    app.exception_handler(ResendError)(_ask_again)
    app.add_exception_handler(RequestValidationError, lambda _, error: JSONResponse({"detail": reason_of(error)}, 422))
    app.add_exception_handler(MalletError, lambda _, error: JSONResponse({"detail": str(error)}, 422))
    for (method, path), function in routes.items():
        app.add_api_route(path, function, methods=[method])
    return Gate(app, access)


def http_server(app: ASGIApp) -> uvicorn.Server:
    return uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1))
