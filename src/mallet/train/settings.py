"""The settings of an encoder's training."""

from typing import Literal

from pydantic import BaseModel

BASES = {
    "small": "sentence-transformers/all-MiniLM-L6-v2",
    "medium": "sentence-transformers/all-MiniLM-L12-v2",
    "large": "sentence-transformers/all-distilroberta-v1",
}


class EncoderSettings(BaseModel, frozen=True):
    """All that decides the result. A run is resumed only with the same."""

    base: str = "small"
    objective: Literal["infonce", "reprover"] = "infonce"
    #: B and B⁻ of the paper.
    batch: int = 256
    negatives: int = 3
    mask: bool = True
    temperature: float = 0.05
    learning_rate: float = 2e-4
    #: How many of a state's premises join one batch, and how many neighbouring theorems do.
    fan: int = 4
    neighbours: int = 4
    lean_tokens: int = 4000
    max_tokens: int = 96
    #: Training ends at whichever comes first.
    steps: int | None = None
    cpu_minutes: float | None = None
    seed: int = 0


def describe_recall(recall: float | None) -> str:
    return "no valid theorem to check on" if recall is None else f"pooled valid recall@32 {recall:.1f}%"
