"""Every request passes the gate, which refuses a bad one before reading its body."""

import base64
import re
import secrets
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

from fastapi.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from mallet.service.bodies import BodyReader

MAX_BODY_BYTES = 16 << 20
MAX_OPEN_REQUESTS = 64
LOOPBACK_HOST = re.compile(rb"(localhost|127(\.\d+){3}|\[::1\])(:\d+)?")


@dataclass(frozen=True)
class Access:
    #: With no tokens, every caller is let in.
    tokens: Collection[bytes]
    is_loopback: bool
    #: Paths that need no token, and wait in no queue.
    public_paths: Collection[str] = ()
    #: Whether bodies and open requests are limited. An engine has one user, who may need any amount.
    is_limited: bool = True


def _token_in(authorization: bytes) -> bytes:
    """LeanHammer's client sets no header, but curl makes one from a password in the address."""
    scheme, _, value = authorization.partition(b" ")
    if scheme.lower() == b"basic":
        with suppress(ValueError):
            return base64.b64decode(value).partition(b":")[2]
    return value


class Gate:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access, self._bodies = app, access, BodyReader()
        self.open_requests, self.last_answer_time = 0, time.monotonic()

    def _refusal(self, is_public: bool, headers: dict[bytes, bytes], token: bytes) -> tuple[int, str] | None:
        access, tokens = self._access, self._access.tokens
        # DNS rebinding: a web page can point its own host name at loopback, and then sends no origin.
        is_rebound = access.is_loopback and not tokens and not LOOPBACK_HOST.fullmatch(headers.get(b"host", b""))
        if b"origin" in headers or is_rebound:
            return 403, "web pages may not call this server; behind a proxy, give it --tokens"
        if b"transfer-encoding" in headers:
            return 411, "send the body whole, with a Content-Length"
        if access.is_limited and int(headers.get(b"content-length", 0)) > MAX_BODY_BYTES:
            return 413, f"a body may have at most {MAX_BODY_BYTES} bytes"
        if tokens and not is_public and not any(secrets.compare_digest(token, known) for known in tokens):
            return 401, "wrong or missing token; set MALLET_TOKEN, and MALLET_SERVER to this server"
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def refuse(status: int, detail: str, headers: dict[str, str] | None = None) -> None:
            await JSONResponse({"detail": detail}, status, headers)(scope, receive, send)

        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        headers, is_public = dict(scope["headers"]), scope["path"] in self._access.public_paths
        scope.setdefault("state", {})["token"] = token = _token_in(headers.get(b"authorization", b""))
        if refusal := self._refusal(is_public, headers, token):
            return await refuse(*refusal)
        if self._access.is_limited and not is_public:
            try:
                receive = await self._bodies.read(receive)
            except TimeoutError:
                return await refuse(408, "the body stopped coming; send it again", {"Connection": "close"})
            if self.open_requests >= MAX_OPEN_REQUESTS:
                return await refuse(503, f"{MAX_OPEN_REQUESTS} requests are waiting; try again")
        self.open_requests += not is_public
        try:
            await self._app(scope, receive, send)
        finally:
            self.open_requests -= not is_public
            self.last_answer_time = time.monotonic()
