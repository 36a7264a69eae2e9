"""TPTP's TFF0. Functions become values with an `apply` symbol; lambdas, and formulas used as terms, get names."""

from collections.abc import Hashable, Sequence

from mallet.provers.clauses import FirstOrderReader
from mallet.provers.problem import Sort, Term, direct_arities, shape_of, split_binders, split_sort
from mallet.provers.tptp import Tptp, operator


class Tff0(Tptp):
    language = "tff"
    has_functions = False
    reader = FirstOrderReader

    def __init__(self, facts: Sequence[Term]) -> None:
        super().__init__(facts)
        self._arities = direct_arities(facts)
        self._lifted: dict[Hashable, str] = {}

    def sort(self, sort: Sort) -> str:
        if sort == "Bool" and "yes" not in self._declarations:
            self._declarations |= dict.fromkeys(("yes", "no"), super().sort(sort))
            self._axioms += ["(yes != no)", f"(! [B: {super().sort(sort)}] : ((B = yes) | (B = no)))"]
        return super().sort(sort)

    def _call(self, name: str, args: Sequence[tuple[str, Sort]], result: str) -> str:
        domains = [self.sort(sort) for _, sort in args]
        product = f"({' * '.join(domains)})" if len(domains) > 1 else "".join(domains)
        self._declarations[name] = f"{product} > {result}" if args else result
        return f"{name}({', '.join(text for text, _ in args)})" if args else name

    def _applied(self, name: str, args: Sequence[tuple[str, Sort]], result: Sort) -> str:
        """Whatever gives a truth value is a predicate."""
        return self._call(name, args, "$o" if result == "Bool" else self.sort(result))

    def _typed(self, terms: Sequence[Term]) -> list[tuple[str, Sort]]:
        return [(self.term(term), term.sort) for term in terms]

    def _apply(self, text: str, sort: Sort, args: Sequence[Term]) -> str:
        for arg in args:
            assert isinstance(sort, tuple)
            text = self._applied(f"apply_{self.sort(sort)}", [(text, sort), *self._typed([arg])], sort[1])
            sort = sort[1]
        return text

    def atom(self, term: Term) -> str:
        if term.op == "var":
            self.sort(term.sort)
            return f"(X{term.value} = yes)"
        return self._application(term)

    def _application(self, term: Term) -> str:
        if term.op not in ("app", "sym"):
            self._meanings[name := operator(term)[0]] = term
            return self._applied(name, self._typed(term.args), term.sort)
        function, *args = term.args or [term]
        if function.op != "sym":
            return self._apply(self.term(function), function.sort, args)
        direct = self._arities[function]
        rest = split_sort(function.sort, direct)[1]
        return self._apply(self._applied(f"c{function.value}", self._typed(args[:direct]), rest), rest, args[direct:])

    def term(self, term: Term) -> str:
        if term.op == "var":
            return f"X{term.value}"
        if term.op in ("lambda", "ite") or term.sort == "Bool":
            return self._lift(term)
        return self._application(term)

    def _lift(self, term: Term) -> str:
        """A new function of the term's free variables, with the axiom that defines it."""
        free, is_new = term.free_variables(), shape_of(term) not in self._lifted
        name = self._lifted.setdefault(shape_of(term), f"lifted{len(self._lifted)}")
        text = self._call(name, self._typed(free), self.sort(term.sort))
        if is_new:
            self._axioms.append(self.binders("!", free, self._definition(text, term)))
        return text

    def _definition(self, text: str, term: Term) -> str:
        if term.sort == "Bool":
            return f"(({text} = yes) <=> {self.formula(term)})"
        if term.op == "ite":
            condition, yes, no = self.formula(term.args[0]), self.term(term.args[1]), self.term(term.args[2])
            return f"(({condition} => ({text} = {yes})) & ({condition} | ({text} = {no})))"
        variables, body = split_binders(term)
        applied = self._apply(text, term.sort, variables)
        equation = (
            f"({applied} <=> {self.formula(body)})" if body.sort == "Bool" else f"({applied} = {self.term(body)})"
        )
        return self.binders("!", variables, self.guarded(variables, "=>", equation))
