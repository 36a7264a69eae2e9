"""What `fill` and `repair` do alike with one file: read it, have it revised, and show or write the result."""

from abc import ABC, abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from mallet.api import Declaration, Project
from mallet.api.editing.edits import Place, diff
from mallet.api.editing.report import FileReport, Format, Hole
from mallet.api.editing.run import Run
from mallet.api.editing.writing import rewrite
from mallet.errors import MalletError
from mallet.lean.sources import BOM, read_lean_file
from mallet.lean.workspace import NO_MODULE

#: Takes how many holes have been tried, and how many there are.
Progress = Callable[[int, int], None]
OUT_OF_TIME = "The total time ran out. Give more, or run this again."


class BadOptions(Exception):
    """Unlike a `MalletError`, this costs more than one file."""


@dataclass(frozen=True)
class Command:
    place: Place
    #: What it declares, as a user would name it. The first is the chief one.
    names: Sequence[str]
    #: What it declares, as Lean names it.
    declared: Sequence[Declaration]


def index_at(commands: Sequence[Command], place: Place) -> int:
    return max(0, bisect_right(commands, place, key=lambda command: command.place) - 1)


def first_harmful(count: int, harms: Callable[[int], bool]) -> int:
    """The index of the first of `count` edits with which a file is worse. `harms` takes a number of edits."""
    return bisect_left(range(1, count), True, key=harms)


class Editor(ABC):
    """Edits the files of one project, each after those that it imports."""

    FORMAT: ClassVar[Format]

    def __init__(self, project: Project, run: Run) -> None:
        self.project, self.run = project, run
        #: Declarations whose statements have been shown false. They are no premises.
        self.refuted: set[Declaration] = set()

    @abstractmethod
    def revise(self, path: Path, text: str, report: FileReport, on_progress: Progress) -> str:
        """The new text. What became of each hole goes into the report."""

    @staticmethod
    @abstractmethod
    def summary(holes: Sequence[Hole]) -> str: ...

    def close(self) -> None:  # noqa: B027
        """Ends what this editor has started. The project is its caller's."""

    def commands_of(self, path: Path, text: str) -> list[Command]:
        answer = self.project.ask(path, text, {"commands": {"settings": self.run.settings}}, self.run.deadline)
        if problem := answer.get("badOptions"):
            raise BadOptions(problem)
        return [
            Command(
                (each["line"], each["column"]),
                each["names"],
                [Declaration(answer["module"], name) for name in each["declared"]],
            )
            for each in answer["commands"]
        ]

    def edit(self, file: Path, on_progress: Progress = lambda *_: None) -> FileReport:
        report, path = FileReport(file=str(file)), file.resolve()
        # Nothing can import a file that is in no library, and all such files have one name.
        self.refuted = {each for each in self.refuted if each.module != NO_MODULE}
        try:
            before = read_lean_file(path)
            if not self.run.may_concern(before):
                return report
            if self.run.deadline.is_set():
                raise CancelledError
            # Lean refuses a byte order mark.
            after = self.revise(path, before.removeprefix(BOM), report, on_progress)
            if read_lean_file(path) != before:
                raise MalletError("It changed meanwhile, and is left as it is. Run this again.")
            report.diff = diff(report.file, before, after)
            if self.run.write and after != before and not report.error:
                rewrite(path, after.encode())
                report.written = True
        except CancelledError:
            if self.run.cancel.is_set():
                raise
            report.holes, report.tried = [], False
        except (MalletError, OSError) as error:
            report.error = str(error)
        return report
