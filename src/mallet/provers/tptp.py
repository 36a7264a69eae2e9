"""Writes a problem in TPTP's TH0. Arithmetic is left uninterpreted, so a prover knows only what the facts say."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from mallet.provers.clauses import HigherOrderReader, Reader
from mallet.provers.problem import Sort, Term, split_binders, symbols_of
from mallet.provers.ranges import Ranges

CONNECTIVES = {"and": "&", "or": "|", "imp": "=>"}


def operator(term: Term) -> tuple[str, Sort]:
    """The name and the sort of the constant that stands for a numeral, a comparison or an operation."""
    sort = term.sort
    for arg in reversed(term.args):
        sort = (arg.sort, sort)
    name = f"n{term.value}" if term.op == "num" else term.op
    return f"{name}_{_spell(sort)}", sort


def _spell(sort: Sort) -> str:
    return f"fn_{_spell(sort[0])}_{_spell(sort[1])}" if isinstance(sort, tuple) else sort.lower()


class Tptp(ABC):
    """What the two dialects share: the logic, and the layout of a file."""

    language: str
    has_functions: bool
    reader: type[Reader]

    def __init__(self, facts: Sequence[Term]) -> None:
        self.facts = facts
        self._ranges = Ranges(facts, has_integers=False, has_functions=self.has_functions)
        self._sorts: dict[str, Sort] = {}
        self._declarations: dict[str, str] = {}
        self._axioms: list[str] = []
        self._meanings = {f"c{symbol.value}": symbol for symbol in symbols_of(facts)}

    def script(self) -> str:
        """Fact `i` is named `fact_<i>`. The first is the negated goal, which guides a prover's search."""
        roles = ["negated_conjecture", *["axiom"] * len(self.facts)]
        facts = [(f"fact_{i}", roles[i], self.formula(fact)) for i, fact in enumerate(self.facts)]
        types = dict.fromkeys(self._sorts, "$tType") | self._declarations
        entries = [(f"type_{name}", "type", f"{name}: {sort}") for name, sort in types.items()]
        entries += [(f"meaning_{i}", "axiom", axiom) for i, axiom in enumerate(self._axioms)]
        return "".join(f"{self.language}({name}, {role}, {body}).\n" for name, role, body in entries + facts)

    def sort(self, sort: Sort) -> str:
        self._sorts[name := f"t_{_spell(sort)}"] = sort
        return name

    def binders(self, symbol: str, variables: Sequence[Term], body: str) -> str:
        typed = ", ".join(f"X{variable.value}: {self.sort(variable.sort)}" for variable in variables)
        return f"({symbol} [{typed}] : {body})" if variables else body

    def guarded(self, variables: Sequence[Term], connective: str, claim: str) -> str:
        for guard in self._ranges.guards(variables):
            claim = f"({self.formula(guard)} {connective} {claim})"
        return claim

    def formula(self, term: Term) -> str:
        match term.op, term.args:
            case "true" | "false", _:
                return f"${term.op}"
            case "not", (claim,):
                return f"(~ {self.formula(claim)})"
            case op, claims if op in CONNECTIVES:
                return f"({f' {CONNECTIVES[op]} '.join(map(self.formula, claims))})"
            case "eq", (left, right) if left.sort == "Bool":
                return f"({self.formula(left)} <=> {self.formula(right)})"
            case "eq", (left, right):
                return self.formula(self._ranges.equality(left, right))
            case "inhabited", _:
                self._declarations[name := f"inhabited_S{term.value}"] = "$o"
                return name
            case "identical", (left, right):
                return f"({self.term(left)} = {self.term(right)})"
            case "ite", claims if term.sort == "Bool":
                condition, yes, no = map(self.formula, claims)
                return f"(({condition} => {yes}) & ({condition} | {no}))"
            case "forall" | "exists", _:
                variables, body = split_binders(term)
                text = self.guarded(variables, "=>" if term.op == "forall" else "&", self.formula(body))
                return self.binders("!" if term.op == "forall" else "?", variables, text)
        return self.atom(term)

    def read_clause(self, text: str) -> Term:
        """A line of a proof of `script()`, in the problem's own language."""
        return self.reader(text, self._meanings, self._sorts).read()

    @abstractmethod
    def atom(self, term: Term) -> str: ...

    @abstractmethod
    def term(self, term: Term) -> str: ...


class Th0(Tptp):
    language = "thf"
    has_functions = True
    reader = HigherOrderReader

    def sort(self, sort: Sort) -> str:
        if isinstance(sort, tuple):
            return f"({self.sort(sort[0])} > {self.sort(sort[1])})"
        return "$o" if sort == "Bool" else super().sort(sort)

    def term(self, term: Term) -> str:
        return self.formula(term) if term.sort == "Bool" else self.atom(term)

    def atom(self, term: Term) -> str:
        match term.op:
            case "var":
                return f"X{term.value}"
            case "lambda":
                return self.binders("^", term.args[:1], self.term(term.args[1]))
            case "app":
                return f"({' @ '.join(map(self.term, term.args))})"
        name, sort = (f"c{term.value}", term.sort) if term.op == "sym" else operator(term)
        if term.op == "ite" and name not in self._declarations:
            pair = f"[A: {self.sort(term.sort)}, B: {self.sort(term.sort)}]"
            for condition, chosen in (("$true", "A"), ("$false", "B")):
                self._axioms.append(f"(! {pair} : (({name} @ {condition} @ A @ B) = {chosen}))")
        self._declarations[name], self._meanings[name] = self.sort(sort), term
        return f"({' @ '.join([name, *map(self.term, term.args)])})" if term.args else name
