"""Replaces the `sorry`s of a file with proofs, and has Lean check the whole of it."""

import re
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from textwrap import indent

from mallet.api import Declaration, Outline, Position, Project, Result
from mallet.api.editing.editor import OUT_OF_TIME, Command, Editor, Progress, first_harmful, index_at
from mallet.api.editing.edits import Place, splice
from mallet.api.editing.report import FileReport, Hole
from mallet.api.editing.run import Run
from mallet.errors import MalletError
from mallet.lean.workspace import NO_MODULE, Verdict

# Without these there is nothing to replace, and nothing that would keep Lean from warning of a hole.
HOLE_WORDS = re.compile("sorry|admit|#guard_msgs")
OTHER_HOLE = "There is a hole here that is neither `sorry` nor `admit`. Write `sorry` in its place."


def _make_conditional(hole: Hole, lemmas: Sequence[str]) -> None:
    names = ", ".join(f"`{name}`" for name in lemmas)
    hole.status, hole.lemmas = "conditional", list(lemmas)
    hole.message = (
        f"There is only a conditional proof. It uses {names}, and so rests on a `sorry`, an added axiom or native "
        f"code. Give --conditional to accept it.\n{indent(hole.script or '', '  ')}"
    )


class TriedHoles:
    """Keeps track of which lemmas of a file are proved so far, so that later goals may cite them."""

    def __init__(self, text: str, outline: Outline) -> None:
        self._text, self._results = text, dict[Place, Result]()
        self._unfinished = {name: {(p.line, p.column) for p in own} for name, own in outline.unfinished.items()}
        self.holes: list[Hole] = []

    def filled(self) -> set[Declaration]:
        """The declarations whose every hole has a proof."""
        proved = {hole.place for hole in self.holes if hole.is_done}
        return {declaration for declaration, places in self._unfinished.items() if places <= proved}

    def owners_of(self, place: Position) -> list[Declaration]:
        return [name for name, places in self._unfinished.items() if (place.line, place.column) in places]

    def add(self, place: Position, result: Result) -> None:
        hole = Hole.model_validate(vars(result) | {"goal": result.state, "line": place.line, "column": place.column})
        if result.status == "conditional":
            _make_conditional(hole, result.lemmas)
        elif result.status == "cancelled":
            hole.message = OUT_OF_TIME
        self.holes.append(hole)
        self._results[hole.place] = result

    def text(self, count: int | None = None) -> str:
        """With the scripts of the first `count` holes, or of all."""
        scripts = {hole.place: hole.script for hole in self.holes[:count] if hole.is_done and hole.script}
        return splice(self._text, scripts, {place: result.indent for place, result in self._results.items()})

    def _withdraw(self, hole: Hole, reason: str) -> None:
        """The later proofs that counted on this hole's proof become conditional."""
        hole.status, hole.script, hole.message = "failed", None, reason
        for later in self.holes:
            assumed = self._results[later.place].assumed
            if later.is_done and assumed and (lost := set(assumed) - self.filled()):
                _make_conditional(later, sorted(declaration.name for declaration in lost))

    def keep_what_compiles(self, check: Callable[[str], Verdict]) -> Verdict:
        """Takes away the scripts that break the file. Any errors in the verdict are the file's own."""
        while check(self.text()).errors:
            if check(self._text).errors:
                return check(self._text)
            index = first_harmful(len(self.holes), lambda count: bool(check(self.text(count)).errors))
            hole, error = self.holes[index], check(self.text(index + 1)).errors[0]
            self._withdraw(hole, f"The file does not compile with the script that was found.\n{hole.script}\n{error}")
        return check(self.text())


class Filler(Editor):
    FORMAT = "mallet-fill"

    def __init__(self, project: Project, run: Run) -> None:
        super().__init__(project, run)
        #: The lemmas that the diffs of earlier files prove.
        self._elsewhere: set[Declaration] = set()

    @staticmethod
    def summary(holes: Sequence[Hole]) -> str:
        return f"Proved {sum(hole.is_done for hole in holes)} of {len(holes)} sorries."

    def _prove(self, place: Position, filled: Iterable[Declaration]) -> Result:
        run = self.run
        try:
            return self.project.prove(
                place, run.timeout, run.options, filled=filled, refuted=self.refuted, cancel=run.deadline
            )
        except MalletError as error:
            return Result(place, "error", message=str(error))

    def _test(self, path: Path, text: str, declaration: Declaration) -> None:
        """A false hole may be a wrong step towards a true statement."""
        request = {"refute": {"name": declaration.name, "timeout": self.run.timeout}}
        with suppress(CancelledError):
            if self.project.ask(path, text, request, self.run.deadline)["false"]:
                self.refuted.add(declaration)

    def revise(self, path: Path, text: str, report: FileReport, on_progress: Progress) -> str:
        run, outline, commands = self.run, Outline([], [], {}), list[Command]()
        if HOLE_WORDS.search(text) or run.only:
            commands = self.commands_of(path, text)
            outline = self.project.outline(path, text=text, cancel=run.deadline)
        concerned = [run.concerns(command.names) for command in commands]
        if run.only and not any(concerned):
            return text

        def is_wanted(place: Place) -> bool:
            return not run.only or concerned[index_at(commands, place)]

        sorries = [place for place in outline.sorries if is_wanted((place.line, place.column))]
        tried = TriedHoles(text, outline)
        report.holes = tried.holes
        on_progress(0, len(sorries))
        for place in sorries:
            tried.add(place, result := self._prove(place, self._elsewhere | tried.filled()))
            if result.counterexample is not None:
                for owner in set(tried.owners_of(place)) - self.refuted:
                    self._test(path, text, owner)
            on_progress(len(tried.holes), len(sorries))
        # Scripts that have been found are checked, even if the time is up.
        cancel = run.cancel if sorries else run.deadline
        verdict = tried.keep_what_compiles(cache(partial(self.project.workspace.check, path, cancel=cancel)))
        if verdict.errors:
            report.error = f"It does not compile, and is left as it is. Run `mallet repair`: {verdict.errors[0]}"
            return tried.text()
        others = [(hole.line, hole.column) for hole in outline.other_holes]
        if not others and not run.only and all(hole.is_done for hole in tried.holes):
            others = verdict.unfinished
        skipped = [Hole(line=line, column=column, status="skipped", message=OTHER_HOLE) for line, column in others]
        report.holes = sorted(tried.holes + [h for h in skipped if is_wanted(h.place)], key=lambda hole: hole.place)
        for hole in report.holes if commands else ():
            hole.name = next(iter(commands[index_at(commands, hole.place)].names), None)
        # Nothing can import a file that is in no library, and all such files have one name.
        self._elsewhere |= {declaration for declaration in tried.filled() if declaration.module != NO_MODULE}
        return tried.text()
