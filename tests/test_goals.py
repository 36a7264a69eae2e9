from pathlib import Path

import pytest

from tests.lean import hammer

GOALS = sorted(Path(__file__).with_name("goals").glob("*.lean"))


@pytest.mark.parametrize("file", GOALS, ids=lambda file: file.stem)
def test_every_goal_gets_a_script_that_needs_only_lean(cache, file):
    text = file.read_text(encoding="utf-8")
    # A file's calls run in parallel, and the verdict must not depend on the machine's speed.
    unhurried = text.replace(" hammer\n", " hammer (timeout := 30)\n")
    assert len(hammer(unhurried)) == text.count(" hammer\n")
