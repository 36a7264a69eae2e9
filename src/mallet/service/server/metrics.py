"""Counts and times a server's answers, the gate's refusals among them, for Prometheus."""

import time
from collections.abc import Collection

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mallet.service.gate import Gate


def measured(gate: Gate, paths: Collection[str], registry: CollectorRegistry) -> ASGIApp:
    answers = Counter("mallet_requests", "Requests answered.", ["route", "status"], registry=registry)
    seconds = Histogram("mallet_request_seconds", "Time to answer.", ["route"], registry=registry)
    waiting = Gauge("mallet_open_requests", "Requests waiting or running.", registry=registry)
    waiting.set_function(lambda: gate.open_requests)
    ProcessCollector(registry=registry)

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        async def counting(message: Message) -> None:
            if message["type"] == "http.response.start":
                route = scope["path"] if scope["path"] in paths else "other"
                answers.labels(route, message["status"]).inc()
                seconds.labels(route).observe(time.monotonic() - start)
            await send(message)

        start = time.monotonic()
        await gate(scope, receive, counting)

    return app
