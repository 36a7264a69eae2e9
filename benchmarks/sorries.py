"""How the time of `mallet fill` grows with the number of `sorry`s in one theorem."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

FEW, MANY = 10, 100
ROUNDS = 3


def steps(count: int) -> str:
    """Each goal has all those before it for hypotheses."""
    lines = "".join(f"  have h{i} : a + {i} ≤ a + b + {i} := by sorry\n" for i in range(count))
    return f"theorem steps (a b : Nat) : a = a := by\n{lines}  rfl\n"


def parts(count: int) -> str:
    claims = " ∧ ".join(f"a + {i} ≤ a + b + {i}" for i in range(count))
    return f"theorem parts (a b : Nat) : {claims} := by\n  and_intros\n" + "  · sorry\n" * count


def fill_seconds(shape: Callable[[int], str], count: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "Sorries.lean")).write_text(shape(count), encoding="utf-8")
        start = time.perf_counter()
        done = subprocess.run([Path(sys.executable).with_name("mallet"), "fill", file], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - start


def main() -> None:
    # Starts the engine, and waits for its index.
    fill_seconds(steps, 1)
    for shape in (steps, parts):
        few, many = (median(fill_seconds(shape, count) for _ in range(ROUNDS)) for count in (FEW, MANY))
        print(f"{shape.__name__}: {FEW} in {few:.1f} s, {MANY} in {many:.1f} s, {many / few:.1f} times as long")


if __name__ == "__main__":
    main()
