"""What a prover may spend, and what it found."""

from dataclasses import dataclass, field
from typing import Literal

from mallet.provers.derivation import Inference
from mallet.provers.problem import Json

# Resources may run out far more slowly than the clock. This only guards against a prover that stops counting them.
DETERMINISTIC_SLACK = 20


@dataclass(frozen=True)
class Budget:
    millis: int
    #: With a seed, the run is deterministic: `millis` is turned into the prover's own count of resources.
    seed: int | None = None

    @property
    def wall_millis(self) -> int:
        return max(1, self.millis * (1 if self.seed is None else DETERMINISTIC_SLACK))


@dataclass(frozen=True)
class Refutation:
    """In the prover's own terms."""

    #: The names of the assertions that it used.
    core: list[str]
    #: For each instance, the term put for each variable.
    instances: list[dict[str, str]]


#: What a prover that found no proof took the integer constants to be, by their names.
Model = dict[str, int]


@dataclass(frozen=True)
class Outcome:
    status: Literal["proved", "unknown", "timeout", "crashed", "absent"]
    slice: str = ""
    #: For a proof: the numbers of the facts that it used, its instances of them, and the steps of its derivation.
    used: list[int] = field(default_factory=list)
    instances: list[Json] = field(default_factory=list)
    inferences: list[Inference] = field(default_factory=list)
    #: Without a proof: symbols, each with a number, at which the facts may all hold.
    model: list[tuple[int, int]] = field(default_factory=list)
    detail: str = ""
