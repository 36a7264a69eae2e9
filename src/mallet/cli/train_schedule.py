"""`mallet train schedule`."""

import json
import random
import re
from typing import TYPE_CHECKING, Annotated

import typer

from mallet.cache import write_atomically
from mallet.cli.common import (
    LeanOptions,
    Modules,
    MoreImports,
    ResultsFolder,
    Scheduler,
    SourceFolders,
    Within,
    parse_options,
    print_markdown,
    warn,
)
from mallet.cli.trials import draw, library_theorems, try_all
from mallet.errors import MalletError

if TYPE_CHECKING:
    from mallet.bench.theorems import Theorem

INDUCTS = re.compile(r"\b(fun_)?induction\b")
# Reaching a theorem means elaborating its file up to there, so a file gives several.
PER_FILE = 8


def _draw_by_file(theorems: "list[Theorem]", sample: int, seed: int) -> "list[Theorem]":
    files: dict[str, list[Theorem]] = {}
    for theorem in theorems:
        files.setdefault(theorem.source.file, []).append(theorem)
    groups = random.Random(seed).sample(list(files.values()), len(files))
    return [theorem for group in groups for theorem in draw(group, max(PER_FILE, sample // len(files)), seed)][:sample]


def schedule(
    modules: Modules,
    out: ResultsFolder,
    within: Within = None,
    sample: Annotated[int, typer.Option(min=1, help="How many train theorems are tried from their start.")] = 200,
    among: Annotated[str, typer.Option(help="The schedule whose rules are fitted.")] = "default",
    seconds: Annotated[int, typer.Option(min=1, max=3600, help="The limit for each goal.")] = 5,
    more_imports: MoreImports = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    source: SourceFolders = None,
    option: LeanOptions = None,
    jobs: Annotated[int, typer.Option(min=1, help="How many Leans run at once. Each `hammer` takes all cores.")] = 1,
    scheduler: Scheduler = None,
) -> None:
    """Fit the priorities of `hammer`'s rules to its searches for train theorems, and for states of their proofs."""
    from mallet.bench.contenders import Contender
    from mallet.bench.results import Results, Rules
    from mallet.bench.theorems import SEVERAL_TACTICS
    from mallet.lean.sources import Sources
    from mallet.lean.toolchain import Toolchain
    from mallet.pool import open_pool
    from mallet.train.priorities import fit

    toolchain = Toolchain.from_environment()
    sources = Sources(toolchain, source or [], parse_options(option or []))
    contender = Contender(label=f"hammer (schedule := {json.dumps(among)})", settings={"schedule": among}, logs=True)
    theorems = _draw_by_file(library_theorems(modules, within, sources, "train"), sample, seed)
    files = {theorem.source.file for theorem in theorems}

    def beside_them(proof: re.Pattern[str], count: int) -> "list[Theorem]":
        found = library_theorems(modules, within, sources, "train", proof)
        return draw([theorem for theorem in found if theorem.source.file in files], count, seed)

    # A library's theorems are mostly one-line lemmas, and a user's goals are not.
    starts = list(dict.fromkeys(theorems + beside_them(INDUCTS, sample // 4)))
    attempts, proved, goals = [], 0, 0
    with open_pool(jobs, scheduler) as pool:
        for kind, chosen in (("theorems", starts), ("states", beside_them(SEVERAL_TACTICS, sample // 2))):
            results = Results(out / kind, Rules(seconds=seconds, states=kind == "states", imports=more_imports or []))
            if unfinished := try_all(pool, toolchain, results, chosen, [contender]):
                warn(str(unfinished))
            trials = [trial for theorem in chosen if (trial := results.find(theorem, contender.label))]
            attempts += [attempt for trial in trials for attempt in trial.attempts]
            proved += sum(trial.outcome == "proved" for trial in trials)
            goals += sum(trial.outcome != "no goal" for trial in trials)
    if not proved:
        raise MalletError("No goal was proved, so there is nothing to fit on. Name more modules, or raise --sample.")
    priorities, path = fit(attempts), (out / "priorities.json").absolute()
    write_atomically(path, priorities.model_dump_json(indent=1).encode())
    rows = [[rule, str(own.runs), str(own.wins), f"{own.millis or ''}"] for rule, own in priorities.rules.items()]
    print_markdown([["Rule", "Runs", "Wins", "Cost, ms"], *rows])
    print(f"\nProved {proved} of {goals} goals. To use the fit:\n")
    print(f"set_option mallet.priorities {json.dumps(str(path), ensure_ascii=False)}")
