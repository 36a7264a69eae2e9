module
public import Mallet.Search.Rule
import Lean.Meta.RecExt
import Mallet.Compat
import Mallet.Premise.Body
import Mallet.Rules.Closers
import Mallet.Script.Print

/-! Steps for programs: they take the plumbing out of `do` blocks, and call the tactics that core has for
Hoare triples and bit vectors. -/

namespace Mallet.Rules
open Lean Meta Search

/-- For a constant in a definition's body, what `simp` must unfold to see through it. -/
public def plumbing : List (Name × List Name) := [
  (``Except, [``bind, ``Except.bind, ``pure, ``Except.pure, ``Functor.map, ``Except.map,
    ``throw, ``throwThe, ``MonadExceptOf.throw]),
  (``StateT, [``bind, ``StateT.bind, ``pure, ``StateT.pure, ``Functor.map, ``StateT.map, ``StateT.run, ``get, ``getThe,
    ``MonadStateOf.get, ``StateT.get, ``set, ``StateT.set,
    ``modify, ``modifyGet, ``MonadStateOf.modifyGet, ``StateT.modifyGet]),
  (``ExceptT, [``bind, ``ExceptT.bind, ``ExceptT.bindCont, ``pure, ``ExceptT.pure, ``ExceptT.mk, ``ExceptT.run,
    ``throw, ``throwThe, ``MonadExceptOf.throw]),
  (``ReaderT, [``bind, ``ReaderT.bind, ``pure, ``ReaderT.pure, ``ReaderT.run,
    ``read, ``readThe, ``MonadReaderOf.read, ``ReaderT.read])]

def constantsOfBody (env : Environment) (name : Name) : Array Name :=
  ((Premise.bodyOf? env name).map (·.getUsedConstants)).getD #[]

/-- Those of `definitions` that are written in a monad. -/
def monadic (env : Environment) (definitions : Array Name) : Array Name :=
  definitions.filter fun name => (constantsOfBody env name).any [``bind, ``pure, ``forIn, ``throw, ``modify].contains

def unfoldings (env : Environment) (definitions : Array Name) : Array Name :=
  let constants := definitions.flatMap (constantsOfBody env) |>.map fun name =>
    if name == ``StateM then ``StateT else if name == ``ReaderM then ``ReaderT else name
  (plumbing.flatMap fun (monad, names) => if constants.contains monad then names else []).eraseDups.toArray

/-- Lemmas, outside the default `simp` set, that say what a `do` block among `definitions` returns. -/
public def plumbingLemmas (definitions : Array Name) : CoreM (Array Name) := do
  let env ← getEnv
  let isOptional := (monadic env definitions).any fun name => (constantsOfBody env name).contains ``Option
  return if isOptional then #[``Option.bind_eq_some_iff, ``Option.bind_assoc] else #[]

/-- Unfolds `do` blocks into the matches and conditions that they stand for, wherever they are called. -/
def unfoldingBlocks : Proposer := fun context goal => do
  let (env, own) := (← getEnv, context.definitions .own)
  let blocks := monadic env own
  if blocks.isEmpty then return #[]
  let calls (claim : Expr) := return (← instantiateMVars claim).getUsedConstants.any blocks.contains
  let names ← (← (← hypotheses).filterM fun decl => pure !decl.type.isForall <&&> calls decl.type).mapM
    (printLocal ·.fvarId)
  let inTarget ← calls (← goal.getType)
  if names.isEmpty && !inTarget then return #[]
  let tail := if names.isEmpty then "" else " ".intercalate ("at" :: names.toList ++ if inTarget then ["⊢"] else [])
  let unfolded := unfoldings env blocks
  let plain := { ← simpStep context "simp" (blocks ++ (← plumbingLemmas blocks)) with tail }
  if unfolded.isEmpty then return #[.ofStep plain]
  let citations ← citeAll (blocks ++ unfolded)
  return #[{ plain with citations }, { plain with citations, keyword := "only" }, plain].map .ofStep

/-- A triple can be stated only where `Std.Do` is imported. -/
def verificationConditions : Proposer := fun context goal => do
  unless (← instantiateMVars (← goal.getType)).cleanupAnnotations.isAppOf `Std.Do.Triple do return #[]
  imported context #[{ head := Compat.mvcgen, citations := ← citeAll (context.definitions .own) }]

/-- Whether the goal computes with bit vectors or machine integers. -/
def isAboutBits (goal : MVarId) : MetaM Bool := do
  let types := [``BitVec, ``UInt8, ``UInt16, ``UInt32, ``UInt64, ``Int8, ``Int16, ``Int32, ``Int64]
  return (← instantiateMVars (← goal.getType)).getUsedConstants.any types.contains

def bitBlasting : Proposer := fun context goal => do
  unless ← isAboutBits goal do return #[]
  let own ← citeAll (context.definitions .own)
  let unfolding :=
    if own.isEmpty then #[] else #[{ head := "simp", keyword := "only", citations := own, tail := "at *" : Step }]
  return (← imported context #[{ head := "bv_decide" }]).map fun last => { steps := unfolding ++ last.steps }

public def programRules : Array Rule := #[
  { id := "unfold", source := "do", name := "unfolding", applies := (·.hasDefinitions)
    action := .step unfoldingBlocks },
  { id := "mvcgen", applies := fun shape => shape.hasDefinitions && shape.target == .other
    action := .step verificationConditions }]

/-- Its proofs rest on native code, so no schedule has it unless it is named. -/
public def bitBlastingRule : Rule :=
  { id := "bv-decide", name := "bv_decide", applies := (·.isRoot), action := .finish bitBlasting }

/-- What a failure adds, if `bv_decide` might have helped. -/
public def adviceOnBits (schedule : String) (goal : MVarId) : MetaM MessageData := do
  if schedule.contains bitBlastingRule.id || !(← isAboutBits goal) then return .nil
  return m!"\nFor bit vectors, import `Std.Tactic.BVDecide` and write \
    `hammer (schedule := \"default {bitBlastingRule.id}\")`. \
    That proof trusts native code."

end Mallet.Rules
