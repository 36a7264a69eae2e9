"""The card, `mallet.json`, that describes an encoder; and the tokenising of text for that encoder."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field
from tokenizers import Tokenizer

from mallet.arrays import Array
from mallet.lean.toolchain import Printing

CARD = "mallet.json"
GRAPH = "model.int8.onnx"
TOKENIZER = "tokenizer.json"


class Card(BaseModel):
    format: Literal["mallet-encoder"] = "mallet-encoder"
    version: Literal[1] = 1
    base: str
    printing: Printing = "plain"
    max_tokens: int = Field(ge=8)
    #: A long text keeps this many of its last tokens, where its conclusion is.
    tail_tokens: int = Field(default=0, ge=0)
    padding_id: int = 0
    #: Processor seconds.
    training_seconds: float | None = None


class TokenReader:
    def __init__(self, tokenizer: Tokenizer, card: Card) -> None:
        self._tokenizer, self._card = Tokenizer.from_str(tokenizer.to_str()), card
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()

    def tokens(self, text: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(text).ids
        # The very last token closes the text, so it always stays.
        limit, tail = self._card.max_tokens, max(1, self._card.tail_tokens)
        return ids if len(ids) <= limit else ids[: limit - tail] + ids[-tail:]

    def batches(self, texts: Sequence[str], size: int) -> Iterator[tuple[list[int], Array, Array]]:
        """Texts of like length, about `size` tokens at a time: their indices, token ids and attention mask."""
        rows = [self.tokens(text) for text in texts]
        order = sorted(range(len(rows)), key=lambda index: -len(rows[index]))
        start = 0
        while start < len(order):
            width = len(rows[order[start]])
            chosen = order[start : start + max(1, size // width)]
            mask = np.arange(width) < np.array([len(rows[index]) for index in chosen])[:, None]
            ids = np.full(mask.shape, self._card.padding_id, np.int64)
            ids[mask] = [token for index in chosen for token in rows[index]]
            yield chosen, ids, mask.astype(np.int64)
            start += len(chosen)
