"""What `mallet fill --json` prints."""

from typing import Literal

from pydantic import BaseModel, Field

from mallet.api import Declaration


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
