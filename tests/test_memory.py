"""Scripts that are kept from one Lean to the next, and `try?`."""

import json

import pytest

from tests.lean import complaints, run_lean, scripts

pytestmark = pytest.mark.usefixtures("cache")

START = "import Mallet\nset_option trace.mallet.attempt true\nopaque P : Nat → Prop\n"


def stored(cache):
    return sorted(cache.glob("scripts-1/*.json"))


def test_a_stored_script_is_tried_first_and_checked_like_any_other(learning_cache):
    def is_remembered(setting=""):
        text = f"{START}{setting}axiom known : P 7\nexample : P 7 ∨ P 8 := by hammer"
        messages = run_lean(text)
        assert complaints(messages) == [] and "known" in scripts(messages)[0]
        return any("was remembered" in message.text for message in messages)

    assert not is_remembered("set_option mallet.deterministic true\n") and not stored(learning_cache)
    assert not is_remembered() and is_remembered()
    (file,) = stored(learning_cache)
    for stale in (json.dumps({"script": "sorry", "millis": 1}), '{"scri'):
        file.write_text(stale)
        assert not is_remembered()


def test_nothing_is_stored_when_learning_is_off(cache):
    others = stored(cache)
    assert len(scripts(run_lean(f"{START}example (h : P 1) : P 0 ∨ P 1 := by hammer"))) == 1
    assert stored(cache) == others


def test_try_falls_back_on_mallet():
    facts = "inductive Even : Nat → Prop | zero : Even 0 | step : Even n → Even (n + 2)\n"
    goal = f"{facts}example (h : Even n) : ∃ k, n = k + k := by\n  "
    (message,) = run_lean(f"import Mallet\n{goal}try?")
    assert complaints(run_lean(goal + message.script.replace("\n", "\n  "))) == []
    assert complaints(run_lean(f"import Mallet\nset_option mallet.tryFallback false\n{goal}try?")) != []
