"""Reads request bodies before they are queued, so that a stalled upload keeps nobody waiting."""

import asyncio

from starlette.types import Message, Receive

MAX_UPLOADS = 64
STALL_SECONDS = 30


class BodyReader:
    def __init__(self) -> None:
        #: The timeouts of unfinished bodies, the longest silent first.
        self._waiting: dict[asyncio.Timeout, None] = {}

    def _make_room(self) -> None:
        if len(self._waiting) >= MAX_UPLOADS:
            del self._waiting[stalest := next(iter(self._waiting))]
            if not stalest.expired():
                stalest.reschedule(0)

    async def _next(self, receive: Receive) -> Message:
        self._make_room()
        async with asyncio.timeout(STALL_SECONDS) as limit:
            self._waiting[limit] = None
            try:
                return await receive()
            finally:
                self._waiting.pop(limit, None)

    async def read(self, receive: Receive) -> Receive:
        """Returns a `receive` that replays the whole body. Raises `TimeoutError` if the body stalls."""
        messages = [await self._next(receive)]
        while messages[-1].get("more_body"):
            messages.append(await self._next(receive))
        messages.reverse()

        async def replay() -> Message:
            return messages.pop() if messages else await receive()

        return replay
