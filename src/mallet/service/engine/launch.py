"""Starts and stops a cache folder's engine."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
from filelock import FileLock

from mallet.errors import MalletError, reading
from mallet.service.engine.address import Address, run_file

START_SECONDS = 60
# An engine answers a ping even while it works, so one that is silent for this long is frozen.
PING_SECONDS = 10


def _running(cache: Path) -> Address | None:
    # The lock is the proof of life: a dead engine's port may by now belong to another program.
    if not run_file(cache, "lock").exists() or (address := Address.published(cache)) is None:
        return None
    with suppress(TimeoutError), FileLock(run_file(cache, "lock"), timeout=0):
        return None
    return address


def _answers(address: Address, route: str) -> bool:
    try:
        address.call(route, timeout=PING_SECONDS)
    except MalletError:
        return False
    return True


def _kill(address: Address, cache: Path) -> None:
    with suppress(psutil.Error):
        engine = psutil.Process(address.pid)
        # The pid may have passed to another program.
        if "".join(engine.cmdline()[-2:-1]).startswith("mallet.") and cache.samefile(engine.cmdline()[-1]):
            for process in [engine, *engine.children(recursive=True)]:
                with suppress(psutil.Error):
                    process.kill()


def find(cache: Path) -> Address | None:
    return address if (address := _running(cache)) and _answers(address, "ping") else None


def start(cache: Path) -> Address:
    """Returns the running engine, unless it is frozen, or a new engine. Of many callers at once, only one starts it."""
    log = run_file(cache, "log")
    with reading(log.parent, "a folder that can be written", "Set MALLET_CACHE to a writable folder."):
        log.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        log.parent.chmod(0o700)
    with FileLock(run_file(cache, "start")):
        if address := _running(cache):
            if _answers(address, "ping"):
                return address
            _kill(address, cache)
        with log.open("wb") as output:
            engine = subprocess.Popen(
                [sys.executable, "-m", "mallet.service.engine", str(cache)],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                cwd=log.parent,
                # Idle BLAS threads spin, and take the cores that the provers need.
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"},
                start_new_session=True,
            )
        deadline = time.monotonic() + START_SECONDS
        while engine.poll() is None and time.monotonic() < deadline:
            address = Address.published(cache)
            if address and address.pid == engine.pid and find(cache):
                return address
            time.sleep(0.02)
        engine.kill()
        reason = log.read_text(errors="replace").strip().rpartition("\n")[2]
        raise MalletError(f"The engine did not start: {reason} (see {log})")


def stop(cache: Path) -> bool:
    """Returns once the engine has left, and says whether there was one."""
    if (address := _running(cache)) is None:
        return False
    if not _answers(address, "stop"):
        _kill(address, cache)
    with FileLock(run_file(cache, "lock"), timeout=START_SECONDS):
        return True
