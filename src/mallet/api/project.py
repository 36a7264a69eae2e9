"""A Lean project, and warm workers for its goals."""

import logging
import re
import threading
from collections import deque
from collections.abc import Generator, Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, Self

from mallet.api.goals import Declaration, Goal, Outline, Position, Premise, Result
from mallet.errors import MalletError
from mallet.lean.text import read_source
from mallet.lean.worker import POLL_SECONDS, CancelledError, Worker
from mallet.lean.workspace import Workspace

MODULE_NAME = re.compile(r"([\w'!?]+|«[^»\n]+»)(\.([\w'!?]+|«[^»\n]+»))*")
log = logging.getLogger("mallet")

#: A file and its text; or no file, and a text of imports.
Document = tuple[Path | None, str]
Options = Mapping[str, int | bool | str]


class Project:
    """The Lake project at or above `folder`, which need not require Mallet. Threads may share it."""

    def __init__(self, folder: Path | str = ".", workers: int = 1) -> None:
        if workers < 1:
            raise MalletError("`workers` must be at least 1.")
        if not Path(folder).is_dir():
            raise MalletError(f"{folder} is not a folder. Give that of a Lean project.")
        self.workspace = Workspace(Path(folder).resolve())
        self._size, self._slots, self._lock = workers, threading.Semaphore(workers), threading.Lock()
        self._idle: list[tuple[Document, Worker]] = []
        self._busy, self._closed = 0, threading.Event()
        self._warnings: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Cancels what is running, and ends the workers."""
        with self._lock:
            self._closed.set()
            while self._idle:
                self._idle.pop()[1].close()

    def _take(self, document: Document) -> Worker | None:
        """An idle worker that has this document. If there is none, makes room for a new worker."""
        with self._lock:
            self._busy += 1
            for place, (held, worker) in enumerate(self._idle):
                if held == document and worker.is_alive():
                    return self._idle.pop(place)[1]
            if self._busy + len(self._idle) > self._size:
                self._idle.pop(0)[1].close()
            return None

    def _give_back(self, document: Document, worker: Worker | None) -> None:
        with self._lock:
            self._busy -= 1
            if worker and self._closed.is_set():
                worker.close()
            elif worker and worker.is_alive():
                self._idle.append((document, worker))
        self._slots.release()

    def _ask(self, document: Document, request: object, *cancels: threading.Event | None) -> dict[str, Any]:
        def is_cancelled() -> bool:
            return any(event.is_set() for event in (self._closed, *cancels) if event)

        while True:
            if is_cancelled():
                raise CancelledError
            if self._slots.acquire(timeout=POLL_SECONDS):
                break
        worker = self._take(document)
        try:
            worker = worker or Worker(self.workspace, *document)
            answer = worker.ask(request, is_cancelled)
        finally:
            self._give_back(document, worker)
        if (warning := answer.get("warning")) and warning not in self._warnings:
            self._warnings.add(warning)
            log.warning(warning)
        return answer

    def _file(self, file: Path | str) -> Document:
        path = (self.workspace.folder / file).resolve()
        return path, read_source(path)

    def _locate(self, goal: Goal) -> tuple[Document, dict[str, object]]:
        if isinstance(goal, Position):
            if goal.line < 1 or goal.column < 0:
                raise MalletError("Lines count from 1, and columns from 0.")
            return self._file(goal.file), {"position": {"line": goal.line, "column": goal.column}}
        if isinstance(goal.imports, str) or not all(map(MODULE_NAME.fullmatch, goal.imports)):
            raise MalletError(f'Give the imports as a list of names, such as ["Mathlib"], not as {goal.imports!r}.')
        return (None, "".join(f"import {module}\n" for module in goal.imports)), {"statement": {"text": goal.text}}

    def outline(self, file: Path | str) -> Outline:
        answer = self._ask(self._file(file), "outline")

        def places(found: list[dict[str, int]]) -> list[Position]:
            return [Position(file, **place) for place in found]

        sorries = places(answer["sorries"])
        others = sorted(set(places(answer["holes"])).difference(sorries), key=lambda hole: (hole.line, hole.column))
        unfinished: dict[Declaration, frozenset[Position]] = {}
        for each in answer["unfinished"]:
            owner = Declaration(answer["module"], each["owner"])
            unfinished[owner] = unfinished.get(owner, frozenset()).union(places(each["holes"]))
        return Outline(sorries, others, unfinished)

    def sorries(self, file: Path | str) -> list[Position]:
        """Each `sorry` or `admit` that is a tactic or a term of the file, in order."""
        return list(self.outline(file).sorries)

    def select(self, goal: Goal, count: int = 32, *, cancel: threading.Event | None = None) -> list[Premise]:
        """The best premises among those that precede the goal. Raises `CancelledError` once `cancel` is set."""
        document, target = self._locate(goal)
        answer = self._ask(document, {"select": {"target": target, "count": max(0, count)}}, cancel)
        return [Premise(**premise) for premise in answer["premises"]]

    def _prove(
        self,
        goal: Goal,
        timeout: int,
        options: Options | None,
        filled: Iterable[Declaration],
        *cancels: threading.Event | None,
    ) -> Result:
        document, target = self._locate(goal)
        settings = {**(options or {}), "timeout": timeout}
        request = {"prove": {"target": target, "settings": settings, "filled": [vars(each) for each in filled]}}
        try:
            answer = self._ask(document, request, *cancels)
        except CancelledError:
            return Result(goal, "cancelled")
        return Result(
            goal,
            answer["status"],
            script=answer.get("script"),
            state=answer["goal"],
            message=answer.get("message", ""),
            indent=answer.get("indent"),
            lemmas=tuple(answer.get("lemmas", ())),
            assumed=tuple(Declaration(**each) for each in answer.get("assumed", ())),
        )

    def prove(
        self,
        goal: Goal,
        timeout: int = 10,
        options: Options | None = None,
        *,
        filled: Iterable[Declaration] = (),
        cancel: threading.Event | None = None,
    ) -> Result:
        """Runs `hammer` with these options. Raises `MalletError` if the goal cannot be stated or found.

        The `sorry`s of `filled` count as proved: name those that you have scripts for, and have not yet pasted.
        """
        return self._prove(goal, timeout, options, filled, cancel)

    def prove_all(
        self,
        goals: Iterable[Goal],
        timeout: int = 10,
        options: Options | None = None,
        *,
        cancel: threading.Event | None = None,
    ) -> Generator[Result, None, None]:
        """A result for each goal, in order. An error costs one goal, and closing the generator cancels the rest."""
        abandoned = threading.Event()
        pending: deque[Future[Result]] = deque()

        def attempt(goal: Goal) -> Result:
            try:
                return self._prove(goal, timeout, options, (), cancel, abandoned)
            except MalletError as error:
                return Result(goal, "error", message=str(error))

        with ThreadPoolExecutor(self._size) as pool:
            try:
                for goal in goals:
                    pending.append(pool.submit(attempt, goal))
                    # Enough ahead that one slow goal does not idle the other workers.
                    if len(pending) > 64 * self._size:
                        yield pending.popleft().result()
                while pending:
                    yield pending.popleft().result()
            finally:
                abandoned.set()
