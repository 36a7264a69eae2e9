"""What became of one goal, as `mallet prove --json` prints it and as an agent gets it."""

from typing import Literal, Self

from pydantic import BaseModel, Field

from mallet.api.goals import Partial, Result


class Answer(BaseModel):
    status: str = Field(description="proved, conditional, failed or skipped.")
    goal: str = Field(default="", description="The goal as Lean shows it.")
    line: int | None = Field(default=None, description="Where the goal's tactic or `sorry` begins.")
    column: int | None = Field(default=None, description="Counted from 0.")
    script: str | None = Field(
        default=None, description="What to write there. Indent its further lines to that column."
    )
    message: str = Field(default="", description="Why the goal is not proved.")
    lemmas: list[str] = Field(default=[], description="The unfinished lemmas and axioms that the script rests on.")
    counterexample: dict[str, str] | None = Field(
        default=None, description="If the goal is false: values, if any, by name."
    )
    partial: Partial | None = Field(
        default=None, description="A script with `sorry`s, and the goals that are left at them."
    )

    @classmethod
    def of(cls, result: Result) -> Self:
        place = {"line": result.place.line, "column": result.place.column} if result.place else {}
        return cls.model_validate(vars(result) | {"goal": result.state} | place)


class PrintedAnswer(Answer):
    format: Literal["mallet-prove"] = "mallet-prove"
    version: Literal[1] = 1
