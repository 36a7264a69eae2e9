"""Goals with numbers that are too large to compute: whether Lean survives, and is at rest soon after each call."""

import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import psutil
import typer

from mallet.cache import cache_folder
from mallet.lean.toolchain import Toolchain
from mallet.service.engine import launch

REST_SECONDS = 2.0
SAMPLE_SECONDS = 0.5
#: The share of a core below which a process counts as idle.
IDLE_SHARE = 0.1

# Lean says how each call ended, and stands still until it has been measured.
PRELUDE = """import Mallet
open Lean Elab Tactic
set_option Elab.async false
set_option stderrAsMessages false
def fact : Nat → Nat | 0 => 1 | n + 1 => (n + 1) * fact n
def tower (n : Nat) : Nat := 2 ^ n
elab "measured " call:tactic : tactic => do
  let outcome ← tryCatchRuntimeEx (withoutRecover (evalTactic call) *> pure "proved") fun _ => pure "failed"
  IO.FS.withFile "/dev/stderr" .append (·.putStrLn s!"ended: {outcome}")
  discard <| IO.FS.withFile "/dev/stdin" .read (·.getLine)
  (← getUnsolvedGoals).forM (·.admit)
"""
MODULAR = [
    ": 3 ^ 1000000006 % 1000000007 = 1",
    ": 3 ^ 1000000006 % 1000000007 < 1000000007",
    ": 5 ^ 998244352 % 998244353 = 1",
]
AMOUNTS = ["10 ^ 10", "2 ^ 64", "2 ^ 36", "1000000006", "4294967296", "123456789", "3 * 10 ^ 8", "2 ^ 2 ^ 5"]
TERMS = ["2 ^ @", "3 ^ @", "x ^ @", "7 ^ (@ + 1)", "1 <<< @", "x <<< @", "x >>> @", "fact @", "tower @"]
CLAIMS = ["0 < #", "# % 2 = 0", "# % 1000000007 = 1", "# ≠ 5", "x ≤ # + x", "3 ∣ #", "# = x", "∃ k, # = k + k"]
OTHER_CLAIMS = [
    "(-2 : Int) ^ @ ≠ 0",
    "(2 : Rat) ^ @ > 1",
    "∀ a b : BitVec @, a &&& b = b &&& a",
    "∀ a : BitVec @, a + 1 ≠ a",
    "∀ a : BitVec @, (~~~a).toNat ≤ a.toNat",
    "∀ a : BitVec 64, a <<< @ = 0",
    "∀ a : Fin (2 ^ @), a.val < 5",
    "(1 : Int) <<< @ > 0",
    "Nat.testBit x @ = false",
]
#: Hypotheses that give `n` the value `@`.
WAYS = [
    "(n : Nat) (h : n = @)",
    "(n : Nat) (h : @ = n)",
    "(m n : Nat) (h : m = @) (k : n = m + 1)",
    "(n : Nat) (h : @ ≤ n) (k : n < @ + 1)",
    "(n : Nat) (h : n + 2 = @ ∧ 0 < x)",
    "(n : Nat) (h : n = 3 ∨ n = @)",
]


def generated(chance: random.Random) -> Iterator[str]:
    while True:
        claim = chance.choice(CLAIMS).replace("#", f"({chance.choice(TERMS)})")
        claim = chance.choice(OTHER_CLAIMS) if chance.random() < 0.3 else claim
        amount = f"({chance.choice(AMOUNTS)})"
        if chance.random() < 0.4:
            yield f"(x : Nat) : {claim.replace('@', amount)}"
        else:
            yield f"(x : Nat) {chance.choice(WAYS).replace('@', amount)} : {claim.replace('@', 'n')}"


@dataclass(frozen=True)
class Rest:
    goal: str
    outcome: str
    busy_share: float = 0
    own_mib: int = 0


def at_rest(lean: psutil.Process, goal: str, outcome: str) -> Rest:
    time.sleep(REST_SECONDS)
    share, memory = lean.cpu_percent(SAMPLE_SECONDS) / 100, lean.memory_info()
    return Rest(goal, outcome, share, (memory.rss - getattr(memory, "shared", 0)) >> 20)


def run(goals: list[str], seconds: int) -> Iterator[Rest]:
    """All in one Lean, up to the goal that ends it."""
    toolchain = Toolchain.from_environment()
    (_, plugin, *_), environment = toolchain.reader()
    calls = "".join(f"example {goal} := by measured hammer (timeout := {seconds})\n" for goal in goals)
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "Runaway.lean")).write_text(PRELUDE + calls, encoding="utf-8")
        pipe, environment = subprocess.PIPE, environment | {"MALLET_LEARN": "0"}
        command = [toolchain.lean, plugin, str(file)]
        with subprocess.Popen(
            command, env=environment, stdin=pipe, stdout=subprocess.DEVNULL, stderr=pipe, text=True
        ) as lean:
            assert lean.stdin and lean.stderr
            outcomes = (line.split()[1] for line in lean.stderr if line.startswith("ended: "))
            for goal in goals:
                if (outcome := next(outcomes, None)) is None:
                    yield Rest(goal, "ended Lean")
                    return
                yield at_rest(psutil.Process(lean.pid), goal, outcome)
                print(file=lean.stdin, flush=True)


def main(
    count: Annotated[int, typer.Option(min=0, help="How many goals to generate, after three modular powers.")] = 200,
    seconds: Annotated[int, typer.Option(min=1, help="The time limit of each call.")] = 10,
    seed: int = 0,
) -> None:
    launch.start(cache_folder())
    source = generated(random.Random(seed))
    goals = MODULAR + [next(source) for _ in range(count)]
    rests: list[Rest] = []
    while len(rests) < len(goals):
        for rest in run(goals[len(rests) :], seconds):
            print(f"{rest.outcome}, {rest.busy_share:.0%} of a core, {rest.own_mib} MiB: {rest.goal}", file=sys.stderr)
            rests.append(rest)
    print(", ".join(f"{outcome}: {times}" for outcome, times in Counter(rest.outcome for rest in rests).items()))
    print(
        f"{REST_SECONDS:.0f} s after a call: busy {sum(rest.busy_share > IDLE_SHARE for rest in rests)} times,", end=" "
    )
    print(f"at most {max(rest.own_mib for rest in rests)} MiB of its own")


if __name__ == "__main__":
    typer.run(main)
