"""The engine's process. `launch.start` runs it."""

import asyncio
import importlib
import os
import secrets
import socket
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import uvicorn
from filelock import FileLock

from mallet.errors import MalletError
from mallet.provers import race
from mallet.service.engine.address import HOST, Address, run_file

DEFAULT_IDLE_SECONDS = 1800


def idle_limit() -> float:
    try:
        return float(os.environ.get("MALLET_IDLE_SECONDS") or DEFAULT_IDLE_SECONDS)
    except ValueError as error:
        raise MalletError("MALLET_IDLE_SECONDS must be a number.") from error


def import_lightgbm_alone() -> None:
    """It imports these two if it can, which triples the time to start. A foreign encoder may need them later."""
    hidden = ("sklearn", "pandas")
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    importlib.import_module("lightgbm")
    for name in hidden:
        del sys.modules[name]


async def serve(cache: Path) -> None:
    limit = idle_limit()
    race.warm_up()
    import_lightgbm_alone()
    from mallet.service.engine.app import create_app
    from mallet.service.engine.routes import Engine

    listener = socket.create_server((HOST, 0))
    address = Address(listener.getsockname()[1], secrets.token_urlsafe(32), os.getpid())
    engine = Engine(cache, address.token)
    config = uvicorn.Config(create_app(engine), log_level="warning", timeout_graceful_shutdown=1)
    server = uvicorn.Server(config)
    address.publish(cache)
    serving = asyncio.create_task(server.serve([listener]))
    # An engine whose address is gone, with a deleted cache folder, can never be called again.
    while not (serving.done() or engine.stopping or engine.idle_seconds() > limit):
        if Address.published(cache) != address:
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
