"""A copy of a project in which files have other texts, so that Lake can build on repairs that are not written."""

import json
import shutil
import tempfile
from pathlib import Path

from mallet.api import Project


class Rehearsal:
    def __init__(self, root: Path) -> None:
        self._root, self._texts = root, dict[Path, str]()
        self._copy: Path | None = None
        self._project: Project | None = None

    def path_of(self, file: Path) -> Path:
        return self._copy / file.relative_to(self._root) if self._copy else file

    def replace(self, file: Path, text: str) -> None:
        self._texts[file] = text
        if self._copy:
            # The copy of a read-only file is read-only too.
            self.path_of(file).unlink(missing_ok=True)
            self.path_of(file).write_bytes(text.encode())

    def can_begin(self) -> bool:
        return bool(self._texts) and not self._copy

    def begin(self) -> Project:
        """What has been built is copied too. The dependencies stay where they are."""
        root, self._copy = self._root, Path(tempfile.mkdtemp(prefix="mallet-")).resolve()
        manifest = json.loads(file.read_bytes()) if (file := root / "lake-manifest.json").exists() else {}
        packages = root / (manifest.get("packagesDir") or ".lake/packages")

        def left_out(folder: str, names: list[str]) -> list[str]:
            hidden = [name for name in names if name.startswith(".") and name != ".lake"]
            return hidden + [name for name in names if Path(folder, name) in (packages, file)]

        shutil.copytree(root, self._copy, ignore=left_out, ignore_dangling_symlinks=True, dirs_exist_ok=True)
        if packages.exists() and packages.is_relative_to(root):
            self.path_of(packages).symlink_to(packages)
        if manifest:
            for package in manifest.get("packages", []):
                if package["type"] == "path":
                    package["dir"] = str((root / package["dir"]).resolve())
            self.path_of(file).write_text(json.dumps(manifest), encoding="utf-8")
        for path, text in self._texts.items():
            self.replace(path, text)
        self._project = Project(self._copy)
        return self._project

    def close(self) -> None:
        if self._project:
            self._project.close()
        if self._copy:
            shutil.rmtree(self._copy, ignore_errors=True)
