"""Reads a Lean file. An encoding or line ending that Lean would misread is an error."""

from pathlib import Path

from mallet.errors import MalletError, reading

BOM = "\ufeff"


def read_source(file: Path) -> str:
    with reading(file, "a Lean file", "Check its path, and save it as UTF-8."):
        if b"\0" in (content := file.read_bytes()):
            raise ValueError("it has NUL bytes, as UTF-16 text does")
        text = content.decode()
    # Lean may even accept such a file, as one long comment.
    if text.count("\r") - text.count("\r\n") > text.count("\n"):
        raise MalletError(f"{file} ends its lines with CR alone, which Lean does not read. Save it with LF or CRLF.")
    return text
