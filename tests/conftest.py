import os
import subprocess

import pytest

from mallet.corpus.toolchain import Toolchain
from mallet.engine import launch


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    """A cache with Lean's own library indexed, and its engine running."""
    folder = tmp_path_factory.mktemp("shared cache")
    os.environ["MALLET_CACHE"] = str(folder)
    subprocess.run(["mallet", "index", "Init"], check=True)
    yield folder
    launch.stop(folder)


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    folder = tmp_path / "own cache"
    monkeypatch.setenv("MALLET_CACHE", str(folder))
    yield folder
    launch.stop(folder)


@pytest.fixture(scope="session")
def toolchain():
    return Toolchain.from_environment()
