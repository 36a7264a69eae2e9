"""The engine's process. `launch.start` runs it."""

import asyncio
import os
import secrets
import socket
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
from filelock import FileLock

from mallet.errors import MalletError, reading
from mallet.provers import race
from mallet.service.engine.address import HOST, Address, run_file
from mallet.service.engine.background import is_working

DEFAULT_IDLE_SECONDS = 1800


async def serve(cache: Path) -> None:
    with reading("MALLET_IDLE_SECONDS", "a number", "Unset it, or give seconds."):
        limit = float(os.environ.get("MALLET_IDLE_SECONDS") or DEFAULT_IDLE_SECONDS)
    race.warm_up()
    # Imported only now, so that the provers load at the same time.
    from mallet.service.app import create_app, http_server
    from mallet.service.engine.routes import Engine
    from mallet.service.gate import Access

    listener = socket.create_server((HOST, 0))
    address, engine = Address(listener.getsockname()[1], secrets.token_urlsafe(32), os.getpid()), Engine(cache)
    gate = create_app(engine.routes(), Access([address.token.encode()], is_loopback=True, is_limited=False))
    server, last_busy = http_server(gate), time.monotonic()
    address.publish(cache)
    serving = asyncio.create_task(server.serve([listener]))
    # An engine whose address is gone, with a deleted cache folder, can never be called again.
    while not (serving.done() or engine.stopping) and Address.published(cache) == address:
        if gate.open_requests or is_working():
            last_busy = time.monotonic()
        elif time.monotonic() - max(last_busy, gate.last_answer_time) > limit:
            break
        await asyncio.wait([serving], timeout=0.5)
    if Address.published(cache) == address:
        run_file(cache, "json").unlink()
    server.should_exit = True
    await serving


def main(cache: Path) -> None:
    with FileLock(run_file(cache, "lock"), timeout=10):
        try:
            asyncio.run(serve(cache))
        except MalletError as error:
            sys.exit(str(error))
        finally:
            for child in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    child.kill()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
