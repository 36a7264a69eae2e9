"""Drives Z3."""

from collections.abc import Mapping

import z3

from mallet.provers.outcome import Budget, Model, Refutation

# Roughly what it spends on a laptop.
RESOURCES_PER_MILLI = 2000
LIMITS_MET = ("timeout", "canceled", "max. resource limit exceeded")


def refute(script: str, options: Mapping[str, str], budget: Budget) -> Refutation | Model:
    for name, value in {"proof": "true", "unsat_core": "true", **options}.items():
        z3.set_param(name, value)
    context = z3.Context()
    solver = z3.SimpleSolver(ctx=context)
    solver.set(timeout=budget.wall_millis)
    if budget.seed is not None:
        solver.set(rlimit=min(1 + budget.millis * RESOURCES_PER_MILLI, 2**32 - 1), random_seed=budget.seed)
    solver.from_string(script)
    if (verdict := solver.check()) == z3.unknown and solver.reason_unknown() in LIMITS_MET:
        raise TimeoutError
    if verdict != z3.unsat:
        return _numbers(solver.model()) if verdict == z3.sat else {}
    return Refutation([str(name) for name in solver.unsat_core()], _instances(solver.proof()))


def _numbers(model: z3.ModelRef) -> Model:
    values = {symbol.name(): model[symbol] for symbol in model.decls() if symbol.arity() == 0}
    return {name: value.as_long() for name, value in values.items() if z3.is_int_value(value)}


def _instances(proof: z3.ExprRef) -> list[dict[str, str]]:
    instances, seen, pending = [], set(), [proof]
    while pending:
        step = pending.pop()
        if step.get_id() in seen or not z3.is_app(step):
            continue
        seen.add(step.get_id())
        # A step's arguments are its premises, and last its conclusion.
        *premises, conclusion = step.children() or [None]
        pending += premises
        if step.decl().kind() == z3.Z3_OP_PR_QUANT_INST:
            # The conclusion is `(or (not quantifier) instance)`.
            quantifier = conclusion.arg(0).arg(0)
            terms = step.decl().params()
            instances.append({quantifier.var_name(i): term.sexpr() for i, term in enumerate(terms)})
    return instances
