"""Which files are filled, and in what order."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from mallet.errors import MalletError

# A wrong guess costs only the best order.
IMPORT = re.compile(rb"\bimport\s+(?:all\s+)?(\S+)")


def _inside(folder: Path) -> list[Path]:
    """Hidden folders are passed over, and with them a project's dependencies."""
    files = [
        file
        for file in sorted(folder.rglob("*.lean"))
        if file.is_file() and file.name != "lakefile.lean"
        if not any(part.startswith(".") for part in file.relative_to(folder).parts)
    ]
    if not files:
        raise MalletError(f"There is no Lean file in {folder}. Give files, or a folder that has some.")
    return files


def _imports_of(file: Path) -> list[str]:
    try:
        return [name.decode(errors="replace") for name in IMPORT.findall(file.read_bytes())]
    except OSError:
        # Filling it will say so.
        return []


def lean_files(paths: Sequence[Path]) -> list[Path]:
    """Each once, and after those that it imports, whose lemmas are then proved."""
    files = {file.resolve(): file for path in paths for file in (_inside(path) if path.is_dir() else [path])}
    by_module: dict[str, list[Path]] = {}
    for file in files:
        parts = file.with_suffix("").parts
        for start in range(len(parts)):
            by_module.setdefault(".".join(parts[start:]), []).append(file)
    waiting = dict(files)

    def visit(file: Path) -> Iterator[Path]:
        if given := waiting.pop(file, None):
            for module in _imports_of(file):
                for imported in by_module.get(module, []):
                    yield from visit(imported)
            yield given

    return [given for file in files for given in visit(file)]
