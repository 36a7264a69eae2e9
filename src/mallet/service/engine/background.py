"""Slow work that a request starts, and that later requests look in on."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from mallet.errors import MalletError

THREAD_NAME = "background"


@dataclass(kw_only=True)
class Background:
    finished: threading.Event = field(default_factory=threading.Event)
    error: str | None = None

    def start(self, work: Callable[[], None]) -> None:
        def run() -> None:
            try:
                work()
            except (MalletError, OSError) as error:
                self.error = str(error)
            finally:
                self.finished.set()

        threading.Thread(target=run, name=THREAD_NAME, daemon=True).start()


def is_working() -> bool:
    return any(thread.name == THREAD_NAME for thread in threading.enumerate())
