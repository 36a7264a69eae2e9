"""Selection for Mallet's own clients. Whatever one sends is filed under its token, so no other can name it."""

import hmac
import secrets
import threading
from collections import OrderedDict
from collections.abc import Callable, Mapping
from typing import Annotated

from fastapi import Depends, HTTPException, Request

from mallet.select.selector import Selector
from mallet.service.catalog import Ranked, UnknownError
from mallet.service.server.catalog import Desk, Module
from mallet.service.server.requests import Digests, Lacking, TeamQuery, Upload

MAX_LIBRARIES = 256


async def _token_of(request: Request) -> bytes:
    token: bytes = request.state.token
    return token


Token = Annotated[bytes, Depends(_token_of)]


class Team:
    def __init__(self, modules: Mapping[str, Module], load: Callable[[], Selector]) -> None:
        self._shared, self._desk = modules.keys(), Desk(modules, load)
        self._libraries: OrderedDict[int, tuple[range, ...]] = OrderedDict()
        self._secret, self._lock = secrets.token_bytes(32), threading.Lock()
        embeddings = self._desk.selector.embeddings
        self._printing = embeddings.printing if embeddings else None

    def _scoped(self, token: bytes, name: str | int) -> int:
        return int.from_bytes(hmac.digest(self._secret, repr((token, name)).encode(), "sha256")[:16])

    def _module(self, token: bytes, digest: str) -> str:
        return digest if digest in self._shared else str(self._scoped(token, digest))

    def _current_desk(self) -> Desk:
        if (desk := self._desk.with_room()) is not self._desk:
            self._desk = desk
            self._libraries.clear()
        return desk

    def lacking(self, body: Digests, token: Token) -> Lacking:
        held = self._desk.rows_by_digest
        digests = [digest for digest in body.digests if self._module(token, digest) not in held]
        return Lacking(digests=digests, printing=self._printing)

    def upload(self, body: Upload, token: Token) -> None:
        with self._lock:
            desk = self._current_desk()
        desk.add(self._module(token, body.digest), body.facts, body.signatures)

    def _library(self, query: TeamQuery, token: bytes) -> tuple[Desk, tuple[range, ...]]:
        name = self._scoped(token, query.library)
        with self._lock:
            desk = self._current_desk()
            if query.modules is not None:
                digests = [self._module(token, digest) for digest in query.modules]
                if not desk.rows_by_digest.keys() >= set(digests):
                    raise HTTPException(410, "upload the modules that /v1/lacking lists")
                self._libraries[name] = tuple(desk.rows_by_digest[digest] for digest in digests)
            if name not in self._libraries:
                raise UnknownError
            self._libraries.move_to_end(name)
            if len(self._libraries) > MAX_LIBRARIES:
                self._libraries.popitem(last=False)
            return desk, self._libraries[name]

    def select(self, body: TeamQuery, token: Token) -> Ranked:
        scoped = {
            "locals": [self._scoped(token, digest) for digest in body.locals],
            "facts": [(self._scoped(token, digest), fact) for digest, fact in body.facts],
            "signatures": [(self._scoped(token, digest), text) for digest, text in body.signatures],
        }
        try:
            desk, modules = self._library(body, token)
            return desk.answer(modules, body.model_copy(update=scoped))
        except UnknownError:
            raise UnknownError(self._printing or "") from None
