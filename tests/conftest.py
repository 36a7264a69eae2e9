import os
import shutil
import subprocess
from pathlib import Path

import pytest

from mallet.lean.toolchain import Toolchain
from mallet.service.engine import launch
from tests import toy

#: `make test` indexes Lean's library there, once for all its groups of tests.
CHECKOUT_CACHE = Path(__file__).parents[1] / ".lake" / "mallet-cache"


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    """A cache with Lean's own library indexed, and its engine running."""
    folder = tmp_path_factory.mktemp("shared cache")
    for index in CHECKOUT_CACHE.glob("index-*"):
        shutil.copytree(index, folder / index.name)
    # So that no test depends on the proofs that another found.
    os.environ |= {"MALLET_CACHE": str(folder), "MALLET_LEARN": "0"}
    subprocess.run(["mallet", "index", "Init"], check=True)
    yield folder
    launch.stop(folder)


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    folder = tmp_path / "own cache"
    monkeypatch.setenv("MALLET_CACHE", str(folder))
    yield folder
    launch.stop(folder)


@pytest.fixture
def learning_cache(cache, empty_cache, monkeypatch):
    """With the shared index. What `hammer` stores here reaches no other test."""
    for index in cache.glob("index-*"):
        shutil.copytree(index, empty_cache / index.name)
    monkeypatch.setenv("MALLET_LEARN", "1")
    return empty_cache


@pytest.fixture(scope="session")
def toolchain():
    return Toolchain.from_environment()


@pytest.fixture(scope="session")
def library(tmp_path_factory, cache):
    folder = tmp_path_factory.mktemp("toy library")
    toy.build(folder)
    return folder


@pytest.fixture(scope="session")
def dataset(tmp_path_factory, library):
    """With its naive variant beside it."""
    folder = tmp_path_factory.mktemp("data") / "plain"
    chosen = ["--within", "Toy", "--within", "Definitions", "--source", library]
    toy.mallet("extract", "Toy", "--out", folder, "--naive-out", folder.with_name("naive"), *chosen, library=library)
    return folder


@pytest.fixture(scope="session")
def encoder(tmp_path_factory, library, dataset):
    """The real small model, after a few steps."""
    folder = tmp_path_factory.mktemp("models") / "an encoder"
    toy.mallet("train", "encoder", dataset, "--out", folder, "--steps", 4, "--batch", 8, library=library)
    return folder
