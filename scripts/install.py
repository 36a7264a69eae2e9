"""Installs what Mallet needs inside its own folder. It runs on a bare Python, and again costs nothing.

install.py engine    for a project that requires Mallet; `lake run mallet/setup` calls this
install.py checkout  for Mallet's own checkout: also the test tools, and Lean if need be
install.py provers   for the tests: Debian's programs of E and cvc5, unless they are on PATH
"""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
TOOLCHAIN = ROOT / ".toolchain"
LEAN_VERSION = (ROOT / "lean-toolchain").read_text().strip().rpartition(":v")[2]
OLDEST_PYTHON = (3, 11)


def run(*command: object, cure: str = "Put that right and run it again.") -> None:
    if subprocess.run([str(part) for part in command], check=False).returncode:
        sys.exit(f"Set-up stopped: `{' '.join(map(str, command))}` failed. {cure}")


def pip_install(*requirements: str) -> None:
    run(
        VENV / "bin" / "python",
        "-m",
        "pip",
        "install",
        "--quiet",
        "--disable-pip-version-check",
        *requirements,
    )


def install_engine(extra: str) -> None:
    stamp = VENV / f"installed{extra}"
    wanted = f"{ROOT}\n{(ROOT / 'pyproject.toml').read_text()}"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing Mallet's engine in {VENV}", flush=True)
    run(sys.executable, "-m", "venv", VENV)
    # Editable, so that `lake update` updates the engine along with the tactic.
    pip_install("--editable", f"{ROOT}{extra}")
    stamp.write_text(wanted)


def has_pinned_lean(folder: Path) -> bool:
    if not (shutil.which("lean") and shutil.which("lake")):
        return False
    answer = subprocess.run(["lean", "--version"], cwd=folder, capture_output=True, text=True, check=False)
    return f"version {LEAN_VERSION}," in answer.stdout


def install_lean() -> None:
    if (TOOLCHAIN / "bin").exists():
        os.environ["PATH"] = f"{TOOLCHAIN / 'bin'}{os.pathsep}{os.environ['PATH']}"
    if has_pinned_lean(ROOT):
        return
    # conda-forge's Lean splits its own path at spaces when it links.
    folder = Path.home() / ".cache" / "mallet" / f"lean-{LEAN_VERSION}" if " " in str(ROOT) else TOOLCHAIN
    print(f"Installing Lean {LEAN_VERSION} in {folder}", flush=True)
    run(sys.executable, "-m", "venv", VENV)
    pip_install("py-rattler")
    folder.parent.mkdir(parents=True, exist_ok=True)
    run(VENV / "bin" / "python", ROOT / "scripts" / "fetch_lean.py", LEAN_VERSION, folder)
    if folder != TOOLCHAIN:
        TOOLCHAIN.unlink(missing_ok=True)
        TOOLCHAIN.symlink_to(folder)
    os.environ["PATH"] = f"{TOOLCHAIN / 'bin'}{os.pathsep}{os.environ['PATH']}"


def build_in_project() -> None:
    is_other = not has_pinned_lean(Path.cwd())
    cure = f"Mallet is made for Lean {LEAN_VERSION}, and this project has another." if is_other else "Put that right."
    run("lake", "build", "mallet/Mallet", cure=f"{cure} Files that do not import Mallet build as before.")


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
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Mallet needs Python 3.11 or later. Put one first on PATH as `python3`.")
    if arguments == ["checkout"]:
        install_lean()
        with ThreadPoolExecutor() as beside:
            installing = beside.submit(install_engine, "[dev]")
            run("lake", "build", "--wfail")
            installing.result()
    elif arguments == ["provers"]:
        install_provers()
    elif arguments == ["engine"]:
        build_in_project()
        install_engine("")
        mallet = VENV / "bin" / "mallet"
        # One that is running may be of an older version.
        subprocess.run([mallet, "engine", "stop"], stdout=subprocess.DEVNULL, check=False)
        run(mallet, "index", "Init")
        print("Mallet is ready. Write `import Mallet`, and `hammer` at a goal.")
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main(sys.argv[1:])
