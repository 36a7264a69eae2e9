import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import mallet
from mallet.lean import package

ROOT = Path(__file__).parents[1]


def build(target, folder, out):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", target, "-d", out], cwd=folder, check=True)


def test_a_wheel_made_from_the_sdist_holds_the_lean_sources_and_the_model(tmp_path):
    build("sdist", ROOT, tmp_path)
    name = f"lean_mallet-{mallet.__version__}"
    with tarfile.open(tmp_path / f"{name}.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    build("wheel", tmp_path / name, tmp_path)
    with zipfile.ZipFile(tmp_path / f"{name}-py3-none-any.whl") as wheel:
        held = set(wheel.namelist())
    sources = [
        *ROOT.glob("Mallet/**/*.lean"),
        *ROOT.glob("MalletTools/**/*.lean"),
        *ROOT.glob("*.lean"),
        ROOT / "lean-toolchain",
    ]
    assert held >= {f"mallet_lean/{file.relative_to(ROOT).as_posix()}" for file in sources}
    assert held >= {
        "mallet/select/ranker.json",
        "mallet/lean/Read.lean",
        "mallet/lean/Tools.lean",
        "mallet/py.typed",
    }


def test_a_wheel_with_other_priorities_is_built_anew(tmp_path, monkeypatch):
    def digest(priorities):
        (tmp_path / "priorities.json").write_text(priorities)
        return package._digest.__wrapped__(Path("lake"))

    monkeypatch.setattr(package, "SOURCES", tmp_path)
    assert digest("{}") == digest("{}") != digest('{"rules": {}}')
