"""Other versions of Lean, and other systems."""

import os
import runpy
import sys
from pathlib import Path

import pytest

from mallet import doctor
from mallet.errors import MalletError
from mallet.lean import toolchain
from mallet.lean.programs import LEAN_VERSION, check_pin, check_version
from tests import toy

INSTALLER = Path(__file__).parents[1] / "scripts" / "install.py"


@pytest.mark.parametrize("version", [LEAN_VERSION, "4.33.1", "4.36.0-rc1", "4.100.0", "5.0.0"])
def test_a_later_lean_is_accepted_and_the_doctor_says_that_it_is_untested(version, monkeypatch):
    monkeypatch.chdir(os.sep)
    for module in (toolchain, doctor):
        monkeypatch.setattr(module, "lean_version", lambda _=None: version)
    assert ("untested" in doctor.check_lean()) == (version != LEAN_VERSION)
    assert runpy.run_path(INSTALLER)["is_new_enough"](version)


@pytest.mark.parametrize("version", ["4.32.2", "4.9.0", "4.32.0-rc1"])
def test_an_older_lean_is_refused(version):
    with pytest.raises(MalletError, match=f"{LEAN_VERSION} and later"):
        check_version(version, "lean")
    assert not runpy.run_path(INSTALLER)["is_new_enough"](version)


def test_a_project_is_not_built_with_another_lean_than_its_own(tmp_path):
    for pinned in ("leanprover/lean4:v4.35.0-rc2", "leanprover/lean4:nightly-2026-10-01", "stable"):
        (pin := tmp_path / "lean-toolchain").write_text(f"{pinned}\r\n")
        check_pin(pin, "4.35.0")
    pin.write_text("leanprover/lean4:v4.34.0")
    with pytest.raises(MalletError, match=r"asks for Lean 4\.34\.0"):
        check_pin(pin, "4.35.0")


def test_windows_gets_one_sentence(monkeypatch, tmp_path):
    install = runpy.run_path(INSTALLER)["main"]
    with monkeypatch.context() as patched, pytest.raises(SystemExit, match="inside WSL") as refusal:
        patched.setattr(sys, "platform", "win32")
        printed = toy.mallet("doctor", library=tmp_path, fails=True)
        install(["engine"])
    assert printed == f"mallet: {refusal.value}"
