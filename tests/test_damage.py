"""What the cache holds beside the index is made again if a byte of it is damaged."""

import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from mallet.lean import package
from mallet.select.neural.card import GRAPH
from mallet.select.neural.embeddings import Embeddings
from mallet.select.neural.loading import load_encoder
from mallet.train.settings import BASES

TEXT = "theorem zero_le (n : Nat) : LE.le 0 n"


def damage(file, place):
    content = bytearray(file.read_bytes())
    content[place] ^= 0x40
    file.write_bytes(content)


@pytest.fixture(scope="module")
def exported(cache):
    return cache, load_encoder(BASES["small"], cache)


def test_an_exported_encoder(exported):
    cache, encoder = exported
    (graph,) = cache.glob(f"encoders-*/*/{GRAPH}")
    damage(graph, 0)
    assert np.allclose(load_encoder(BASES["small"], cache).encode([TEXT]), encoder.encode([TEXT]), atol=1e-3)


@pytest.mark.parametrize("place", [0, 18, 47, 110, 4096, 8191], ids="byte {}".format)
def test_the_embeddings(exported, tmp_path, place):
    def embedded():
        embeddings = Embeddings(exported[1], tmp_path)
        embeddings.add({0: TEXT})
        return embeddings.similarity(np.array([0]), embeddings.encode_state(TEXT))

    cosine = embedded()
    (file,) = tmp_path.glob("embeddings-*/*.sqlite")
    damage(file, place)
    assert embedded() == embedded() == cosine
    with closing(sqlite3.connect(file)) as database:
        assert database.execute("select count(vector) from vectors").fetchone() == (1,)


def test_the_lean_package_of_a_wheel(toolchain, empty_cache, tmp_path, monkeypatch):
    (sources := tmp_path / "sources").mkdir()
    library = '[[lean_lib]]\nname = "Mallet"\ndefaultFacets = ["shared"]\n'
    (sources / "lakefile.toml").write_text(f'name = "mallet"\ndefaultTargets = ["Mallet"]\n{library}')
    (sources / "Mallet.lean").write_text("def answer := 1")
    monkeypatch.setattr(package, "SOURCES", sources)
    lake = Path(toolchain.lean).with_stem("lake")
    compiled = package._build(lake).modules / "Mallet.olean"
    whole = compiled.read_bytes()
    damage(compiled, -9)
    package._build(lake)
    assert compiled.read_bytes() == whole
