"""Hammers `examples/Demo.lean`, and shows each goal with its script and its time."""

import json
import re
import subprocess
import sys
import textwrap
from pathlib import Path

from rich.console import Console

DEMO = Path(__file__).resolve().parents[1] / "examples" / "Demo.lean"


def statement_above(lines: list[str], line: int) -> str:
    start = max(i for i in range(line) if lines[i].startswith(("theorem", "example")))
    return "\n".join(lines[start : line - 1])


def main() -> int:
    console = Console(highlight=False, markup=False, soft_wrap=True)
    lines = DEMO.read_text(encoding="utf-8").splitlines()
    # One goal at a time, so that each has the whole machine.
    command = [
        "lake",
        "lean",
        str(DEMO),
        "--",
        "--json",
        "-DElab.async=false",
        "-Dweak.trace.mallet.time=true",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as lean:
        for message in map(json.loads, lean.stdout or []):
            text = message["data"]
            if text.startswith("Try this:"):
                console.print(statement_above(lines, message["pos"]["line"]), style="bold")
                console.print(text.partition("\n")[2].replace("[apply] ", "", 1), style="green")
            elif time := re.fullmatch(r"\[mallet\.time\] (.*)", text):
                console.print(f"  -- {time[1]}\n", style="dim")
            else:
                console.print(textwrap.indent(text, "  "), style="red")
    return lean.returncode


if __name__ == "__main__":
    sys.exit(main())
