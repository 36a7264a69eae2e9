"""What became of each hole, as `mallet fill --json` prints it."""

from collections.abc import Sequence
from textwrap import indent
from typing import Literal

from pydantic import BaseModel, Field

from mallet.api import Declaration, Outline, Position, Result


class Hole(BaseModel):
    line: int
    column: int
    status: str
    goal: str = ""
    script: str | None = None
    message: str = ""
    lemmas: list[str] = []
    indent: int | None = Field(default=None, exclude=True)
    assumed: list[Declaration] = Field(default=[], exclude=True)

    @property
    def place(self) -> tuple[int, int]:
        return self.line, self.column

    @property
    def is_proved(self) -> bool:
        return self.status == "proved"

    def make_conditional(self, lemmas: Sequence[str]) -> None:
        names = ", ".join(f"`{name}`" for name in lemmas)
        self.status, self.lemmas = "conditional", list(lemmas)
        self.message = (
            f"There is only a conditional proof. It uses {names}, and so rests on a `sorry`, an added axiom or native "
            f"code. Give --conditional to accept it.\n{indent(self.script or '', '  ')}"
        )


class TriedHoles:
    """Keeps track of which lemmas of a file are proved so far, so that later goals may cite them."""

    def __init__(self, outline: Outline) -> None:
        self._unfinished = {name: {(p.line, p.column) for p in own} for name, own in outline.unfinished.items()}
        self.holes: list[Hole] = []

    def filled(self) -> set[Declaration]:
        """The declarations whose every hole has a proof."""
        proved = {hole.place for hole in self.holes if hole.is_proved}
        return {declaration for declaration, places in self._unfinished.items() if places <= proved}

    def add(self, place: Position, result: Result) -> None:
        hole = Hole.model_validate(vars(result) | {"goal": result.state, "line": place.line, "column": place.column})
        if result.status == "conditional":
            hole.make_conditional(result.lemmas)
        self.holes.append(hole)

    def withdraw(self, hole: Hole, reason: str) -> None:
        """The later proofs that counted on this hole's proof become conditional."""
        hole.status, hole.script, hole.message = "failed", None, reason
        for later in self.holes:
            if later.is_proved and later.assumed and (lost := set(later.assumed) - self.filled()):
                later.make_conditional(sorted(declaration.name for declaration in lost))


class FileReport(BaseModel):
    file: str
    holes: list[Hole] = []
    diff: str = ""
    written: bool = False
    error: str | None = None


class Report(BaseModel):
    format: Literal["mallet-fill"] = "mallet-fill"
    version: Literal[1] = 1
    files: list[FileReport]
