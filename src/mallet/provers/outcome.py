"""What a prover found."""

from dataclasses import dataclass, field
from typing import Literal

from mallet.provers.problem import Json


@dataclass(frozen=True)
class Refutation:
    """In the prover's own terms."""

    #: The names of the assertions that it used.
    core: list[str]
    #: For each instance, the term put for each variable.
    instances: list[dict[str, str]]


@dataclass(frozen=True)
class Outcome:
    status: Literal["proved", "unknown", "timeout", "crashed"]
    slice: str
    used: list[int] = field(default_factory=list)
    instances: list[Json] = field(default_factory=list)
    detail: str = ""
