"""Trains an encoder, with checkpoints and validation on the way."""

import io
import random
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import torch
from transformers import PreTrainedTokenizerFast

from mallet.cache import write_atomically
from mallet.console import progress_bar
from mallet.errors import MalletError, reading
from mallet.select.neural.card import Card, TokenReader
from mallet.select.neural.export import Network, export, load_pretrained
from mallet.train.dataset import Dataset
from mallet.train.gradients import Embedder, has_fast_bfloat16
from mallet.train.losses import masked_info_nce, squared_error
from mallet.train.pairs import Batch, Pairs
from mallet.train.settings import BASES, EncoderSettings, describe_recall
from mallet.train.vocabulary import add_lean_tokens

CHECKPOINT = "checkpoint.pt"
CHECKPOINT_VERSION = 1
CHECKPOINT_SECONDS = 120
WARM_UP = 0.05
# Tuned: a token's embedding is in few batches, so it must learn faster than the layers.
EMBEDDING_BOOST = 10
VALIDATION_STATES = 300
VALIDATION_DISTRACTORS = 1500


def choose_device(name: str | None) -> torch.device:
    if name is None:
        return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    with reading(name, "a device that PyTorch can use here", "Leave --device out, or give cpu."):
        return torch.zeros(1, device=name).device


class Trainer:
    def __init__(self, dataset: Dataset, settings: EncoderSettings, out: Path, device: torch.device) -> None:
        self._settings, self._out, self._device = settings, out, device
        if out.exists() and any(out.iterdir()) and not (out / CHECKPOINT).exists():
            raise MalletError(f"{out} holds other files. Give an empty folder, or a run to resume.")
        self._pairs = pairs = Pairs(dataset, "tactic_premises" if settings.objective == "reprover" else "premises")
        torch.manual_seed(settings.seed)
        base = BASES.get(settings.base, settings.base)
        self._model = model = load_pretrained(base)
        if settings.lean_tokens:
            openings = [theorem.states[0].text for theorem in pairs.train]
            add_lean_tokens(model, pairs.signatures + openings * 3, settings.lean_tokens)
        model.max_seq_length = limit = min(settings.max_tokens, model.max_seq_length)
        self._card = Card(
            base=base,
            printing=dataset.printing,
            max_tokens=limit,
            tail_tokens=limit * 2 // 3,
            padding_id=model.tokenizer.pad_token_id,
        )
        self._network = Network(model).to(device).eval()
        reader = TokenReader(model.tokenizer.backend_tokenizer, self._card)
        self._embedder = Embedder(self._network, reader, device, has_fast_bfloat16(device))
        if device.type == "cpu":
            # The fused kernel's backward pass is slow there, and costs as much as all the rest.
            model[0].auto_model.set_attn_implementation("eager")
        table = model[0].auto_model.get_input_embeddings()
        # A dense gradient of the whole table for every chunk would take longer than the layers do.
        table.sparse, self._table = True, table.weight
        layers = [weight for weight in self._network.parameters() if weight is not self._table]
        groups = [{"params": layers, "boost": 1}, {"params": [self._table], "boost": EMBEDDING_BOOST}]
        self._optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0, fused=True)
        self.step, self._seconds = 0, 0.0
        if (out / CHECKPOINT).exists():
            self._resume(out / CHECKPOINT)

    def _identity(self) -> dict[str, object]:
        sizes = {"premises": len(self._pairs.signatures), "proofs": len(self._pairs.train)}
        return self._settings.model_dump() | sizes | {"printing": self._card.printing}

    def _resume(self, path: Path) -> None:
        with reading(path, f"a checkpoint of version {CHECKPOINT_VERSION}", "Delete its folder to start anew."):
            saved = torch.load(path, self._device, weights_only=True)
            if saved["version"] != CHECKPOINT_VERSION:
                raise ValueError(f"its version is {saved['version']}")
            for name, value in self._identity().items():
                if (before := saved["identity"][name]) != value:
                    raise MalletError(f"{path} has {name} {before}, not {value}. Resume it so, or give another --out.")
            self._network.load_state_dict(saved["network"])
            self._optimiser.load_state_dict(saved["optimiser"])
            self.step, self._seconds = saved["step"], saved["seconds"]

    def save_checkpoint(self) -> None:
        state = {"version": CHECKPOINT_VERSION, "identity": self._identity(), "step": self.step}
        weights = {"network": self._network.state_dict(), "optimiser": self._optimiser.state_dict()}
        torch.save(state | weights | {"seconds": self._seconds}, stream := io.BytesIO())
        write_atomically(self._out / CHECKPOINT, stream.getvalue())

    def progress(self) -> float:
        steps, minutes = self._settings.steps, self._settings.cpu_minutes
        return max(self.step / steps if steps else 0, self._seconds / 60 / minutes if minutes else 0)

    def _loss(self, batch: Batch, vectors: torch.Tensor) -> torch.Tensor:
        cosines = vectors[torch.from_numpy(batch.states)] @ vectors[torch.from_numpy(batch.premises)].T
        is_positive, settings = torch.from_numpy(batch.is_positive).to(self._device), self._settings
        if settings.objective == "reprover":
            return squared_error(cosines, is_positive)
        return masked_info_nce(cosines, is_positive, settings.temperature, settings.mask)

    def train(self, tokens_in_memory: int) -> Iterator[float]:
        """Yields the loss of each step."""
        while (progress := self.progress()) < 1:
            start = time.process_time()
            rate = self._settings.learning_rate * min(0.1 + progress / WARM_UP, 1 - progress)
            for group in self._optimiser.param_groups:
                group["lr"] = rate * group["boost"]
            batch = self._pairs.batch(self.step, self._settings)
            loss = self._embedder.backward(batch.texts, partial(self._loss, batch), tokens_in_memory)
            self._table.grad = self._table.grad.to_dense()
            torch.nn.utils.clip_grad_norm_(self._network.parameters(), 1.0)
            self._optimiser.step()
            self._optimiser.zero_grad()
            self.step, self._seconds = self.step + 1, self._seconds + time.process_time() - start
            yield loss

    def validate(self, k: int = 32) -> float | None:
        """Recall among the valid states' premises and some others. The pool is small, so the figure is too high."""
        pairs, chance = self._pairs, random.Random(0)
        if not (theorems := chance.sample(pairs.valid, min(len(pairs.valid), VALIDATION_STATES))):
            return None
        others = chance.sample(range(len(pairs.signatures)), min(len(pairs.signatures), VALIDATION_DISTRACTORS))
        pool = np.unique(others + [premise for theorem in theorems for premise in theorem.states[0].positives])
        premises = self._embedder.embed([pairs.signatures[premise] for premise in pool])
        states = self._embedder.embed([theorem.states[0].text for theorem in theorems])
        recalls = []
        for theorem, cosines in zip(theorems, (states @ premises.T).cpu().numpy(), strict=True):
            ranked = pool[np.argsort(-cosines)]
            found = ranked[np.isin(ranked, pairs.accessible(theorem))][:k]
            recalls.append(np.isin(theorem.states[0].positives, found).mean())
        return 100 * float(np.mean(recalls))

    def publish(self) -> float:
        """Writes the model for sentence-transformers and for Mallet. Returns the least cosine between the two."""
        self._model.save(str(self._out), create_model_card=False)
        # A tokenizer of the base model's own class would be loaded without our normaliser.
        tokenizer = self._model.tokenizer
        generic = PreTrainedTokenizerFast(
            tokenizer_object=tokenizer.backend_tokenizer,
            pad_token=tokenizer.pad_token,
            model_max_length=self._card.max_tokens,
        )
        generic.save_pretrained(self._out)
        self._card.training_seconds = round(self._seconds)
        samples = random.Random(0).choices(self._pairs.signatures, k=32)
        return export(self._model, self._card, self._out, samples)

    def run(self, tokens_in_memory: int, validations: int) -> float | None:
        """Trains to the end, and publishes the model. Returns the last validation recall."""
        if self.step:
            print(f"Resuming {self._out} at step {self.step}.")
        saved, stage, losses = time.monotonic(), int(self.progress() * validations), []
        with progress_bar() as bar:
            task = bar.add_task("Training", total=100)
            for loss in self.train(tokens_in_memory):
                losses.append(loss)
                bar.update(task, completed=100 * min(1, self.progress()), description=f"Loss {loss:.3f}")
                if time.monotonic() - saved > CHECKPOINT_SECONDS:
                    self.save_checkpoint()
                    saved = time.monotonic()
                if stage < (reached := int(self.progress() * validations)) < validations:
                    spent = f"Step {self.step}, {self._seconds / 60:.1f} CPU minutes"
                    print(f"{spent}: loss {np.mean(losses):.3f}, {describe_recall(self.validate())}", flush=True)
                    stage, losses = reached, []
        self.save_checkpoint()
        recall, agreement = self.validate(), self.publish()
        print(f"Wrote {self._out} after {self.step} steps: {describe_recall(recall)}.", end=" ")
        print(f"Its int8 export has a cosine of at least {agreement:.3f} with PyTorch.", flush=True)
        return recall
