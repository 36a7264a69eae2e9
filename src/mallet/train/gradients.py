"""Backpropagates a loss over many texts with the activations of only a few in memory."""

from collections.abc import Callable, Sequence

import torch

from mallet.select.neural.card import TokenReader
from mallet.select.neural.export import Network

# Tuned: on a processor, a chunk of this many tokens stays in its cache.
CHUNK_TOKENS = {"cpu": 1024}
GPU_CHUNK_TOKENS = 16384


def has_fast_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu._is_avx512_bf16_supported())


class Embedder:
    """The network must be in `eval` mode: with dropout, the second pass would differ from the first."""

    def __init__(self, network: Network, reader: TokenReader, device: torch.device, bfloat16: bool) -> None:
        self._network, self._reader, self._device, self._bfloat16 = network, reader, device, bfloat16
        self._chunk_tokens = CHUNK_TOKENS.get(device.type, GPU_CHUNK_TOKENS)

    def _chunks(self, texts: Sequence[str]) -> tuple[list[list[torch.Tensor]], torch.Tensor]:
        """The network's inputs, and the order that undoes their sorting."""
        batches = list(self._reader.batches(texts, self._chunk_tokens))
        order = torch.tensor([index for chosen, _, _ in batches for index in chosen]).argsort()
        return [[torch.from_numpy(part).to(self._device) for part in parts] for _, *parts in batches], order

    def _forward(self, chunk: list[torch.Tensor], keep_graph: bool) -> torch.Tensor:
        with torch.set_grad_enabled(keep_graph):
            vectors: torch.Tensor = self._network(*chunk)
            return vectors

    def _autocast(self) -> torch.autocast:
        return torch.autocast(self._device.type, torch.bfloat16, self._bfloat16)

    def embed(self, texts: Sequence[str]) -> torch.Tensor:
        chunks, order = self._chunks(texts)
        with self._autocast():
            return torch.cat([self._forward(chunk, keep_graph=False) for chunk in chunks])[order]

    def backward(
        self, texts: Sequence[str], loss_of: Callable[[torch.Tensor], torch.Tensor], tokens_in_memory: int
    ) -> float:
        """Chunks beyond `tokens_in_memory` are run twice: for the loss, and again with its cached gradient."""
        chunks, order = self._chunks(texts)
        held = torch.tensor([chunk[0].numel() for chunk in chunks]).cumsum(0) <= tokens_in_memory
        kept = int(held.sum())
        with self._autocast():
            live = [self._forward(chunk, keep_graph=True) for chunk in chunks[:kept]]
        # Autocast keeps its copy of a weight, and one that was made without a graph must not be reused.
        with self._autocast():
            cached = [self._forward(chunk, keep_graph=False).requires_grad_() for chunk in chunks[kept:]]
        loss = loss_of(torch.cat(live + cached)[order])
        torch.autograd.backward(loss)
        for chunk, vectors in zip(chunks[kept:], cached, strict=True):
            with self._autocast():
                again = self._forward(chunk, keep_graph=True)
            torch.autograd.backward(again, vectors.grad)
        return loss.item()
