"""Refuses a request before its body is read, and counts those that come."""

import base64
import re
import secrets
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

from fastapi.responses import JSONResponse
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mallet.service.bodies import Uploads

MAX_BODY_BYTES = 16 << 20
MAX_OPEN_REQUESTS = 64
LOOPBACK_HOST = re.compile(rb"(localhost|127(\.\d+){3}|\[::1\])(:\d+)?")
OPEN_TO_ALL = "/health"


@dataclass(frozen=True)
class Access:
    #: With none, every caller is let in.
    tokens: Collection[bytes]
    is_loopback: bool


def _token_in(authorization: bytes) -> bytes:
    """LeanHammer's client sets no header, but curl makes one from a password in the address."""
    scheme, _, value = authorization.partition(b" ")
    if scheme.lower() == b"basic":
        with suppress(ValueError):
            return base64.b64decode(value).partition(b":")[2]
    return value


class Gate:
    def __init__(self, app: ASGIApp, access: Access, registry: CollectorRegistry, routes: Collection[str]) -> None:
        self._app, self._access, self._routes, self._open = app, access, routes, 0
        self._uploads = Uploads()
        self._answers = Counter("mallet_requests", "Requests answered.", ["route", "status"], registry=registry)
        self._seconds = Histogram("mallet_request_seconds", "Time to answer.", ["route"], registry=registry)
        Gauge("mallet_open_requests", "Requests waiting or running.", registry=registry).set_function(
            lambda: self._open
        )

    def _refusal(self, path: str, headers: dict[bytes, bytes], token: bytes) -> tuple[int, str] | None:
        tokens = self._access.tokens
        # A page can give its own site's name the loopback address, and then sends no origin.
        is_renamed = self._access.is_loopback and not tokens and not LOOPBACK_HOST.fullmatch(headers.get(b"host", b""))
        if b"origin" in headers or is_renamed:
            return 403, "web pages may not call this server; behind a proxy, give it --tokens"
        if b"transfer-encoding" in headers:
            return 411, "send the body whole, with a Content-Length"
        if int(headers.get(b"content-length", 0)) > MAX_BODY_BYTES:
            return 413, f"a body may have at most {MAX_BODY_BYTES} bytes"
        if path != OPEN_TO_ALL and tokens and not any(secrets.compare_digest(token, known) for known in tokens):
            return 401, "wrong or missing token; set MALLET_TOKEN, and MALLET_SERVER to this server"
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers, start = dict(scope["headers"]), time.monotonic()
        route = scope["path"] if scope["path"] in self._routes else "other"
        scope.setdefault("state", {})["token"] = token = _token_in(headers.get(b"authorization", b""))

        async def counting(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._answers.labels(route, message["status"]).inc()
                self._seconds.labels(route).observe(time.monotonic() - start)
            await send(message)

        async def refuse(status: int, detail: str, headers: dict[str, str] | None = None) -> None:
            await JSONResponse({"detail": detail}, status, headers)(scope, receive, counting)

        if refusal := self._refusal(scope["path"], headers, token):
            return await refuse(*refusal)
        if scope["path"] == OPEN_TO_ALL:
            return await self._app(scope, receive, counting)
        try:
            receive = await self._uploads.finish(receive)
        except TimeoutError:
            return await refuse(408, "the body stopped coming; send it again", {"Connection": "close"})
        if self._open >= MAX_OPEN_REQUESTS:
            return await refuse(503, f"{MAX_OPEN_REQUESTS} requests are waiting; try again")
        self._open += 1
        try:
            await self._app(scope, receive, counting)
        finally:
            self._open -= 1
