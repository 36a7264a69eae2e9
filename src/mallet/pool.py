"""Runs jobs on local threads, each of which waits for a Lean, or on the workers of a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from typing import TypeVar

from mallet.errors import needing_extra, reading

T = TypeVar("T")
CONNECT_SECONDS = 10


@contextmanager
def open_pool(threads: int, scheduler: str | None) -> Iterator[Executor]:
    if scheduler is None:
        with ThreadPoolExecutor(threads) as pool:
            yield pool
        return
    with needing_extra("cluster"):
        from distributed import Client
    with reading(scheduler, "a Dask scheduler that answers", "Start one with `dask scheduler`, and give its address."):
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    with client:
        yield client.get_executor(pure=False)


def run_all(pool: Executor, jobs: Iterable[Callable[[], T]]) -> Iterator[tuple[int, T]]:
    """Each job's number and result, as they come. A job may be pickled, and run twice if its worker dies."""
    futures = {pool.submit(job): number for number, job in enumerate(jobs)}
    try:
        for future in as_completed(futures):
            yield futures.pop(future), future.result()
    finally:
        for future in futures:
            future.cancel()
