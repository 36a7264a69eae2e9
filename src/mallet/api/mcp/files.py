"""The tools for a whole file. Their docstrings and fields are what the model reads."""

import threading
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from typing import Annotated

from mcp.server.mcpserver import Context
from pydantic import BaseModel, Field

from mallet.api import MalletError, Project
from mallet.api.editing.editor import Editor
from mallet.api.editing.fill import Filler
from mallet.api.editing.repair import Mender
from mallet.api.editing.report import Hole
from mallet.api.editing.run import Run
from mallet.api.mcp.goals import Conditional, Timeout
from mallet.api.mcp.session import Session

SavedFile = Annotated[str, Field(description="The path of a saved Lean file, from the project's folder.")]
Only = Annotated[
    Sequence[str], Field(description='The declarations to work on, such as ["size_eq"]. With none, all are.')
]
TotalTime = Annotated[
    int | None, Field(ge=1, description="Seconds, from 1, after which the call returns what it has found by then.")
]


class Edited(BaseModel):
    diff: str = Field(description="For `patch -p0` in the project's folder. It is empty if nothing was proved.")
    holes: list[Hole] = Field(description="Each `sorry` or broken declaration, at its place in the file as it is now.")
    error: str | None = Field(description="If `fill` met an error of the file's own: the first. The diff is unchecked.")


class FileTools:
    def __init__(self, session: Session) -> None:
        self._session = session

    async def _edit(self, context: Context, kind: type[Editor], file: str, asked: Run) -> Edited:
        def work(project: Project, cancel: threading.Event) -> Edited:
            path, run = self._session.file_of(file).relative_to(self._session.folder), replace(asked, cancel=cancel)
            with closing(kind(project, run)) as editor:
                report = editor.edit(path)
            if report.error and not report.holes:
                raise MalletError(f"{file}: {report.error}")
            if not report.tried:
                raise MalletError("The time ran out before Lean had read the file. Send a larger `total_time`.")
            run.check_names([report])
            return Edited(diff=report.diff, holes=report.holes, error=report.error)

        return await self._session.run(context, work)

    async def fill(
        self,
        context: Context,
        file: SavedFile,
        only: Only = (),
        timeout: Timeout = 10,
        total_time: TotalTime = None,
        conditional: Conditional = False,
    ) -> Edited:
        """Try to prove every `sorry` of one Lean file, and return a diff. The file is not changed.

        Call this after you have written statements, or the outline of a proof, with `sorry` for the routine steps. Save
        the file first. It may take `timeout` seconds for each `sorry`, so for just one goal call `prove`.

        Apply `diff` yourself. Unless there is an `error`, Lean has compiled the whole file with it. Each of `holes` has
        a `status`, as for `prove`. One that is not `proved` keeps its `sorry`, and its `message` says why, as that the
        goal is false. Call `prove` there with `hints`, or split that goal.
        """
        run = Run(timeout, {"conditional": conditional}, only=only, total_time=total_time)
        return await self._edit(context, Filler, file, run)

    async def repair(
        self,
        context: Context,
        file: SavedFile,
        only: Only = (),
        timeout: Timeout = 10,
        total_time: TotalTime = None,
        conditional: Conditional = False,
    ) -> Edited:
        """Mend the proofs of one Lean file that do not compile, and return a diff. The file is not changed.

        Call this when proofs have errors: after a change of a definition or of Lean's version, or in a proof that you
        have just written. Save the file first. It replaces as little of each proof as it can, and never changes a
        statement or what a definition computes. It may take several times `timeout` for each error.

        Apply `diff` yourself. Lean has checked that it adds no error. `holes` has each declaration that had an error,
        with Lean's message as its `cause`, and a `status`:
        - proved: the diff mends it. renamed: it compiled, and the diff replaces its deprecated names.
        - failed, with a `counterexample`: the statement is false. Change it, or the definitions that it is about.
        - failed, conditional or cancelled: it is left as it was. Work on `goal` yourself, or call `prove` with `hints`.
        - skipped: the error is in a statement or a definition. Put that right, and call this again.
        """
        run = Run(timeout, {"conditional": conditional}, only=only, total_time=total_time)
        return await self._edit(context, Mender, file, run)
