"""Selects premises for a statement, and then tries to prove three."""

from mallet.api import Project, Statement

ANTISYMMETRY = Statement("∀ a b : Nat, a ∣ b → b ∣ a → a = b")
GOALS = [
    ANTISYMMETRY,
    Statement("∀ l : List Nat, l.reverse.length = l.length"),
    Statement("∀ a b : Nat, a - b + b = a"),
]

with Project(".") as project:
    print("Premises:", ", ".join(premise.name for premise in project.select(ANTISYMMETRY, count=4)))
    for result in project.prove_all(GOALS, timeout=10):
        print(f"\n{result.state}\n{result.script or result.message}")
