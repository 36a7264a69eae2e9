"""A worker waits for the engine's index however long that takes. This tells a busy engine from a frozen one."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from mallet.cache import cache_folder
from mallet.engine.address import Address
from mallet.errors import MalletError

PING_SECONDS = 2.0
FROZEN_SECONDS = 15.0
log = logging.getLogger("mallet")


def _is_silent(address: Address) -> bool:
    try:
        address.call("ping", timeout=FROZEN_SECONDS)
    except MalletError as error:
        return isinstance(error.__cause__, TimeoutError)
    return False


def _end_if_frozen(cache: Path) -> None:
    if (address := Address.published(cache)) and _is_silent(address):
        with suppress(psutil.Error):
            # A stale address may name another program's process by now.
            if "mallet.engine" in (engine := psutil.Process(address.pid)).cmdline():
                log.warning(f"Mallet's engine has not answered for {FROZEN_SECONDS:.0f} s, and is started anew.")
                engine.kill()


@contextmanager
def watching_engine() -> Iterator[None]:
    """Ends an engine that freezes meanwhile. The Lean that was waiting for it then starts another."""
    over, cache = threading.Event(), cache_folder()

    def watch() -> None:
        while not over.wait(PING_SECONDS):
            _end_if_frozen(cache)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        over.set()
