"""Reads proof states and premises for datasets. This may run on another machine, so all is plain data."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict

from pydantic import BaseModel

from mallet.errors import MalletError
from mallet.lean.sources import Source
from mallet.lean.toolchain import Printing, Toolchain, read_each


class Opening(BaseModel):
    name: str
    states: list[str]
    premises: list[str]


class Step(BaseModel):
    theorem: str
    line: int
    column: int
    tactic: str
    states: list[str]
    mentioned: list[str]
    rules: list[str]


class Proofs(BaseModel):
    openings: list[Opening]
    steps: list[Step] = []


def _ask(toolchain: Toolchain, job: str, **fields: object) -> Proofs:
    # The source's own `#eval` may print lines too. The answer is the last.
    *_, answer = toolchain.run(job, **fields)
    return Proofs.model_validate_json(answer)


def read_source(
    toolchain: Toolchain, printings: Sequence[Printing], module: str, theorems: Sequence[str], source: Source
) -> list[tuple[str, Proofs | MalletError]]:
    try:
        proofs = _ask(toolchain, "proofs", printings=printings, theorems=theorems, module=module, source=asdict(source))
    except MalletError as error:
        advice = "If it needs options, give them with -D; or use --no-tactics."
        return [(module, MalletError(f"Cannot elaborate {module}. {advice} {error}"))]
    return [(module, proofs)]


def read_compiled(
    toolchain: Toolchain, printings: Sequence[Printing], theorems: Mapping[str, Sequence[str]]
) -> list[tuple[str, Proofs | MalletError]]:
    """`theorems` has the names to read in each module."""

    def read(modules: Sequence[str]) -> Iterator[tuple[str, Proofs]]:
        names = [name for module in modules for name in theorems[module]]
        proofs = _ask(toolchain, "openings", printings=printings, theorems=names, modules=modules)
        return ((module, proofs) for module in modules)

    return list(read_each(read, list(theorems)))
