"""The tool for every `sorry` of a file. Its docstring and fields are what the model reads."""

import threading
from typing import Annotated

from mcp.server.mcpserver import Context
from pydantic import BaseModel, Field

from mallet.api import CancelledError, MalletError, Project
from mallet.api.fill.file import fill_file
from mallet.api.fill.report import Hole
from mallet.api.mcp.goals import Conditional, Timeout
from mallet.api.mcp.session import Session

SavedFile = Annotated[str, Field(description="The path of a saved Lean file, from the project's folder.")]


class Filled(BaseModel):
    diff: str = Field(description="For `patch -p0` in the project's folder. It is empty if nothing was proved.")
    holes: list[Hole] = Field(description="Each `sorry`, at its place in the file as it is now.")
    error: str | None = Field(description="If the file has an error of its own: the first. The diff is then unchecked.")


class FillTool:
    def __init__(self, session: Session) -> None:
        self._session = session

    async def fill(
        self, context: Context, file: SavedFile, timeout: Timeout = 10, conditional: Conditional = False
    ) -> Filled:
        """Try to prove every `sorry` of one Lean file, and return a diff. The file is not changed.

        Call this after you have written statements, or the outline of a proof, with `sorry` for the routine steps. Save
        the file first. It may take `timeout` seconds for each `sorry`, so for just one goal call `prove`.

        Apply `diff` yourself. Unless there is an `error`, Lean has compiled the whole file with it. Each of `holes` has
        a `status`, as for `prove`. One that is not `proved` keeps its `sorry`, and its `message` says why, as that the
        goal is false. Call `prove` there with `hints`, or split that goal.
        """

        def work(project: Project, cancel: threading.Event) -> Filled:
            def between_goals(done: int, total: int) -> None:
                if cancel.is_set():
                    raise CancelledError

            path = self._session.file_of(file).relative_to(self._session.folder)
            report = fill_file(project, path, timeout, False, between_goals, conditional)
            if report.error and not report.holes:
                raise MalletError(f"{file}: {report.error}")
            return Filled(diff=report.diff, holes=report.holes, error=report.error)

        return await self._session.run(context, work)
