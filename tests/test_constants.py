"""What Lean and Python each state for themselves, and must agree on."""

import json
from typing import get_args

import pytest
from pydantic import TypeAdapter, ValidationError
from pydantic.alias_generators import to_snake

from mallet import __version__
from mallet.bench.results import Tally
from mallet.cache import cache_folder
from mallet.index.facts import FEATURE_COUNT, ID_SHIFT, KIND_SHIFT, Fact, Key, Kind, Zone
from mallet.lean.toolchain import ENGINE_JOBS, Printing
from mallet.provers.derivation import Inference
from mallet.provers.outcome import DETERMINISTIC_SLACK, Outcome
from mallet.service import PROTOCOL
from mallet.service.engine.address import run_file
from mallet.train.policy import SIGHTS
from mallet.train.priorities import DEFAULT_BUDGET, OUTPUTS, Priorities
from tests.lean import complaints, run_lean

PRELUDE = """import Mallet
open Lean Mallet
/-- The constant of that name, even if it is private. -/
def find (name : Name) : CoreM Name := do
  let env ← getEnv
  (name :: env.header.moduleNames.toList.map (mkPrivateNameCore · name)).find? env.contains |>.getDM (throwError name)
elab "own%" name:ident : term => return .const (← find (`Mallet ++ name.getId)) []
def constructors (name : Name) : CoreM (List String) :=
  return (← getConstInfoInduct (← find (`Mallet ++ name))).ctors.map (·.getString!)
def fields (name : Name) : CoreM (Array String) :=
  return (getStructureFields (← getEnv) (← find (`Mallet ++ name))).map (·.getString!)
"""
ASKED = {
    "protocol": "own% Engine.protocol",
    "version": "Engine.version",
    "slack": "own% Engine.deterministicSlack",
    "address": "toString ((own% Engine.addressFile) (← own% Engine.cacheFolder))",
    "feature bits": "(own% Premise.featureBits).toNat",
    "largest key": "Premise.keyOf (0 - 1)",
    "entries": "((Premise.describeStatement (← getEnv) (.const ``True [])).run' .empty).run.features",
    "hash": "(``True).hash.toNat",
    **{name: f"← constructors `{name}" for name in ("Premise.Kind", "Premise.Zone", "Premise.Printing", "Reader.Job")},
    **{name: f"← fields `{name}" for name in ("Premise.Fact", "Rules.Outcome", "Rules.Inference", "Search.Stored")},
    "outputs": "← constructors `Search.Output",
    "sights": "← constructors `Search.Sight",
    "tally": "← fields `Search.Tally",
    "budget": "({} : Search.Estimate).budget",
}


@pytest.fixture(scope="module")
def lean():
    asks = (f"run_meta logInfo (toJson ({term})).compress\n" for term in ASKED.values())
    messages = run_lean(PRELUDE + "".join(asks))
    assert complaints(messages) == []
    values = dict(zip(ASKED, (json.loads(message.text) for message in messages), strict=True))
    return values | {"our address": str(run_file(cache_folder(), "json"))}


def test_lean_finds_the_engine_and_waits_long_enough(lean):
    assert (lean["protocol"], lean["version"], lean["address"]) == (PROTOCOL, __version__, lean["our address"])
    assert lean["slack"] >= DETERMINISTIC_SLACK


def test_features_are_packed_alike(lean):
    assert 1 << lean["feature bits"] == FEATURE_COUNT
    assert {to_snake(name).upper(): place for place, name in enumerate(lean["Premise.Kind"])} == Kind.__members__
    assert {name.upper(): 1 << place for place, name in enumerate(lean["Premise.Zone"])} == Zone.__members__
    assert lean["entries"] == [lean["hash"] % FEATURE_COUNT << ID_SHIFT | Kind.SYMBOL << KIND_SHIFT | Zone.CONCLUSION]
    TypeAdapter(Key).validate_python(lean["largest key"])
    with pytest.raises(ValidationError):
        TypeAdapter(Key).validate_python(lean["largest key"] + 1)


def test_records_and_choices_have_the_same_names(lean):
    assert set(lean["Premise.Fact"]) == {field.alias for field in Fact.model_fields.values()}
    assert set(lean["Rules.Outcome"]) == set(Outcome.__annotations__)
    assert set(lean["Rules.Inference"]) == set(Inference.__annotations__)
    assert {"format", "version", *lean["Search.Stored"]} == {field.alias for field in Priorities.model_fields.values()}
    assert set(lean["tally"]) == {field.alias for field in Tally.model_fields.values()}
    assert (tuple(lean["outputs"]), tuple(lean["sights"]), lean["budget"]) == (OUTPUTS, SIGHTS, DEFAULT_BUDGET)
    assert (tuple(lean["Premise.Printing"]), tuple(lean["Reader.Job"])) == (get_args(Printing), ENGINE_JOBS)
