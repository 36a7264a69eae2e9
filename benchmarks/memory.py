"""Watches an engine's memory."""

import threading
from contextlib import suppress

import psutil

SAMPLE_SECONDS = 0.25


class MemoryWatch:
    """The peak resident memory of the engine with its provers, and of the Lean that indexes for it."""

    def __init__(self, pid: int) -> None:
        self.engine = self.indexer = 0
        self._process = psutil.Process(pid)
        self._stop = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def stop(self) -> None:
        self._stop.set()

    def _watch(self) -> None:
        while not self._stop.wait(SAMPLE_SECONDS):
            with suppress(psutil.Error):
                family = [self._process, *self._process.children(recursive=True)]
                sizes = [(process.name() == "lean", process.memory_info().rss) for process in family]
                self.engine = max(self.engine, sum(size for is_lean, size in sizes if not is_lean))
                self.indexer = max(self.indexer, sum(size for is_lean, size in sizes if is_lean))
