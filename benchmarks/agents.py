"""What a second `prove` in one file costs an agent, beside the tactic alone. Exits with 1 if one passes the bound."""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from mcp import Client, StdioServerParameters

from mallet.console import print_markdown
from mallet.lean.toolchain import Toolchain

ROUNDS, TIMEOUT = 5, 3
FACTOR, SLACK_SECONDS = 1.5, 0.5
MALLET = Path(sys.executable).with_name("mallet")
DEFINITIONS = [
    "inductive Tree | leaf | node (left : Tree) (key : Nat) (right : Tree)",
    "def Tree.mirror : Tree → Tree | leaf => leaf | node l k r => node r.mirror k l.mirror",
    "def Tree.keys : Tree → List Nat | leaf => [] | node l k r => l.keys ++ k :: r.keys",
]
#: The first is not timed: it starts Lean and the engine.
GOALS = {
    "first": "(a b : Nat) (h : a ∣ b) (k : b ∣ a) : a = b",
    "arithmetic": "(a b : Nat) (h : a < b) : a + 1 ≤ b + 2",
    "a lemma": "(a b c : Nat) : Nat.gcd (a * c) (b * c) = Nat.gcd b a * c",
    "induction": "(t : Tree) : t.mirror.mirror = t",
    "induction with lemmas": "(t : Tree) : t.mirror.keys = t.keys.reverse",
    "false": "(t : Tree) : t.mirror = t",
    "out of time": "(x y z : Int) : x * x * x + y * y * y + z * z * z ≠ 114",
}
TIMER = """import Mallet
set_option Elab.async false
open Lean Elab Tactic in
elab "timed " call:tactic : tactic => do
  let start ← IO.monoMsNow
  let proved ← tryTactic (evalTactic call)
  logInfo s!"timed {(← IO.monoMsNow) - start} {proved}"
"""
#: Seconds, and whether the goal was proved.
Timing = tuple[float, bool]


def source(tactic: str) -> str:
    return "\n".join([*DEFINITIONS, *(f"example {goal} := by {tactic}" for goal in GOALS.values())]) + "\n"


def tactic_alone(toolchain: Toolchain) -> list[Timing]:
    """By Lean's own clock, so without starting Lean, elaborating the statement or the kernel's last check."""
    command = [toolchain.lean, "--json", "--stdin", f"--plugin={toolchain.package().plugin}"]
    text = TIMER + source(f"timed hammer (timeout := {TIMEOUT})")
    printed = subprocess.run(command, input=text, capture_output=True, encoding="utf-8").stdout
    messages = [json.loads(line)["data"].split() for line in printed.splitlines()]
    timings = [(int(words[1]) / 1000, words[2] == "true") for words in messages if words[0] == "timed"]
    return timings if len(timings) == len(GOALS) else sys.exit(printed)


async def as_an_agent(folder: Path, editing: bool) -> list[Timing]:
    """By the client's clock, with a new server. If `editing`, each script is saved in the file before the next call."""
    file, lines, timings = folder / "Goals.lean", source("sorry").splitlines(), []
    server = StdioServerParameters(command=str(MALLET), args=["mcp", str(folder)], env=dict(os.environ))
    async with Client(server) as client:
        for index in range(len(DEFINITIONS), len(lines)):
            file.write_text("\n".join(lines), encoding="utf-8")
            line = "\n".join(lines[: index + 1]).count("\n") + 1
            start = time.perf_counter()
            result = await client.call_tool("prove", {"file": file.name, "line": line, "timeout": TIMEOUT})
            seconds, answer = time.perf_counter() - start, result.structured_content or sys.exit(str(result.content))
            timings.append((seconds, answer["status"] == "proved"))
            if editing:
                lines[index] = lines[index].replace("sorry", "\n" + (answer["script"] or "sorry")).replace("\n", "\n  ")
    return timings


def main() -> None:
    # Neither side may answer from a proof that it has stored.
    os.environ["MALLET_LEARN"] = "0"
    toolchain = Toolchain.from_environment()
    subprocess.run([MALLET, "index", "Init"], stdout=sys.stderr, check=True)
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name)).joinpath("lakefile.toml").write_text('name = "goals"\n')
        rounds = [
            (tactic_alone(toolchain), asyncio.run(as_an_agent(folder, False)), asyncio.run(as_an_agent(folder, True)))
            for _ in range(ROUNDS)
        ]
    table, missed = [["Goal", "Proved", "Tactic", "prove", "prove after an edit", "Bound"]], []
    for index, goal in [*enumerate(GOALS)][1:]:
        ways = [[timings[index] for timings in way] for way in zip(*rounds, strict=True)]
        alone, *served = (median(seconds for seconds, _ in way) for way in ways)
        bound = FACTOR * alone + SLACK_SECONDS
        proved = ", ".join(str(sum(proved for _, proved in way)) for way in ways)
        table.append([goal, proved, *(f"{seconds:.2f} s" for seconds in (alone, *served, bound))])
        missed += [goal] * (max(served) > bound)
    print_markdown(table)
    print(f"\nMedians of {ROUNDS} rounds. The first call took {median(each[1][0][0] for each in rounds):.1f} s.")
    sys.exit(f"Past the bound: {', '.join(missed)}." if missed else 0)


if __name__ == "__main__":
    main()
