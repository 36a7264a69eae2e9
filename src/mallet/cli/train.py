"""`mallet train ranker` and `mallet train forest`."""

import os
import time
from pathlib import Path
from typing import Annotated

import typer

from mallet.cache import cache_folder, write_atomically
from mallet.cli import train_encoder, train_schedule
from mallet.cli.common import Modules, Within, embed_library, load_library, progress_bar

app = typer.Typer(help="Fit a selector or a schedule to the train bucket of a library.", no_args_is_help=True)

Out = Annotated[Path, typer.Option(help="Where to write the model. MALLET_MODEL selects it.", dir_okay=False)]


@app.command()
def ranker(
    modules: Modules,
    out: Out,
    within: Within = None,
    encoder: Annotated[str | None, typer.Option(help="Fuse this encoder's signals with the symbolic ones.")] = None,
    queries_per_module: Annotated[int, typer.Option(min=1, help="The most proofs taken from a module.")] = 40,
    seed: int = 0,
) -> None:
    """Fit the ranker, which is the default kind of selector. Takes minutes."""
    from mallet.select.models import load_embeddings
    from mallet.select.ranker import RankerFile
    from mallet.train.ranker import Settings, choose_queries, collect_examples, fit

    settings = Settings(queries_per_module=queries_per_module, seed=seed)
    out.parent.mkdir(parents=True, exist_ok=True)
    embeddings = load_embeddings(encoder, cache_folder()) if encoder else None
    library = load_library(modules)
    queries, states = choose_queries(library, library.within(within or []), settings), {}
    if embeddings:
        embed_library(library, embeddings, list(queries))
        states = library.opening_states(queries, embeddings.printing)
    start = time.process_time()
    with progress_bar() as bar:
        reading = bar.track(queries.items(), description="Reading proofs")
        examples = collect_examples(library, reading, settings, embeddings, states)
        fitting = bar.add_task("Fitting", total=settings.trees)
        trees = fit(examples, settings, lambda: bar.advance(fitting))
    file = RankerFile(
        trained_on=modules,
        training_seconds=round(time.process_time() - start),
        encoder=os.path.relpath(encoder, out.parent) if encoder and Path(encoder).exists() else encoder,
        trees=trees,
        checksum=RankerFile.checksum_of(trees),
    )
    write_atomically(out, file.model_dump_json(indent=0).encode())
    print(f"Wrote {out}, from {len(examples.labels)} proofs.")


@app.command()
def forest(
    modules: Modules, out: Out, within: Within = None, trees: Annotated[int, typer.Option(min=1)] = 64, seed: int = 0
) -> None:
    """Grow the random forest baseline."""
    from mallet.train.forest import grow_forest

    out.parent.mkdir(parents=True, exist_ok=True)
    library = load_library(modules)
    with progress_bar() as bar:
        growing = bar.track(range(trees), description="Growing")
        file = grow_forest(library, library.within(within or []), growing, seed)
    write_atomically(out, file.model_dump_json().encode())
    print(f"Wrote {out}, from {len(file.proofs)} proofs.")


app.command()(train_encoder.encoder)
app.command()(train_encoder.sweep)
app.command()(train_schedule.schedule)
