"""A Lean process that keeps one file elaborated. `MalletTools/Worker/Serve.lean` is its program."""

import json
import math
import queue
import re
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from subprocess import PIPE, STDOUT, Popen
from typing import Any

from mallet.errors import MalletError
from mallet.lean.artifacts import with_artifacts
from mallet.lean.sources import Source
from mallet.lean.toolchain import Toolchain
from mallet.lean.watch import Watch, sources_of
from mallet.lean.workspace import Workspace

POLL_SECONDS = 0.05
# A tactic that never looks for cancellation can only be stopped with its process.
CANCEL_SECONDS = 1
# The search's clock stands still for up to a minute while an engine starts.
OVERTIME_SECONDS = 75


def _linked(toolchain: Toolchain, compiled: list[str]) -> Toolchain:
    """What Lake has just built may be in its artifact cache alone."""
    folders = (Path(file).parent for file in compiled if not file.startswith(toolchain.search_path))
    artifacts = next((folder for folder in folders if folder.name == "artifacts"), None)
    return replace(toolchain, search_path=with_artifacts(toolchain.search_path, artifacts))


class Worker:
    def __init__(self, workspace: Workspace, file: Path | None, text: str) -> None:
        self.document, self._workspace = (file, text), workspace
        self._folder = tempfile.TemporaryDirectory()
        started = Path(self._folder.name).stat().st_ctime_ns
        file = file or Path(self._folder.name, "Statement.lean")
        module, setup = workspace.write_setup(file, text, Path(self._folder.name), in_reader=True)
        imported = json.loads(setup.read_bytes())["importArts"]
        compiled = re.findall(r'"([^"]*\.olean)"', json.dumps(imported, ensure_ascii=False))
        command, environment = _linked(workspace.toolchain, compiled).reader("worker")
        self._process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=STDOUT, cwd=workspace.folder, env=environment)
        self._answers: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._errors: deque[bytes] = deque(maxlen=20)
        threading.Thread(target=self._listen, daemon=True).start()
        self._send({"worker": {"module": module, "source": asdict(Source(str(file), str(setup), (), text))}})
        try:
            self._imports = Watch(sources_of(workspace, imported), since=started)
        except BaseException:
            self.close()
            raise

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as lines:
            for line in lines:
                (self._answers.put if line.startswith(b"{") else self._errors.append)(line)
        self._answers.put(b"")

    def _send(self, request: object) -> None:
        assert self._process.stdin
        # If Lean has died, the wait for its answer says so.
        with suppress(BrokenPipeError):
            self._process.stdin.write(json.dumps(request, ensure_ascii=False).encode() + b"\n")
            self._process.stdin.flush()

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def has_file(self, file: Path | None) -> bool:
        return file is not None and file == self.document[0]

    def turn_to(self, workspace: Workspace, file: Path | None, text: str) -> bool:
        """Whether this worker now has that document. It follows an edit of its file, but none of the imports."""
        if workspace is not self._workspace or not self.is_alive() or self._imports.has_changed():
            return False
        if self.document == (file, text):
            return True
        if not (self.has_file(file) and self.ask({"edit": {"text": text}}, lambda: False)["followed"]):
            return False
        self.document = file, text
        return True

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        assert self._process.stdin
        with suppress(BrokenPipeError):
            self._process.stdin.close()
        self._folder.cleanup()

    def _await_answer(self, is_cancelled: Callable[[], bool]) -> tuple[dict[str, Any], bool]:
        """The answer, and whether the request was cancelled."""
        deadline, cancelled = math.inf, False
        while time.monotonic() < deadline:
            if not cancelled and (cancelled := is_cancelled()):
                self._send("cancel")
                deadline = time.monotonic() + CANCEL_SECONDS
            with suppress(queue.Empty):
                if not (line := self._answers.get(timeout=POLL_SECONDS)):
                    reason = b"".join(self._errors).decode(errors="replace").strip()
                    raise MalletError(f"Lean stopped, with status {self._process.wait()}. {reason[-2000:]}")
                if "searching" not in (answer := json.loads(line)):
                    return answer, cancelled
                deadline = min(deadline, time.monotonic() + answer["searching"] + OVERTIME_SECONDS)
        raise CancelledError if cancelled else MalletError("Lean ran far past the time limit, and was stopped.")

    def ask(self, request: object, is_cancelled: Callable[[], bool]) -> dict[str, Any]:
        try:
            self._send(request)
            answer, cancelled = self._await_answer(is_cancelled)
        except BaseException:
            # The worker's next line would answer the wrong request.
            self.close()
            raise
        if cancelled:
            raise CancelledError
        if "followed" not in answer:
            # Lean has read its setup. A caller that is killed would leave that behind.
            self._folder.cleanup()
        return answer
