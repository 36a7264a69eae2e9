"""Puts scripts into a text, and leaves every other character as it is."""

import difflib
import re
from collections.abc import Mapping

from mallet.lean.sources import BOM

Place = tuple[int, int]
#: The length of `sorry`, and of `admit`.
WORD_LENGTH = 5
LINE_WIDTH = 100


def lines_of(text: str) -> list[str]:
    """The lines with their endings. Unlike `splitlines`, Lean ends a line at a line feed alone."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def _appended(done: str, script: str, indent: int | None, end: str) -> str:
    column = len(done.rpartition("\n")[2])
    if indent is None or ("\n" not in script and column + len(script) <= LINE_WIDTH):
        return done + script.replace("\n", end + " " * column)
    opening = next(word for word in ("by ", "(by ", "") if script.startswith(word))
    lines = (end + " " * indent + line[len(opening) :] for line in script.split("\n"))
    return (done + opening).rstrip(" ") + "".join(lines)


def splice(text: str, scripts: Mapping[Place, str], indents: Mapping[Place, int | None] | None = None) -> str:
    """Replaces the `sorry` at each line and column. A long script that has an indent begins on a new line."""
    mark = BOM * text.startswith(BOM)
    lines = lines_of(text.removeprefix(mark))
    usual_end = "\r\n" if "\r\n" in text else "\n"
    for number in {line for line, _ in scripts}:
        line, done, start = lines[number - 1], "", 0
        end = "\r\n" if line.endswith("\r\n") else "\n" if line.endswith("\n") else usual_end
        for place in sorted(place for place in scripts if place[0] == number):
            done = _appended(done + line[start : place[1]], scripts[place], (indents or {}).get(place), end)
            start = place[1] + WORD_LENGTH
        lines[number - 1] = done + line[start:]
    return mark + "".join(lines)


def with_line_ends_of(original: str, edited: str) -> str:
    """`edited` has LF alone. A line that `original` has too gets its end back, and the others the usual one."""
    old, new = lines_of(original), lines_of(edited)
    usual_end = "\r\n" if 2 * original.count("\r\n") > original.count("\n") else "\n"
    lines = [line.replace("\n", usual_end) for line in new]
    matcher = difflib.SequenceMatcher(None, [line.replace("\r\n", "\n") for line in old], new, autojunk=False)
    for old_start, new_start, count in matcher.get_matching_blocks():
        lines[new_start : new_start + count] = old[old_start : old_start + count]
    return "".join(lines)


def diff(name: str, before: str, after: str) -> str:
    """A unified diff that `patch -p0` reads."""
    lines = difflib.unified_diff(lines_of(before), lines_of(after), f"{name}\t", f"{name}\t")
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)
