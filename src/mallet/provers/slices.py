"""The ways to run a prover. Lean's schedule names them."""

from dataclasses import dataclass, field

from mallet.provers.first_order import FirstOrderEncoding
from mallet.provers.smtlib import Encoding


@dataclass(frozen=True)
class Slice:
    #: A module with a `refute` function. Only workers import it.
    driver: str
    encoding: type[Encoding]
    options: dict[str, str] = field(default_factory=dict)


CVC5 = "mallet.provers.run_cvc5"
Z3 = "mallet.provers.run_z3"

SLICES = {
    "z3": Slice(Z3, FirstOrderEncoding),
    "cvc5": Slice(CVC5, FirstOrderEncoding, {"enum-inst": "true"}),
    # Tries small terms alongside matching, where the others wait until matching has run dry.
    "cvc5-enumerating": Slice(CVC5, FirstOrderEncoding, {"enum-inst": "true", "enum-inst-interleave": "true"}),
    # Can invent a lambda.
    "cvc5-higher-order": Slice(CVC5, Encoding, {"mbqi": "true", "mbqi-enum": "true"}),
}
