"""The README's steps, in a project of the user's own."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from mallet.lean.programs import LEAN_VERSION

ROOT = Path(__file__).parents[1]
STEPS = (ROOT / "README.md").read_text(encoding="utf-8").partition("## In your project")[2].partition("\n## ")[0]
# Lake would move this pin up to Mallet's. Without Elan, it does not choose the Lean that runs.
OLDER_PIN = "leanprover/lean4:v4.32.0\n"


def run(*command, cwd, fails=False):
    # The project must find its own engine, and nothing of this checkout's.
    path = [folder for folder in os.environ["PATH"].split(os.pathsep) if not Path(folder, "mallet").is_file()]
    ours = ("LEAN", "LAKE", "LD_LIB", "PYTHONPATH")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    environment["PATH"] = os.pathsep.join(path)
    done = subprocess.run(
        command, cwd=cwd, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    )
    assert bool(done.returncode) == fails, done.stdout
    return done.stdout


def commit(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    run("git", "init", "--initial-branch=main", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-m", "Add", cwd=folder)
    return folder.as_uri()


def working_tree():
    names = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0")
    return {name: (ROOT / name).read_bytes() for name in names if (ROOT / name).is_file()}


def lakefile(name, **required):
    requires = "".join(f'[[require]]\nname = "{own}"\ngit = "{url}"\nrev = "main"\n' for own, url in required.items())
    return f'name = "{name}"\n{requires}[[lean_lib]]\nname = "{name.title()}"\n'


def pins(project):
    packages = json.loads((project / "lake-manifest.json").read_bytes())["packages"]
    return (project / "lean-toolchain").read_text(), [each for each in packages if each["name"] != "mallet"]


@pytest.fixture
def project(tmp_path):
    """It has a manifest, a dependency and an indirect one. Both of those have moved on since."""
    deep, near, mine = (tmp_path / name for name in ("deep", "near", "my project"))
    below = commit(deep, {"lakefile.toml": lakefile("deep"), ".gitignore": ".lake"})
    commit(near, {"lakefile.toml": lakefile("near", deep=below), ".gitignore": ".lake"})
    run("lake", "update", cwd=near)
    beside = commit(near, {"Near.lean": "def near := 1"})
    commit(mine, {"lakefile.toml": lakefile("mine", near=beside), "lean-toolchain": OLDER_PIN})
    run("lake", "update", cwd=mine)
    for folder in (deep, near):
        commit(folder, {"news": "later"})
    return mine


def require(project, url):
    """Gives the README's commands."""
    with (project / "lakefile.toml").open("a") as file:
        file.write(re.search(r"```toml\n(.*?)```", STEPS, re.DOTALL)[1].replace("file:///path/to/mallet", url))
    return [line.split() for line in re.search(r"```sh\n(.*?)```", STEPS, re.DOTALL)[1].splitlines()]


def lend_dependencies(venv):
    """Spares pip the downloads. Only what Mallet declares is lent, so a dependency that it forgets is still missed."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": venv}))
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    waiting, lent = [*map(Requirement, declared)], set()
    while waiting:
        distribution = metadata.distribution((wanted := waiting.pop()).name)
        # Else pip would upgrade it through the link.
        assert distribution.version in wanted.specifier, "Run `make setup`."
        needs = map(Requirement, distribution.requires or [])
        extras = wanted.extras | {""}
        waiting += [n for n in needs if not n.marker or any(n.marker.evaluate({"extra": e}) for e in extras)]
        for top in {file.parts[0] for file in distribution.files} - lent - {"..", "__pycache__"}:
            (packages / top).symlink_to(distribution.locate_file(top))
            lent.add(top)


def test_a_project_gains_mallet_and_keeps_its_pins(project, tmp_path, toolchain, cache, empty_cache):
    before, package = pins(project), project / ".lake/packages/mallet"
    update, *rest = require(project, commit(tmp_path / "mallet", working_tree()))
    run(*update, cwd=project)
    # This checkout has made the same things already. Lake and the index check them by their hashes.
    shutil.copytree(ROOT / ".lake/build", package / ".lake/build")
    (tools := package / ".lake/build/lib" / toolchain.tools().name).unlink()
    for index in cache.glob("index-*"):
        shutil.copytree(index, empty_cache / index.name)
    lend_dependencies(package / ".venv")
    assert "Mallet is ready" in [run(*command, cwd=project) for command in rest][-1]
    run(package / ".venv/bin/mallet", "engine", "stop", cwd=project)
    goal = "example (a b : Nat) (h : a ∣ b) (k : b ∣ a) : a = b := by\r\n  hammer\r\n"
    (project / "Mine.lean").write_bytes(f"import Mallet\r\nimport Near\r\n{goal}".encode())
    output = run("lake", "build", "Mine", cwd=project)
    assert "Try this" in output and "Nat.dvd_antisymm" in output and "warning" not in output
    assert pins(project) == before and len(before[1]) == 2
    refusal = run(package / ".venv/bin/mallet", "train", "ranker", "Mine", "--out", "ranker", cwd=project, fails=True)
    assert "pip install 'lean-mallet[data]'" in refusal
    # Only `fill` needs the tools.
    assert not tools.exists()
    # Its worker has Mallet's native code already, and this file brings it again.
    shutil.copy(ROOT / "lean-toolchain", project)
    (project / "Draft.lean").write_text("import Mine\nexample (n : Nat) : n ≤ n + 1 := sorry\n", encoding="utf-8")
    run(package / ".venv/bin/mallet", "fill", "--write", "Draft.lean", cwd=project)
    assert "sorry" not in (project / "Draft.lean").read_text(encoding="utf-8")


def test_a_mallet_for_another_lean_costs_only_the_files_that_import_it(project, tmp_path):
    kept = ("lakefile.lean", "lean-toolchain", "lake-manifest.json", "scripts/install.py")
    files = {name: (ROOT / name).read_text(encoding="utf-8").replace(LEAN_VERSION, "4.99.0") for name in kept}
    url = commit(tmp_path / "mallet", files | {"Mallet.lean": "#check Lean.whatOnlyThatLeanHas"})
    before, (update, setup) = pins(project), require(project, url)
    (project / "lakefile.toml").unlink()
    own = re.search(r"`(require mallet .*?)`", STEPS)[1].replace("file:///path/to/mallet", url)
    other = f'require near from git "{(tmp_path / "near").as_uri()}" @ "main"'
    (project / "lakefile.lean").write_text(f"import Lake\nopen Lake DSL\npackage mine\n{other}\n{own}\nlean_lib Mine\n")
    (project / "Mine.lean").write_text("import Near\nexample : near = 1 := rfl\n")
    run(*update, cwd=project)
    assert "made for Lean 4.99.0" in run(*setup, cwd=project, fails=True)
    run("lake", "build", "Mine", cwd=project)
    assert pins(project) == before
