"""The one project that a server works in."""

import asyncio
import threading
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import TypeVar

from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError

from mallet.api import MalletError, Project

T = TypeVar("T")
# A client may give up on a silent call, and the first one can take minutes to build and index the imports.
PROGRESS_SECONDS = 5


class Session:
    def __init__(self, folder: Path, workers: int) -> None:
        self.folder = folder.resolve()
        self._workers, self._opening = workers, threading.Lock()
        self._project: Project | None = None

    def _open(self) -> Project:
        """This waits for the first call, so that the agent is told of a broken lakefile, and can put it right."""
        with self._opening:
            self._project = self._project or Project(self.folder, self._workers)
            return self._project

    def close(self) -> None:
        if self._project:
            self._project.close()

    def path_of(self, given: str) -> Path:
        """With its links followed."""
        advice = f"Send a path in the project's folder, {self.folder}, such as `MyProject/Basic.lean`."
        try:
            path = (self.folder / given).resolve()
            # After a loop of links and a `..`, Python follows no further link.
            if path != path.resolve():
                raise ValueError("it goes through a loop of links")
        except (ValueError, RuntimeError, OSError) as error:
            raise MalletError(f"{given!r} is not a path ({error}). {advice}") from error
        if not path.is_relative_to(self.folder):
            raise MalletError(f"{given} leads out of the project. {advice}")
        return path

    def file_of(self, given: str, text: str | None = None) -> Path:
        if (path := self.path_of(given)).suffix != ".lean":
            raise MalletError(f"{given} is not a Lean file. Send a path that ends with `.lean`.")
        if text is None and not path.is_file():
            raise MalletError(f"There is no {given} in {self.folder}. Save it, or send its path from there.")
        return path

    async def run(self, context: Context, work: Callable[[Project, threading.Event], T]) -> T:
        """Runs `work` on a thread. If the client cancels the call or leaves, its event is set and its requests end."""
        cancel = threading.Event()

        def cancellable() -> T:
            with (project := self._open()).cancelled_by(cancel):
                return work(project, cancel)

        running = asyncio.ensure_future(asyncio.to_thread(cancellable))
        try:
            for seconds in count(PROGRESS_SECONDS, PROGRESS_SECONDS):
                if (await asyncio.wait([running], timeout=PROGRESS_SECONDS))[0]:
                    break
                await context.report_progress(seconds, message=f"Lean has worked for {seconds} s.")
            return running.result()
        except (MalletError, OSError) as error:
            raise ToolError(str(error)) from error
        finally:
            cancel.set()
            running.cancel()
