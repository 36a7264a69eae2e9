"""Gives a selector that reads text the signatures of a library."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from mallet.index.store import Store
from mallet.lean.toolchain import Toolchain
from mallet.select.catalog import Catalog

if TYPE_CHECKING:
    from mallet.select.neural.embeddings import Embeddings


def citable_signatures(catalog: Catalog, rows: range, signatures: Mapping[str, str]) -> dict[int, str]:
    is_theorem, is_private, names = catalog["is_theorem"], catalog["is_private"], catalog.names
    citable = (row for row in rows if is_theorem[row] and not is_private[row])
    return {row: signatures[names[row]] for row in citable if names[row] in signatures}


def embed_modules(
    embeddings: "Embeddings",
    catalog: Catalog,
    store: Store,
    toolchain: Toolchain,
    modules: Mapping[str, tuple[str, range]],
) -> Iterator[str]:
    """Takes each module's digest and rows, and yields the modules as they are done."""
    digests = {module: digest for module, (digest, _) in modules.items()}
    for module, signatures in store.signatures(toolchain, digests, embeddings.printing):
        embeddings.add(citable_signatures(catalog, modules[module][1], signatures))
        yield module
