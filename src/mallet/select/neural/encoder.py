"""Runs an exported encoder with ONNX Runtime."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from mallet.arrays import Array
from mallet.errors import reading
from mallet.select.neural.card import CARD, GRAPH, TOKENIZER, Card, TokenReader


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

    def encode_batch(self, ids: Array, mask: Array) -> Array:
        vectors: Array = self._session.run(None, {"ids": ids, "mask": mask})[0]
        return vectors

    def encode(self, texts: Sequence[str]) -> Array:
        """Unit vectors. Each text is run alone, as in a batch the other texts would affect its int8 scales."""
        vectors = np.empty((len(texts), self.width), np.float32)
        for index, text in enumerate(texts):
            ids = np.array([self._reader.tokens(text)], np.int64)
            vectors[index] = self.encode_batch(ids, np.ones_like(ids))[0]
        return vectors
