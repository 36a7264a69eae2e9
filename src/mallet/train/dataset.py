"""A dataset's folder."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from pydantic import BaseModel

from mallet.cache import write_atomically
from mallet.errors import MalletError, needing_extra, reading
from mallet.lean.toolchain import Printing

with needing_extra("data"):
    import pyarrow as pa
    import pyarrow.parquet as pq

VERSION = 1
Part = Literal["premises", "states"]
TEXT, NUMBER, FLAG, NAMES = pa.string(), pa.int32(), pa.bool_(), pa.list_(pa.string())
SCHEMAS = {
    "modules": pa.schema({"module": TEXT, "imports": NAMES}),
    "premises": pa.schema(
        {"module": TEXT, "name": TEXT, "kind": TEXT, "signature": TEXT, "is_private": FLAG}
        | {"first_line": NUMBER, "last_line": NUMBER}
    ),
    "states": pa.schema(
        {"module": TEXT, "theorem": TEXT, "signature": TEXT, "first_line": NUMBER, "bucket": TEXT}
        | {"trainable": FLAG, "line": NUMBER, "column": NUMBER, "tactic": TEXT, "state": TEXT}
        | {"premises": NAMES, "tactic_premises": NAMES}
    ),
}


class Manifest(BaseModel):
    format: Literal["mallet-dataset"]
    version: Literal[1]
    printing: Printing


class Origin(BaseModel):
    """What a file was made from, so that a second run can tell whether it still holds."""

    version: int = VERSION
    digest: str = ""
    has_tactics: bool = False


class Dataset:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        manifest = folder / "manifest.json"
        with reading(manifest, f"a Mallet dataset of version {VERSION}", "Make one with `mallet extract`."):
            self.printing = Manifest.model_validate(json.loads(manifest.read_bytes())).printing

    @classmethod
    def create(cls, folder: Path, printing: Printing) -> "Dataset":
        """Resumes the dataset in `folder`, if there is one."""
        if not (folder.exists() and any(folder.iterdir())):
            manifest = Manifest(format="mallet-dataset", version=1, printing=printing)
            write_atomically(folder / "manifest.json", manifest.model_dump_json(indent=1).encode())
        elif not (folder / "manifest.json").exists():
            raise MalletError(f"{folder} holds other files. Give an empty folder, or a dataset to go on with.")
        if (dataset := cls(folder)).printing != printing:
            raise MalletError(f"{folder} is a {dataset.printing} dataset, not a {printing} one. Give another folder.")
        return dataset

    def _path(self, part: Part | Literal["modules"], module: str) -> Path:
        return self.folder / (f"{part}/{quote(module, safe='')}.parquet" if module else f"{part}.parquet")

    def write(self, part: Part | Literal["modules"], module: str, rows: Sequence[object], origin: Origin) -> None:
        table = pa.Table.from_pylist(rows, SCHEMAS[part].with_metadata({"mallet": origin.model_dump_json()}))
        stream = pa.BufferOutputStream()
        pq.write_table(table, stream, compression="zstd", write_page_checksum=True)
        write_atomically(self._path(part, module), stream.getvalue().to_pybytes())

    def read(self, part: Part | Literal["modules"], module: str = "") -> tuple[pa.Table, Origin]:
        path = self._path(part, module)
        with reading(path, f"a table of {part} of version {VERSION}", "Run `mallet extract` again to mend it."):
            table = pq.ParquetFile(path, page_checksum_verification=True).read(use_threads=False)
            origin = Origin.model_validate_json((table.schema.metadata or {}).get(b"mallet", b"null"))
            if origin.version != VERSION or not table.schema.equals(SCHEMAS[part]):
                raise ValueError("its version or its columns differ")
            return table, origin

    def has(self, part: Part, module: str) -> bool:
        return self._path(part, module).exists()

    def holds(self, part: Part, module: str, wanted: Origin) -> bool:
        """Whether the module's file is whole, up to date, and has tactics if `wanted` has."""
        try:
            origin = self.read(part, module)[1]
        except MalletError:
            return False
        return origin.digest == wanted.digest and origin.has_tactics >= wanted.has_tactics
