"""A first-order encoding: functions become values with an `apply` symbol, and lambdas get names."""

from collections.abc import Hashable, Sequence

from mallet.provers.problem import Sort, Term, bind, direct_arities, shape_of, split_binders, split_sort
from mallet.provers.smtlib import Encoding, call


class FirstOrderEncoding(Encoding):
    logic = "ALL"
    has_functions = False

    def __init__(self, facts: Sequence[Term]) -> None:
        super().__init__(facts)
        self._function_sorts: dict[Sort, str] = {}
        self._lambdas: dict[Hashable, str] = {}
        self._arities = direct_arities(facts)

    def arity(self, symbol: Term) -> int:
        return self._arities.get(symbol, 0)

    def function_sort(self, sort: tuple[Sort, Sort]) -> str:
        name = self._function_sorts.setdefault(sort, f"F{len(self._function_sorts)}")
        self._sorts[name] = None
        return name

    def application(self, function: Term, args: Sequence[Term]) -> str:
        direct = self.arity(function) if function.op == "sym" else 0
        text = call(self.term(function), [self.term(arg) for arg in args[:direct]])
        return self._apply(text, split_sort(function.sort, direct)[1], args[direct:])

    def _apply(self, text: str, sort: Sort, args: Sequence[Term]) -> str:
        for arg in args:
            assert isinstance(sort, tuple)
            name = f"apply_{self.sort(sort)}"
            self.declare(name, [sort, sort[0]], sort[1])
            text, sort = call(name, [text, self.term(arg)]), sort[1]
        return text

    def abstraction(self, term: Term) -> str:
        free = term.free_variables()
        shape = shape_of(term)
        if shape not in self._lambdas:
            self._lambdas[shape] = name = f"c{len(self._lambdas)}_lambda"
            self.declare(name, [variable.sort for variable in free], term.sort)
            self.meanings[name] = bind("lambda", free, term)
            self._define(call(name, [self.name(variable) for variable in free]), term, free)
        return call(self._lambdas[shape], [self.name(variable) for variable in free])

    def _define(self, text: str, term: Term, free: list[Term]) -> None:
        own, body = split_binders(term)
        text = self._apply(text, term.sort, own)
        guards = map(self.term, self.ranges.guards([variable for variable in free if variable.sort == "Nat"] + own))
        parts = [*guards, f"(= {text} {self.term(body)})"]
        guarded = call("=>", parts) if len(parts) > 1 else parts[0]
        self._axioms.append(f"(forall ({self.binders(free + own)}) (! {guarded} :pattern ({text})))")
