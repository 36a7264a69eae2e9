"""Lean refuses a circle of files. This refuses a circle of folders, as `lint-imports` does for Python."""

import re
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parents[1] / "Mallet"
IMPORT = re.compile(r"^(?:public )?(?:meta )?import (?:all )?Mallet\.(\w+)", re.MULTILINE)


def test_the_folders_of_the_lean_package_import_one_way():
    graph = {}
    for file in ROOT.rglob("*.lean"):
        folder = Path(file.relative_to(ROOT).parts[0]).stem
        graph.setdefault(folder, set()).update(set(IMPORT.findall(file.read_text(encoding="utf-8"))) - {folder})
    order = list(TopologicalSorter(graph).static_order())
    assert order.index("Premise") < order.index("Search") < order.index("Rules") < order.index("Frontend")
