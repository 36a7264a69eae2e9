"""A Lean project, and warm workers for its goals."""

import logging
import re
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from pydantic import TypeAdapter

from mallet.api.advice import STATEMENT_FORM, advised, message_of
from mallet.api.goals import Declaration, Goal, Outline, Position, Premise, Result
from mallet.errors import MalletError
from mallet.lean.sources import BOM, read_lean_file
from mallet.lean.watch import Watch, configuration_of
from mallet.lean.worker import POLL_SECONDS, Worker
from mallet.lean.workspace import Workspace

MODULE_NAME = re.compile(r"([\w'!?]+|«[^»\n]+»)(\.([\w'!?]+|«[^»\n]+»))*")
DECLARATION = re.compile(r"\s*(theorem|lemma|example)\s")
RESULT = TypeAdapter(Result)
log = logging.getLogger("mallet")

#: A file and its text; or no file, and a text of imports.
Document = tuple[Path | None, str]
Options = Mapping[str, int | bool | str]
Cancel = threading.Event | None


def _checked(text: object, what: str) -> str:
    """As Lean would read it from a file."""
    if not isinstance(text, str):
        raise MalletError(f"Give {what} as a string, not as {type(text).__name__}.")
    if re.search("[\0\ud800-\udfff]", text):
        raise MalletError(f"There is a NUL or a byte that is not UTF-8 in {what}. Take it out.")
    if text.count("\r") - text.count("\r\n") > text.count("\n"):
        raise MalletError(f"The lines of {what} end with CR alone, which Lean does not read. End them with LF or CRLF.")
    return text.removeprefix(BOM).replace("\r\n", "\n")


def _hint_list(hints: Sequence[str]) -> list[str]:
    if isinstance(hints, str):
        raise MalletError(f'Give the hints as a list, such as ["foo", "h x", "-bar"], not as {hints!r}.')
    return [_checked(hint, "a hint") for hint in hints]


def known_of(filled: Iterable[Declaration] = (), refuted: Iterable[Declaration] = ()) -> dict[str, object]:
    """As `Known` in `MalletTools/Worker/Proving.lean`."""
    return {"filled": [vars(each) for each in filled], "refuted": [vars(each) for each in refuted]}


class Project:
    """The Lake project at or above `folder`, which need not require Mallet. Threads may share it."""

    def __init__(self, folder: Path | str = ".", workers: int = 1) -> None:
        if workers < 1:
            raise MalletError("`workers` must be at least 1.")
        if not Path(folder).is_dir():
            raise MalletError(f"{folder} is not a folder. Give that of a Lean project.")
        self.workspace = Workspace(Path(folder).resolve())
        self._configuration, self._opening = Watch(configuration_of(self.workspace)), threading.Lock()
        self._size, self._closed, self._warnings = workers, threading.Event(), set[str]()
        #: The free slots, the longest unused first. A slot has no worker until one is needed.
        self._idle: list[Worker | None] = [None] * workers
        self._freed = threading.Condition()
        self._enclosing = ContextVar[tuple[threading.Event, ...]]("cancels", default=())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Cancels what is running, and ends the workers."""
        with self._freed:
            self._closed.set()
            for worker in filter(None, self._idle):
                worker.close()

    @contextmanager
    def cancelled_by(self, cancel: threading.Event) -> Iterator[None]:
        """Within it, each call that this thread makes behaves as if it had been given `cancel` too."""
        outer = self._enclosing.set((*self._enclosing.get(), cancel))
        try:
            yield
        finally:
            self._enclosing.reset(outer)

    def _take(self, document: Document, is_cancelled: Callable[[], bool]) -> Worker | None:
        """Waits for a free slot, and prefers one whose worker has this document, or else this file."""

        def likeness(worker: Worker | None) -> int:
            return (worker.document == document) + worker.has_file(document[0]) if worker else 0

        with self._freed:
            while not is_cancelled():
                if self._idle:
                    worker = max(self._idle, key=likeness)
                    self._idle.remove(worker)
                    return worker
                self._freed.wait(POLL_SECONDS)
        raise CancelledError

    def _current_workspace(self) -> Workspace:
        """An edit of the lakefile may bring other libraries and options."""
        with self._opening:
            if self._configuration.has_changed():
                configuration = Watch(configuration_of(self.workspace))
                self.workspace, self._configuration = Workspace(self.workspace.folder), configuration
            return self.workspace

    def _ask(self, document: Document, request: object, *cancels: Cancel) -> dict[str, Any]:
        def is_cancelled() -> bool:
            return any(event.is_set() for event in (self._closed, *self._enclosing.get(), *cancels) if event)

        worker = self._take(document, is_cancelled)
        try:
            workspace = self._current_workspace()
            if not (worker and worker.turn_to(workspace, *document)):
                if worker:
                    worker.close()
                worker = Worker(workspace, *document)
            answer = worker.ask(request, is_cancelled)
        finally:
            with self._freed:
                if worker and self._closed.is_set():
                    worker.close()
                self._idle.append(worker)
                self._freed.notify()
        if "error" in answer:
            raise MalletError(advised(answer["error"].strip()))
        if (warning := answer.get("warning")) and warning not in self._warnings:
            self._warnings.add(warning)
            log.warning(warning)
        return answer

    def _file(self, file: Path | str, text: str | None) -> Document:
        path = (self.workspace.folder / file).resolve()
        return path, _checked(read_lean_file(path) if text is None else text, "the file's text")

    def _locate(self, goal: Goal) -> tuple[Document, dict[str, object]]:
        if isinstance(goal, Position):
            if goal.line < 1 or goal.column < 0:
                raise MalletError("Lines count from 1, and columns from 0.")
            return self._file(goal.file, goal.text), {"position": {"line": goal.line, "column": goal.column}}
        if isinstance(goal.imports, str) or not all(map(MODULE_NAME.fullmatch, goal.imports)):
            raise MalletError(f'Give the imports as a list of names, such as ["Mathlib"], not as {goal.imports!r}.')
        if not (text := _checked(goal.text, "the statement")).strip() or DECLARATION.match(text):
            raise MalletError(STATEMENT_FORM)
        header = "".join(f"import {module}\n" for module in goal.imports)
        return (None, header), {"statement": {"text": text}}

    def ask(self, file: Path, text: str, request: object, cancel: Cancel = None) -> dict[str, Any]:
        """For `mallet.api.editing`: any request of `MalletTools/Worker/Serve.lean`, about `text` in place of `file`."""
        return self._ask(self._file(file, text), request, cancel)

    def outline(self, file: Path | str, *, text: str | None = None, cancel: Cancel = None) -> Outline:
        """The holes of the file, or of `text` in its place. Each position then has that text."""
        answer = self._ask(self._file(file, text), "outline", cancel)

        def places(found: list[dict[str, int]]) -> list[Position]:
            return [Position(file, place["line"], place["column"], text) for place in found]

        sorries = places(answer["sorries"])
        others = sorted(set(places(answer["holes"])).difference(sorries), key=lambda hole: (hole.line, hole.column))
        unfinished: dict[Declaration, frozenset[Position]] = {}
        for each in answer["unfinished"]:
            owner = Declaration(answer["module"], each["owner"])
            unfinished[owner] = unfinished.get(owner, frozenset()).union(places(each["holes"]))
        return Outline(sorries, others, unfinished)

    def sorries(self, file: Path | str, *, text: str | None = None, cancel: Cancel = None) -> list[Position]:
        """Each `sorry` or `admit` that is a tactic or a term of the file, in order."""
        return list(self.outline(file, text=text, cancel=cancel).sorries)

    def select(self, goal: Goal, count: int = 32, *, cancel: Cancel = None) -> list[Premise]:
        """The best premises among those that precede the goal. Raises `CancelledError` once `cancel` is set."""
        document, target = self._locate(goal)
        answer = self._ask(document, {"select": {"target": target, "count": max(0, count)}}, cancel)
        return [Premise(**premise) for premise in answer["premises"]]

    def _prove(
        self,
        goal: Goal,
        timeout: int,
        options: Options | None,
        hints: list[str],
        known: Mapping[str, object],
        *cancels: Cancel,
    ) -> Result:
        document, target = self._locate(goal)
        settings = {**(options or {}), "timeout": timeout}
        request = {"target": target, "settings": settings, "hints": hints, "known": known}
        try:
            answer = self._ask(document, {"prove": request}, *cancels)
        except CancelledError:
            return Result(goal, "cancelled")
        if (values := answer.get("counterexample")) is not None:
            answer["counterexample"] = dict(value.split(" := ", 1) for value in values)
        if place := answer.get("place"):
            answer["place"] = replace(goal, **place) if isinstance(goal, Position) else None
        result = RESULT.validate_python(answer | {"goal": goal, "state": answer["goal"]})
        return replace(result, message=message_of(result))

    def prove(
        self,
        goal: Goal,
        timeout: int = 10,
        options: Options | None = None,
        *,
        hints: Sequence[str] = (),
        filled: Iterable[Declaration] = (),
        refuted: Iterable[Declaration] = (),
        cancel: Cancel = None,
    ) -> Result:
        """Runs `hammer` with these options. Raises `MalletError` if the goal cannot be stated or found.

        Each of `hints` is an entry as in `hammer [foo, h x, -bar]`. One that cannot be used raises `MalletError`.
        The `sorry`s of `filled` count as proved: name those that you have scripts for, and have not yet pasted.
        Those of `refuted` are not used: name those whose statements are false.
        """
        return self._prove(goal, timeout, options, _hint_list(hints), known_of(filled, refuted), cancel)

    def prove_all(
        self,
        goals: Iterable[Goal],
        timeout: int = 10,
        options: Options | None = None,
        *,
        hints: Sequence[str] = (),
        cancel: Cancel = None,
    ) -> Generator[Result, None, None]:
        """A result for each goal, in order. An error costs one goal, and closing the generator cancels the rest."""
        abandoned, entries, enclosing = threading.Event(), _hint_list(hints), self._enclosing.get()
        pending: deque[Future[Result]] = deque()

        def attempt(goal: Goal) -> Result:
            try:
                return self._prove(goal, timeout, options, entries, known_of(), cancel, abandoned, *enclosing)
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
