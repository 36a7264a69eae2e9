"""Starts a server. `docs/server.md` describes its routes."""

import asyncio
import ipaddress
import json
import os
import socket
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from fastapi import HTTPException, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest
from starlette.types import ASGIApp

from mallet import __version__
from mallet.cache import cache_folder
from mallet.console import waiting
from mallet.errors import MalletError, reading
from mallet.index.store import Store
from mallet.lean.toolchain import Printing, Toolchain
from mallet.provers import race
from mallet.provers.outcome import Budget
from mallet.select.baselines import NearestNeighbours
from mallet.select.forest import Forest
from mallet.select.models import load_selector
from mallet.select.selector import Selector
from mallet.service import PROTOCOL
from mallet.service.app import create_app, http_server, versioned
from mallet.service.gate import Access
from mallet.service.proving import run_provers, unless_hung_up
from mallet.service.requests import ProverCall
from mallet.service.server.catalog import Module
from mallet.service.server.metrics import measured
from mallet.service.server.paper import PaperRoutes
from mallet.service.server.team import TeamRoutes

MAX_PROVER_MILLIS = 60_000
MIN_TOKEN_LENGTH = 16


def _read_tokens(file: Path) -> list[bytes]:
    """A line's first word is its token. The rest is a label, and a line that begins with `#` is a comment."""
    with reading(file, "a list of tokens", "Begin each line with one, in ASCII."):
        lines = map(str.split, file.read_text(encoding="utf-8-sig").split("\n"))
        tokens = [words[0].encode("ascii") for words in lines if words and not words[0].startswith("#")]
    if min(map(len, tokens), default=0) < MIN_TOKEN_LENGTH:
        raise MalletError(f"Each line of {file} must begin with a token, of at least {MIN_TOKEN_LENGTH} characters.")
    return tokens


def _read_library(roots: Sequence[str], printing: Printing) -> tuple[dict[str, Module], set[str]]:
    """The modules by digest, and the definitions whose bodies they expose."""
    if not roots:
        return {}, set()
    toolchain, store = Toolchain.from_environment(), Store(cache_folder())
    digests = store.digests(toolchain, toolchain.indexable(roots))
    signatures, modules = dict(store.signatures(toolchain, digests, printing)), {}
    for name, facts in store.facts(toolchain, digests).items():
        if isinstance(facts, MalletError):
            raise facts
        modules[digests[name]] = Module(name, facts, signatures[name])
    lines = toolchain.run("exposed", modules=list(digests))
    return modules, {name for line in lines for name in json.loads(line)["names"]}


def _text_selector(load: Callable[[], Selector]) -> Selector:
    """A forest has learned particular features, and text gives other features. A ranker only counts overlaps."""
    return NearestNeighbours() if isinstance(selector := load(), Forest) else selector


def _create(roots: Sequence[str], model: str, notation: bool, access: Access) -> ASGIApp:
    load = partial(load_selector, model, cache_folder())
    printing: Printing = "naive" if notation else "plain"
    if embeddings := load().embeddings:
        if notation and embeddings.printing != printing:
            raise MalletError(f"{model} was trained on text without notation. Leave out --notation, or --model.")
        printing = embeddings.printing
    modules, exposed = _read_library(roots, printing)
    team, paper = TeamRoutes(modules, load), PaperRoutes(modules, exposed, printing, partial(_text_selector, load))
    registry, cores = CollectorRegistry(), asyncio.Semaphore(os.cpu_count() or 1)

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

    routes = {
        **versioned(team.lacking, team.upload, team.select, prove),
        ("POST", "/retrieve"): paper.retrieve,
        ("GET", "/indexed-premises"): paper.indexed_premises,
        ("GET", "/indexed-modules"): paper.indexed_modules,
        ("GET", "/max-new-premises"): paper.max_new_premises,
        ("GET", "/health"): health,
        ("GET", "/metrics"): metrics,
    }
    return measured(create_app(routes, access), {path for _, path in routes}, registry)


def serve(
    roots: Sequence[str], host: str, port: int, tokens: Path | None, allow_anyone: bool, model: str, notation: bool
) -> None:
    with reading(host, "an address of this machine", "Give one such as 127.0.0.1."):
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
    is_loopback = ipaddress.ip_address(address[0]).is_loopback
    if not (is_loopback or tokens or allow_anyone):
        raise MalletError(f"Others can reach {host}. Give --tokens FILE, or --allow-anyone to let everyone in.")
    access = Access(_read_tokens(tokens) if tokens else [], is_loopback, public_paths={"/health"})
    with socket.create_server(address, family=family) as listener:
        race.warm_up("mallet.cli")
        with waiting("Indexing"):
            app = _create(roots, model, notation, access)
        shown = f"[{host}]" if ":" in host else host
        print(f"Serving on http://{shown}:{listener.getsockname()[1]}", flush=True)
        http_server(app).run([listener])
