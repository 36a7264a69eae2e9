"""A client of `mallet serve`."""

from contextlib import suppress

import httpx
from pydantic import BaseModel, TypeAdapter

from mallet.index.facts import Facts
from mallet.index.store import Store
from mallet.lean.toolchain import Toolchain
from mallet.provers.outcome import Budget, Outcome
from mallet.service import PROTOCOL
from mallet.service.catalog import DigestCatalog
from mallet.service.clients import base
from mallet.service.requests import (
    MAX_COUNT,
    Digests,
    Lacking,
    ProverCall,
    Ranked,
    ResendError,
    SelectRequest,
    Server,
    TeamQuery,
    Upload,
)

OUTCOME = TypeAdapter(Outcome)


def _post(client: httpx.Client, route: str, body: BaseModel) -> httpx.Response:
    return client.post(f"/v{PROTOCOL}/{route}", json=body.model_dump(by_alias=True))


class TeamClient:
    def __init__(self, server: Server) -> None:
        self.server = server

    def prepare(self, store: Store, toolchain: Toolchain, digests: dict[str, str]) -> None:
        with base.calling(self.server, base.PREPARE_SECONDS) as client:
            asked = _post(client, "lacking", Digests(digests=list(digests.values())))
            answer = Lacking.model_validate_json(asked.raise_for_status().content)
            lacking = set(answer.digests)
            new = {module: digest for module, digest in digests.items() if digest in lacking}
            signatures = dict(store.signatures(toolchain, new, answer.printing)) if answer.printing else {}
            for module, facts in store.facts(toolchain, new).items():
                # The index has already reported a module that cannot be read.
                each = facts.each() if isinstance(facts, Facts) else []
                upload = Upload(digest=new[module], facts=each, signatures=signatures.get(module, {}))
                _post(client, "upload", upload).raise_for_status()
        self._digests = list(digests.values())

    def select(self, request: SelectRequest, catalog: DigestCatalog) -> Ranked:
        own = {"count": min(request.count, MAX_COUNT), "modules": self._digests if request.description else None}
        query = TeamQuery.model_validate(dict(request) | own)
        seconds = base.SLOW_SELECT_SECONDS if request.description else base.SELECT_SECONDS
        with base.calling(self.server, seconds) as client:
            answer = _post(client, "select", query)
            if answer.status_code == httpx.codes.CONFLICT:
                raise ResendError(Lacking.model_validate_json(answer.content).printing)
            if answer.status_code == httpx.codes.GONE:
                raise base.ForgottenError
            return Ranked.model_validate_json(answer.raise_for_status().content)


async def prove_on(server: Server, request: ProverCall) -> Outcome | None:
    """`None` if the server is away or busy, or has none of these provers. The caller then runs them."""
    seconds = Budget(request.millis, request.seed).wall_millis / 1000 + base.SELECT_SECONDS
    # Not `model_dump`, which refuses deep terms.
    call = {name: getattr(request, name) for name in ProverCall.model_fields} | {"problem": dict(request.problem)}
    with suppress(*base.CALL_ERRORS):
        async with httpx.AsyncClient(**base.client_options(server, seconds)) as client:
            answer = await client.post(f"/v{PROTOCOL}/prove", json=call)
            outcome = OUTCOME.validate_json(answer.raise_for_status().content)
            return None if outcome.status == "absent" else outcome
    return None
