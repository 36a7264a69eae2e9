"""The ways to run a prover. Lean's schedules name them."""

import importlib
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field

from mallet.provers import szs
from mallet.provers.derivation import facts_in, read_inferences
from mallet.provers.first_order import FirstOrderEncoding
from mallet.provers.instances import read_instances
from mallet.provers.outcome import Budget, Outcome, Refutation
from mallet.provers.problem import Term
from mallet.provers.smtlib import Encoding
from mallet.provers.tptp import Th0, Tptp
from mallet.provers.tptp_first_order import Tff0


@dataclass(frozen=True)
class SmtSlice:
    #: A module with a `refute` function. Only workers import it.
    driver: str
    encoding: type[Encoding]
    options: dict[str, str] = field(default_factory=dict)

    def can_run(self, _: Budget) -> bool:
        return True

    def refute(self, facts: Sequence[Term], budget: Budget) -> Outcome:
        encoding = self.encoding(facts)
        answer = importlib.import_module(self.driver).refute(encoding.script(), self.options, budget)
        if not isinstance(answer, Refutation):
            symbols = {name: term.value for name, term in encoding.meanings.items() if term.op == "sym"}
            return Outcome("unknown", model=[(symbols[name], answer[name]) for name in symbols if name in answer])
        used = sorted(int(fact.removeprefix("f")) for fact in answer.core)
        return Outcome("proved", used=used, instances=read_instances(encoding, answer.instances))


@dataclass(frozen=True)
class TptpSlice:
    encoding: type[Tptp]
    #: It reads the problem from its standard input.
    command: str

    def can_run(self, budget: Budget) -> bool:
        return budget.seed is None and shutil.which(self.command.split()[0]) is not None

    def refute(self, facts: Sequence[Term], budget: Budget) -> Outcome:
        encoding = self.encoding(facts)
        if (proof := szs.refute(encoding.script(), self.command.split(), budget.millis)) is None:
            return Outcome("unknown")
        return Outcome("proved", used=facts_in(proof), inferences=read_inferences(proof, encoding.read_clause))


CVC5 = "mallet.provers.run_cvc5"
Z3 = "mallet.provers.run_z3"
E_OPTIONS = "--auto --silent --tstp-format --proof-object --cpu-limit={seconds}"
# Lean's `if` and `decide` put formulas inside terms. Hoisting splits on those, where the modes alone get stuck.
ZIPPERPOSITION_OPTIONS = (
    "--mode=ho-pragmatic --avatar=off --select=bb+e-selection2"
    " --boolean-reasoning=bool-hoist --bool-hoist-simpl=true --bool-select=LI"
)

SLICES: dict[str, SmtSlice | TptpSlice] = {
    "z3": SmtSlice(Z3, FirstOrderEncoding),
    "cvc5": SmtSlice(CVC5, FirstOrderEncoding, {"enum-inst": "true"}),
    # Tries small terms alongside matching, where the others wait until matching has run dry.
    "cvc5-enumerating": SmtSlice(CVC5, FirstOrderEncoding, {"enum-inst": "true", "enum-inst-interleave": "true"}),
    # Can invent a lambda.
    "cvc5-higher-order": SmtSlice(CVC5, Encoding, {"mbqi": "true", "mbqi-enum": "true"}),
    "e": TptpSlice(Tff0, f"eprover {E_OPTIONS}"),
    # E's name for itself when it is configured with `--enable-ho`.
    "e-higher-order": TptpSlice(Th0, f"eprover-ho {E_OPTIONS}"),
    # From 5.1 on, Vampire always gives the facts' names, and has no such option.
    "vampire": TptpSlice(
        Tff0, "vampire --input_syntax tptp --proof tptp --ignore_missing on --output_axiom_names on -t {seconds}"
    ),
    "zipperposition": TptpSlice(Th0, f"zipperposition -i tptp -o tptp --timeout {{seconds}} {ZIPPERPOSITION_OPTIONS}"),
}
#: What the name `tptp` stands for.
TPTP_SLICES = [name for name, entry in SLICES.items() if isinstance(entry, TptpSlice)]
