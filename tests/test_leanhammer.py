"""The calls of LeanHammer's README, in its several releases."""

import pytest

from tests.lean import complaints, hammer, run_lean, scripts

pytestmark = pytest.mark.usefixtures("cache")
GOAL = "example (a b : Nat) (h : a ∣ b) (k : b ∣ a) : a = b := by\n  "
CALLS = [
    "hammer [Nat.dvd_antisymm] {aesopPremises := 0, autoPremises := 0}",
    "hammer [] {aesopPremises := 0, autoPremises := 16}",
    "hammer {parallelism := false, disableDuper := true}",
    "hammer {disableAuto := true}",
    "hammer {disableAesop := true, disableGrind := true, preprocessing := no_preprocessing}",
    "hammer (timeout := 20) only [Nat.dvd_antisymm] {}",
]


def test_its_calls_are_replaced_whole_by_their_scripts():
    found = hammer("import Mallet\n" + "".join(f"{GOAL}{call}\n" for call in CALLS))
    assert len(found) == len(CALLS)


def test_its_settings_reach_the_search():
    settings = "set_option hammer.duperPremisesDefault 3\nset_option trace.hammer.premises true\n"
    messages = run_lean(f"import Mallet\n{settings}{GOAL}hammer {{aesopPremises := 2}}")
    (traced,) = (message.text for message in messages if "[mallet.premises]" in message.text)
    assert complaints(messages) == [] and traced.count(",") == 2 and scripts(messages)


def test_braces_that_hold_tactics_are_for_the_next_goal():
    assert len(hammer("import Mallet\nexample : 1 < 2 ∧ True := by\n  constructor\n  hammer\n  { trivial }\n")) == 1


def test_its_options_are_read_inside_a_proof():
    inside = "set_option hammer.duperPremisesDefault 3 in\n  set_option trace.hammer.premises true in\n  "
    as_term = GOAL.replace("by\n  ", "set_option trace.hammer.profiling true in by hammer")
    messages = run_lean(f"import Mallet\n{GOAL}{inside}hammer {{aesopPremises := 2}}\n{as_term}\n{GOAL}hammer")
    (traced,) = (message for message in messages if "[mallet.premises]" in message.text)
    assert complaints(messages) == [] and traced.text.count(",") == 2 and len(scripts(messages)) == 3
    assert {message.line for message in messages if "[mallet.time]" in message.text} == {6}
