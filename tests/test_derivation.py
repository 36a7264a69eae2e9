"""A TPTP prover's derivation, read back and replayed step by step."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mallet.provers.derivation import facts_in, read_inferences
from mallet.provers.problem import Problem, read_facts, shape_of, write_term
from mallet.provers.tptp import Th0
from mallet.provers.tptp_first_order import Tff0
from tests.lean import hammer

SEEDED = settings(derandomize=True, deadline=None, max_examples=60, database=None)
SYMBOLS = ["Nat", ["Nat", ["Nat", "Nat"]], ["Nat", "Bool"]]
X, Y, F = (["var", number] for number in range(3))

terms = st.recursive(
    st.sampled_from([X, Y, ["sym", 0], ["num", "12", "Nat"]]),
    lambda inner: (
        st.builds(lambda head, a, b: [*head, a, b], st.sampled_from([["add"], ["app", ["sym", 1]]]), inner, inner)
        | inner.map(lambda a: ["app", F, a])
    ),
    max_leaves=5,
)
atoms = st.builds(lambda *parts: list(parts), st.sampled_from(["eq", "le"]), terms, terms) | terms.map(
    lambda a: ["app", ["sym", 2], a]
)
literals = atoms | atoms.map(lambda atom: ["not", atom])
clauses = st.recursive(literals, lambda rest: st.builds(lambda a, b: ["or", a, b], literals, rest), max_leaves=3)


def encode(*claims, dialect=Tff0):
    closed = [["forall", 0, "Nat", ["forall", 1, "Nat", ["forall", 2, ["Nat", "Nat"], claim]]] for claim in claims]
    encoding = dialect(read_facts(Problem(symbols=SYMBOLS, facts=closed)))
    encoding.script()
    return encoding


@pytest.mark.parametrize("dialect", [Tff0, Th0])
@SEEDED
@given(clauses)
def test_a_printed_clause_is_read_back(dialect, clause):
    encoding = encode(clause, dialect=dialect)
    (fact,) = encoding.facts
    assert shape_of(encoding.read_clause(encoding.formula(fact))) == shape_of(fact)


@pytest.mark.parametrize("dialect", [Tff0, Th0])
@SEEDED
@given(st.lists(st.sampled_from([*"()[],:|&~!^@>=", "!=", "c0", "c2", "X1", "t_nat", "apply_t", "esk1_0"])))
def test_other_text_is_a_claim_or_is_refused(dialect, tokens):
    with suppress(ValueError):
        assert encode(["app", ["sym", 2], ["sym", 0]], dialect=dialect).read_clause(" ".join(tokens)).sort == "Bool"


def test_formulas_and_lambdas_inside_terms_are_read_back():
    condition = ["and", ["true"], ["exists", 4, "Bool", ["imp", ["var", 4], ["eq", ["var", 4], ["le", X, Y]]]]]
    encoding = encode(["eq", F, ["lambda", 3, "Nat", ["ite", condition, ["var", 3], X]]], dialect=Th0)
    (fact,) = encoding.facts
    assert shape_of(encoding.read_clause(encoding.formula(fact))) == shape_of(fact)


@pytest.mark.parametrize("text", ["(c2 @ sk_1)", "(c2 @ c2)", "(c0 | c0)", "(le_fn_nat_fn_nat_bool @ c0)"])
def test_what_lean_could_not_state_is_refused(text):
    with pytest.raises(ValueError):
        encode(["app", ["sym", 2], ["sym", 0]], ["le", X, Y], dialect=Th0).read_clause(text)


def test_a_clause_that_cannot_be_stated_passes_on_its_grounds():
    proof = """
tff(fact_0, negated_conjecture, ~(c2(c0)), file('<stdin>', fact_0)).
tff(f1, axiom, c2(c0), file(unknown, fact_1)).
tff(fact_2, axiom, c2(c0), file('<stdin>', fact_2)).
tff(fact_13, axiom, c2(c0), file('<stdin>', fact_13)).
tcf(c_0_1, plain, c2(c0), fact_2).
tcf(c_0_2, plain, c2(esk1_0), inference(spm,[status(thm)],[f1, c_0_1])).
tcf(c_0_3, plain,
  (c0!=c0),
  inference(rw,[status(thm)],[inference(spm,[status(thm)],[c_0_2, fact_13]), c_0_1])).
tcf(c_0_4, plain, c2(c0), inference(spm,[status(thm)],[c_0_3, fact_0])).
cnf(c_0_5, plain, ($false), inference(sr,[status(thm)],[c_0_4, c_0_1]), ['proof']).
"""
    encoding = encode(["app", ["sym", 2], ["sym", 0]])
    assert facts_in(proof) == [0, 1, 2, 13]
    assert read_inferences(proof, encoding.read_clause) == [
        {"claim": write_term(encoding.read_clause("~(c0 = c0)")), "facts": [1, 2, 13], "earlier": []},
        {"claim": None, "facts": [0, 2], "earlier": [0]},
    ]


@pytest.mark.usefixtures("cache")
def test_a_long_equational_proof_becomes_have_lines():
    (script,) = hammer("""import Mallet
example {G : Type} (op : G → G → G) (inv : G → G) (e : G) (assoc : ∀ a b c, op (op a b) c = op a (op b c))
    (unit : ∀ a, op e a = a) (cancel : ∀ a, op (inv a) a = e) (a b : G) : inv (op a b) = op (inv b) (inv a) := by
  hammer (schedule := "tptp") (timeout := 60) only
""")
    assert script.startswith("have step") and ": ∀ " in script


VAMPIRE_TYPES = "tff(type_def_5, type, t_nat: $tType).\ntff(func_def_0, type, c1: (t_nat * t_nat) > t_nat).\n"
VAMPIRE_STEPS = [
    "tff(f1,negated_conjecture,(\n  ~c2(c0)),\n  file('','fact_0')).\n",
    "tff(f2,axiom,(\n  ( ! [X0 : t_nat] : (c2(X0) | c0 != X0) )),\n  file(unknown,fact_1)).\n",
    "tff(f3,axiom,(\n  c0 = c0),\n  file('a (file','fact_2')).\n",
    "tff(f7,plain,(\n  c2(c0)),\n  inference(resolution,[],[f2,f3])).\n",
    "cnf(s1, plain, $false, inference(sat_conversion,[],[f8])).\n",
    "tff(f8,plain,(\n  $false),\n  inference(forward_subsumption_resolution,[],[f7,f1])).\n",
    "tff(f9,plain,(\n  $false),\n  inference(avatar_sat_refutation,[],[s1])).\n",
]


@pytest.mark.parametrize("steps", [VAMPIRE_STEPS, VAMPIRE_STEPS[::-1]])
def test_vampires_lines_are_read_in_any_order_and_past_its_types(steps):
    encoding = encode(["app", ["sym", 2], ["sym", 0]])
    assert read_inferences(VAMPIRE_TYPES + "".join(steps), encoding.read_clause) == [
        {"claim": write_term(encoding.read_clause("c2(c0)")), "facts": [1, 2], "earlier": []},
        {"claim": None, "facts": [0], "earlier": [0]},
    ]


GROUP = ["S0", "S0", ["S0", ["S0", "S0"]], ["S0", "S0"], "S0"]
# From a proof that Zipperposition 2.1 printed.
ZIPPERPOSITION_LEMMA = """thf(c2_type, type, c2: t_s0 > t_s0 > t_s0).
thf(fact_3, axiom, (![X4:t_s0]: ( ( c2 @ ( c3 @ X4 ) @ X4 ) = ( c4 ) ))).
thf(zip_derived_cl3, plain, (![X0 : t_s0]: ((c2 @ (c3 @ X0) @ X0) = (c4))),
    inference('cnf', [status(esa)], [fact_3])).
thf(fact_1, axiom,
  (![X0:t_s0,X1:t_s0,X2:t_s0]:
   ( ( c2 @ ( c2 @ X0 @ X1 ) @ X2 ) = ( c2 @ X0 @ ( c2 @ X1 @ X2 ) ) ))).
thf(zip_derived_cl1, plain,
    (![X0 : t_s0, X1 : t_s0, X2 : t_s0]:
       ((c2 @ (c2 @ X0 @ X1) @ X2) = (c2 @ X0 @ (c2 @ X1 @ X2)))),
    inference('cnf', [status(esa)], [fact_1])).
thf(zip_derived_cl7, plain,
    (![X0 : t_s0, X1 : t_s0]:
       ((c2 @ c4 @ X0) = (c2 @ (c3 @ X1) @ (c2 @ X1 @ X0)))),
    inference('sup+', [status(thm)], [zip_derived_cl3, zip_derived_cl1])).
"""


def test_zipperpositions_lemma_is_read_with_its_larger_side_first():
    op, inv, unit = (["sym", number] for number in (2, 3, 4))
    equation = ["eq", ["app", op, ["app", inv, Y], ["app", op, Y, X]], ["app", op, unit, X]]
    claim = ["forall", 0, "S0", ["forall", 1, "S0", equation]]
    encoding = Th0(read_facts(Problem(symbols=GROUP, facts=[claim])))
    encoding.script()
    lemma, _ = read_inferences(ZIPPERPOSITION_LEMMA, encoding.read_clause)
    assert lemma == {"claim": claim, "facts": [1, 3], "earlier": []}


def test_zipperpositions_facts_have_no_source():
    proof = """thf(c2_type, type, c2: t_nat > $o).
thf(fact_4, axiom, (c2 @ c0)).
thf(zip_derived_cl0, plain, ((c2 @ c0)),
    inference('cnf', [status(esa)], [fact_4])).
thf(fact_0, conjecture, (c2 @ c0)).
thf(zf_stmt_0, negated_conjecture, (~(c2 @ c0)),
  inference('cnf.neg', [status(esa)], [fact_0])).
thf(zip_derived_cl2, plain, ($false),
    inference('demod', [status(thm)], [zf_stmt_0, zip_derived_cl0])).
"""
    assert read_inferences(proof, Th0([]).read_clause) == [{"claim": None, "facts": [0, 4], "earlier": []}]
