"""A large library's catalog is kept in one piece. Here every library counts as large."""

import time

import pytest

from mallet.index.store import Store
from mallet.select import catalog
from mallet.select.models import load_selector
from mallet.service.engine import libraries
from mallet.service.engine.background import is_working
from mallet.service.requests import SelectRequest

MODULES = ["Init.Data.Nat.Basic", "Init.Data.List.Basic", "Init.Data.Nat.Gcd"]


@pytest.fixture
def start(tmp_path, toolchain, monkeypatch):
    """Starts a catalog. Gives its answer, and how many modules it loaded one by one."""
    monkeypatch.setattr(libraries, "MODULES_WORTH_AN_IMAGE", 1)
    store, loaded, selector = Store(tmp_path), [], load_selector("shipped", tmp_path)
    goal = store.facts(toolchain, store.digests(toolchain, MODULES))[MODULES[2]].each()[-1]
    monkeypatch.setattr(store, "load", lambda digest: loaded.append(digest) or Store.load(store, digest))

    def started(modules=MODULES):
        loaded.clear()
        description = {"lean": toolchain.lean, "searchPath": toolchain.search_path, "modules": modules}
        request = SelectRequest(library=0, description=description, goal=goal.features, count=32)
        engine = libraries.EngineCatalog(store)
        (library := engine.open(request)).finished.wait()
        while is_working():
            time.sleep(0.01)
        engine.add_locals([(1, goal)])
        return engine.rank(selector, engine.view(engine.scope_rows(library), [1]), request, False), len(loaded)

    return started


def test_the_next_engine_answers_alike_from_the_image(start):
    (answer, loaded), again = start(), start()
    assert (len(answer.names), loaded) == (32, 3) and again == (answer, 0)


def test_only_imported_modules_of_the_image_count(start, tmp_path):
    alone, _ = start(MODULES[:2])
    assert start()[1] == 1 and start(MODULES[:2]) == (alone, 0)
    assert start(MODULES[:1])[1] == 1


def test_a_damaged_image_is_made_again(start, tmp_path):
    answer, _ = start()
    (image,) = tmp_path.glob("index-*/image")
    whole = image.read_bytes()
    flipped = (whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in range(9, len(whole), len(whole) // 9))
    for damaged in (b"", whole[:-9], bytes(len(whole)), *flipped):
        image.write_bytes(damaged)
        assert start()[0] == answer and start() == (answer, 0)


def test_an_index_that_was_sorted_in_stretches_answers_alike(start, tmp_path, monkeypatch):
    answer, _ = start()
    next(tmp_path.glob("index-*/image")).unlink()
    monkeypatch.setattr(libraries, "MODULES_AT_ONCE", 1)
    for module in (libraries, catalog):
        monkeypatch.setattr(module, "LONG_STRETCH", 10)
    assert start() == (answer, 3) and start() == (answer, 0)
