"""Finds the selector that a name or a path stands for."""

import json
from pathlib import Path

from mallet.errors import MalletError, needing_extra, reading
from mallet.select.baselines import BASELINES
from mallet.select.forest import Forest, ForestFile
from mallet.select.neural.embeddings import Embeddings
from mallet.select.ranker import SHIPPED, Ranker, RankerFile
from mallet.select.selector import NeuralSelector, Selector


def is_url(model: str) -> bool:
    """Such a model is a server of the paper's protocol, which only the engine can call."""
    return model.startswith(("http://", "https://"))


def load_embeddings(encoder: str, cache: Path, may_download: bool = True) -> Embeddings:
    if not (may_download or Path(encoder).is_dir()):
        raise MalletError(
            f"{encoder} is no folder here, and a file alone may not have Mallet download a model. To allow it, set "
            "MALLET_MODEL in your environment to what `mallet.model` names."
        )
    with needing_extra("neural"):
        from mallet.select.neural.loading import load_encoder

        return Embeddings(load_encoder(encoder, cache, may_download), cache)


def _load_file(path: Path, cache: Path, may_download: bool) -> Selector:
    with reading(path, "a model that this Mallet can read", "Make one with `mallet train`."):
        content = json.loads(path.read_bytes())
        if content["format"] == "mallet-forest":
            return Forest(ForestFile.model_validate(content))
        file = RankerFile.model_validate(content)
        if file.encoder is None:
            return Ranker(file)
        beside = path.parent / file.encoder
        return Ranker(file, load_embeddings(str(beside) if beside.exists() else file.encoder, cache, may_download))


def load_selector(model: str, cache: Path, may_download: bool = True) -> Selector:
    if model in BASELINES:
        return BASELINES[model]()
    path = SHIPPED if model in ("", "shipped") else Path(model)
    if path.is_file():
        return _load_file(path, cache, may_download)
    # Only `owner/name` can be a model on the hub.
    if not path.is_dir() and (len(path.parts) != 2 or path.is_absolute() or path.suffix == ".json"):
        raise MalletError(
            f"There is no model {model}. Give a model's path, the `owner/name` of a sentence-transformers "
            f"model, or one of: shipped, {', '.join(BASELINES)}."
        )
    return NeuralSelector(load_embeddings(model, cache, may_download))
