from pathlib import Path

import pytest

from tests.lean import hammer

GOALS = sorted(Path(__file__).with_name("goals").glob("*.lean"))


@pytest.mark.parametrize("file", GOALS, ids=lambda file: file.stem)
def test_every_goal_gets_a_script_that_needs_only_lean(cache, file):
    text = file.read_text(encoding="utf-8")
    assert len(hammer(text)) == text.count(" hammer\n")
