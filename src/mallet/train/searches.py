"""Chooses train theorems, and logs the searches of `hammer` on them. The priorities are fitted to these logs."""

import json
import random
import re
from concurrent.futures import Executor

from mallet.bench.contenders import Contender
from mallet.bench.results import Results, Trial
from mallet.bench.theorems import SEVERAL_TACTICS, Theorem, by_file, draw, of_library
from mallet.bench.trials import try_all
from mallet.console import warn
from mallet.lean.sources import Sources
from mallet.lean.toolchain import Toolchain
from mallet.select.library import Library

INDUCTS = re.compile(r"\b(fun_)?induction\b")
# Reaching a theorem means elaborating its file up to there, so a file gives several.
PER_FILE = 8


def choose_goals(
    library: Library, within: list[str] | None, sources: Sources, sample: int, seed: int
) -> dict[str, list[Theorem]]:
    """The theorems to try from their start, and those to try from the middle of their proof."""
    files = by_file(list(of_library(library, within, sources, "train", None)))
    shuffled = random.Random(seed).sample(files, len(files))
    theorems = [each for own in shuffled for each in draw(own, max(PER_FILE, sample // len(files)), seed)][:sample]
    chosen_files = {theorem.source.file for theorem in theorems}

    def in_same_files(proof: re.Pattern[str], count: int) -> list[Theorem]:
        found = of_library(library, within, sources, "train", proof)
        return draw([theorem for theorem in found if theorem.source.file in chosen_files], count, seed)

    # A library's theorems are mostly one-line lemmas, and a user's goals are not.
    starts = list(dict.fromkeys(theorems + in_same_files(INDUCTS, sample // 4)))
    return {"theorems": starts, "states": in_same_files(SEVERAL_TACTICS, sample // 2)}


def log_searches(
    pool: Executor, toolchain: Toolchain, results: Results, theorems: list[Theorem], schedule: str, learn: bool
) -> list[Trial]:
    label = f"hammer (schedule := {json.dumps(schedule)})"
    contender = Contender(label=label, settings={"schedule": schedule}, logs=True, learns=learn)
    if unfinished := try_all(pool, toolchain, results, theorems, [contender]):
        warn(unfinished)
    return [trial for each in theorems if (trial := results.find(each, label)) and trial.outcome != "no goal"]
