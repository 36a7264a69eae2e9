"""A server's routes. `docs/server.md` describes them."""

import asyncio
import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from fastapi import FastAPI, HTTPException, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, ProcessCollector, generate_latest

from mallet import __version__
from mallet.errors import MalletError
from mallet.index.store import Store
from mallet.lean.toolchain import Printing, Toolchain
from mallet.provers.outcome import Budget
from mallet.select.baselines import NearestNeighbours
from mallet.select.forest import Forest
from mallet.select.models import load_selector
from mallet.select.selector import Selector
from mallet.service.app import new_app, run_provers, unless_hung_up
from mallet.service.engine.address import PROTOCOL
from mallet.service.gate import OPEN_TO_ALL, Access, Gate
from mallet.service.requests import ProverCall
from mallet.service.server.catalog import Module
from mallet.service.server.paper import Retriever
from mallet.service.server.team import Team

MAX_PROVER_MILLIS = 60_000


def read_modules(store: Store, roots: Sequence[str], printing: Printing) -> dict[str, Module]:
    """By digest."""
    if not roots:
        return {}
    toolchain = Toolchain.from_environment()
    digests = store.digests(toolchain, [header.module for header in toolchain.headers(roots) if not header.denied])
    signatures, modules = dict(store.signatures(toolchain, digests, printing)), {}
    for name, facts in store.facts(toolchain, digests).items():
        if isinstance(facts, MalletError):
            raise facts
        modules[digests[name]] = Module(name, facts, signatures[name])
    return modules


def _text_selector(load: Callable[[], Selector]) -> Selector:
    """A forest has learned particular features, and text gives other ones. A ranker only counts overlaps."""
    return NearestNeighbours() if isinstance(selector := load(), Forest) else selector


def create_app(store: Store, roots: Sequence[str], model: str, access: Access) -> FastAPI:
    load = partial(load_selector, model, store.cache)
    embeddings = load().embeddings
    modules: Mapping[str, Module] = read_modules(store, roots, embeddings.printing if embeddings else "plain")
    team, retriever = Team(modules, load), Retriever(modules, partial(_text_selector, load))
    registry, cores = CollectorRegistry(), asyncio.Semaphore(os.cpu_count() or 1)
    ProcessCollector(registry=registry)

    async def prove(body: ProverCall, request: Request) -> Response:
        if Budget(body.millis, body.seed).wall_millis > MAX_PROVER_MILLIS:
            raise MalletError(f"a prover may run for at most {MAX_PROVER_MILLIS} ms")
        if cores.locked():
            raise HTTPException(503, "every core has a prover; try again")
        async with cores:
            return await unless_hung_up(request, run_provers(body))

    async def health() -> dict[str, object]:
        return {"version": __version__, "protocol": PROTOCOL}

    async def metrics() -> Response:
        return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)

    own = (team.lacking, team.upload, team.select, prove)
    posts = {f"/v{PROTOCOL}/{route.__name__}": route for route in own} | {"/retrieve": retriever.retrieve}
    gets: dict[str, Callable[[], object]] = {
        "/indexed-premises": retriever.indexed_premises,
        "/indexed-modules": retriever.indexed_modules,
        "/max-new-premises": retriever.max_new_premises,
        OPEN_TO_ALL: health,
        "/metrics": metrics,
    }
    app = new_app()
    for method, routes in (("POST", posts), ("GET", gets)):
        for path, route in routes.items():
            app.add_api_route(path, route, methods=[method])
    app.add_middleware(Gate, access, registry, {*posts, *gets})
    return app
