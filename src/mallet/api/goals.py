"""How a goal is named, and what is found for it."""

from collections.abc import Sequence
from dataclasses import dataclass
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


@dataclass(frozen=True)
class Statement:
    """The goal of `example : text`, in a file with these imports."""

    text: str
    imports: Sequence[str] = ()


Goal: TypeAlias = Position | Statement


@dataclass(frozen=True)
class Premise:
    name: str
    #: Between 0 and 1.
    score: float


@dataclass(frozen=True)
class Result:
    goal: Goal
    #: `skipped` is for a goal that is data, not a proposition.
    status: Literal["proved", "failed", "skipped", "cancelled", "error"]
    #: What to write at the goal. The kernel has accepted its proof.
    script: str | None = None
    #: The goal as Lean shows it.
    state: str = ""
    #: Why there is no script.
    message: str = ""
