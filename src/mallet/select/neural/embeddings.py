"""The embeddings of a catalog's theorems, and the search among those that a goal can see."""

import hashlib
import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from mallet.arrays import Array, Growing
from mallet.cache import seal, unseal
from mallet.select.catalog import Catalog
from mallet.select.scope import NO_ROWS, View

# Every selector imports this file, and few have the `neural` extra.
if TYPE_CHECKING:
    from mallet.select.neural.encoder import Encoder

ABSENT = -1


class Embeddings:
    """The vectors of the rows of one catalog. Vectors are cached on disk under their signature's hash."""

    def __init__(self, encoder: "Encoder", cache: Path) -> None:
        import faiss

        self._faiss = faiss
        self.encoder, self.printing = encoder, encoder.card.printing
        self._path = cache / "embeddings-2" / f"{encoder.digest}.sqlite"
        self._index = faiss.IndexFlatIP(encoder.width)
        self._slots = Growing(np.empty(0, np.int32))
        self._lock = threading.Lock()

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self._path)) as database, database:
                database.executescript(
                    "pragma synchronous = off; create table if not exists vectors (hash blob primary key, vector blob)"
                )
                yield database
        except (sqlite3.Error, UnicodeError) as error:
            # A damaged file would stay useless for good.
            if getattr(error, "sqlite_errorcode", None) not in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL):
                self._path.unlink(missing_ok=True)
            raise OSError(error) from error

    def _vectors(self, signatures: Sequence[str], keep: bool) -> Array:
        texts = {hashlib.sha256(text.encode()).digest()[:16]: text for text in signatures}
        stored: dict[str, bytes] = {}
        # A cache that cannot be used costs time, and nothing else.
        with suppress(OSError), self._database() as database:
            for key, text in texts.items():
                for (sealed,) in database.execute("select cast(vector as blob) from vectors where hash = ?", [key]):
                    if (row := unseal(sealed or b"")) and row.startswith(key):
                        stored[text] = row.removeprefix(key)
        new = {key: text for key, text in texts.items() if text not in stored}
        encoded = self.encoder.encode(list(new.values())).astype("<f2")
        stored |= {text: vector.tobytes() for text, vector in zip(new.values(), encoded, strict=True)}
        if keep:
            rows = [(key, seal(key + stored[text])) for key, text in new.items()]
            with suppress(OSError), self._database() as database:
                database.executemany("replace into vectors values (?, ?)", rows)
        whole = np.frombuffer(b"".join(stored[text] for text in signatures), "<f2")
        return whole.reshape(len(signatures), -1).astype(np.float32)

    def _slots_of(self, rows: Array) -> Array:
        self._slots.extend(np.full(max(0, rows.max(initial=0) + 1 - len(self._slots.items)), ABSENT))
        return self._slots.items[rows]

    def lacks(self, rows: Array) -> Array:
        with self._lock:
            absent: Array = self._slots_of(rows) == ABSENT
            return absent

    def add(self, signatures: dict[int, str], keep: bool = True) -> None:
        """Takes signatures by row. Without `keep`, nothing goes to the disk."""
        rows = np.array(list(signatures), np.int64)
        if len(rows := rows[self.lacks(rows)]):
            vectors = self._vectors([signatures[row] for row in rows], keep)
            with self._lock:
                self._slots.items[rows] = self._index.ntotal + np.arange(len(rows))
                self._index.add(vectors)

    def add_module(self, catalog: Catalog, rows: range, signatures: Mapping[str, str], keep: bool = True) -> None:
        """Adds the citable theorems among `rows`. `signatures` is by name."""
        is_theorem, is_private, names = catalog["is_theorem"], catalog["is_private"], catalog.names
        citable = (row for row in rows if is_theorem[row] and not is_private[row])
        self.add({row: signatures[names[row]] for row in citable if names[row] in signatures}, keep)

    def encode_state(self, state: str) -> Array:
        vector: Array = self.encoder.encode([state])[0]
        return vector

    def search(self, view: View, state: Array, count: int) -> tuple[Array, Array]:
        """The positions of the citable theorems nearest to `state`, and their cosines."""
        positions = view.citable(np.arange(len(view.theorems)))
        with self._lock:
            slots = self._slots_of(view.theorems[positions])
            # Rows that have no vector land in the spare last entry.
            position_of = np.full(self._index.ntotal + 1, ABSENT)
            position_of[slots] = positions
            if not (count := min(count, self._index.ntotal)):
                return NO_ROWS, np.empty(0)
            allowed = np.packbits(position_of[:-1] != ABSENT, bitorder="little")
            among = self._faiss.IDSelectorBitmap(allowed)
            cosines, found = self._index.search(state[None], count, params=self._faiss.SearchParameters(sel=among))
        return position_of[found[found >= 0]], cosines[found >= 0]

    def similarity(self, rows: Array, state: Array) -> Array:
        cosines = np.zeros(len(rows), np.float32)
        with self._lock:
            slots = self._slots_of(rows)
            cosines[slots != ABSENT] = self._index.reconstruct_batch(slots[slots != ABSENT]) @ state
        return cosines
