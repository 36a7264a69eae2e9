"""Provers take every sort to be inhabited, and Lean does not."""

from collections.abc import Iterable

from mallet.provers.problem import Sort, Term, split_sort


class Inhabitants:
    def __init__(self, symbols: Iterable[Term]) -> None:
        self._known: set[Sort] = {"Bool", "Nat", "Int", "Real", *(symbol.sort for symbol in symbols)}
        while new := {s[1] for s in self._known if isinstance(s, tuple) and self._has_one(s[0])} - self._known:
            self._known |= new

    def _has_one(self, sort: Sort) -> bool:
        domains, result = split_sort(sort)
        return sort in self._known or result in self._known or result in domains or sort in [(d, d) for d in domains]

    def guards(self, variables: Iterable[Term]) -> list[str]:
        """The names of the propositions that must hold before there is anything for `variables` to range over."""
        sorts = dict.fromkeys(variable.sort for variable in variables)
        return [f"inhabited_{split_sort(sort)[1]}" for sort in sorts if not self._has_one(sort)]
