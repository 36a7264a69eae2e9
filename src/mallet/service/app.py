"""What the routes of the local engine and of a team's server have in common."""

import asyncio
from collections.abc import Awaitable

from fastapi import FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from mallet.errors import MalletError
from mallet.provers import race
from mallet.provers.outcome import Budget, Outcome
from mallet.provers.slices import SLICES
from mallet.service.catalog import UnknownError
from mallet.service.requests import ProverCall


async def run_provers(call: ProverCall) -> Outcome:
    if unknown := set(call.slices) - set(SLICES):
        raise MalletError(f"unknown prover slices {sorted(unknown)}; choose from {list(SLICES)}")
    return await race.race(call.problem, call.slices, Budget(call.millis, call.seed))


async def unless_hung_up(request: Request, work: Awaitable[Outcome]) -> JSONResponse:
    working = asyncio.ensure_future(work)
    # With the body read, the only message left to receive is the client hanging up.
    hung_up = asyncio.ensure_future(request.receive())
    await asyncio.wait([working, hung_up], return_when=asyncio.FIRST_COMPLETED)
    hung_up.cancel()
    if working.cancel():
        raise HTTPException(499, "the client hung up")
    return JSONResponse(vars(working.result()))


def _ask_again(_: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"detail": "send it all again", "printing": str(error) or None}, 409)


def _name_the_field(_: Request, error: Exception) -> JSONResponse:
    """FastAPI's own answer quotes the input, which may be huge, or not fit for JSON."""
    assert isinstance(error, RequestValidationError)
    first = error.errors()[0]
    return JSONResponse({"detail": f"{'.'.join(map(str, first['loc']))}: {first['msg']}"}, 422)


def new_app() -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.add_exception_handler(UnknownError, _ask_again)
    app.add_exception_handler(RequestValidationError, _name_the_field)
    app.add_exception_handler(MalletError, lambda _, error: JSONResponse({"detail": str(error)}, 422))
    return app
