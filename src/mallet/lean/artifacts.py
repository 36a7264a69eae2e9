"""With its artifact cache on, Lake leaves a module's files there, under their hashes, and not on the search path."""

import hashlib
import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from mallet.cache import cache_folder

#: What Lean imports: `.olean` and `.ir`, with their further parts.
IMPORTED = ("olean", "ir")


def _outputs(trace: str) -> list[str]:
    """The artifacts' names, each a hash and an extension, from what Lake last recorded of a module."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        outputs = json.loads(Path(trace).read_bytes())["outputs"]
        return [*outputs["o"], *(outputs[part] for part in ("r", "rs") if part in outputs)]
    return []


def _files(folder: str, artifacts: Path) -> Iterator[tuple[str, str]]:
    """For each file that belongs in `folder`, that place, and where it is."""
    for parent, _, names in os.walk(folder):
        present = set(names)
        for name in names:
            place = f"{parent}/{name}"
            if not name.endswith(".trace"):
                if any(part in IMPORTED for part in name.split(".")[1:]) and not name.endswith(".hash"):
                    yield place, place
            elif f"{name.removesuffix('.trace')}.olean" not in present:
                for output in _outputs(place):
                    yield f"{place.removesuffix('.trace')}.{output.partition('.')[2]}", str(artifacts / output)


def _link(mirror: Path, targets: dict[Path, str]) -> None:
    mirror.mkdir(parents=True, exist_ok=True)
    with FileLock(mirror / "lock"):
        for link in mirror.rglob("*"):
            if link.is_symlink() and link not in targets:
                link.unlink()
        for link, target in targets.items():
            if not (link.is_symlink() and str(link.readlink()) == target):
                # Another Lean may be reading this module.
                link.parent.mkdir(parents=True, exist_ok=True)
                (mirror / "draft").symlink_to(target)
                (mirror / "draft").replace(link)


def with_artifacts(search_path: Sequence[str], artifacts: Path | None) -> tuple[str, ...]:
    """Before each folder that lacks modules, puts a folder of links to all of its modules."""
    if artifacts is None or not artifacts.is_dir():
        return tuple(search_path)
    folders = []
    for folder in search_path:
        files = dict(_files(folder, artifacts))
        if any(place != file for place, file in files.items()):
            mirror = cache_folder() / "links-1" / hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]
            _link(mirror, {mirror / os.path.relpath(place, folder): file for place, file in files.items()})
            folders.append(str(mirror))
        folders.append(folder)
    return tuple(dict.fromkeys(folders))
