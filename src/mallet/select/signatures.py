"""Gives a selector that reads text the signatures of a library."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from mallet.corpus.store import Store
from mallet.corpus.toolchain import Toolchain
from mallet.errors import MalletError
from mallet.select.catalog import Catalog

if TYPE_CHECKING:
    from mallet.neural.embeddings import Embeddings


def embed_modules(
    embeddings: "Embeddings",
    catalog: Catalog,
    store: Store,
    toolchain: Toolchain,
    modules: Mapping[str, tuple[str, range]],
) -> Iterator[str]:
    """Takes each module's digest and rows, and yields the modules as they are done."""
    is_citable = catalog["is_theorem"] & ~catalog["is_private"]
    digests = {module: digest for module, (digest, _) in modules.items()}
    for module, premises in store.premises(toolchain, digests, embeddings.printing):
        if isinstance(premises, MalletError):
            raise premises
        signatures = {premise.name: premise.signature for premise in premises}
        rows = [row for row in modules[module][1] if is_citable[row] and catalog.names[row] in signatures]
        embeddings.add({row: signatures[catalog.names[row]] for row in rows})
        yield module
