"""Errors that tell the user what to do."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class MalletError(Exception):
    """A problem that the user can put right. The message says how."""


def require_posix() -> None:
    if sys.platform == "win32":
        raise MalletError("Mallet needs Linux or macOS, so on Windows run it inside WSL.")


def reason_of(error: Exception) -> str:
    """One short line. A failed validation gives its first field, and not the input, which may be huge."""
    if callable(faults := getattr(error, "errors", None)):
        first = faults()[0]
        return f"{'.'.join(map(str, first['loc']))}: {first['msg']}".removeprefix(": ")
    return str(error).strip().partition("\n")[0][:200]


@contextmanager
def reading(path: Path | str, expected: str, cure: str) -> Iterator[None]:
    """Libraries raise all manner of errors on a damaged or foreign file. This names the file instead."""
    try:
        yield
    except (MalletError, ImportError):
        raise
    except Exception as error:
        raise MalletError(f"{path} is not {expected} ({reason_of(error)}). {cure}") from error


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        install = f"'{sys.executable}' -m pip install 'lean-mallet[{extra}]'"
        raise MalletError(f"This needs {error.name}, from Mallet's `{extra}` extra. Run: {install}") from error
