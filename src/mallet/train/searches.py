"""Chooses train theorems, and logs the searches of `hammer` on them. The model of the search is fitted to these."""

import random
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import JsonValue

from mallet.bench.contenders import Contender
from mallet.bench.results import SearchLog, Trial
from mallet.bench.theorems import Theorem, by_file, draw, of_file, of_library
from mallet.index.split import bucket_of
from mallet.lean.sources import Sources
from mallet.select.library import Library

LONG_PROOF = re.compile(r"\bby\b.*(\n *\S.*){5}")
# Reaching a theorem means elaborating its file up to there, so a file gives several.
LONG_PER_FILE, OTHERS_PER_FILE = 6, 3
#: Which goals from the middle of a proof are studied. Each is followed for a few steps.
STUDIED = (0, 2, 4, 7)


class Corpus:
    """The train theorems of one library, or of a file or a folder of them."""

    def __init__(self, theorems: Sequence[Theorem], long: Sequence[Theorem]) -> None:
        self.modules = {theorem.module for theorem in theorems}
        self._files, self._long = by_file(theorems), set(long)

    @classmethod
    def of_library(cls, library: Library, prefix: str, sources: Sources) -> "Corpus":
        theorems, long = (list(of_library(library, [prefix], sources, "train", text)) for text in (None, LONG_PROOF))
        return cls(theorems, long)

    @classmethod
    def of_files(cls, path: Path, sources: Sources) -> "Corpus":
        folder, files = (path, sorted(path.rglob("*.lean"))) if path.is_dir() else (path.parent, [path])
        found = [theorem for file in files for theorem in of_file(file, folder, sources)]
        theorems = [theorem for theorem in found if bucket_of(theorem.name) == "train"]
        return cls(theorems, theorems)

    def draw(self, sample: int, seed: int) -> list[list[Theorem]]:
        """By file. A library is mostly one-line lemmas, and a user's goals are not, so long proofs come first."""
        files = random.Random(seed).sample(self._files, len(self._files))
        files.sort(key=lambda own: len(self._long.intersection(own)) < LONG_PER_FILE // 2)
        scale, drawn = max(1.0, sample / max(1, len(files)) / LONG_PER_FILE), []
        for own in files:
            long = draw([theorem for theorem in own if theorem in self._long], round(scale * LONG_PER_FILE), seed)
            others = draw(
                [theorem for theorem in own if theorem not in self._long], round(scale * OTHERS_PER_FILE), seed
            )
            if chosen := (long + others)[:sample]:
                drawn.append(chosen)
                sample -= len(chosen)
        return drawn


def in_turns(corpora: Sequence[Corpus], sample: int, seed: int, priorities: Path | None) -> list[Theorem]:
    """Each corpus is spread over the whole run, so that one that is cut short has had a part of each."""
    placed = [
        ((place + 0.5) / len(files), own)
        for files in (corpus.draw(sample, seed) for corpus in corpora)
        for place, own in enumerate(files)
    ]
    option = (("weak.mallet.priorities", str(priorities)),) if priorities else ()
    return [
        replace(theorem, source=replace(theorem.source, options=theorem.source.options + option))
        for _, own in sorted(placed, key=lambda entry: entry[0])
        for theorem in own
    ]


def practising(schedule: str, seed: int, searches: bool, learns: bool) -> list[Contender]:
    """From the start of each theorem, and from the middle of its proof."""
    # An exercise may rest on another that has no proof, but such a proof must not be stored.
    settings: dict[str, JsonValue] = {"schedule": schedule, "conditional": not learns, "threads": 1}
    starts = {"from the start": None} | {f"from goal {place}": place for place in ([seed] if searches else STUDIED)}
    return [
        Contender(label=label, settings=settings, practice=seed, midway=place, searches=searches, learns=learns)
        for label, place in starts.items()
    ]


def logs_by_corpus(trials: Sequence[Trial], corpora: Mapping[str, Corpus]) -> dict[str, list[SearchLog]]:
    logs = defaultdict(list)
    for trial in trials:
        if trial.log:
            logs[next((name for name, own in corpora.items() if trial.module in own.modules), "")].append(trial.log)
    return logs
