"""A client of the paper's premise server, or of any other that speaks its protocol."""

from pydantic import TypeAdapter

from mallet.index.store import Store
from mallet.lean.toolchain import Toolchain
from mallet.service.catalog import NO_FACT, DigestCatalog
from mallet.service.clients.base import PREPARE_SECONDS, SLOW_SELECT_SECONDS, calling
from mallet.service.requests import NewPremise, Ranked, ResendError, Retrieval, Retrieved, SelectRequest, Server

NAMES, NUMBER, ANSWER = TypeAdapter(list[str]), TypeAdapter(int), TypeAdapter(list[Retrieved])


class PaperClient:
    def __init__(self, server: Server) -> None:
        self.server = server
        self._signatures: dict[int, str] = {}

    def prepare(self, store: Store, toolchain: Toolchain, digests: dict[str, str]) -> None:
        with calling(self.server, PREPARE_SECONDS) as client:
            indexed = set(NAMES.validate_json(client.get("/indexed-modules").raise_for_status().content))
            self._limit = NUMBER.validate_json(client.get("/max-new-premises").raise_for_status().content)
        # By name, because numbers would change if the server were started anew.
        self._modules: list[str | int] = [module for module in digests if module in indexed]
        others = {module: digest for module, digest in digests.items() if module not in indexed}
        printed = dict(store.premises(toolchain, others, "plain"))
        self._imported = [
            NewPremise(name=premise.name, decl=premise.signature)
            for premises in map(printed.get, others)
            if isinstance(premises, list)
            for premise in premises
            if premise.kind in ("theorem", "axiom") and not premise.is_private
        ]

    def select(self, request: SelectRequest, catalog: DigestCatalog) -> Ranked:
        self._signatures.update(request.signatures)
        rows = {digest: catalog.row_of(digest) for digest in request.locals}
        names = {key: catalog.names[row] for key, row in rows.items() if row != NO_FACT and catalog["is_theorem"][row]}
        if request.state is None or not names.keys() <= self._signatures.keys():
            raise ResendError("plain")
        new = self._imported + [NewPremise(name=name, decl=self._signatures[key]) for key, name in names.items()]
        # The server would keep the first, but the latest are the likeliest.
        latest = new[max(0, len(new) - self._limit) :]
        query = Retrieval(state=request.state, k=request.count, imported_modules=self._modules, new_premises=latest)
        body = query.model_dump(exclude_unset=True)
        with calling(self.server, SLOW_SELECT_SECONDS) as client:
            found = ANSWER.validate_json(client.post("/retrieve", json=body).raise_for_status().content)
        return Ranked(names=[each.name for each in found], scores=[min(1, max(0, each.score)) for each in found])
