"""Puts scripts into a text, and leaves every other character as it is."""

import difflib
import re
from collections.abc import Mapping

from mallet.api.workspace import BOM

SORRY = "sorry"


def lines_of(text: str) -> list[str]:
    """With their ends. Unlike `splitlines`, Lean ends a line at a line feed alone."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def splice(text: str, scripts: Mapping[tuple[int, int], str]) -> str:
    """Replaces the `sorry` at each line and column. A script's further lines are aligned with its first."""
    mark = BOM * text.startswith(BOM)
    lines = lines_of(text.removeprefix(mark))
    usual_end = "\r\n" if "\r\n" in text else "\n"
    for number in {line for line, _ in scripts}:
        line, done, start = lines[number - 1], "", 0
        end = "\r\n" if line.endswith("\r\n") else "\n" if line.endswith("\n") else usual_end
        for column in sorted(column for own, column in scripts if own == number):
            done += line[start:column]
            done += scripts[number, column].replace("\n", end + " " * len(done.rpartition("\n")[2]))
            start = column + len(SORRY)
        lines[number - 1] = done + line[start:]
    return mark + "".join(lines)


def diff(name: str, before: str, after: str) -> str:
    """As `patch -p0` reads it."""
    lines = difflib.unified_diff(lines_of(before), lines_of(after), f"{name}\t", f"{name}\t")
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)
