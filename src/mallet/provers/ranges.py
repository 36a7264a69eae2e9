"""A prover's sort may be larger than Lean's type. It is never empty, and in SMT-LIB a `Nat` is an integer.

So a variable needs guards. With real functions, equality also needs care: two of them may differ only at
arguments that Lean lacks.
"""

from collections.abc import Iterable, Sequence
from functools import reduce

from mallet.provers.problem import Sort, Term, apply, bind, split_sort, symbols_of

ZERO = Term("num", "Nat")


def _implies(conditions: Sequence[Term], claim: Term) -> Term:
    return reduce(lambda rest, condition: Term("imp", "Bool", (condition, rest)), reversed(conditions), claim)


class Ranges:
    """Builds guards, with two more operations: `inhabited`, of a numbered sort, and `identical`, a bare `=`."""

    def __init__(self, facts: Sequence[Term], *, has_integers: bool, has_functions: bool) -> None:
        self._has_integers, self._has_functions = has_integers, has_functions
        numbers = (term.value for fact in facts for term in fact.subterms() if term.op == "var")
        self._last_variable = max(numbers, default=0)
        self._known: set[Sort] = {"Bool", "Nat", "Int", "Real", *(s.sort for s in symbols_of(facts) if s.is_total)}
        while new := {s[1] for s in self._known if isinstance(s, tuple) and self._is_inhabited(s[0])} - self._known:
            self._known |= new

    def fresh(self, sort: Sort) -> Term:
        self._last_variable += 1
        return Term("var", sort, value=self._last_variable)

    def _is_inhabited(self, sort: Sort) -> bool:
        domains, result = split_sort(sort)
        return sort in self._known or result in self._known or result in domains

    def _inhabited(self, sorts: Iterable[Sort]) -> list[Term]:
        return [
            Term("inhabited", "Bool", value=int(sort[1:]))
            if isinstance(sort, str)
            else _implies(self._inhabited(sort[:1]), *self._inhabited(sort[1:]) or [Term("true", "Bool")])
            for sort in dict.fromkeys(sorts)
            if not self._is_inhabited(sort)
        ]

    def _is_exact(self, sort: Sort) -> bool:
        """Whether the prover's values are just Lean's."""
        if isinstance(sort, tuple):
            return all(map(self._is_exact, sort))
        return self._is_inhabited(sort) and not (self._has_integers and sort == "Nat")

    def _has_spare_arguments(self, sort: Sort) -> bool:
        return not all(map(self._is_exact, split_sort(sort)[0]))

    def guards(self, variables: Sequence[Term]) -> list[Term]:
        """What holds if `variables` stand for values of Lean."""
        signs = [guard for variable in variables for guard in self._not_negative(variable)]
        respects = [guard for variable in variables if self._has_functions for guard in self._respects(variable)]
        return [*signs, *self._inhabited(variable.sort for variable in variables), *respects]

    def _not_negative(self, variable: Term) -> list[Term]:
        domains, result = split_sort(variable.sort)
        if result != "Nat" or not self._has_integers or (domains and not self._has_functions):
            return []
        args = list(map(self.fresh, domains))
        return [bind("forall", args, Term("le", "Bool", (ZERO, apply(variable, *args))))]

    def _respects(self, function: Term) -> list[Term]:
        """The claim that `function` does not tell apart two functions that are equal in Lean."""
        args = list(map(self.fresh, split_sort(function.sort)[0]))
        twins = {arg: self.fresh(arg.sort) for arg in args if self._has_spare_arguments(arg.sort)}
        if not twins:
            return []
        results = apply(function, *args), apply(function, *(twins.get(arg, arg) for arg in args))
        claim = _implies([Term("eq", "Bool", pair) for pair in twins.items()], Term("eq", "Bool", results))
        return [bind("forall", [*args, *twins.values()], claim)]

    def equality(self, left: Term, right: Term) -> Term:
        """Lean's `left = right`."""
        identical = Term("identical", "Bool", (left, right))
        if not (self._has_functions and self._has_spare_arguments(left.sort)):
            return identical
        domains, _ = split_sort(left.sort)
        # Where it can be kept, an equation between the functions themselves is of more use to a prover.
        if all(
            self._is_exact(domain) or (isinstance(domain, str) and not self._is_inhabited(domain)) for domain in domains
        ):
            return _implies(self._inhabited(domains), identical)
        args = list(map(self.fresh, domains))
        return bind("forall", args, Term("eq", "Bool", (apply(left, *args), apply(right, *args))))
