"""A file in which whole commands have new texts, and the way between its places and those of the original."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

from mallet.api.editing.edits import Place


@dataclass(frozen=True)
class Patch:
    old: str
    new: str


def _line_starts(text: str) -> list[int]:
    return [0, *accumulate(len(line) + 1 for line in text.split("\n"))]


class Patched:
    """`starts` are the places of the commands in `original`, and `patches` go by their indices. Lines end with LF."""

    def __init__(self, original: str, starts: Sequence[Place], patches: Mapping[int, Patch]) -> None:
        lines, parts, done, growth = _line_starts(original), [], 0, 0
        #: Where each command now begins. What Lean took for a command may have been part of a broken one above it.
        self._offsets: dict[int, int] = {}
        for index, (line, column) in enumerate(starts):
            if (start := lines[line - 1] + column) < done:
                continue
            self._offsets[index] = start + growth
            if patch := patches.get(index):
                parts += [original[done:start], patch.new]
                done, growth = start + len(patch.old), growth + len(patch.new) - len(patch.old)
        self.text = "".join(parts) + original[done:]
        self._lines = _line_starts(self.text)

    def start_of(self, index: int) -> Place | None:
        """None if a patch above has swallowed the command."""
        if (offset := self._offsets.get(index)) is None:
            return None
        line = bisect_right(self._lines, offset)
        return line, offset - self._lines[line - 1]

    def index_at(self, place: Place) -> int:
        offset = self._lines[place[0] - 1] + place[1]
        return max((index for index, start in self._offsets.items() if start <= offset), default=0)
