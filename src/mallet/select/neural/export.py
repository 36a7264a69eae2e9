"""Exports a sentence-transformers model to ONNX with int8 weights, and checks it against PyTorch."""

import logging
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from sentence_transformers import SentenceTransformer
from transformers.utils.logging import disable_progress_bar

from mallet.errors import MalletError, reading
from mallet.select.neural.card import CARD, GRAPH, TOKENIZER, Card, TokenReader
from mallet.select.neural.encoder import Encoder

MIN_AGREEMENT = 0.95
#: The commits of the models that Mallet itself names, so that a later upload changes nothing here.
REVISIONS = {
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/all-MiniLM-L12-v2": "a50ef00143b4d5391434df20ae11632588ac25be",
    "sentence-transformers/all-distilroberta-v1": "842eaed40bee4d61673a81c92d5689a8fed7a09f",
}
PROBES = (
    "⊢ True",
    "a b : Nat\nh : LT.lt a b\n⊢ LE.le (HAdd.hAdd a 1) b",
    "theorem List.length_append {α : Type u} {as bs : List α} : "
    "Eq (HAppend.hAppend as bs).length (HAdd.hAdd as.length bs.length)",
)


class Network(torch.nn.Module):
    """From token ids to unit vectors."""

    def __init__(self, model: SentenceTransformer) -> None:
        super().__init__()
        self.model = model

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        vectors = self.model({"input_ids": ids, "attention_mask": mask})["sentence_embedding"]
        return torch.nn.functional.normalize(vectors.float())


def load_pretrained(model: str, may_download: bool = True) -> SentenceTransformer:
    disable_progress_bar()
    with reading(model, "a sentence-transformers model", "Check its name or path, and the network."):
        loaded: SentenceTransformer = SentenceTransformer(
            model, device="cpu", revision=REVISIONS.get(model), local_files_only=not may_download
        )
        return loaded


def export(model: SentenceTransformer, card: Card, folder: Path, samples: Sequence[str] = ()) -> float:
    """Returns the least cosine between the two runtimes' embeddings of one text."""
    network = Network(model).cpu().eval()
    tokenizer = model.tokenizer.backend_tokenizer
    texts = [*PROBES, *samples]
    reader = TokenReader(tokenizer, card)
    _, *example = next(reader.batches(PROBES, 10_000))
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as drafts, warnings.catch_warnings(action="ignore"):
        exact, axes = Path(drafts, "exact.onnx"), {0: "texts", 1: "tokens"}
        torch.onnx.export(
            network,
            tuple(map(torch.from_numpy, example)),
            exact,
            input_names=["ids", "mask"],
            output_names=["vectors"],
            dynamic_axes={"ids": axes, "mask": axes, "vectors": {0: "texts"}},
            dynamo=False,
        )
        logging.getLogger().setLevel(logging.ERROR)
        # Seven bits, because processors without VNNI overflow on eight.
        quantize_dynamic(exact, folder / GRAPH, per_channel=True, reduce_range=True, weight_type=QuantType.QInt8)
    tokenizer.save(str(folder / TOKENIZER))
    (folder / CARD).write_text(card.model_dump_json(indent=1))

    served = Encoder(folder).encode(texts)
    expected = np.empty_like(served)
    with torch.no_grad():
        for chosen, ids, mask in reader.batches(texts, 2048):
            expected[chosen] = network.eval()(torch.from_numpy(ids), torch.from_numpy(mask)).numpy()
    if (agreement := float((served * expected).sum(axis=1).min())) < MIN_AGREEMENT:
        (folder / CARD).unlink()
        raise MalletError(f"In int8, {card.base} strays from PyTorch (cosine {agreement:.2f}). Use another model.")
    return agreement


def export_foreign(name: str, folder: Path, may_download: bool) -> None:
    model = load_pretrained(name, may_download)
    export(model, Card(base=name, max_tokens=model.max_seq_length, padding_id=model.tokenizer.pad_token_id), folder)
