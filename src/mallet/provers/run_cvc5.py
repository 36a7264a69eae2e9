"""Drives cvc5."""

from collections.abc import Mapping

import cvc5

from mallet.provers.outcome import Budget, Model, Refutation

# Roughly what it spends on a laptop.
RESOURCES_PER_MILLI = 100
LIMITS_MET = (cvc5.UnknownExplanation.TIMEOUT, cvc5.UnknownExplanation.RESOURCEOUT)
# Instances are matched to facts by their variables' names, so quantifiers must stay as they are written.
FIXED_OPTIONS = {
    "produce-proofs": "true",
    "produce-unsat-cores": "true",
    "proof-granularity": "macro",
    "miniscope-quant": "off",
    "prenex-quant": "none",
    "var-elim-quant": "false",
    "incremental": "false",
}


def refute(script: str, options: Mapping[str, str], budget: Budget) -> Refutation | Model:
    solver = cvc5.Solver(cvc5.TermManager())
    limits = {"tlimit-per": budget.wall_millis}
    if budget.seed is not None:
        limits |= {"rlimit-per": 1 + budget.millis * RESOURCES_PER_MILLI, "seed": budget.seed}
    for name, value in {**FIXED_OPTIONS, **options, **limits}.items():
        solver.setOption(name, str(value))
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "problem")
    symbols = parser.getSymbolManager()
    while not (command := parser.nextCommand()).isNull():
        if (reply := command.invoke(solver, symbols)).startswith("(error"):
            raise ValueError(reply)
    if (verdict := solver.checkSat()).isUnknown() and verdict.getUnknownExplanation() in LIMITS_MET:
        raise TimeoutError
    if not verdict.isUnsat():
        return {}
    names = symbols.getNamedTerms()
    core = [names[term] for term in solver.getUnsatCore() if term in names]
    return Refutation(core, _instances(solver.getProof()))


def _instances(proofs: list[cvc5.Proof]) -> list[dict[str, str]]:
    instances, seen = [], set()
    while proofs:
        if (step := proofs.pop()) in seen:
            continue
        seen.add(step)
        children = step.getChildren()
        proofs += children
        if step.getRule() == cvc5.ProofRule.INSTANTIATE:
            variables, terms = children[0].getResult()[0], step.getArguments()[0]
            instances.append({str(variable): str(term) for variable, term in zip(variables, terms, strict=True)})
    return instances
