module
public import Lean.Environment
import Lean.AuxRecursor
import Lean.Util.FoldConsts
import Mallet.Premise.Features

/-! The lemmas that are never worth selecting, because every prover and tactic knows them without being told. -/

namespace Mallet.Premise
open Lean

def logicalTypes : List Name :=
  [``True, ``False, ``And, ``Or, ``Iff, ``Eq, ``HEq, ``Exists, ``Nonempty, ``Decidable, ``Bool]

def decidabilities : List Name := [``Decidable, ``DecidableEq, ``DecidablePred, ``DecidableRel]

def logicalFunctions : List Name :=
  [``Not, ``Ne, ``ite, ``dite, ``Decidable.decide, ``cast, ``Eq.mp, ``Eq.mpr, ``Eq.ndrec, ``id, `letFun,
    ``optParam, ``outParam, ``binderNameHint]

/-- Proofs and `Decidable` instances count, as they add nothing to what a statement says. -/
def isLogical (env : Environment) (name : Name) : Bool :=
  logicalTypes.contains name || decidabilities.contains name || logicalFunctions.contains name ||
    (env.find? name).any fun info =>
      (logicalTypes.contains name.getPrefix && (info matches .ctorInfo _ | .recInfo _ || isAuxRecursor env name)) ||
        decidabilities.any info.type.getForallBody.isAppOf || looksLikeProp env info.type

/-- Whether a lemma of `module` is one of Lean's own that speaks only of logic, or is part of `omega` or `grind`.
Another library's lemma always counts: with its operations as variables, a deep theorem names no constant either. -/
public def isBasicLogic (env : Environment) (module : Name) (statement : Expr) : Bool :=
  [`Init.Omega, `Init.Grind].any (·.isPrefixOf module) ||
    ((`Init).isPrefixOf module && statement.getUsedConstants.all (isLogical env))

end Mallet.Premise
