"""What is tried: the theorems of a built library, or problems in the format of miniCTX."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel
from pydantic.alias_generators import to_camel

from mallet.cache import write_atomically
from mallet.corpus.split import Bucket, bucket_of
from mallet.dataset.sources import Source, Sources
from mallet.errors import MalletError, reading
from mallet.select.library import Library

Row = TypeVar("Row", bound=BaseModel)
# A tactic block of two steps or more. Lean has the last word on whether there is a state between them.
SEVERAL_TACTICS = re.compile(r"\bby\s+\S.*[;\n]\s*\S")


@dataclass(frozen=True)
class Theorem:
    name: str
    module: str
    source: Source


class _Named(BaseModel):
    name: str


class _Proof(BaseModel):
    proof: str | None = None


class _Problem(BaseModel, alias_generator=to_camel):
    src_context: str
    theorem_statement: str
    theorem_name: str
    module: str = "Problem"
    proof_metadata: _Proof = _Proof()


def _read_rows(path: Path, kind: type[Row], cure: str) -> Iterator[Row]:
    with reading(path, "UTF-8 text", cure):
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    for number, line in enumerate(lines, 1):
        if line.strip():
            with reading(f"Line {number} of {path}", "a JSON object with the right fields", cure):
                row = kind.model_validate_json(line)
            yield row


def read_names(path: Path) -> list[str]:
    return [row.name for row in _read_rows(path, _Named, 'Write each line as {"name": "Nat.add_comm"}.')]


def of_problems(path: Path, sources: Sources, folder: Path) -> list[Theorem]:
    """Each problem becomes a Lean file in `folder`."""
    theorems: dict[tuple[str, str], Theorem] = {}
    for row in _read_rows(path, _Problem, "Each line needs srcContext, theoremStatement and theoremName."):
        statement = row.theorem_statement.rstrip().removesuffix(":=")
        text = f"{row.src_context}{statement}\n  {row.proof_metadata.proof or ':= sorry'}\n".encode()
        write_atomically(file := folder.absolute() / f"{hashlib.sha256(text).hexdigest()[:32]}.lean", text)
        theorem = Theorem(row.theorem_name, row.module, sources.describe(row.module, file))
        if theorems.setdefault((row.module, row.theorem_name), theorem) != theorem:
            raise MalletError(f"{path} has two problems named {row.theorem_name}. Give each its own name or module.")
    return list(theorems.values())


def of_library(
    library: Library, modules: Sequence[str], sources: Sources, bucket: Bucket | None, with_states: bool
) -> Iterator[Theorem]:
    catalog = library.catalog
    for module in modules:
        rows = [row for row in library.theorems(module) if bucket in (None, bucket_of(catalog.names[row]))]
        if not rows:
            continue
        if (source := sources.find(module)) is None:
            raise MalletError(f"The source of {module} is not found. Give --source, or leave it out with --within.")
        lines = Path(source.file).read_text(encoding="utf-8-sig").split("\n") if with_states else []
        for row in rows:
            text = "\n".join(lines[catalog["first_line"][row] - 1 : catalog["last_line"][row]])
            if not with_states or SEVERAL_TACTICS.search(text):
                yield Theorem(catalog.names[row], module, source)
