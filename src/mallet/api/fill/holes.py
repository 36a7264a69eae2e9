"""Which of a file's lemmas are proved so far, so that later goals may cite them."""

from collections.abc import Sequence
from textwrap import indent

from mallet.api import Declaration, Outline, Position, Result
from mallet.api.fill.report import Hole


def _make_conditional(hole: Hole, lemmas: Sequence[str]) -> None:
    names = ", ".join(f"`{name}`" for name in lemmas)
    hole.status, hole.lemmas = "conditional", list(lemmas)
    hole.message = (
        f"There is only a conditional proof. It uses {names}, and so rests on a `sorry`, an added axiom or native "
        f"code. Give --conditional to accept it.\n{indent(hole.script or '', '  ')}"
    )


class TriedHoles:
    def __init__(self, outline: Outline) -> None:
        self._unfinished = {name: {(p.line, p.column) for p in own} for name, own in outline.unfinished.items()}
        self.holes: list[Hole] = []

    def filled(self) -> set[Declaration]:
        """The declarations whose every hole has a proof."""
        proved = {hole.place for hole in self.holes if hole.is_proved}
        return {declaration for declaration, places in self._unfinished.items() if places <= proved}

    def add(self, place: Position, result: Result) -> None:
        hole = Hole.model_validate(vars(result) | {"goal": result.state, "line": place.line, "column": place.column})
        if result.status == "conditional":
            _make_conditional(hole, result.lemmas)
        self.holes.append(hole)

    def withdraw(self, hole: Hole, reason: str) -> None:
        """The later proofs that counted on this hole's proof become conditional."""
        hole.status, hole.script, hole.message = "failed", None, reason
        for later in self.holes:
            if later.is_proved and later.assumed and (lost := set(later.assumed) - self.filled()):
                _make_conditional(later, sorted(declaration.name for declaration in lost))
