"""Writes a problem in higher-order SMT-LIB, keeping Lean's meaning where the standard differs."""

from collections.abc import Sequence

from mallet.provers.problem import Sort, Term, apply, split_binders, split_sort, symbols_of
from mallet.provers.ranges import Ranges

SMT_NAMES = {"imp": "=>", "identical": "=", "le": "<=", "lt": "<", "add": "+", "sub": "-", "neg": "-", "mul": "*"}


def call(head: str, args: Sequence[str]) -> str:
    return f"({head} {' '.join(args)})" if args else head


class Encoding:
    logic = "HO_ALL"
    has_functions = True

    def __init__(self, facts: Sequence[Term]) -> None:
        self.facts = facts
        everything = [term for fact in facts for term in fact.subterms()]
        #: What each name in the script stands for, to read the prover's terms back.
        self.meanings = {self.name(term): term for term in everything if term.op in ("sym", "var")}
        self.ranges = Ranges(facts, has_integers=True, has_functions=self.has_functions)
        self._symbols = symbols_of(facts)
        self._sorts: dict[str, None] = {}
        self._declarations: dict[str, str] = {}
        self._axioms: list[str] = []

    def script(self) -> str:
        """Fact `i` is named `f<i>`. The facts come last, after the encoding's own axioms."""
        for symbol in self._symbols:
            self.declare(self.name(symbol), *split_sort(symbol.sort, self.arity(symbol)))
        facts = [f"(assert (! {self.term(fact)} :named f{i}))" for i, fact in enumerate(self.facts)]
        sorts = [f"(declare-sort {name} 0)" for name in self._sorts]
        axioms = [f"(assert {axiom})" for axiom in self._axioms]
        return "\n".join([f"(set-logic {self.logic})", *sorts, *self._declarations.values(), *axioms, *facts])

    @staticmethod
    def name(term: Term) -> str:
        return f"{'c' if term.op == 'sym' else 'x'}{term.value}"

    def arity(self, symbol: Term) -> int:
        return len(split_sort(symbol.sort)[0])

    def declare(self, name: str, domains: Sequence[Sort], result: Sort) -> None:
        if name in self._declarations:
            return
        sorts = [self.sort(domain) for domain in domains]
        self._declarations[name] = f"(declare-fun {name} ({' '.join(sorts)}) {self.sort(result)})"
        if result == "Nat":
            claim = f"(>= {call(name, [f'y{i}' for i in range(len(sorts))])} 0)"
            binders = " ".join(f"(y{i} {sort})" for i, sort in enumerate(sorts))
            self._axioms.append(f"(forall ({binders}) {claim})" if sorts else claim)

    def sort(self, sort: Sort) -> str:
        if isinstance(sort, tuple):
            return self.function_sort(sort)
        if sort.startswith("S"):
            self._sorts[sort] = None
        return "Int" if sort == "Nat" else sort

    def function_sort(self, sort: tuple[Sort, Sort]) -> str:
        domains, result = split_sort(sort)
        return call("->", [*map(self.sort, domains), self.sort(result)])

    def term(self, term: Term) -> str:
        match term.op:
            case "sym" | "var":
                return self.name(term)
            case "num":
                return f"{term.value}.0" if term.sort == "Real" else str(term.value)
            case "app":
                return self.application(term.args[0], term.args[1:])
            case "lambda":
                return self.abstraction(term)
            case "forall" | "exists":
                return self._quantifier(term)
            case "eq":
                return self.term(self.ranges.equality(*term.args))
            case "inhabited":
                self.declare(name := f"inhabited_S{term.value}", [], "Bool")
                return name
        args = [self.term(arg) for arg in term.args]
        match term.op, term.sort:
            case "cast", _:
                return call("to_real", args) if term.sort == "Real" != term.args[0].sort else args[0]
            case "sub", "Nat":
                return f"(let ((d {call('-', args)})) (ite (< d 0) 0 d))"
            case "div" | "mod", _:
                zero, op = ("0.0", "/") if term.sort == "Real" else ("0", term.op)
                if term.args[1].op == "num" and term.args[1].value:
                    return call(op, args)
                by_zero = "n" if op == "mod" else zero
                return f"(let ((n {args[0]}) (d {args[1]})) (ite (= d {zero}) {by_zero} ({op} n d)))"
        return call(SMT_NAMES.get(term.op, term.op), args)

    def application(self, function: Term, args: Sequence[Term]) -> str:
        parts = [self.term(part) for part in (function, *args)]
        direct = function.op in ("sym", "var") and len(args) == len(split_sort(function.sort)[0])
        return call(parts[0], parts[1:]) if direct else call("@", parts)

    def abstraction(self, term: Term) -> str:
        variables, body = [], term
        while isinstance(body.sort, tuple):
            variables.append(body.args[0] if body.op == "lambda" else self.ranges.fresh(body.sort[0]))
            body = body.args[1] if body.op == "lambda" else apply(body, variables[-1])
        return f"(lambda ({self.binders(variables)}) {self.term(body)})"

    def binders(self, variables: Sequence[Term]) -> str:
        return " ".join(f"({self.name(variable)} {self.sort(variable.sort)})" for variable in variables)

    def _quantifier(self, term: Term) -> str:
        variables, body = split_binders(term)
        guards = list(map(self.term, self.ranges.guards(variables)))
        text = self.term(body)
        guarded = call("=>" if term.op == "forall" else "and", [*guards, text]) if guards else text
        return f"({term.op} ({self.binders(variables)}) {guarded})"
