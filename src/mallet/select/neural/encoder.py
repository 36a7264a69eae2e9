"""Runs an exported encoder with ONNX Runtime."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from filelock import FileLock
from tokenizers import Tokenizer

from mallet.arrays import Array
from mallet.cache import is_intact, record_checksums
from mallet.errors import needing_extra, reading
from mallet.select.neural.card import CARD, GRAPH, TOKENIZER, Card, TokenReader

PARTS = (CARD, GRAPH, TOKENIZER)


class Encoder:
    def __init__(self, folder: Path) -> None:
        cure = "Make it anew with `mallet train encoder`."
        with reading(folder / CARD, "a Mallet encoder of version 1", cure):
            self.card = Card.model_validate_json((folder / CARD).read_bytes())
        with reading(folder / TOKENIZER, "a tokenizer", cure):
            vocabulary = (folder / TOKENIZER).read_bytes()
            self._reader = TokenReader(Tokenizer.from_buffer(vocabulary), self.card)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS", 0))
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        with reading(folder / GRAPH, "an ONNX model", cure):
            graph = (folder / GRAPH).read_bytes()
            # That fused kernel is many times slower than the two that it replaces.
            self._session = onnxruntime.InferenceSession(
                graph, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
            )
            self.width: int = self.encode_batch(np.ones((1, 2), np.int64), np.ones((1, 2), np.int64)).shape[1]
        #: Equal for two encoders just when their embeddings are.
        self.digest = hashlib.sha256(graph + vocabulary + self.card.model_dump_json().encode()).hexdigest()[:32]

    @classmethod
    def named(cls, model: str, cache: Path, may_download: bool = True) -> "Encoder":
        """A sentence-transformers model that is not Mallet's own is exported into the cache, once."""
        if (Path(model) / CARD).exists():
            return cls(Path(model))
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
        return cls(folder)

    def encode_batch(self, ids: Array, mask: Array) -> Array:
        vectors: Array = self._session.run(None, {"ids": ids, "mask": mask})[0]
        return vectors

    def encode(self, texts: Sequence[str]) -> Array:
        """Unit vectors. Each text is run alone: int8 scales are set by a whole batch, so its company would matter."""
        vectors = np.empty((len(texts), self.width), np.float32)
        for index, text in enumerate(texts):
            ids = np.array([self._reader.tokens(text)], np.int64)
            vectors[index] = self.encode_batch(ids, np.ones_like(ids))[0]
        return vectors
