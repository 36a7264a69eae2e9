"""Writes a theorem as a problem for a prover."""

import json

from mallet.bench.theorems import Theorem
from mallet.cache import cache_folder
from mallet.errors import MalletError
from mallet.lean.sources import Sources
from mallet.provers.first_order import FirstOrderEncoding
from mallet.provers.problem import Problem, read_facts
from mallet.provers.smtlib import Encoding
from mallet.provers.tptp import Th0
from mallet.provers.tptp_first_order import Tff0
from mallet.service.engine import launch


def export_problem(sources: Sources, module: str, name: str, dialect: str, premises: int) -> str:
    if (source := sources.find(module)) is None:
        raise MalletError(f"The source of {module} is not found. Run this under `lake env`, or give --source.")
    launch.start(cache_folder())
    *_, line = sources.toolchain.run(
        "problem", place=Theorem(name, module, source).place(), name=name, premises=premises
    )
    answer, is_smt = json.loads(line), dialect.startswith("smt")
    # Quoted in ASCII, so that no name can end its comment.
    origins = map(json.dumps, answer["origins"])
    comments = "".join(f"{'; f' if is_smt else '% fact_'}{number}: {origin}\n" for number, origin in enumerate(origins))
    facts = read_facts(Problem.model_validate(answer["problem"]))
    if is_smt:
        return f"{comments}{(FirstOrderEncoding if dialect == 'smt' else Encoding)(facts).script()}\n(check-sat)\n"
    return comments + (Th0 if dialect == "th0" else Tff0)(facts).script()
