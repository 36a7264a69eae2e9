"""`mallet train schedule`."""

import json
from typing import Annotated

import typer

from mallet.commands.common import (
    LeanOptions,
    Modules,
    MoreImports,
    ResultsFolder,
    Scheduler,
    SourceFolders,
    Within,
    parse_options,
    print_markdown,
)
from mallet.commands.trials import draw, library_theorems, try_all
from mallet.errors import MalletError

QUICK_ATTEMPTS = "rfl simp grind apply simp-premises grind-16 counterexample"
# Ten seconds on two threads give each attempt just the time that the schedule lists for it.
SECONDS, THREADS = 10, 2


def schedule(
    modules: Modules,
    out: ResultsFolder,
    within: Within = None,
    sample: Annotated[int, typer.Option(min=1, help="How many train theorems are tried.")] = 200,
    first: Annotated[str, typer.Option(help="Attempts that stay in front, in this order.")] = QUICK_ATTEMPTS,
    among: Annotated[str, typer.Option(help="The attempts to order.")] = "default",
    more_imports: MoreImports = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    source: SourceFolders = None,
    option: LeanOptions = None,
    jobs: Annotated[int, typer.Option(min=1, help="How many Leans run at once. Give each a core.")] = 1,
    scheduler: Scheduler = None,
) -> None:
    """Order the attempts of `hammer` by greedy cover. Each is tried alone on the goals that the first ones leave."""
    from mallet.bench.contenders import hammers
    from mallet.bench.cover import greedy_cover
    from mallet.bench.results import Results, Rules
    from mallet.bench.summary import Summary
    from mallet.corpus.toolchain import Toolchain
    from mallet.dataset.sources import Sources
    from mallet.pool import open_pool

    toolchain = Toolchain.from_environment()
    sources = Sources(toolchain, source or [], parse_options(option or []))
    front, named = (json.loads(*toolchain.run("attempts", schedule=words))["ids"] for words in (first, among))
    if not (attempts := [attempt for attempt in dict.fromkeys(named) if attempt not in front]):
        raise typer.BadParameter("it has no attempt beside those of --first", param_hint="--among")
    opener, *contenders = hammers(["shipped"], {"schedule": [" ".join(front), *attempts], "threads": [THREADS]}, None)
    results = Results(out, Rules(seconds=SECONDS, states=False, imports=more_imports or []))
    theorems = draw(library_theorems(modules, within, sources, "train"), sample, seed)
    with open_pool(jobs, scheduler) as pool:
        if error := try_all(pool, toolchain, results, theorems, [opener]):
            raise error
        opening = Summary(results, theorems, [opener])
        proved = {(trial.module, trial.name) for trial in opening.proofs(opener.label)}
        left = [theorem for theorem in theorems if (theorem.module, theorem.name) not in proved]
        if error := try_all(pool, toolchain, results, left, contenders):
            raise error
    if not (survey := Summary(results, left, contenders)).goals:
        raise MalletError("No goal is left to fit on. Name more modules, or give a larger --sample.")
    picks = greedy_cover(dict(zip(attempts, survey.trials.values(), strict=True)))
    print(f"The first attempts prove {len(proved)} of {len(opening.goals)} goals. Then:\n")
    rows = [[pick.attempt, str(pick.gain), f"{pick.millis / 1000:.1f} s"] for pick in picks]
    print_markdown([["Attempt", "Proves", "Time on the goals still open"], *rows])
    order = [*front, *(pick.attempt for pick in picks)]
    print(f'\nhammer (schedule := "{" ".join(order)}")')
