"""How a goal is named, and what is found for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypeAlias


@dataclass(frozen=True)
class Position:
    """The main goal at the first tactic or `sorry` that begins on this line, at or after this column."""

    #: Absolute, or from the project's folder.
    file: Path | str
    #: From 1.
    line: int
    #: In characters, from 0, as in Lean's messages.
    column: int = 0
    #: Stands in for the file's content. Then the file need not exist.
    text: str | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Statement:
    """The goal of `example : text`, in a file with these imports."""

    text: str
    imports: Sequence[str] = ()


Goal: TypeAlias = Position | Statement


@dataclass(frozen=True)
class Declaration:
    module: str
    name: str


@dataclass(frozen=True)
class Outline:
    """The holes of a file."""

    #: Each `sorry` or `admit` that a script can replace, in order.
    sorries: Sequence[Position]
    #: The holes left in another way, as by a macro, `stop` or `apply?`.
    other_holes: Sequence[Position]
    #: The holes of each declaration that has any.
    unfinished: Mapping[Declaration, frozenset[Position]]


@dataclass(frozen=True)
class Premise:
    name: str
    #: Between 0 and 1.
    score: float


@dataclass(frozen=True)
class Partial:
    """Steps that split a goal, and prove some of its parts."""

    #: What to write at the goal. It has a `sorry` for each of `goals`.
    script: str
    #: The goals that are left, as Lean shows them.
    goals: tuple[str, ...]


@dataclass(frozen=True)
class Result:
    goal: Goal
    #: `skipped` is for a goal that is data, and for a `sorry` that has no goal where it stands.
    #: `conditional` is for a script that cites `lemmas` which are unfinished, or rest on added axioms or native code.
    status: Literal["proved", "conditional", "failed", "skipped", "cancelled", "error"]
    #: What to write at the goal. If it is `proved`, the kernel has accepted its proof.
    script: str | None = None
    #: The goal as Lean shows it.
    state: str = ""
    #: Why the goal is not proved.
    message: str = ""
    #: The column at which the script may instead begin on a new line, after its `by` if it has one.
    indent: int | None = None
    #: The lemmas that make the script conditional.
    lemmas: tuple[str, ...] = ()
    #: The `filled` declarations of this file that the proof rests on.
    assumed: tuple[Declaration, ...] = ()
    #: `None` unless the goal was shown false. Then the values of its variables, if it has any, by name.
    counterexample: Mapping[str, str] | None = field(default=None, hash=False)
    #: How far a search that failed has got, if anywhere.
    partial: Partial | None = None
    #: Where the tactic or `sorry` of a `Position` begins.
    place: Position | None = None
