"""The tools for one goal. Their docstrings and fields are what the model reads."""

import threading
from collections.abc import Sequence
from typing import Annotated

from mcp.server.mcpserver import Context
from pydantic import BaseModel, Field

from mallet.api import Goal, MalletError, Position, Premise, Project, Statement
from mallet.api.answer import Answer
from mallet.api.mcp.session import Session

File = Annotated[str | None, Field(description="The path of a Lean file, from the project's folder. Send `line` too.")]
Line = Annotated[int | None, Field(ge=1, description="The line of a `sorry` or a tactic in `file`, counted from 1.")]
Column = Annotated[
    int, Field(ge=0, description="Counted from 0. The goal is at the first tactic or `sorry` from this column on.")
]
Text = Annotated[
    str | None, Field(description="The whole text of `file`, if it is not saved. Then the file need not exist.")
]
Claim = Annotated[
    str | None,
    Field(
        description="In place of `file` and `line`: a proposition, such as `∀ a b : Nat, a + b = b + a`, with no "
        "`theorem` before it and no `:=` after it."
    ),
]
Imports = Annotated[
    Sequence[str], Field(description='The modules that `statement` needs, such as ["Mathlib", "MyProject.Basic"].')
]
Hints = Annotated[
    Sequence[str],
    Field(
        description="Lemmas or proof terms to use, definitions to unfold, and lemmas or hypotheses to avoid, one in "
        'each string: ["Nat.mul_comm", "h x", "myDef", "-bar"].'
    ),
]
Timeout = Annotated[int, Field(ge=1, le=3600, description="Seconds of search for each goal, from 1 to 3600.")]
Conditional = Annotated[
    bool, Field(description="Whether to accept proofs that rest on a `sorry`, an added axiom or native code.")
]
Count = Annotated[int, Field(ge=1, le=256, description="How many lemmas, from 1 to 256.")]


class Premises(BaseModel):
    premises: list[Premise] = Field(description="The best first. Scores are between 0 and 1.")


class GoalTools:
    def __init__(self, session: Session) -> None:
        self._session = session

    def _goal(self, file: File, line: Line, column: Column, text: Text, statement: Claim, imports: Imports) -> Goal:
        if statement is not None and (file, line, text) == (None, None, None):
            return Statement(statement, imports)
        if statement is not None or file is None or line is None:
            raise MalletError("Send either `file` and `line`, for a goal in a file, or `statement` and its `imports`.")
        if imports:
            raise MalletError("Send `imports` only with `statement`. A file has its own.")
        return Position(self._session.file_of(file, text), line, column, text)

    async def prove(
        self,
        context: Context,
        file: File = None,
        line: Line = None,
        column: Column = 0,
        text: Text = None,
        statement: Claim = None,
        imports: Imports = (),
        hints: Hints = (),
        timeout: Timeout = 10,
        conditional: Conditional = False,
    ) -> Answer:
        """Find a proof of one Lean goal, or show that it is false.

        Call this at a routine goal before you write tactics for it, when a tactic of yours fails, and to test a lemma
        before you spend time on it. Name the goal by `file` and `line`, or by `statement` and `imports`.

        `status` tells what came back:
        - proved: Lean's kernel has checked `script`, which needs no new import. Write it in place of the `sorry` at
          `line` and `column`; at another tactic, in place of all the steps for that goal from there on.
        - conditional: `script` cites `lemmas` that are themselves unproved.
        - failed, with a `counterexample`: the goal is false. Change the statement, or the steps above.
        - failed: `partial` may have a script that leaves smaller goals. Otherwise send `hints`, take a first step
          yourself, or raise `timeout`. The search finds proofs of a few steps, induction among them, not long ones.
        - skipped: the goal is data, not a proposition.
        Check that `goal` is what you meant: Lean may take a name that is not imported for a variable.
        """

        def work(project: Project, cancel: threading.Event) -> Answer:
            goal = self._goal(file, line, column, text, statement, imports)
            return Answer.of(project.prove(goal, timeout, {"conditional": conditional}, hints=hints))

        return await self._session.run(context, work)

    async def premises(
        self,
        context: Context,
        file: File = None,
        line: Line = None,
        column: Column = 0,
        text: Text = None,
        statement: Claim = None,
        imports: Imports = (),
        count: Count = 16,
    ) -> Premises:
        """List the lemmas most likely to help with one Lean goal, from its imports and from the file above it.

        Call this instead of guessing a lemma's name, or when `prove` has failed and you will write the proof yourself.
        It does not search for a proof, so it is quick. Name the goal by `file` and `line`, or by `statement` and
        `imports`. It returns full names with scores, the best first. Each exists, and can be cited at the goal.
        """

        def work(project: Project, cancel: threading.Event) -> Premises:
            goal = self._goal(file, line, column, text, statement, imports)
            return Premises(premises=project.select(goal, count))

        return await self._session.run(context, work)
