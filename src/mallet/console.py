"""Warnings and progress on standard error, and tables on standard output."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from rich.progress import Progress

T = TypeVar("T")


def warn(message: object) -> None:
    print(f"mallet: {message}", file=sys.stderr)


def progress_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


def track(description: str, items: Iterable[T], total: int | None = None) -> Iterator[T]:
    with progress_bar() as bar:
        yield from bar.track(items, total, description=description)


@contextmanager
def waiting(description: str) -> Iterator[None]:
    with progress_bar() as bar:
        bar.add_task(description, total=None)
        yield


def print_markdown(table: list[list[str]]) -> None:
    """Markdown reads well in a terminal too."""
    rows = [[" ".join(cell.split()).replace("|", r"\|") for cell in row] for row in table]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    for row in rows:
        print("|", " | ".join(map(str.ljust, row, widths)), "|")
