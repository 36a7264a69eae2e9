import json
import math
import shutil
from pathlib import Path

import httpx
import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from sentence_transformers import SentenceTransformer
from tokenizers import Tokenizer

from mallet.errors import MalletError
from mallet.select.neural.card import CARD, GRAPH, TOKENIZER, Card, TokenReader
from mallet.select.neural.encoder import Encoder
from mallet.select.neural.export import Network
from mallet.select.neural.loading import load_encoder
from mallet.train.dataset import Dataset
from mallet.train.encoder import Trainer
from mallet.train.gradients import Embedder
from mallet.train.losses import masked_info_nce, squared_error
from mallet.train.pairs import Pairs
from mallet.train.settings import BASES, EncoderSettings
from tests.lean import search_path
from tests.test_server import serving
from tests.toy import mallet

TINY = Path(__file__).with_name("released") / "encoder"
CPU = torch.device("cpu")
# At τ = 1 / ln 2, a cosine of 1 weighs 2, one of 0 weighs 1, and one of -1 weighs a half.
TAU = 1 / math.log(2)
COSINES = torch.tensor([[1.0, 0.0, -1.0], [1.0, 0.0, 0.0]])
OWN = torch.tensor([[True, False, False], [False, True, False]])


def test_the_loss_of_a_case_worked_out_by_hand():
    expected = -(math.log(2 / (2 + 1 + 0.5)) + math.log(1 / (2 + 1 + 1))) / 2
    assert masked_info_nce(COSINES, OWN, TAU).item() == pytest.approx(expected)
    assert squared_error(COSINES, OWN).item() == pytest.approx((0 + 0 + 1 + 1 + 1 + 0) / 6)


def test_the_mask_hides_a_positive_that_another_pair_brought():
    shared, cosines = OWN.clone(), COSINES.clone().requires_grad_()
    shared[1, 0] = True
    loss = masked_info_nce(cosines, shared, TAU)
    loss.backward()
    assert loss.item() == pytest.approx(-(math.log(2 / 3.5) + math.log(1 / (1 + 1))) / 2)
    assert cosines.grad[1, 0] == 0
    assert masked_info_nce(COSINES, shared, TAU, mask=False) == masked_info_nce(COSINES, OWN, TAU)


def test_a_batch_has_train_states_and_accessible_negatives(dataset):
    pairs = Pairs(Dataset(dataset))
    batch = pairs.batch(0, EncoderSettings(batch=64, negatives=3))
    assert batch.is_positive.shape == (64, 256) and batch.is_positive.diagonal().all()
    # Many proofs of the toy library share a premise.
    assert batch.is_positive[:, :64].sum() > 64
    theorems = {state.text: theorem for theorem in pairs.train for state in theorem.states}
    for pair, negatives in enumerate(batch.premises[64:].reshape(64, 3)):
        accessible = {
            pairs.signatures[premise] for premise in pairs.accessible(theorems[batch.texts[batch.states[pair]]])
        }
        assert {batch.texts[negative] for negative in negatives} <= accessible
        assert not batch.is_positive[pair, 64 + 3 * pair :][:3].any()
    (early,) = (theorem for theorem in pairs.train if "Blue 0" in theorem.states[0].text)
    seen = " ".join(pairs.signatures[premise] for premise in pairs.accessible(early))
    assert "Blue.succ" in seen and "Blue.at_0" not in seen and "Cyan" not in seen


def test_gradient_caching_gives_the_same_gradient(encoder):
    model = SentenceTransformer(str(encoder), device="cpu")
    reader = TokenReader(model.tokenizer.backend_tokenizer, Encoder(encoder).card)
    embedder = Embedder(Network(model).eval(), reader, CPU, bfloat16=False)
    texts = [f"⊢ Eq {'a ' * length}b" for length in range(0, 80, 2)]
    gradients = []
    for tokens_in_memory in (10**6, 1024, 0):
        model.zero_grad()
        embedder.backward(texts, lambda vectors: (vectors[:20] @ vectors[20:].T).exp().mean(), tokens_in_memory)
        gradients.append(torch.cat([weight.grad.flatten() for weight in model.parameters() if weight.grad is not None]))
    assert gradients[0].any()
    for cached in gradients[1:]:
        torch.testing.assert_close(cached, gradients[0])


def test_a_resumed_run_ends_where_an_unbroken_one_does(dataset, encoder, tmp_path):
    chosen = EncoderSettings(steps=4, batch=8)
    first = Trainer(Dataset(dataset), chosen, tmp_path, CPU)
    next(first.train(4096))
    first.save_checkpoint()
    with pytest.raises(MalletError, match="has batch 8, not 9"):
        Trainer(Dataset(dataset), EncoderSettings(steps=4, batch=9), tmp_path, CPU)
    second = Trainer(Dataset(dataset), chosen, tmp_path, CPU)
    assert [second.step for _ in second.train(4096)] == [2, 3, 4]
    second.save_checkpoint()
    resumed, unbroken = (torch.load(folder / "checkpoint.pt")["network"] for folder in (tmp_path, encoder))
    torch.testing.assert_close(resumed, unbroken)


def test_the_export_agrees_with_pytorch(encoder):
    texts = ["h : Red 3\n⊢ Red (HAdd.hAdd 3 1)", "def double (n : Nat) : Nat"]
    cosines = Encoder(encoder).encode(texts) @ SentenceTransformer(str(encoder), device="cpu").encode(texts).T
    assert cosines.diagonal().min() > 0.97 > cosines[0, 1]


def test_a_server_embeds_its_own_premises_and_a_clients(encoder, library):
    state = "k : Nat\n⊢ Eq (wrap k) k"
    asked = {
        "state": state,
        "k": 8,
        "imported_modules": ["Definitions"],
        "new_premises": [{"name": "mine", "decl": state}],
    }
    with serving("Definitions", "--model", encoder, LEAN_PATH=search_path(library)) as url:
        found = httpx.post(f"{url}/retrieve", json=asked, timeout=120).json()
    assert [each["name"] for each in found[:2]] == ["mine", "wrap_eq"]


def test_any_model_loads_by_name(cache):
    state, near, far = load_encoder(BASES["small"], cache).encode(["length of a list", "List.length", "prime factor"])
    assert state @ near > state @ far and np.linalg.norm(state) == pytest.approx(1)


def test_a_sweep_ranks_its_runs(dataset, library, tmp_path):
    grid = ["--base", TINY, "--batch", 4, "--negatives", 0, "--negatives", 1]
    ranked = mallet("train", "sweep", dataset, "--out", tmp_path, "--steps", 1, *grid, library=library)
    assert ranked.partition("Best first:")[2].count("recall@32") == len(list(tmp_path.glob(f"*/{GRAPH}"))) == 2


@pytest.mark.parametrize("name", [CARD, GRAPH, TOKENIZER])
def test_a_damaged_encoder_names_the_file_and_the_cure(encoder, tmp_path, name):
    for own in (CARD, GRAPH, TOKENIZER):
        shutil.copy(encoder / own, tmp_path)
    (tmp_path / name).write_text(json.dumps({"format": "mallet-encoder", "version": 2}))
    with pytest.raises(MalletError, match=f"{name}.*mallet train encoder"):
        Encoder(tmp_path)


@pytest.fixture(scope="module")
def readers(encoder):
    tokenizer = Tokenizer.from_file(str(encoder / TOKENIZER))
    return [TokenReader(tokenizer, Card(base="", max_tokens=limit, tail_tokens=8)) for limit in (12, 10_000)]


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.text(max_size=80), min_size=1, max_size=6), st.integers(1, 40))
def test_batches_hold_each_text_once_with_both_its_ends(readers, texts, size):
    short, whole = readers
    rows = {}
    for chosen, ids, mask in short.batches(texts, size):
        rows |= {index: row[kept == 1].tolist() for index, row, kept in zip(chosen, ids, mask, strict=True)}
    for index, tokens in enumerate(map(whole.tokens, texts)):
        assert (len(rows[index]), rows[index][:4], rows[index][-8:]) == (min(12, len(tokens)), tokens[:4], tokens[-8:])
