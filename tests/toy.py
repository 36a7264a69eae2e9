"""A small library with enough proofs to extract, train and measure on."""

import io
import os
from contextlib import redirect_stderr, redirect_stdout
from unittest import mock

import pytest

from mallet import cli
from tests.lean import compile_module, search_path

COLOURS = ["Red", "Green", "Blue", "Cyan", "Amber", "Olive"]
# A small corner of Lean's library, so that there is little to print and embed.
DEFINITIONS = """prelude
import Init.Data.Nat.Basic
/-- Twice a number. -/
def double (n : Nat) : Nat := n + n
def wrap (n : Nat) : Nat := n
theorem wrap_eq (n : Nat) : wrap n = n := rfl
theorem by_rewriting (a b : Nat) (h : a ≤ b) : wrap a < b + 1 := by
  simp only [wrap_eq]
  exact Nat.lt_add_one_of_le h
theorem by_term (a b : Nat) : double a + b = b + double a ∧ True := ⟨Nat.add_comm _ _, trivial⟩
theorem by_unfolding (n : Nat) : double n = 2 * n := by
  rw [double, Nat.two_mul]
"""


def family(colour, count=12):
    text = f"opaque {colour} : Nat → Prop\naxiom {colour}.succ {{n}} : {colour} n → {colour} (n + 1)\n"
    for i in range(count):
        text += f"theorem {colour}.at_{i} (h : {colour} {i}) : {colour} ({i} + 1) := by\n  exact {colour}.succ h\n"
    return text


def build(folder):
    compile_module(folder, "Definitions", DEFINITIONS)
    compile_module(folder, "Toy", "prelude\nimport Definitions\n" + "".join(map(family, COLOURS)))


def mallet(*arguments, library, fails=False, **environment):
    """What the command prints. It runs in this process, as importing PyTorch anew takes longer than most tests."""
    with (
        mock.patch.dict(os.environ, {"LEAN_PATH": search_path(library)} | environment),
        mock.patch("sys.argv", ["mallet", *map(str, arguments)]),
        redirect_stdout(printed := io.StringIO()),
        redirect_stderr(printed),
        pytest.raises(SystemExit) as ending,
    ):
        cli.main()
    output = printed.getvalue() + (ending.value.code if isinstance(ending.value.code, str) else "")
    assert bool(ending.value.code) == fails, output
    return output
