"""Runs provers for a request, for as long as its client waits."""

import asyncio
from collections.abc import Awaitable

from fastapi import HTTPException, Request
from fastapi.responses import JSONResponse

from mallet.errors import MalletError
from mallet.provers import race
from mallet.provers.outcome import Budget, Outcome
from mallet.provers.slices import SLICES, TPTP_SLICES
from mallet.service.requests import ProverCall


async def run_provers(call: ProverCall) -> Outcome:
    names = [name for given in call.slices for name in (TPTP_SLICES if given == "tptp" else [given])]
    if unknown := set(names) - set(SLICES):
        raise MalletError(f"unknown prover slices {sorted(unknown)}; choose from {list(SLICES)}")
    return await race.race(call.problem, names, Budget(call.millis, call.seed))


async def unless_hung_up(request: Request, work: Awaitable[Outcome]) -> JSONResponse:
    working = asyncio.ensure_future(work)
    # With the body read, the only message left to receive is the client hanging up.
    hung_up = asyncio.ensure_future(request.receive())
    await asyncio.wait([working, hung_up], return_when=asyncio.FIRST_COMPLETED)
    hung_up.cancel()
    if working.cancel():
        raise HTTPException(499, "the client hung up")
    return JSONResponse(vars(working.result()))
