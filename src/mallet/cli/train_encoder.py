"""`mallet train encoder` and `mallet train sweep`."""

from itertools import product
from pathlib import Path
from typing import Annotated, Literal

import typer

from mallet.errors import needing_extra
from mallet.train.settings import EncoderSettings, describe_recall

DEFAULT = EncoderSettings()
DEFAULT_STEPS = 1000
TOKENS_IN_MEMORY = 4096

Data = Annotated[Path, typer.Argument(help="A folder that `mallet extract` wrote.")]
Out = Annotated[Path, typer.Option(help="The folder to write. A run that is there is resumed.", file_okay=False)]
Base = Annotated[str, typer.Option(help="small, medium, large, or a sentence-transformers model's name or path.")]
Steps = Annotated[int | None, typer.Option(min=1, show_default=f"{DEFAULT_STEPS}, without --cpu-minutes")]
Minutes = Annotated[float | None, typer.Option(min=0.01, help="Stop after this much processor time.")]
Device = Annotated[str | None, typer.Option(help="cpu, cuda or mps.", show_default="the best there is")]
Memory = Annotated[
    int, typer.Option(min=0, help="Tokens whose activations are kept. Gradient caching deals with the rest.")
]


def run(
    data: Path, out: Path, settings: EncoderSettings, device: str | None, tokens_in_memory: int, validations: int
) -> float | None:
    """Returns the last validation recall."""
    from mallet.train.dataset import Dataset

    dataset = Dataset(data)
    with needing_extra("train"):
        from mallet.train.encoder import Trainer, choose_device

    if not (settings.steps or settings.cpu_minutes):
        settings = settings.model_copy(update={"steps": DEFAULT_STEPS})
    return Trainer(dataset, settings, out, choose_device(device)).run(tokens_in_memory, validations)


def encoder(
    data: Data,
    out: Out,
    base: Base = DEFAULT.base,
    steps: Steps = None,
    cpu_minutes: Minutes = None,
    learning_rate: Annotated[float, typer.Option(min=0)] = DEFAULT.learning_rate,
    batch: Annotated[int, typer.Option(min=1, help="B, the pairs in a step.")] = DEFAULT.batch,
    negatives: Annotated[int, typer.Option(min=0, help="B⁻, sampled for each pair.")] = DEFAULT.negatives,
    mask: Annotated[bool, typer.Option(help="Hide a state's other positives from its loss.")] = True,
    objective: Annotated[
        Literal["infonce", "reprover"],
        typer.Option(help="reprover: the next tactic's premises, and a squared loss on the cosine."),
    ] = "infonce",
    fan: Annotated[int, typer.Option(min=1, help="The most pairs that one state brings.")] = DEFAULT.fan,
    neighbours: Annotated[int, typer.Option(min=1, help="Theorems are drawn in runs this long.")] = DEFAULT.neighbours,
    lean_tokens: Annotated[int, typer.Option(min=0, help="Lean's words to add as tokens.")] = DEFAULT.lean_tokens,
    max_tokens: Annotated[int, typer.Option(min=8, help="A longer text loses its middle.")] = DEFAULT.max_tokens,
    tokens_in_memory: Memory = TOKENS_IN_MEMORY,
    validations: Annotated[int, typer.Option(min=1, help="How often recall is checked.")] = 10,
    device: Device = None,
    seed: int = 0,
) -> None:
    """Train an encoder of states and premises, and export it."""
    given = locals()
    settings = EncoderSettings(**{name: given[name] for name in EncoderSettings.model_fields if name in given})
    run(data, out, settings, device, tokens_in_memory, validations)


def sweep(
    data: Data,
    out: Out,
    base: Base = DEFAULT.base,
    steps: Steps = None,
    cpu_minutes: Minutes = None,
    learning_rate: Annotated[list[float] | None, typer.Option(min=0, help="Repeatable.")] = None,
    batch: Annotated[list[int] | None, typer.Option(min=1, help="Repeatable.")] = None,
    negatives: Annotated[list[int] | None, typer.Option(min=0, help="Repeatable.")] = None,
    tokens_in_memory: Memory = TOKENS_IN_MEMORY,
    device: Device = None,
    seed: int = 0,
) -> None:
    """Train an encoder for each combination of learning rate, B and B⁻, and rank them on the valid bucket."""
    shared = EncoderSettings(base=base, steps=steps, cpu_minutes=cpu_minutes, seed=seed)
    grid = product(learning_rate or [DEFAULT.learning_rate], batch or [DEFAULT.batch], negatives or [DEFAULT.negatives])
    recalls = {}
    for rate, pairs, sampled in grid:
        folder = out / f"rate-{rate}-batch-{pairs}-negatives-{sampled}"
        settings = shared.model_copy(update={"learning_rate": rate, "batch": pairs, "negatives": sampled})
        recalls[folder] = run(data, folder, settings, device, tokens_in_memory, validations=1)
    print("\nBest first:")
    for folder in sorted(recalls, key=lambda folder: -(recalls[folder] or 0)):
        print(f"{folder}: {describe_recall(recalls[folder])}")
