"""Installs what Mallet needs inside its own folder. It runs on a bare Python from 3.8 on, and again costs nothing.

install.py engine    for a project that requires Mallet; `lake run mallet/setup` calls this
install.py demo      for Mallet's own checkout: the same, and Lean if need be
install.py checkout  also the tools, the extras and what the tests import
install.py provers   for the tests: Debian's programs of E and cvc5, unless they are on PATH
"""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
TOOLCHAIN = ROOT / ".toolchain"
LEAN_VERSION = (ROOT / "lean-toolchain").read_text().strip().rpartition(":v")[2]
OLDEST_PYTHON = (3, 11)


def run(*command: object, cure: str = "Put that right and run it again.") -> None:
    if subprocess.run([str(part) for part in command], check=False).returncode:
        sys.exit(f"Set-up stopped: `{' '.join(map(str, command))}` failed. {cure}")


def pip_install(python: Path, *requirements: object) -> None:
    # Compiling every file to bytecode is most of pip's time, and Python compiles the few that it imports.
    run(python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-compile", *requirements)


@contextmanager
def borrowed(python: Path | str, package: str) -> Iterator[Path]:
    """The programs of a passing environment, with a package that only the set-up needs."""
    with tempfile.TemporaryDirectory() as folder:
        run(python, "-m", "venv", folder)
        pip_install(Path(folder, "bin", "python"), package)
        yield Path(folder, "bin")


def make_environment() -> None:
    if PYTHON.exists() and (VENV / "bin" / "pip").exists():
        return
    if sys.version_info >= OLDEST_PYTHON:
        run(sys.executable, "-m", "venv", VENV)
        return
    print("This `python3` is older than 3.11, so uv will find or download a newer one.", flush=True)
    os.environ.setdefault("UV_PYTHON_INSTALL_DIR", str(ROOT / ".lake" / "python"))
    with borrowed(sys.executable, "uv") as programs:
        wanted = ["--quiet", "--no-project", "--clear", "--seed", "--python", ">=3.11"]
        run(programs / "uv", "venv", *wanted, VENV, cure="Put Python 3.11 or later first on PATH, as `python3`.")


def drop_copies_of_z3() -> None:
    """Z3's wheel has its 30 MiB three times: as a program, and as a library under two names."""
    (VENV / "bin" / "z3").unlink(missing_ok=True)
    for library in VENV.glob("lib/*/site-packages/z3/lib/libz3.so"):
        for copy in library.parent.glob("libz3.so.*"):
            # A linked package belongs to another environment.
            if copy.resolve() == copy:
                copy.unlink()
                copy.symlink_to(library.name)


def install_engine(extra: str) -> None:
    stamp = VENV / f"installed{extra}"
    wanted = f"{ROOT}\n{(ROOT / 'pyproject.toml').read_text()}"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing Mallet's engine in {VENV}", flush=True)
    # Editable, so that `lake update` updates the engine along with the tactic.
    pip_install(PYTHON, "--editable", f"{ROOT}{extra}")
    drop_copies_of_z3()
    stamp.write_text(wanted)


def install_beside(extra: str, build: Callable[[], None]) -> None:
    make_environment()
    with ThreadPoolExecutor() as beside:
        installing = beside.submit(install_engine, extra)
        build()
        installing.result()


def lean_version(folder: Path) -> str:
    """Empty if there is no Lean. Elan picks one by the folder."""
    if not (shutil.which("lean") and shutil.which("lake")):
        return ""
    return subprocess.run(["lean", "--short-version"], cwd=folder, capture_output=True, text=True).stdout.strip()


def is_new_enough(version: str) -> bool:
    found, oldest = ([*map(int, re.findall(r"\d+", each)[:2])] for each in (version, LEAN_VERSION))
    return found >= oldest


def install_lean() -> None:
    os.environ["PATH"] = f"{TOOLCHAIN / 'bin'}{os.pathsep}{os.environ['PATH']}"
    if is_new_enough(lean_version(ROOT)):
        return
    # conda-forge's Lean splits its own path at spaces when it links.
    folder = Path.home() / ".cache" / "mallet" / f"lean-{LEAN_VERSION}" if " " in str(ROOT) else TOOLCHAIN
    print(f"Installing Lean {LEAN_VERSION} in {folder}", flush=True)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with borrowed(PYTHON, "py-rattler") as programs:
        run(programs / "python", ROOT / "scripts" / "fetch_lean.py", LEAN_VERSION, folder)
    if folder != TOOLCHAIN:
        TOOLCHAIN.unlink(missing_ok=True)
        TOOLCHAIN.symlink_to(folder)


def build_in_checkout(*targets: str) -> None:
    install_lean()
    run("lake", "build", *targets)


def set_up_project() -> None:
    version = lean_version(Path.cwd())
    mismatch = f"Mallet is made for Lean {LEAN_VERSION}, and this project has {version}."
    comfort = "Files that do not import Mallet build as before."
    if not is_new_enough(version):
        sys.exit(f"Set-up stopped: {mismatch} Move the project to that Lean or a later one. {comfort}")
    cure = "Put that right." if version == LEAN_VERSION else f"{mismatch} A later Mallet may build with it."
    install_beside("", lambda: run("lake", "build", "mallet/Mallet", cure=f"{cure} {comfort}"))
    mallet = VENV / "bin" / "mallet"
    # One that is running may have older code.
    subprocess.run([mallet, "engine", "stop"], stdout=subprocess.DEVNULL, check=False)
    run(mallet, "index", "Init")
    print("Mallet is ready. Write `import Mallet`, and `hammer` at a goal.")


def install_provers() -> None:
    if not (missing := [program for program in ("eprover", "cvc5") if not shutil.which(program)]):
        return
    if not shutil.which("apt-get"):
        sys.exit(f"The tests need {' and '.join(missing)} on PATH. A cvc5 must be one that reads TPTP, such as 1.0.3.")
    print(f"Installing {' and '.join(missing)} with apt-get", flush=True)
    apt = [*["sudo"] * (os.geteuid() != 0), "apt-get", "-qq"]
    run(*apt, "update")
    run(*apt, "install", "--no-install-recommends", *missing)


def main(arguments: list[str]) -> None:
    if sys.platform == "win32":
        sys.exit("Mallet needs Linux or macOS, so on Windows run it inside WSL.")
    # The first run must leave its bytecode, or the engine would compile all that it imports at every start.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    if arguments == ["engine"]:
        set_up_project()
    elif arguments == ["demo"]:
        install_beside("", lambda: build_in_checkout("Mallet"))
    elif arguments == ["checkout"]:
        install_beside("[dev]", build_in_checkout)
    elif arguments == ["provers"]:
        install_provers()
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main(sys.argv[1:])
