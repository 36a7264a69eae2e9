"""What became of each hole, as `--json` prints it. For `repair`, a hole is a command that has an error."""

from collections.abc import Mapping
from typing import Literal

from pydantic import BaseModel, Field

Format = Literal["mallet-fill", "mallet-repair"]


class Hole(BaseModel):
    line: int
    column: int
    status: str = Field(description="proved, renamed, conditional, failed, skipped, cancelled or error.")
    name: str | None = Field(default=None, description="The declaration that it is in.")
    goal: str = ""
    script: str | None = Field(default=None, description="What replaces the `sorry`, or the broken declaration.")
    message: str = Field(default="", description="Why it is left.")
    lemmas: list[str] = Field(default=[], description="The unfinished lemmas and axioms that its proof would need.")
    counterexample: Mapping[str, str] | None = Field(default=None, description="If it is false: values, by name.")
    cause: str | None = Field(default=None, description="For a broken declaration, Lean's first error.")

    @property
    def place(self) -> tuple[int, int]:
        return self.line, self.column

    @property
    def is_done(self) -> bool:
        return self.status in ("proved", "renamed")


class FileReport(BaseModel):
    file: str
    holes: list[Hole] = []
    diff: str = Field(default="", description="For `patch -p0`, or `git apply -p0`.")
    written: bool = False
    error: str | None = None
    tried: bool = Field(default=True, description="False if the total time ran out before its holes were known.")


class Report(BaseModel):
    format: Format
    version: Literal[1] = 1
    files: list[FileReport]
