"""What is tried: the theorems of a built library, or problems in the format of miniCTX."""

import hashlib
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from textwrap import shorten
from typing import TypeVar

from pydantic import AliasPath, BaseModel, Field
from pydantic.alias_generators import to_camel

from mallet.cache import write_atomically
from mallet.console import warn
from mallet.errors import MalletError, reading
from mallet.index.split import Bucket, bucket_of
from mallet.lean.sources import BOM, Source, Sources, read_lean_file
from mallet.select.library import Library

Row = TypeVar("Row", bound=BaseModel)
# A tactic block of two steps or more. Lean has the last word on whether there is a state between them.
SEVERAL_TACTICS = re.compile(r"\bby\s+\S.*[;\n]\s*\S")
ANY_TACTIC = re.compile(r"\bby\b")
# From the modifiers to the name. A problem with no name does not tell its namespace.
HEADING = re.compile(
    r"^(\s*@\[.*\])?\s*((private|protected|nonrec)\s+)*(example\b|(theorem|lemma)\s+[^\s:({\[⦃]+)", re.MULTILINE
)
COMMENT = re.compile(r"/-.*?-/|--[^\n]*", re.DOTALL)
SCOPE_OR_THEOREM = re.compile(
    r"^[ \t]*(?:@\[.*?\]\s*)?(?:(?:private|protected|public|noncomputable)\s+)*"
    r"(namespace|section|mutual|end|theorem|lemma)\b[ \t]*([^\s:({\[⦃]*)",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Theorem:
    name: str
    module: str
    source: Source

    def place(self, imports: Sequence[str] = ()) -> dict[str, object]:
        """As `Place` in `MalletTools/Bench/Run.lean`."""
        return {"module": self.module, "source": asdict(self.source), "imports": imports}


class _Named(BaseModel):
    name: str


class _Problem(BaseModel, alias_generator=to_camel):
    src_context: str
    theorem_statement: str
    theorem_name: str | None
    module: str | None = None
    proof: str | None = Field(default=None, validation_alias=AliasPath("proofMetadata", "proof"))


def _read_rows(path: Path, kind: type[Row], cure: str) -> Iterator[Row]:
    with reading(path, "UTF-8 text", cure):
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    if not any(map(str.strip, lines)):
        raise MalletError(f"{path} is empty. {cure}")
    for number, line in enumerate(lines, 1):
        if line.strip():
            with reading(f"Line {number} of {path}", "a JSON object with the right fields", cure):
                row = kind.model_validate_json(line)
            yield row


def _named(row: _Problem) -> tuple[str, str] | None:
    """The problem's name and statement. An `example`, or a theorem whose name is not given, gets a name here."""
    if row.theorem_name:
        return row.theorem_name, row.theorem_statement
    name = f"unnamed_{hashlib.sha256((row.src_context + row.theorem_statement).encode()).hexdigest()[:8]}"
    statement, found = HEADING.subn(f"\ntheorem _root_.{name} ", row.theorem_statement, count=1)
    return (name, statement) if found else None


def of_problems(path: Path, sources: Sources, folder: Path) -> list[Theorem]:
    """Each problem becomes a Lean file in `folder`."""
    theorems: dict[tuple[str, str], Theorem] = {}
    for row in _read_rows(path, _Problem, "Each line needs srcContext, theoremStatement and theoremName."):
        if (named := _named(row)) is None:
            warn(f"Left out, as it has no name and is no theorem: {shorten(row.theorem_statement, 80)}")
            continue
        (name, statement), module = named, row.module or "Problem"
        text = f"{row.src_context}{statement.rstrip().removesuffix(':=')}\n  {row.proof or ':= sorry'}\n".encode()
        write_atomically(file := folder.absolute() / f"{hashlib.sha256(text).hexdigest()[:32]}.lean", text)
        theorem = Theorem(name, module, sources.describe(module, file))
        if theorems.setdefault((module, name), theorem) != theorem:
            raise MalletError(f"{path} has two problems named {name}. Give each its own name or module.")
    return list(theorems.values())


def of_file(file: Path, root: Path, sources: Sources) -> Iterator[Theorem]:
    """The named theorems of a file that need not be built, and may have errors."""
    module, scopes = ".".join(file.relative_to(root).with_suffix("").parts), [""]
    source = sources.describe(module, file.absolute())
    for keyword, name in SCOPE_OR_THEOREM.findall(COMMENT.sub("", read_lean_file(file).removeprefix(BOM))):
        if keyword in ("theorem", "lemma"):
            yield Theorem((scopes[-1] + name).rpartition("_root_.")[2].rstrip("."), module, source)
        elif keyword == "end":
            scopes = scopes[:-1] or scopes
        else:
            scopes.append(scopes[-1] + f"{name}." * (keyword == "namespace"))


def of_library(
    library: Library,
    within: list[str] | None,
    sources: Sources,
    bucket: Bucket | None,
    text_has: re.Pattern[str] | None,
) -> Iterator[Theorem]:
    catalog = library.catalog
    # Unless told otherwise, a project's own theorems are meant, and not those of all that it imports.
    for module in library.within(within or [root.partition(".")[0] for root in library.roots]):
        rows = [row for row in library.theorems(module) if bucket in (None, bucket_of(catalog.names[row]))]
        if not rows:
            continue
        if (source := sources.find(module)) is None:
            raise MalletError(f"The source of {module} is not found. Give --source, or leave it out with --within.")
        lines = read_lean_file(Path(source.file)).split("\n") if text_has else []
        for row in rows:
            text = "\n".join(lines[catalog["first_line"][row] - 1 : catalog["last_line"][row]])
            if text_has is None or text_has.search(text):
                yield Theorem(catalog.names[row], module, source)


def only_named(theorems: Sequence[Theorem], path: Path) -> list[Theorem]:
    wanted = dict.fromkeys(row.name for row in _read_rows(path, _Named, 'Write each line as {"name": "Nat.add_comm"}.'))
    found = {theorem.name for theorem in theorems}
    if absent := [name for name in wanted if name not in found]:
        warn(f"{len(absent)} of the names, such as {absent[0]}, are not among the theorems that can be tried.")
    return [theorem for theorem in theorems if theorem.name in wanted]


def draw(theorems: Sequence[Theorem], sample: int | None, seed: int) -> list[Theorem]:
    # A shuffle, so that a larger sample holds a smaller one and can resume it.
    kept = set(random.Random(seed).sample(theorems, len(theorems))[:sample])
    return [theorem for theorem in theorems if theorem in kept]


def by_file(theorems: Sequence[Theorem]) -> list[list[Theorem]]:
    files: dict[str, list[Theorem]] = {}
    for theorem in theorems:
        files.setdefault(theorem.source.file, []).append(theorem)
    return list(files.values())
