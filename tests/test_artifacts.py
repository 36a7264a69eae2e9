"""Projects whose modules Lake keeps in its artifact cache."""

import shutil
import subprocess

import pytest

FACTS = """module
public section
def {name} (n : Nat) : Prop := n = n
theorem {lemma} (n : Nat) : {name} n := by unfold {name}; rfl
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("LAKE_CACHE_DIR", str(tmp_path / "lake cache"))
    monkeypatch.delenv("LAKE_RESTORE_ARTIFACTS", raising=False)
    (folder := tmp_path / "project" / "Lib").mkdir(parents=True)
    monkeypatch.chdir(folder.parent)
    lakefile = 'name = "lib"\nenableArtifactCache = true\n[[lean_lib]]\nname = "Lib"\nglobs = ["Lib.+"]\n'
    (folder.parent / "lakefile.toml").write_text(lakefile)
    return folder.parent


def run(*command):
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.usefixtures("cache")
def test_their_lemmas_are_indexed_and_follow_a_rebuild(project):
    built = project / ".lake/build/lib/lean/Lib"
    goal = "example : Kept 3 ∧ Fresh 4 := sorry"
    (project / "Draft.lean").write_text(f"module\nimport Lib.Kept\nimport Lib.Fresh\n{goal}\n", encoding="utf-8")
    for lemma in ("kept_once", "kept_anew"):
        (project / "Lib/Kept.lean").write_text(FACTS.format(name="Kept", lemma=lemma))
        run("lake", "build", "Lib.Kept")
        shutil.rmtree(project / ".lake/build")
        (project / "Lib/Fresh.lean").write_text(FACTS.format(name="Fresh", lemma=f"fresh_{lemma[5:]}"))
        run("lake", "build", "Lib")
        assert not (built / "Kept.olean").exists() and (built / "Fresh.olean").exists()
        filled = run("mallet", "fill", "--timeout=60", "Draft.lean")
        assert lemma in filled and f"fresh_{lemma[5:]}" in filled
    assert "modules are indexed" in run("lake", "env", "mallet", "index", "Lib.Kept", "Lib.Fresh")
