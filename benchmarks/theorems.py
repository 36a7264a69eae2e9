"""Theorems of a compiled library, each with its place in the source."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from mallet.index.split import Bucket, bucket_of
from mallet.select.library import Library


@dataclass(frozen=True)
class Theorem:
    name: str
    module: str
    file: Path
    first_line: int
    last_line: int


def source_files(library: Library, source: Path) -> dict[str, Path]:
    files = {module: source / f"{module.replace('.', '/')}.lean" for module in library.modules}
    return {module: file for module, file in files.items() if file.exists()}


def written_theorems(library: Library, source: Path, bucket: Bucket) -> Iterator[Theorem]:
    """Those that stand in the source under their own name, in a command of their own."""
    catalog = library.catalog
    for module, file in source_files(library, source).items():
        lines = file.read_text(encoding="utf-8-sig").splitlines()
        for row in library.modules[module]:
            name, first, last = (
                catalog.names[row],
                int(catalog["first_line"][row]),
                int(catalog["last_line"][row]),
            )
            if catalog["is_private"][row] or not first or bucket_of(name) != bucket:
                continue
            declared = rf"\b(theorem|lemma) (\S+\.)?{re.escape(name.rpartition('.')[2])}\s"
            # A generated theorem may carry the lines of its original, in another file.
            if not re.search(declared, "\n".join(lines[first - 1 : last])):
                continue
            is_nested = re.search(r"\bin\b", lines[first - 2]) or not lines[first - 1][:1].strip()
            if not is_nested:
                yield Theorem(name, module, file, first, last)
