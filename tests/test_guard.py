"""Goals of all kinds that the default schedule proves. In deterministic mode, a lost proof is the code's fault."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.lean import hammer

FILES = sorted(Path(__file__).with_name("guard").glob("*.lean"), key=lambda file: -file.stat().st_size)
TEXTS = {file.stem: file.read_text(encoding="utf-8") for file in FILES}


def goals_in(text):
    return len(re.findall(r"^  (skip <;> )?hammer", text, re.MULTILINE))


@pytest.fixture(scope="module")
def runs(cache):
    """A deterministic search keeps to one core, so two files run at once."""
    with ThreadPoolExecutor(2) as pool:
        yield {name: pool.submit(hammer, text, "-Dweak.mallet.deterministic=true") for name, text in TEXTS.items()}


def test_the_corpus_is_large_enough_to_notice_a_loss():
    assert sum(map(goals_in, TEXTS.values())) >= 120


@pytest.mark.parametrize("name", TEXTS)
def test_every_goal_gets_a_script_that_needs_only_lean(runs, name):
    assert len(runs[name].result()) == goals_in(TEXTS[name])
