"""Mallet on a Lean whose internals have all changed."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.lean import compile_module, complaints, hammer, run_lean, search_path

ROOT = Path(__file__).parents[1]
SOURCES = {
    file.relative_to(ROOT): file.read_text(encoding="utf-8")
    for folder in ("Mallet", "MalletTools")
    for file in (ROOT / folder).rglob("*.lean")
}
COMPAT = Path("Mallet", "Compat")
PURPOSES = sorted(purpose for text in SOURCES.values() for purpose in re.findall(r'shortcut% "(.+?)"', text))
REPORT = "#eval show IO Unit from do for purpose in ← Mallet.Compat.missingShortcuts do IO.println purpose\n"

LIBRARY = """def total : List Nat → Nat
  | [] => 0
  | x :: xs => x + total xs
def gap (a b : Nat) : Nat := if a < b then gap (a + 1) b + 1 else 0
termination_by b - a
theorem hasty : total [1] = 2 := sorry
"""
GOALS = """import Mallet
import Library
opaque Big : Nat → Prop
theorem total_append (xs ys : List Nat) : total (xs ++ ys) = total xs + total ys := by hammer (timeout := 60)
theorem total_reverse (xs : List Nat) : total xs.reverse = total xs := by hammer (timeout := 60)
example (a b : Nat) : gap a b = b - a := by hammer (timeout := 60)
example (a b : Nat) (h : a ∣ b) (k : b ∣ a) : a = b := by hammer (timeout := 60)
"""


def test_the_package_builds_where_no_shortcut_compiles(tmp_path):
    """Only `Compat` need be built again: the rest sees a shortcut as an opaque constant."""
    shutil.copytree(ROOT / COMPAT, tmp_path / COMPAT)
    macro = SOURCES[COMPAT / "Shortcut.lean"]
    (tmp_path / COMPAT / "Shortcut.lean").write_text(macro.replace("some $code", "some (Lean.gone $code)"), "utf-8")
    modules = [".".join(file.with_suffix("").parts) for file, text in SOURCES.items() if "shortcut% " in text]
    (tmp_path / "Report.lean").write_text("".join(f"import {module}\n" for module in modules) + REPORT, "utf-8")
    libraries = '[[lean_lib]]\nname = "Mallet"\n[[lean_lib]]\nname = "Report"\n'
    (tmp_path / "lakefile.toml").write_text(f'name = "mallet"\nleanOptions = {{ autoImplicit = false }}\n{libraries}')
    environment = {name: value for name, value in os.environ.items() if name != "LEAN_PATH"}
    command = ["lake", "build", "--wfail", "Report"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert PURPOSES and all(purpose in done.stdout for purpose in PURPOSES)


@pytest.fixture
def fallbacks(cache, tmp_path, monkeypatch):
    compile_module(tmp_path, "Library", LIBRARY)
    monkeypatch.setenv("MALLET_SHORTCUTS", "0")
    monkeypatch.setenv("LEAN_PATH", search_path(tmp_path))


def test_goals_are_proved_with_no_shortcut(fallbacks):
    assert len(hammer(GOALS)) == GOALS.count("by hammer")


def test_false_goals_are_told_with_no_shortcut(fallbacks):
    false = 'example (xs : List Nat) : total xs = xs.length := by hammer (schedule := "counterexample")\n'
    doubtful = 'example : total [1] = 2 := by hammer (schedule := "apply") (timeout := 2)\n'
    messages = run_lean(f"import Mallet\nimport Library\n{false}{doubtful}{REPORT}")
    refuted, conditional = complaints(messages)
    assert "false for xs := " in refuted and "`hasty`, whose proof is unfinished" in conditional
    assert sorted(messages[-1].text.splitlines()) == PURPOSES


def test_only_compat_reads_what_lean_keeps_private():
    reading = [
        file for file, text in SOURCES.items() if re.search(r"^(\w+ )*import all (?!Mallet)", text, re.MULTILINE)
    ]
    assert {file.parent for file in reading} == {COMPAT}


def test_no_name_is_one_that_a_later_lean_reserves():
    """The words of a contract end a definition's signature, and `recall` is a command."""
    signature = r"\b(?:def|abbrev) (?:(?!:=|\bwhere\b|\n  \|).)*\b(?:given|requires|ensures|throws)\b(?![?!'])"
    for file, text in SOURCES.items():
        code = re.sub(r'/-.*?-/|--[^\n]*|"(?:\\.|[^"\\])*"', "", text, flags=re.DOTALL)
        assert not re.search(rf"{signature}|(?<![.\w])recall\b(?![!'])", code, re.DOTALL), file
