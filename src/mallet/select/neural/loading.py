"""Finds the encoder that a name or a path stands for."""

import hashlib
import shutil
import tempfile
from pathlib import Path

from filelock import FileLock

from mallet.cache import is_intact, record_checksums
from mallet.errors import needing_extra
from mallet.select.neural.card import CARD, GRAPH, TOKENIZER
from mallet.select.neural.encoder import Encoder

PARTS = (CARD, GRAPH, TOKENIZER)


def load_encoder(model: str, cache: Path, may_download: bool = True) -> Encoder:
    """A sentence-transformers model that is not Mallet's own is exported into the cache, once."""
    if (Path(model) / CARD).exists():
        return Encoder(Path(model))
    stamps = [(str(file), file.stat().st_mtime_ns) for file in sorted(Path(model).absolute().glob("*"))]
    folder = cache / "encoders-1" / hashlib.sha256(repr((model, stamps)).encode()).hexdigest()[:32]
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not is_intact(folder, PARTS):
            with needing_extra("train"):
                from mallet.select.neural.export import export_foreign
            with tempfile.TemporaryDirectory(dir=folder.parent) as drafts:
                export_foreign(model, Path(drafts, "model"), may_download)
                record_checksums(Path(drafts, "model"), PARTS)
                shutil.rmtree(folder, ignore_errors=True)
                Path(drafts, "model").rename(folder)
    return Encoder(folder)
