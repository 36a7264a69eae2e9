"""Selection for Mallet's own clients. What a client sends is filed under its token, so no other can refer to it."""

import hmac
import secrets
from collections.abc import Callable, Mapping

from fastapi import HTTPException, Request

from mallet.select.selector import Selector
from mallet.service.requests import Digests, Lacking, Ranked, ResendError, TeamQuery, Upload
from mallet.service.server.catalog import Module, renewed_when_full


class TeamRoutes:
    def __init__(self, modules: Mapping[str, Module], load: Callable[[], Selector]) -> None:
        self._shared, self._catalog = modules.keys(), renewed_when_full(modules, load)
        embeddings = self._catalog().selector.embeddings
        self._printing, self._secret = embeddings.printing if embeddings else None, secrets.token_bytes(32)

    def _private(self, request: Request, key: str | int) -> int:
        """What the caller's `key` is filed under."""
        return int.from_bytes(hmac.digest(self._secret, repr((request.state.token, key)).encode(), "sha256")[:16])

    def _module(self, request: Request, digest: str) -> str:
        return digest if digest in self._shared else str(self._private(request, digest))

    def lacking(self, body: Digests, request: Request) -> Lacking:
        held = self._catalog().module_rows
        digests = [digest for digest in body.digests if self._module(request, digest) not in held]
        return Lacking(digests=digests, printing=self._printing)

    def upload(self, body: Upload, request: Request) -> None:
        self._catalog().add_upload(self._module(request, body.digest), body.facts, body.signatures)

    def select(self, body: TeamQuery, request: Request) -> Ranked:
        catalog, library = self._catalog(), self._private(request, body.library)
        digests = [self._module(request, digest) for digest in body.modules or []]
        if not catalog.module_rows.keys() >= set(digests):
            raise HTTPException(410, "upload the modules that /v1/lacking lists")
        private = {
            "locals": [self._private(request, digest) for digest in body.locals],
            "facts": [(self._private(request, digest), fact) for digest, fact in body.facts],
            "signatures": [(self._private(request, digest), text) for digest, text in body.signatures],
        }
        try:
            with catalog.lock:
                if body.modules is not None:
                    catalog.libraries[library] = tuple(catalog.module_rows[digest] for digest in digests)
                if library not in catalog.libraries:
                    raise ResendError
                return catalog.answer(catalog.libraries[library], body.model_copy(update=private))[0]
        except ResendError:
            raise ResendError(self._printing) from None
