"""The README's steps, in a project of the user's own."""

import os
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[1]


def run(*command, cwd, env=None):
    done = subprocess.run(command, cwd=cwd, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")
    assert done.returncode == 0, done.stdout
    return done.stdout


def repository_of_working_tree(folder):
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    run("git", "init", "--initial-branch=main", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run(
        "git",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.invalid",
        "commit",
        "-m",
        "Copy",
        cwd=folder,
    )
    return folder.as_uri()


def test_a_new_project_proves_a_goal(tmp_path, empty_cache):
    url = repository_of_working_tree(tmp_path / "mallet")
    project = tmp_path / "my project"
    project.mkdir()
    shutil.copy(ROOT / "lean-toolchain", project)
    (project / "lakefile.toml").write_text(
        f'name = "mine"\n[[require]]\nname = "mallet"\ngit = "{url}"\nrev = "main"\n[[lean_lib]]\nname = "Mine"\n'
    )
    (project / "Mine.lean").write_bytes(
        "import Mallet\r\nexample (a b : Nat) (h : a ∣ b) (k : b ∣ a) : a = b := by\r\n  hammer\r\n".encode()
    )
    # The project must find its own engine, and nothing of this checkout's.
    path = [folder for folder in os.environ["PATH"].split(os.pathsep) if Path(folder) != ROOT / ".venv" / "bin"]
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("LEAN", "LAKE", "LD_LIB"))}
    environment["PATH"] = os.pathsep.join(path)
    run("lake", "update", cwd=project, env=environment)
    # The set-up of this checkout has just compiled the same files. Lake checks them by their hashes.
    shutil.copytree(ROOT / ".lake" / "build", project / ".lake/packages/mallet/.lake/build")
    assert "Mallet is ready" in run("lake", "run", "mallet/setup", cwd=project, env=environment)
    run(project / ".lake/packages/mallet/.venv/bin/mallet", "engine", "stop", cwd=project, env=environment)
    output = run("lake", "build", "Mine", cwd=project, env=environment)
    assert "Try this" in output and "Nat.dvd_antisymm" in output and "warning" not in output
    # Its worker has Mallet's native code already, and this file brings it again.
    (project / "Draft.lean").write_text("import Mine\nexample (n : Nat) : n ≤ n + 1 := sorry\n", encoding="utf-8")
    run(
        project / ".lake/packages/mallet/.venv/bin/mallet",
        "fill",
        "--write",
        "Draft.lean",
        cwd=project,
        env=environment,
    )
    assert "sorry" not in (project / "Draft.lean").read_text(encoding="utf-8")
