"""`mallet export`."""

import json
from typing import Annotated, Literal

import typer

from mallet.cache import cache_folder
from mallet.cli.common import LeanOptions, SourceFolders, parse_options
from mallet.errors import MalletError


def export(
    module: Annotated[str, typer.Argument(help="The built module that declares the theorem.")],
    theorem: Annotated[str, typer.Argument(help="Its full name.")],
    dialect: Annotated[
        Literal["th0", "tff0", "smt", "smt-ho"], typer.Option("--format", help="TPTP's TH0 or TFF0, or SMT-LIB.")
    ] = "th0",
    premises: Annotated[int, typer.Option(min=0, help="How many are selected.")] = 32,
    source: SourceFolders = None,
    option: LeanOptions = None,
) -> None:
    """Print a theorem as a problem for a prover: its negation, and premises from what precedes it."""
    from mallet.bench.theorems import Theorem
    from mallet.bench.trials import place_of
    from mallet.lean.sources import Sources
    from mallet.lean.toolchain import Toolchain
    from mallet.provers.first_order import FirstOrderEncoding
    from mallet.provers.problem import Problem, read_facts
    from mallet.provers.smtlib import Encoding
    from mallet.provers.tptp import Th0
    from mallet.provers.tptp_first_order import Tff0
    from mallet.service.engine import launch

    toolchain = Toolchain.from_environment()
    if (found := Sources(toolchain, source or [], parse_options(option or [])).find(module)) is None:
        raise MalletError(f"The source of {module} is not found. Run this under `lake env`, or give --source.")
    launch.start(cache_folder())
    *_, line = toolchain.run(
        "problem", place=place_of(Theorem(theorem, module, found)), name=theorem, premises=premises
    )
    answer, is_smt = json.loads(line), dialect.startswith("smt")
    for number, origin in enumerate(answer["origins"]):
        # Quoted in ASCII, so that no name can end its comment.
        print(f"{'; f' if is_smt else '% fact_'}{number}: {json.dumps(origin)}")
    facts = read_facts(Problem.model_validate(answer["problem"]))
    if is_smt:
        print((FirstOrderEncoding if dialect == "smt" else Encoding)(facts).script(), "(check-sat)", sep="\n")
    else:
        print((Th0 if dialect == "th0" else Tff0)(facts).script(), end="")
