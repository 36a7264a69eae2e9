"""Mends the broken proofs of a file, from the top down. `MalletTools/Worker/Repair` finds the edits."""

from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from functools import cache
from pathlib import Path
from typing import Any

from mallet.api import Project
from mallet.api.editing.editor import OUT_OF_TIME, Command, Editor, Progress, first_harmful
from mallet.api.editing.edits import Place, with_line_ends_of
from mallet.api.editing.patches import Patch, Patched
from mallet.api.editing.rehearsal import Rehearsal
from mallet.api.editing.report import FileReport, Hole
from mallet.api.editing.run import Run
from mallet.api.project import known_of
from mallet.errors import MalletError
from mallet.lean.workspace import BrokenImports, Fault, Verdict

#: Lean then goes on as it does after an error in a proof, with a `sorry`, but compiles the file.
SILENCER = "#guard_msgs (drop all) in "


class Mending:
    """The repair of one file, as far as it has got. A command goes by its index."""

    def __init__(self, text: str, commands: Sequence[Command], check: Callable[[str], Verdict]) -> None:
        self._text, self._commands, self._check = text, commands, check
        self._patches: dict[int, Patch] = {}
        self.outcomes: dict[int, Hole] = {}
        self.causes = self.faults(0)

    def patched(self, count: int | None = None) -> Patched:
        """With the first `count` patches, or with all."""
        patches = dict(sorted(self._patches.items())[:count])
        return Patched(self._text, [command.place for command in self._commands], patches)

    def faults(self, count: int | None = None) -> dict[int, Fault]:
        """The first error of each command that has any."""
        patched = self.patched(count)
        return {patched.index_at(fault.place): fault for fault in reversed(self._check(patched.text).errors)}

    def record(self, index: int, answer: dict[str, Any], deprecation: Place | None = None) -> None:
        cause, command = self.causes.get(index), self._commands[index]
        if "new" in answer:
            if answer["new"] == answer["old"]:
                return
            self._patches[index] = Patch(answer["old"], answer["new"])
        if (values := answer.get("counterexample")) is not None:
            answer["counterexample"] = dict(value.split(" := ", 1) for value in values)
        line, column = cause.place if cause else deprecation or command.place
        own = {"line": line, "column": column, "name": next(iter(command.names), None), "script": answer.get("new")}
        self.outcomes[index] = Hole.model_validate(answer | own | {"cause": cause and cause.text})

    def _new_faults(self, count: int | None = None) -> list[Fault]:
        old = self.causes.keys() - sorted(self._patches)[:count]
        return [fault for index, fault in self.faults(count).items() if index not in old]

    def withdraw_what_harms(self) -> None:
        while self._new_faults():
            position = first_harmful(len(self._patches), lambda count: bool(self._new_faults(count)))
            index, fault = sorted(self._patches)[position], self._new_faults(position + 1)[-1]
            message = f"The change that was found would bring another error.\n{self._patches.pop(index).new}\n{fault}"
            self.record(index, {"status": "failed", "message": message})

    def holes(self, wanted: set[int]) -> list[Hole]:
        """An error that has gone with those above it is not among them."""
        left = {index: fault for index, fault in self.faults().items() if index in wanted}
        for index in left.keys() - self.outcomes.keys():
            self.record(index, {"status": "skipped", "message": "No change of a proof gets rid of the error."})
        return [hole for index, hole in sorted(self.outcomes.items()) if hole.is_done or index in left]

    def stand_in(self) -> str | None:
        """A text for the files that import this one, unless an error is left outside the proofs."""
        left = self.faults()
        if not all(
            index in self.outcomes and self.outcomes[index].status in ("failed", "conditional") for index in left
        ):
            return None
        # On a line of its own, so that the command keeps its columns.
        silenced = {index: Patch("", f"{SILENCER}\n{' ' * self._commands[index].place[1]}") for index in left}
        return Patched(self._text, [command.place for command in self._commands], self._patches | silenced).text


class Mender(Editor):
    FORMAT = "mallet-repair"

    def __init__(self, project: Project, run: Run) -> None:
        super().__init__(project, run)
        self._rehearsal = Rehearsal(project.workspace.folder)

    @staticmethod
    def summary(holes: Sequence[Hole]) -> str:
        counts = Counter(hole.status for hole in holes)
        renamed = f" Replaced deprecated names in {counts['renamed']} more." if counts["renamed"] else ""
        return f"Mended {counts['proved']} of {len(holes) - counts['renamed']} broken declarations.{renamed}"

    def close(self) -> None:
        self._rehearsal.close()

    def _first_verdict(self, path: Path, text: str) -> Verdict:
        """Lake cannot build an import whose repair is incomplete, or only shown. Then the work moves to a copy."""
        try:
            return self.project.workspace.check(self._rehearsal.path_of(path), text, self.run.deadline)
        except BrokenImports:
            if not self._rehearsal.can_begin():
                raise
        self.project = self._rehearsal.begin()
        return self._first_verdict(path, text)

    def _mend(self, path: Path, text: str, start: Place) -> dict[str, Any]:
        request = {
            "start": {"line": start[0], "column": start[1]},
            "settings": self.run.settings,
            "known": known_of(refuted=self.refuted),
            "renames": self.run.renames,
        }
        try:
            return self.project.ask(path, text, {"mend": request}, self.run.deadline)
        except CancelledError:
            return {"status": "cancelled", "message": OUT_OF_TIME}
        except MalletError as error:
            return {"status": "error", "message": str(error)}

    def revise(self, path: Path, text: str, report: FileReport, on_progress: Progress) -> str:
        run, plain = self.run, text.replace("\r\n", "\n")
        first = self._first_verdict(path, plain)
        deprecations = first.deprecations if run.renames else []
        if not (first.errors or deprecations or run.only):
            return text
        file = self._rehearsal.path_of(path)
        commands = self.commands_of(file, plain)
        if first.errors and not commands:
            raise MalletError(f"It does not compile, and has no declaration to mend: {first.errors[0]}")

        @cache
        def check(text: str) -> Verdict:
            return first if text == plain else self.project.workspace.check(file, text, run.cancel)

        mending = Mending(plain, commands, check)
        wanted = {index for index, command in enumerate(commands) if run.concerns(command.names)}
        deprecated = {mending.patched().index_at(place): place for place in reversed(deprecations)}
        tried: set[int] = set()
        # To mend a definition's proof can bring errors below it to light.
        while waiting := sorted((mending.faults().keys() | deprecated.keys()) & wanted - tried):
            total = len(tried) + len(waiting)
            for index in waiting:
                on_progress(len(tried), total)
                tried.add(index)
                if start := (patched := mending.patched()).start_of(index):
                    mending.record(index, answer := self._mend(file, patched.text, start), deprecated.get(index))
                    if answer.get("counterexample") is not None and len(commands[index].declared) == 1:
                        self.refuted.update(commands[index].declared)
            on_progress(total, total)
        mending.withdraw_what_harms()
        report.holes = mending.holes(wanted)
        if first.errors and (stand_in := mending.stand_in()):
            self._rehearsal.replace(path, stand_in)
        return with_line_ends_of(text, mending.patched().text)
