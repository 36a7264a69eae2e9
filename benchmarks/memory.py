"""Watches an engine's memory."""

import threading
from contextlib import suppress

import psutil

SAMPLE_SECONDS = 0.05


class MemoryWatch:
    """The peak resident memory of the engine with its provers, and of the Lean that indexes, apart from the files
    that it maps. Only Linux tells those apart."""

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
                sizes = [(process.name() == "lean", process.memory_info()) for process in family]
                own = (size.rss - getattr(size, "shared", 0) for is_lean, size in sizes if is_lean)
                self.engine = max(self.engine, sum(size.rss for is_lean, size in sizes if not is_lean))
                self.indexer = max(self.indexer, sum(own))
