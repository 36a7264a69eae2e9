"""Huge, deep and crowded goals: how long `hammer` takes to answer or refuse, and its Lean's peak memory."""

import os
import subprocess
import tempfile
from pathlib import Path

from mallet.cache import cache_folder
from mallet.lean.toolchain import Toolchain
from mallet.service.engine import launch

# The goals are built as terms, because Lean's parser and elaborator would give out before `hammer` is called.
PRELUDE = """import Mallet
open Lean Meta Elab Tactic
opaque P : Nat → Prop
opaque f : Nat → Nat
opaque g : Nat → Nat → Nat
partial def tree (leaves first : Nat) : Expr :=
  if leaves ≤ 1 then mkRawNatLit first
  else mkApp2 (mkConst ``g) (tree (leaves / 2) first) (tree (leaves - leaves / 2) (first + leaves / 2))
def timed (claim : Expr) : TacticM Unit := do
  let (goal, start) := (← mkFreshExprSyntheticOpaqueMVar claim, ← IO.monoMsNow)
  let call := do discard (evalTacticAt (← `(tactic| hammer)) goal.mvarId!); return "proved"
  let outcome ← tryCatchRuntimeEx call fun error =>
    return ((← error.toMessageData.toString).takeWhile (· != '\\n')).toString
  Core.resetMessageLog
  logInfo s!"{(← IO.monoMsNow) - start} ms: {outcome}"
set_option Elab.async false
"""
CALL = "example : True := by\n  run_tac timed (.app (mkConst ``P) ({}))\n  trivial\n"
LEMMAS = "".join(f"axiom lemma_{n} (n : Nat) : P (g n {n}) → P (g {n} (f n))\n" for n in range(5000))
CASES = {
    "100,000 nodes": CALL.format("tree 25000 0"),
    "10,000 deep": CALL.format("(10000).repeat (mkApp (mkConst ``f)) (mkRawNatLit 0)"),
    "5,000 lemmas": LEMMAS + CALL.format("mkApp2 (mkConst ``g) (mkNatLit 7) (mkApp (mkConst ``f) (mkNatLit 1))"),
}


def main() -> None:
    toolchain = Toolchain.from_environment()
    (_, plugin, *_), environment = toolchain.reader()
    launch.start(cache_folder())
    for name, text in CASES.items():
        with tempfile.TemporaryDirectory() as folder:
            (file := Path(folder, "Extreme.lean")).write_text(PRELUDE + text, encoding="utf-8")
            print(f"{name}: ", end="", flush=True)
            with subprocess.Popen([toolchain.lean, plugin, file], env=environment) as lean:
                usage = os.wait4(lean.pid, 0)[2]
            print(f"  peak {usage.ru_maxrss >> 10} MiB")


if __name__ == "__main__":
    main()
